"""Is there a GPU that works?"""

import ctypes
import os
import sys
from importlib.metadata import PackageNotFoundError, files
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.options import Device

CUBLAS_HINT = "If cuBLAS is missing, install NVIDIA's CUDA 12 Toolkit" + (
    "." if getattr(sys, "frozen", False) else ", or run: python -m pip install nvidia-cublas-cu12"
)
FAILURES = RuntimeError, ValueError  # CTranslate2 raises the second on a card too old for float16
ASK_THE_DOCTOR = "In the app, choose Help, then Check this computer; or run `observer doctor`."


def reason_for_cpu(asked: Device, failure: str | None = None) -> str | None:
    """Why the CPU must be used, or None if the GPU can be. Someone who insisted on the GPU gets an error instead."""
    reason = "it was asked for" if asked == "cpu" else failure or why_no_gpu()
    if reason and asked == "cuda":
        raise ObserverError(f"Cannot use the GPU: {reason}. Use --device cpu, or run `observer doctor`.")
    return reason


def device_for(asked: Device) -> str:
    return "cpu" if reason_for_cpu(asked) else "cuda"


def device_for_cudnn(device: str) -> str:
    """On Windows, CTranslate2 loads a cuDNN of its own, which is older than PyTorch accepts."""
    return "cpu" if sys.platform == "win32" else device


def why_no_gpu() -> str | None:
    """None when CUDA computes. Whisper has libraries of its own, and is proved by an inference once it is loaded."""
    if not (driver := _drivers_cuda()):
        return "no NVIDIA GPU with a working driver was found"
    import torch

    if not torch.version.cuda:
        return "this build of PyTorch cannot use the GPU"
    if driver < (needed := int(torch.version.cuda.partition(".")[0])):
        return f"the NVIDIA driver is for CUDA {driver}, and must be updated to one for CUDA {needed}"
    try:
        _load_cublas()
        ones = torch.ones(8, 8, device="cuda", dtype=torch.float16)
        (ones @ ones).sum().item()
    except (RuntimeError, OSError) as error:
        return f"the GPU failed a test ({first_line(error)})"
    return None


def first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]


def _drivers_cuda() -> int:
    """The major version, or 0 with no driver. Asked first, since importing torch only to hear "no" takes seconds."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return 0
    version = ctypes.c_int()
    return 0 if driver.cuInit(0) or driver.cuDriverGetVersion(ctypes.pointer(version)) else version.value // 1000


def _load_cublas() -> None:
    """CTranslate2 asks for CUDA 12's cuBLAS by name alone, and pip installs it where the system does not look."""
    try:
        paths = {file.name: Path(str(file.locate())) for file in files("nvidia-cublas-cu12") or []}
    except PackageNotFoundError:
        return
    if sys.platform == "win32":
        os.environ["PATH"] = f"{paths['cublas64_12.dll'].parent}{os.pathsep}{os.environ['PATH']}"
    else:
        for name in ("libcublasLt.so.12", "libcublas.so.12"):
            ctypes.CDLL(str(paths[name]))
