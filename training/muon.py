"""The Muon optimiser for convolutions. PyTorch's own takes only matrices, and in bfloat16, which CPUs do slowly."""

import torch
from torch import nn

MOMENTUM = 0.9
DECAY = 0.03


class Muon:
    """Steps along the momentum made orthogonal, which learns more from each batch than Adam does."""

    def __init__(self, kernels: list[nn.Parameter]) -> None:
        self._momenta = [(kernel, torch.zeros_like(kernel)) for kernel in kernels]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for kernel, momentum in self._momenta:
            momentum.lerp_(kernel.grad, 1 - MOMENTUM)
            way = _orthogonal(kernel.grad.lerp(momentum, MOMENTUM).reshape(len(kernel), -1))
            kernel.mul_(1 - rate * DECAY).sub_(way.reshape(kernel.shape), alpha=rate)


def _orthogonal(matrix: torch.Tensor) -> torch.Tensor:
    """The Newton-Schulz iteration, with the published coefficients."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, 2.0315 * gram @ gram - 4.775 * gram, matrix, beta=3.4445)
    return matrix
