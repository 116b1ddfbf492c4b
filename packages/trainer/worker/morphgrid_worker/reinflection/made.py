"""A masked feed-forward network (MADE): its output for attribute d sees only the attributes before d."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..parts.layers import Output


class Made(nn.Module):
    """With `ordered` off it sees no attribute at all, and predicts each by itself."""

    into_hidden: Tensor
    out_of_hidden: Tensor

    def __init__(self, width: int, attributes: int, outputs: int, ordered: bool) -> None:
        super().__init__()
        self.ordered = ordered
        self.context = nn.Linear(width, 2 * width)
        self.attributes = Output(attributes, 2 * width)
        self.output = Output(2 * width, attributes * outputs)
        # A hidden unit of degree k sees attributes 1 to k, and is seen by those after k. Half see none.
        degrees = torch.cat([torch.zeros(width), torch.arange(width) * attributes // width * ordered])
        numbers = torch.arange(1, attributes + 1)
        self.register_buffer("into_hidden", degrees[:, None] >= numbers, persistent=False)
        self.register_buffer("out_of_hidden", numbers.repeat_interleave(outputs)[:, None] > degrees, persistent=False)

    def forward(self, context: Tensor, values: Tensor) -> Tensor:
        """[words, width], [words, attributes] -> [words, attributes, outputs]"""
        seen = functional.linear(values.to(context.dtype), self.attributes.weight * self.into_hidden)
        hidden = (self.context(context) + seen).relu()
        outputs = functional.linear(hidden, self.output.weight * self.out_of_hidden, self.output.bias)
        return outputs.float().view(*values.shape, -1)
