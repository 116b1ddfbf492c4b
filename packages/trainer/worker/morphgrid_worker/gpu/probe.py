"""Finds the GPUs, and says why one that is present cannot be used. It loads PyTorch only where there may be one."""

import ctypes
import importlib.metadata
import importlib.util
import json
import os
import platform
import shlex
import sys
import warnings
from dataclasses import asdict, dataclass, field

# What cuInit answers where there is only the toolkit's stand-in for a driver, or a driver without a visible card.
CUDA_ERROR_STUB_LIBRARY, CUDA_ERROR_NO_DEVICE = 34, 100
# PyPI's builds need a CUDA 13 driver and compute capability 7.5. This one takes CUDA 12, and capability 5.0 to 9.0.
OLDER_BUILD = "https://download.pytorch.org/whl/cu126"
LIBRARIES = ("torch", "numpy", "safetensors")


@dataclass(frozen=True)
class Gpus:
    gpus: list[str] = field(default_factory=list)
    fault: str | None = None
    """Why a card that is present cannot be used, and what to do about it."""


def nvidia_driver_version() -> int | None:
    """1000 times CUDA's major version plus 10 times its minor one; nothing unless the driver may have a card."""
    try:
        driver = ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return None
    if driver.cuInit(0) in (CUDA_ERROR_STUB_LIBRARY, CUDA_ERROR_NO_DEVICE):
        return None
    version = ctypes.c_int()
    driver.cuDriverGetVersion(ctypes.byref(version))
    return version.value


def first_line(text: object) -> str:
    return str(text).strip().split("\n")[0].split(" (Triggered internally")[0]


def advise(driver: int, capability: tuple[int, int] | None, built_for: str | None) -> str:
    install = f"{shlex.quote(sys.executable)} -m pip install --force-reinstall --no-cache-dir 'torch>=2.11,<3'"
    old_card = capability is not None and capability < (7, 5)
    if 0 < driver < 12_000:
        return "Upgrade the NVIDIA driver to one for CUDA 12 or later."
    if (old_card or 0 < driver < 13_000) and not (built_for or "").startswith("12."):
        return f"This installs a PyTorch that fits:\n  {install} --index-url {OLDER_BUILD}"
    if built_for is None:
        return f"This installs a PyTorch with CUDA:\n  {install} --index-url {OLDER_BUILD.replace('126', '130')}"
    return "nvidia-smi shows whether the driver works, and whether the card is busy."


def find_gpus(most: int = sys.maxsize) -> Gpus:
    """Runs a kernel on each of the first cards, since PyTorch lists even one for which it has none."""
    driver = nvidia_driver_version()
    if driver is None and not os.path.exists("/dev/kfd"):
        return Gpus()
    import torch

    names: list[str] = []
    capability, cause = None, None
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        try:
            for index in range(min(most, torch.cuda.device_count()) if torch.cuda.is_available() else 0):
                names.append(torch.cuda.get_device_name(index))
                capability = torch.cuda.get_device_capability(index)
                torch.ones(8, device=f"cuda:{index}").sum().item()
        except RuntimeError as error:
            cause = f"{names[-1]}: {first_line(error)}" if names else first_line(error)
    if cause is None and (names or driver is None):
        return Gpus(names)
    if cause is None:
        cause = first_line(heard[0].message) if heard else "it finds none"
        cause = cause if torch.version.cuda else "it was built without CUDA"
    advice = advise(driver or 0, capability, torch.version.cuda)
    return Gpus(
        fault=f"This machine has a GPU, but PyTorch {torch.__version__} cannot use it: {cause.rstrip('.')}.\n{advice}\n"
        "To go on without it, add --device cpu, or hide the card with CUDA_VISIBLE_DEVICES."
    )


def main(with_gpus: bool) -> None:
    """Prints what the driver needs to know of this interpreter, as a line of JSON."""
    for name in LIBRARIES:
        if importlib.util.find_spec(name) is None:
            raise ModuleNotFoundError(f"No module named '{name}'")
    versions = {"version": platform.python_version(), "torch": importlib.metadata.version("torch")}
    print(json.dumps(versions | asdict(find_gpus() if with_gpus else Gpus())))
