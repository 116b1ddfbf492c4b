"""All of a model's parameters in one array, so that clipping and updating are single operations."""

import itertools
from enum import IntEnum
from typing import NamedTuple

import torch
from torch import Tensor

from ..task import Model


class Group(IntEnum):
    """Parameters that the optimiser treats alike, in the order in which they are laid out."""

    HIDDEN = 0
    OTHER_MATRICES = 1
    FIXED_NORM = 2
    VECTORS = 3


class Stack(NamedTuple):
    """The parameters of one group and shape."""

    group: Group
    shape: torch.Size
    """[count, ...]"""
    part: slice


class FlatWeights:
    """Holds the weights in fp32. The model computes with views of them, or of a bf16 copy."""

    def __init__(self, model: Model, device: torch.device, dtype: torch.dtype) -> None:
        model.to(device)
        hidden = {id(matrix) for matrix in model.hidden_matrices()}
        fixed = {id(matrix) for matrix in model.fixed_norm_matrices()}

        def group_of(parameter: Tensor) -> Group:
            if id(parameter) in hidden or id(parameter) in fixed:
                return Group.HIDDEN if id(parameter) in hidden else Group.FIXED_NORM
            return Group.OTHER_MATRICES if parameter.dim() > 1 else Group.VECTORS

        # Within a group they stand by shape, so that Muon takes each shape as one batch.
        trained = [(name, parameter) for name, parameter in model.named_parameters() if parameter.requires_grad]
        named = sorted(trained, key=lambda item: (group_of(item[1]), item[1].shape))
        self.names = [name for name, _ in named]
        self.parameters = [parameter for _, parameter in named]
        self.stacks: list[Stack] = []
        start = 0
        for (group, shape), same in itertools.groupby(self.parameters, lambda each: (group_of(each), each.shape)):
            stacked = torch.Size([len(list(same)), *shape])
            self.stacks.append(Stack(group, stacked, slice(start, start := start + stacked.numel())))
        self.master = torch.cat([parameter.detach().flatten() for parameter in self.parameters])
        self.gradient = torch.zeros_like(self.master)
        self._working = self.master.to(dtype)
        for parameter, view in zip(self.parameters, self.by_name(self._working).values(), strict=True):
            parameter.data = view
        for tensor in model.frozen():
            tensor.data = tensor.data.to(dtype)

    def by_name(self, flat: Tensor) -> dict[str, Tensor]:
        parts = flat.split([parameter.numel() for parameter in self.parameters])
        return {
            name: part.view(parameter.shape)
            for name, part, parameter in zip(self.names, parts, self.parameters, strict=True)
        }

    def add_gradient_of(self, loss: Tensor) -> None:
        gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        self.gradient += torch.cat([gradient.flatten() for gradient in gradients])

    def publish(self) -> None:
        """Lets the model see changes to `master`."""
        if self._working is not self.master:
            self._working.copy_(self.master)

    def load(self, flat: Tensor) -> None:
        self.master.copy_(flat)
        self.publish()
