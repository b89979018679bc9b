"""Choosing a device, and the number format that trains fastest on it."""

import re
from contextlib import AbstractContextManager, nullcontext

import torch

from fevet.errors import FevetError


def resolve_device(name: str | None) -> torch.device:
    """The device for `cpu`, `cuda`, `cuda:N` or `mps`. None takes a GPU if there is one."""
    if name is None:
        if torch.cuda.is_available():
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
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
    return device


def has_bfloat16(device: torch.device) -> bool:
    """Whether the hardware multiplies bfloat16 matrices itself. Emulation would be slower."""
    if device.type == "cuda":
        return torch.cuda.is_available() and torch.cuda.get_device_capability(device)[0] >= 8
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    return device.type == "cpu" and native() and torch.ops.mkldnn._is_mkldnn_bf16_supported()


def training_precision(device: torch.device) -> AbstractContextManager:
    """The context for a training step. Prediction always runs in float32."""
    return torch.autocast(device.type, torch.bfloat16) if has_bfloat16(device) else nullcontext()
