"""Reference catalogs, found as other cldfbench commands find them."""

import logging
from argparse import Namespace as Arguments
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from cldfbench.cli_util import IGNORE_MISSING
from cldfcatalog import Catalog, Config

from fevet.errors import FevetError

log = logging.getLogger("fevet")
#: The value of a catalog's option that is given without a path.
CONFIGURED = object()


def configured(name: str, args: Arguments) -> Path | None:
    """The clone that `cldfbench catconfig` recorded, unless `--no-config` is given."""
    clone = None if getattr(args, "no_config", False) else Config.from_file().clones.get(name)
    if clone and not Path(clone).is_dir():
        log.warning("%s names %s for %s, which is gone.", Config.fname(), clone, name)
        return None
    return Path(clone) if clone else None


@contextmanager
def with_clts(args: Arguments) -> Iterator[None]:
    """Settle `args.clts_folder`, and keep the version that is asked for checked out."""
    with ExitStack() as stack:
        if hasattr(args, "clts_folder"):
            if args.clts_folder == Path(IGNORE_MISSING):
                args.clts_folder = None
            elif not args.clts_folder and (clone := configured("clts", args)):
                log.info("Using the configured CLTS, %s; --clts - turns that off.", clone)
                args.clts_folder = clone
            if getattr(args, "clts_version", None):
                _check_out(stack, "clts", args.clts_folder, args.clts_version)
        yield


@contextmanager
def with_glottolog(args: Arguments) -> Iterator[None]:
    """The same for Glottolog, which changes what is reconstructed and so is used only if asked."""
    with ExitStack() as stack:
        clone, version = (getattr(args, f"glottolog_{key}", None) for key in ("folder", "version"))
        if clone == Path(IGNORE_MISSING):
            args.glottolog_folder = None
        elif clone is CONFIGURED or (version and not clone):
            args.glottolog_folder = configured("glottolog", args)
            if not args.glottolog_folder:
                raise FevetError(
                    "No clone of Glottolog is configured. Give --glottolog its path, or run "
                    "cldfbench catconfig."
                )
        if version:
            _check_out(stack, "glottolog", args.glottolog_folder, version)
        yield


def _check_out(stack: ExitStack, name: str, clone: Path | None, version: str) -> None:
    if clone is None:
        raise FevetError(
            f"--{name}-version needs a clone. Give --{name}, or run cldfbench catconfig."
        )
    try:
        stack.enter_context(Catalog(clone, version))
    except Exception as error:  # GitPython and cldfcatalog raise many kinds.
        raise FevetError(
            f"Cannot check out {version} in {clone} ({error}). Name a tag of that git clone."
        ) from error
