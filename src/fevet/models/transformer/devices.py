"""Choosing a device, and the number format that trains fastest on it."""

import logging
import os
import re
import shutil
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from importlib.util import find_spec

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
    present = {
        "cpu": True,
        "mps": torch.backends.mps.is_available(),
        "cuda": (device.index or 0) < torch.cuda.device_count(),
    }
    if not present[device.type]:
        raise FevetError(f"This computer has no usable device '{name}'. Use --device cpu.")
    if problem := _problem(device):
        raise FevetError(f"PyTorch cannot run on '{name}' ({problem}). Use --device cpu.")
    return device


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
    return torch.device("cpu")


def _problem(device: torch.device) -> str:
    """Why a trial computation fails on the device, or "" if it works.

    PyTorch calls a card available even if its build has no code for it.
    """
    try:
        torch.ones(2, device=device).sum().item()
    except (RuntimeError, AssertionError) as error:
        return str(error).partition("\n")[0]
    return ""


def require_compiler(device: torch.device) -> None:
    """What `torch.compile` needs: Triton for a GPU, and otherwise a C++ compiler."""
    if device.type == "cuda":
        if (
            not find_spec("triton")
            or torch.cuda.get_device_capability(device) < MIN_TRITON_CAPABILITY
        ):
            raise FevetError(
                "--compile needs Triton, which this system lacks or this card is too old for. "
                "Leave the option out."
            )
        return
    names = [os.environ["CXX"]] if "CXX" in os.environ else ["g++", "clang++", "cl"]
    if not any(map(shutil.which, names)):
        raise FevetError(
            f"--compile needs a C++ compiler, and there is no {' or '.join(names)}. "
            "Install one, or leave the option out."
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
