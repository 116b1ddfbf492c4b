"""CUDA graphs. A small model's step is hundreds of short kernels; a graph launches them all at once."""

import threading
from collections.abc import Callable, Hashable

import torch

# PyTorch has one default generator a device, and captures one graph at a time.
_exclusive = threading.Lock()


class Graphs:
    """Runs functions that read and write only tensors which outlive them, each as a graph."""

    def __init__(self, device: torch.device) -> None:
        self._default = torch.cuda.default_generators[device.index or 0]
        self.generator = torch.Generator(device)
        self._graphs: dict[Hashable, torch.cuda.CUDAGraph] = {}
        # No result lives in a graph's own memory, so all can share it.
        self._pool = torch.cuda.graph_pool_handle()

    def __len__(self) -> int:
        return len(self._graphs)

    def run(self, key: Hashable, work: Callable[[], None], warm: bool) -> None:
        """Unless `warm`, runs eagerly: libraries must set themselves up outside a capture."""
        if key not in self._graphs:
            with _exclusive:
                shared = self._default.graphsafe_get_state()
                self._default.graphsafe_set_state(self.generator)
                try:
                    if not warm:
                        return work()
                    self._graphs[key] = self._capture(work)
                finally:
                    self._default.graphsafe_set_state(shared)
        return self._graphs[key].replay()

    def _capture(self, work: Callable[[], None]) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        graph.capture_begin(self._pool, capture_error_mode="thread_local")
        try:
            work()
        finally:
            graph.capture_end()
        return graph

    def clear(self) -> None:
        with _exclusive:
            torch.cuda.current_stream().synchronize()
            self._graphs.clear()
            self._pool = torch.cuda.graph_pool_handle()
            torch.cuda.empty_cache()
