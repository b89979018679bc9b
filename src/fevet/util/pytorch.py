"""PyTorch has no build for Intel Macs or Windows on ARM, so fevet may be installed without it."""

from importlib.metadata import version
from importlib.util import find_spec

from fevet.errors import FevetError

_TOO_OLD = (2, 2)
NO_TORCH = "PyTorch is not installed (it has no build for Intel Macs or Windows on ARM)"


def has_torch() -> bool:
    """The last build for Intel Macs lacks what fevet calls."""
    if find_spec("torch") is None:
        return False
    return tuple(map(int, version("torch").split(".")[:2])) > _TOO_OLD


def require_torch(what: str, remedy: str) -> None:
    if not has_torch():
        raise FevetError(f"{NO_TORCH}, and {what} needs it. {remedy}")
