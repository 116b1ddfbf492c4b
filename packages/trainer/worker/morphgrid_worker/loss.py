"""The output layer and label-smoothed cross-entropy, as one operation."""

from typing import Any

import torch
from torch import Tensor


class OutputLoss(torch.autograd.Function):
    """Gives the summed negative log-likelihood, with the gradient of the label-smoothed loss.

    The [tokens, vocabulary] matrix is the largest in the model. Written by hand, its gradient
    takes two passes over it, in place; autograd takes seven.
    """

    @staticmethod
    def forward(ctx: Any, states: Tensor, classes: Tensor, labels: Tensor, weights: Tensor, smoothing: float) -> Tensor:
        """`weights` has one for each label, and 0 where the label is to be ignored."""
        log_probs = torch.log_softmax(states @ classes.T, dim=1, dtype=torch.float32)
        labels, weights = labels.clamp(min=0)[:, None], weights[:, None]
        ctx.save_for_backward(states, classes, labels, weights)
        ctx.log_probs, ctx.smoothing = log_probs, smoothing
        return -(log_probs.gather(1, labels) * weights).sum()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        # The matrix is used up, so the gradients are kept: GradNorm goes back more than once.
        if ctx.log_probs is not None:
            states, classes, labels, weights = ctx.saved_tensors
            errors = ctx.log_probs.exp_().sub_(ctx.smoothing / len(classes))
            errors = errors.scatter_(1, labels, errors.gather(1, labels) - (1 - ctx.smoothing)).to(states.dtype)
            ctx.log_probs = None
            weights = weights.to(states.dtype)
            ctx.gradients = (errors @ classes).mul_(weights), errors.T @ (states * weights)
        return ctx.gradients[0] * grad, ctx.gradients[1] * grad, None, None, None
