"""Reference catalogs, found as other cldfbench commands find them."""

import logging
from argparse import Namespace
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from cldfbench.cli_util import IGNORE_MISSING
from cldfcatalog import Catalog, Config

from fevet.errors import FevetError
from fevet.options.settings import CONFIGURED

log = logging.getLogger("fevet")
#: The catalogs of which a version can be checked out.
VERSIONED = ("clts", "glottolog")


def _configured(name: str, args: Namespace) -> Path | None:
    """The clone that `cldfbench catconfig` recorded, unless `--no-config` is given."""
    clone = None if getattr(args, "no_config", False) else Config.from_file().clones.get(name)
    if clone and not Path(clone).is_dir():
        log.warning("%s names %s for %s, which is gone.", Config.fname(), clone, name)
        return None
    return Path(clone) if clone else None


@contextmanager
def with_catalogs(
    args: Namespace, options: dict[str, Any], accepted: Collection[str]
) -> Iterator[dict[str, Any]]:
    """The options with their catalogs' folders, while the versions asked for are checked out.

    Glottolog changes what is reconstructed, so it is used only on request.
    """
    options = dict(options)
    if "clts" in accepted and "clts" not in options and (clone := _configured("clts", args)):
        log.info("Using the configured CLTS, %s; --clts - turns that off.", clone)
        options["clts"] = clone
    if options.get("order") == "field" and "concepticon" not in options:
        options["concepticon"] = _configured("concepticon", args)
    unnamed = CONFIGURED if getattr(args, "glottolog_version", None) else None
    if options.get("glottolog", unnamed) is CONFIGURED:
        options["glottolog"] = _configured("glottolog", args)
        if not options["glottolog"]:
            raise FevetError(
                "No clone of Glottolog is configured. Give --glottolog its path, or run "
                "cldfbench catconfig."
            )
    with ExitStack() as stack:
        for name in VERSIONED:
            if options.get(name) == Path(IGNORE_MISSING):
                del options[name]
            if version := getattr(args, f"{name}_version", None):
                _check_out(stack, name, options.get(name), version)
        yield options


def _check_out(stack: ExitStack, name: str, clone: Path | None, version: str) -> None:
    if clone is None:
        raise FevetError(
            f"--{name}-version needs a clone. Give --{name}, or run cldfbench catconfig."
        )
    try:
        stack.enter_context(Catalog(Path(clone), version))
    except Exception as error:  # GitPython and cldfcatalog raise many kinds.
        raise FevetError(
            f"Cannot check out {version} in {clone} ({error}). Name a tag of that git clone."
        ) from error
