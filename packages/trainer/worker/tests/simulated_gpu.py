"""A GPU that is not there. Tensors stay on the CPU, but some storages count as being on the card, and say so.

The code under test takes its GPU branches, and what CUDA would refuse is refused: operands on two devices, a
generator of the other device, NumPy's view of the card, and waiting for the card or copying to it inside a capture.
"""

import contextlib
from types import SimpleNamespace
from unittest import mock

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map

from morphgrid_worker import device
from morphgrid_worker.gpu import graphs
from morphgrid_worker.gpu.probe import Gpus
from morphgrid_worker.training import optimizer

CUDA, CPU = torch.device("cuda", 0), torch.device("cpu")
WAITS = {"item", "tolist", "nonzero", "__bool__", "__int__", "__float__", "__index__", "masked_select", "unique"}
# Functions that take tensors from anywhere.
INDIFFERENT = {"_has_compatible_shallow_copy_type", "__set__", "_parse_to", "view_as", "expand_as", "grad"}
RealGenerator = torch.Generator


class DeviceMistake(AssertionError):
    pass


class CudaGenerator(RealGenerator):
    def graphsafe_get_state(self):
        return self.lent

    def graphsafe_set_state(self, generator):
        self.lent = generator


class EitherGenerator:
    def __new__(cls, device=CPU):
        return RealGenerator() if torch.device(device) == CPU else CudaGenerator()


def on_card(tensor):
    with torch._C.DisableTorchFunction():
        return getattr(tensor.untyped_storage(), "on_card", False)


def mark(result):
    with torch._C.DisableTorchFunction():
        for tensor in tensors_in(result):
            tensor.untyped_storage().on_card = True
    return result


def tensors_in(*values):
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, Tensor)]


def is_device(value):
    return isinstance(value, torch.device) or (isinstance(value, str) and value.startswith(("cpu", "cuda")))


