"""Choosing where, and in which precision, to compute."""

import torch

from .errors import JobError


def choose_device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        # Denormal numbers slow a CPU's arithmetic several times over late in training.
        torch.set_flush_denormal(True)
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise JobError(f"a GPU was asked for, but PyTorch {torch.__version__} finds none")
    # Of the fused attention kernels, cuDNN's spends far longer planning each new shape than running it.
    torch.backends.cuda.enable_cudnn_sdp(False)
    torch.cuda.init()
    return torch.device("cuda", 0)


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    on_gpu = device.type == "cuda"
    native = (
        torch.cuda.is_bf16_supported(including_emulation=False) if on_gpu else torch.cpu._is_avx512_bf16_supported()
    )
    if precision == "bf16" and on_gpu and not native:
        raise JobError(f"{describe_device(device)} has no bf16; set training.precision to auto")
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
