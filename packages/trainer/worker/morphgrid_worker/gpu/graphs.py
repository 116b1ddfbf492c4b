"""CUDA graphs. A small model's step is hundreds of short kernels; a graph launches them all at once."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager

import torch

from ..errors import CaptureFailed
from .probe import first_line

# PyTorch has one default generator a device, and captures one graph at a time.
_exclusive = threading.Lock()
_free_streams: list[torch.cuda.Stream] = []
# Each graph holds memory, and takes as long to capture as several updates. Any further shape runs eagerly.
MOST_GRAPHS = 64


class Graphs:
    """Runs functions that read and write only tensors which outlive them, each as a graph."""

    def __init__(self, device: torch.device) -> None:
        self._default = torch.cuda.default_generators[device.index or 0]
        self.generator = torch.Generator(device)
        self.limit = MOST_GRAPHS
        self._stuck = False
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
                    if not warm or len(self) >= self.limit:
                        return work()
                    # The allocator cannot give back cached memory in the middle of a capture.
                    if not self._graphs:
                        torch.cuda.empty_cache()
                    self._graphs[key] = self._capture(work)
                finally:
                    self._default.graphsafe_set_state(shared)
        return self._graphs[key].replay()

    def _capture(self, work: Callable[[], None]) -> torch.cuda.CUDAGraph:
        graph = torch.cuda.CUDAGraph()
        cause: Exception | None = None
        try:
            graph.capture_begin(self._pool, capture_error_mode="thread_local")
            try:
                work()
            except Exception as error:
                cause = error
            graph.capture_end()
        except Exception as error:
            self._stuck = True
            # After an error in the work, ending the capture only says that there was one.
            raise CaptureFailed(first_line(cause or error)) from cause or error
        if cause is None:
            return graph
        try:
            if isinstance(cause, torch.OutOfMemoryError):
                raise cause
            raise CaptureFailed(first_line(cause)) from cause
        finally:
            # Its traceback refers to this frame, and that cycle would keep the tensors alive.
            del cause

    def clear(self) -> None:
        """Frees the graphs and their memory, which must not happen while another job captures."""
        # A stream that is still capturing would raise a second error, which hides the first.
        if self._stuck:
            return
        with _exclusive:
            torch.cuda.current_stream().synchronize()
            self._graphs.clear()
            self._pool = torch.cuda.graph_pool_handle()
            torch.cuda.empty_cache()


def free_cached_memory() -> None:
    with _exclusive:
        torch.cuda.empty_cache()


@contextmanager
def own_stream(device: torch.device) -> Iterator[None]:
    """A stream for one job, whose kernels then overlap with those of other jobs in this process.

    Streams are reused from a list, because PyTorch hands its 32 out in turn, even one that is taken.
    """
    if device.type != "cuda":
        yield
        return
    with _exclusive:
        stream = _free_streams.pop() if _free_streams else torch.cuda.Stream(device)
    try:
        with torch.cuda.stream(stream):
            yield
        free_cached_memory()
    finally:
        with _exclusive:
            _free_streams.append(stream)
