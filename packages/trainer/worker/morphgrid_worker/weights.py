"""All of a model's parameters in one array, so that clipping and updating are single operations."""

import torch
from torch import Tensor

from .task import Model


class FlatWeights:
    """Holds the weights in fp32. The model computes with views of them, or of a bf16 copy."""

    def __init__(self, model: Model, device: torch.device, dtype: torch.dtype) -> None:
        model.to(device)
        hidden = {id(matrix) for matrix in model.hidden_matrices()}
        # Hidden matrices come first and by shape, so that Muon takes each shape as one batch.
        named = sorted(model.named_parameters(), key=lambda item: (id(item[1]) not in hidden, item[1].shape))
        self.names = [name for name, _ in named]
        self.parameters = [parameter for _, parameter in named]
        self.hidden_shapes = [parameter.shape for parameter in self.parameters if id(parameter) in hidden]
        self.master = torch.cat([parameter.detach().flatten() for parameter in self.parameters])
        self.gradient = torch.zeros_like(self.master)
        self._working = self.master.to(dtype)
        for parameter, view in zip(self.parameters, self.by_name(self._working).values(), strict=True):
            parameter.data = view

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

    def snapshot(self) -> Tensor:
        return self.master.to("cpu", copy=True)
