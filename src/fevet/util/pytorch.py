"""PyTorch has no build for Intel Macs or Windows on ARM, so fevet may be installed without it."""

from importlib.util import find_spec

from fevet.errors import FevetError

NO_TORCH = "PyTorch is not installed (it has no build for Intel Macs or Windows on ARM)"


def has_torch() -> bool:
    return find_spec("torch") is not None


def require_torch(what: str, remedy: str) -> None:
    if not has_torch():
        raise FevetError(f"{NO_TORCH}, and {what} needs it. {remedy}")
