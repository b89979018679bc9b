"""Choosing a device, and the number format that trains fastest on it."""

import logging
import os
import re
import shutil
import sysconfig
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import torch

from fevet.errors import FevetError

log = logging.getLogger("fevet")
#: The oldest compute capability for which Triton compiles.
MIN_TRITON_CAPABILITY = 7, 0


def resolve_device(name: str | None) -> torch.device:
    """The device for `cpu`, `cuda`, `cuda:N` or `mps`. None takes CUDA if that works."""
    if name is None:
        return _automatic()
    if not re.fullmatch(r"cpu|mps|cuda(:(0|[1-9]\d?))?", name):
        raise FevetError(f"Unknown device '{name}'. Choose auto, cpu, cuda, cuda:N or mps.")
    device = torch.device(name)
    if device.type == "cuda" and (lack := _lack_of_cuda()):
        raise FevetError(f"The device '{name}' cannot be used. {lack} Or use --device cpu.")
    present = {
        "cpu": True,
        "mps": torch.backends.mps.is_available(),
        "cuda": (device.index or 0) < torch.cuda.device_count(),
    }
    if not present[device.type]:
        remedy = "Check the card's number and driver, or use" if device.type == "cuda" else "Use"
        raise FevetError(f"PyTorch finds no usable device '{name}'. {remedy} --device cpu.")
    if problem := _problem(device):
        raise FevetError(f"PyTorch cannot run on '{name}' ({problem}). Use --device cpu.")
    return device


def device_name(device: torch.device) -> str:
    """The device as the log and the record name it. A CUDA card is given with its make."""
    if device.type == "cuda":
        return f"{device} ({torch.cuda.get_device_name(device)})"
    return str(device)


def all_devices(name: str | None) -> list[str]:
    """The device, or each GPU where it is CUDA without a number."""
    device = str(resolve_device(name))
    return [f"cuda:{i}" for i in range(torch.cuda.device_count())] if device == "cuda" else [device]


@cache
def _automatic() -> torch.device:
    """CUDA if it works, and else the CPU.

    MPS is never chosen. It compiles a graph for every shape of tensor, and these networks meet
    thousands of shapes.
    """
    if torch.cuda.is_available():
        if not (problem := _problem(torch.device("cuda"))):
            return torch.device("cuda")
        log.warning("PyTorch cannot run on this GPU (%s), so fevet uses the CPU.", problem)
    elif (lack := _lack_of_cuda()) and shutil.which("nvidia-smi"):
        log.info("There is an NVIDIA driver, but fevet uses the CPU. %s", lack)
    return torch.device("cpu")


def _lack_of_cuda() -> str:
    """Advice for a build of PyTorch without CUDA, as PyPI's for Windows is, and else ""."""
    if torch.backends.cuda.is_built():
        return ""
    return (
        f"This build of PyTorch ({torch.__version__}) lacks CUDA. For an NVIDIA card, install "
        "another as https://pytorch.org/get-started/locally/ describes."
    )


def _problem(device: torch.device) -> str:
    """Why a trial computation fails on the device, or "" if it works.

    PyTorch calls a card available even if its build has no code for it.
    """
    try:
        torch.ones(2, device=device).sum().item()
    except (RuntimeError, AssertionError) as error:
        return str(error).partition("\n")[0]
    return ""


@contextmanager
def explaining_full_memory() -> Iterator[None]:
    """Turn a full GPU into an error that says what to do. It also serves as a decorator."""
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise FevetError(
            "The GPU is out of memory. Close other programs that use it, or use --device cpu."
        ) from error


def require_compiler(device: torch.device) -> None:
    """Refuse `--compile` where `torch.compile` would fail at the first step.

    On CUDA it uses Triton, which builds its launchers in C. Elsewhere it writes C++. Either way
    the result is a Python extension, and so needs Python's headers.
    """
    if device.type == "cuda":
        too_old = torch.cuda.get_device_capability(device) < MIN_TRITON_CAPABILITY
        if too_old or not find_spec("triton"):
            raise FevetError(
                "--compile needs Triton, which this system lacks or this card is too old for. "
                "Leave the option out."
            )
        language, variable, compilers = "C", "CC", ["gcc", "clang"]
    else:
        language, variable, compilers = "C++", "CXX", ["g++", "clang++", "cl"]
    if variable in os.environ:
        compilers = [os.environ[variable]]
    if not any(map(shutil.which, compilers)):
        raise FevetError(
            f"--compile needs a {language} compiler, and there is no {' or '.join(compilers)}. "
            "Install one, or leave the option out."
        )
    header = Path(sysconfig.get_path("include")) / "Python.h"
    if not header.is_file():
        raise FevetError(
            f"--compile needs Python's headers, and there is no {header}. "
            "Install them (python3-dev on Debian), or leave the option out."
        )


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies bfloat16 matrices itself. Emulation would be slower."""
    if device.type == "cuda":
        return torch.cuda.is_available() and torch.cuda.get_device_capability(device)[0] >= 8
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return device.type == "cpu" and native() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def training_precision(device: torch.device) -> AbstractContextManager:
    """The context for a training step. Prediction always runs in float32."""
    return torch.autocast(device.type, torch.bfloat16) if has_bfloat16(device) else nullcontext()