class SimulatedGpu(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.capturing = False
        self.default_generator = CudaGenerator()
        self.default_generator.lent = CudaGenerator()

    def refuse_in_capture(self, name):
        if self.capturing:
            raise DeviceMistake(f"{name} goes between host and card inside a CUDA graph")

    def move(self, name, tensor, args, kwargs):
        given = [*args, *kwargs.values()]
        places = [torch.device(value).type == "cuda" for value in given if is_device(value)]
        places += [on_card(other) for other in tensors_in(given)]
        wanted = {"cuda": True, "cpu": False}.get(name, places[0] if places else on_card(tensor))
        dtypes = [getattr(value, "dtype", value) for value in given if isinstance(value, torch.dtype | Tensor)]
        crosses = wanted != on_card(tensor)
        if crosses:
            self.refuse_in_capture(name)
        result = tensor.to(*dtypes or [tensor.dtype], copy=crosses or kwargs.get("copy", False))
        return mark(result) if wanted else result

    def __torch_function__(self, func, types, args=(), kwargs=None):
        kwargs = dict(kwargs or {})
        name = func.__self__.__name__ if func.__name__ == "__get__" else func.__name__
        if name in ("device", "is_cuda", "is_cpu") and args and isinstance(args[0], Tensor) and on_card(args[0]):
            return {"device": CUDA, "is_cuda": True, "is_cpu": False}[name]
        if name in ("to", "cuda", "cpu"):
            return self.move(name, args[0], args[1:], kwargs)
        if name == "pin_memory":
            return args[0]
        tensors = tensors_in(args, kwargs)
        there = any(map(on_card, tensors))
        if there and name in ("numpy", "__array__"):
            raise DeviceMistake("NumPy cannot see the card")
        masks = name == "__getitem__" and any(index.dtype == torch.bool for index in tensors[1:])
        if there and (name in WAITS or masks):
            self.refuse_in_capture(name)
        strays = [tensor for tensor in tensors if not on_card(tensor) and tensor.dim() > 0]
        if name in ("__getitem__", "__setitem__") and on_card(args[0]):
            # An index may come from the host. It is copied.
            indices = {id(index) for index in tensors_in(args[1])}
            if any(id(tensor) in indices for tensor in strays):
                self.refuse_in_capture(name)
            strays = [tensor for tensor in strays if id(tensor) not in indices]
        if there and strays and name == "copy_":
            self.refuse_in_capture(name)
            return func(*args, **kwargs)
        if there and strays and name not in INDIFFERENT:
            raise DeviceMistake(f"{name} has operands on the card and on the CPU")
        if kwargs.get("device") is not None:
            there, kwargs["device"] = torch.device(kwargs["device"]).type == "cuda", CPU
        if there and name in ("tensor", "as_tensor", "new_tensor"):
            self.refuse_in_capture(name)
            return mark(func(*args, **kwargs).clone())
        if kwargs.get("generator") is not None and isinstance(kwargs["generator"], CudaGenerator) != there:
            raise DeviceMistake(f"{name} has a generator of the other device")
        if there and name in ("dropout", "rand") and kwargs.get("generator") is None:
            with self.drawing_from(self.default_generator.lent):
                return mark(func(*args, **kwargs))
        result = func(*args, **kwargs)
        return mark(result) if there and name not in INDIFFERENT - {"grad"} else result

    @contextlib.contextmanager
    def drawing_from(self, generator):
        with torch.random.fork_rng(devices=[]):
            torch.set_rng_state(generator.get_state())
            yield
            generator.set_state(torch.get_rng_state())

    def capture(self, owner, work):
        """A replay does the work again, under a capture's rules and with the generator that was lent for it."""
        generator = self.default_generator.lent

        def replay():
            self.capturing = True
            try:
                with mock.patch.object(self.default_generator, "lent", generator):
                    work()
            finally:
                self.capturing = False

        return SimpleNamespace(replay=replay)

    def checked_backward(self, backward):
        """Autograd calls these outside the mode."""

        def checked(ctx, *gradients):
            if not any(map(on_card, tensors_in(ctx.saved_tensors, list(vars(getattr(ctx, "layout", ctx)).values())))):
                return backward(ctx, *gradients)
            with self:
                return backward(ctx, *tree_map(mark, gradients))

        return staticmethod(checked)


def fused(step):
    """A fused optimiser sorts its tensors by their real devices, so it is checked as one operation."""

    def checked(*args, **kwargs):
        if len({on_card(tensor) for tensor in tensors_in(args, kwargs)}) > 1:
            raise DeviceMistake("the optimiser has operands on the card and on the CPU")
        with torch._C.DisableTorchFunction():
            step(*args, **kwargs)

    return checked


@contextlib.contextmanager
def simulated_gpu():
    mode = SimulatedGpu()
    stream = SimpleNamespace(synchronize=lambda: None)
    cuda = {
        "init": lambda: None,
        "empty_cache": lambda: None,
        "get_device_name": lambda index: "Simulated",
        "get_device_capability": lambda index: (9, 0),
        "graph_pool_handle": lambda: None,
        "default_generators": (mode.default_generator,),
        "Stream": lambda where: stream,
        "current_stream": lambda: stream,
        "stream": lambda own: contextlib.nullcontext(),
    }
    functions = [own for own in torch.autograd.Function.__subclasses__() if own.__module__.startswith("morphgrid")]
    patches = [
        mock.patch.multiple(torch.cuda, **cuda),
        mock.patch.object(torch, "Generator", EitherGenerator),
        mock.patch.object(torch.backends.cudnn, "is_acceptable", return_value=False),
        mock.patch.object(device, "find_gpus_once", return_value=Gpus(["Simulated"])),
        mock.patch.object(optimizer, "adamw", fused(optimizer.adamw)),
        mock.patch.object(graphs, "_free_streams", []),
        mock.patch.object(graphs.Graphs, "_capture", lambda owner, work: mode.capture(owner, work)),
        *(mock.patch.object(own, "backward", mode.checked_backward(own.backward)) for own in functions),
    ]
    with contextlib.ExitStack() as stack:
        for patch in [*patches, mode]:
            stack.enter_context(patch)
        yield mode
