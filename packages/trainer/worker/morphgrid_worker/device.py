"""Choosing where, and in which precision, to compute."""

import functools

import torch

from .errors import JobError
from .gpu.paths import GpuPath
from .gpu.probe import Gpus, find_gpus

# Its kernel must not run while another job captures a graph.
find_gpus_once = functools.cache(find_gpus)


def choose_device(name: str) -> torch.device:
    found = Gpus() if name == "cpu" else find_gpus_once(1)
    if found.fault:
        raise JobError(found.fault)
    if name != "cuda" and not found.gpus:
        # Denormal numbers slow a CPU's arithmetic several times over late in training.
        torch.set_flush_denormal(True)
        return torch.device("cpu")
    if not found.gpus:
        raise JobError(f"a GPU was asked for, but PyTorch {torch.__version__} finds none")
    # Of the fused attention kernels, cuDNN's spends far longer planning each new shape than running it.
    torch.backends.cuda.enable_cudnn_sdp(False)
    torch.cuda.init()
    return torch.device("cuda", 0)


def choose_dtype(precision: str, device: torch.device, path: GpuPath) -> torch.dtype:
    on_gpu = device.type == "cuda"
    native = path.bf16 if on_gpu else torch.cpu._is_avx512_bf16_supported()
    if precision == "bf16" and on_gpu and not native:
        raise JobError(f"{describe_device(device)} has no working bf16; set training.precision to auto")
    return torch.bfloat16 if precision == "bf16" or (precision == "auto" and native) else torch.float32


def describe_device(device: torch.device) -> str:
    return torch.cuda.get_device_name(device) if device.type == "cuda" else "cpu"


def describe_platform(device: torch.device, dtype: torch.dtype) -> dict[str, object]:
    return {
        "torch": torch.__version__,
        "device": describe_device(device),
        "precision": "bf16" if dtype == torch.bfloat16 else "fp32",
        "threads": torch.get_num_threads(),
    }
