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
    def forward(ctx: Any, states: Tensor, embeddings: Tensor, labels: Tensor, smoothing: float) -> Tensor:
        log_probs = torch.log_softmax(states @ embeddings.T, dim=1, dtype=torch.float32)
        counted = (labels >= 0)[:, None]
        labels = labels.clamp(min=0)[:, None]
        ctx.save_for_backward(states, embeddings, labels, counted)
        ctx.log_probs, ctx.smoothing = log_probs, smoothing
        return -(log_probs.gather(1, labels) * counted).sum()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, None, None]:
        states, embeddings, labels, counted = ctx.saved_tensors
        errors = ctx.log_probs.exp_().sub_(ctx.smoothing / len(embeddings))
        errors = errors.scatter_(1, labels, errors.gather(1, labels) - (1 - ctx.smoothing)).to(states.dtype)
        del ctx.log_probs
        weights = (counted * grad).to(states.dtype)
        return (errors @ embeddings).mul_(weights), errors.T @ (states * weights), None, None
