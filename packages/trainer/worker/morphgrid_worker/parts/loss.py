"""The output layer and label-smoothed cross-entropy, as one operation."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

# A smaller one underflows. So a label counts for at most 87 nats in the loss; its gradient is exact.
LEAST_PROBABILITY = torch.finfo(torch.float32).tiny
# A GPU's fastest matrix products need sizes that are multiples of this.
ALIGNMENT = 8


class OutputLoss(torch.autograd.Function):
    """Gives the summed negative log-likelihood, with the gradient of the label-smoothed loss.

    The [tokens, vocabulary] matrix is the largest in the model. Written by hand, its gradient
    takes one pass over it, in place; autograd takes seven.
    """

    @staticmethod
    def forward(ctx: Any, states: Tensor, classes: Tensor, labels: Tensor, weights: Tensor, smoothing: float) -> Tensor:
        """`weights` has one for each label, and 0 where the label is to be ignored."""
        ctx.count = count = len(classes)
        classes = functional.pad(classes, (0, 0, 0, -count % ALIGNMENT))
        logits = states @ classes.T
        logits[:, count:].fill_(-math.inf)
        # On a CPU, log_softmax takes up to four times as long, and the gradient would have to undo it.
        probs = torch.softmax(logits, dim=1, dtype=torch.float32)
        labels, weights = labels.clamp(min=0)[:, None], weights[:, None]
        ctx.save_for_backward(states, classes, labels, weights)
        ctx.probs, ctx.smoothing = probs, smoothing
        return -(probs.gather(1, labels).clamp(min=LEAST_PROBABILITY).log() * weights).sum()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        # The matrix is used up, so the gradients are kept: GradNorm goes back more than once.
        if ctx.probs is not None:
            states, classes, labels, weights = ctx.saved_tensors
            errors = ctx.probs.sub_(ctx.smoothing / ctx.count)
            errors = errors.scatter_(1, labels, errors.gather(1, labels) - (1 - ctx.smoothing)).to(states.dtype)
            ctx.probs = None
            weights = weights.to(states.dtype)
            ctx.gradients = (errors @ classes).mul_(weights), (errors.T @ (states * weights))[: ctx.count]
        return ctx.gradients[0] * grad, ctx.gradients[1] * grad, None, None, None
