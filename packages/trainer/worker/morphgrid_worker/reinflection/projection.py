"""t-SNE, exact and without randomness, for the few hundred points of a figure."""

import math

import torch
from torch import Tensor

PERPLEXITY = 15
STEPS = 600
# For so many steps neighbours attract each other more, which lets clusters pass through one another.
EARLY_STEPS = 150
EARLY_PULL = 4


def neighbourhoods(points: Tensor) -> Tensor:
    """Each point's distribution over the others, with its sharpness found by bisection."""
    distances = torch.cdist(points, points).square()
    distances = (distances / distances.mean().clamp(min=1e-12)).fill_diagonal_(math.inf)
    entropy = math.log(min(PERPLEXITY, max(1, (len(points) - 1) / 3)))
    log_sharpness = points.new_zeros(len(points), 1)
    for step in range(20):
        near = (-distances * log_sharpness.exp()).softmax(1)
        log_sharpness += (torch.special.entr(near).sum(1, keepdim=True) - entropy).sign() * 8 / 2**step
    return near


def project(points: Tensor) -> Tensor:
    """[points, dimensions] -> [points, 2]"""
    points = torch.nn.functional.pad(points.double().cpu(), (0, 1))
    if len(points) < 3:
        return points.new_zeros(len(points), 2)
    near = neighbourhoods(points)
    wanted = (near + near.T) / (2 * len(points))
    places = torch.linalg.svd(points - points.mean(0), full_matrices=False).U[:, :2] * 1e-3
    velocity = torch.zeros_like(places)
    for step in range(STEPS):
        kernel = (1 / (1 + torch.cdist(places, places).square())).fill_diagonal_(0)
        forces = (wanted * (EARLY_PULL if step < EARLY_STEPS else 1) - kernel / kernel.sum()) * kernel
        velocity = 0.8 * velocity - len(points) / EARLY_PULL * (forces.sum(1, keepdim=True) * places - forces @ places)
        places = places + velocity
    return places
