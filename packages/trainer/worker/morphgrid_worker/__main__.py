"""The command line: `python -m morphgrid_worker FOLDER...`. Events go to standard output as JSON lines."""

import argparse
import ctypes
import os
import platform
import sys
from pathlib import Path

from .gpu.paths import PATHS
from .host import Host

# The numbers of glibc's settings, from malloc.h.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8


def keep_freed_memory() -> None:
    """glibc would hand an update's tensors back to the system, and faulting them in again takes 8% of training."""
    if platform.libc_ver()[0] == "glibc":
        for setting, value in ((M_TRIM_THRESHOLD, 2**30), (M_MMAP_THRESHOLD, 2**25), (M_ARENA_MAX, 1)):
            ctypes.CDLL(None).mallopt(setting, value)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m morphgrid_worker", description="Run morphgrid job folders.")
    parser.add_argument("folders", nargs="*", type=Path, help="job folders; several run at once and share a GPU")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--threads", type=int, default=1, help="CPU threads (default: 1)")
    parser.add_argument("--checkpoint-every", type=float, default=60, metavar="SECONDS")
    parser.add_argument("--gpu-path", choices=PATHS, help="how to train on a GPU (default: by a self-check)")
    parser.add_argument("--serve", action="store_true", help="take requests on standard input, and end when it does")
    arguments = parser.parse_args()
    if not arguments.folders and not arguments.serve:
        parser.error("name a job folder")
    # The numerical libraries read these once, when they load.
    for name in ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[name] = str(arguments.threads)
    keep_freed_memory()
    host = Host(arguments.device, arguments.checkpoint_every, arguments.threads, arguments.gpu_path)
    return host.serve() if arguments.serve else host.run(arguments.folders)


if __name__ == "__main__":
    sys.exit(main())
