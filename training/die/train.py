"""python -m training.die.train locator|classifier MINUTES FILE: trains into FILE, going on from it if it exists."""

import sys
from collections import deque
from functools import partial
from itertools import count
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from companion.vision.die.network import CLASSES, NO_FACE, Name
from training.die.batches import classifier_batch, locator_batch
from training.die.scenes import Scene, Studio
from training.paint import Random
from training.stack import Loss, fit, forward

# Each layer's channels, kernel size, stride and padding.
LAYERS = {
    "locator": [(16, 4, 2, 1), (32, 4, 2, 1), (48, 4, 2, 1), (48, 3, 1, 1), (48, 3, 1, 1), (4, 1, 1, 0)],
    "classifier": [
        *[(32, 4, 2, 1), (32, 3, 1, 1), (64, 4, 2, 1), (64, 3, 1, 1), (96, 3, 2, 1), (96, 3, 1, 1)],
        *[(128, 5, 1, 0), (CLASSES + 6, 1, 1, 0)],
    ],
}
BATCH = 64
FRESH = 14  # new scenes for each batch; drawing costs more than learning, so each is used a few times
POOL = 15_000
LIE_WEIGHTS = 1, 1, 1, 2, 2, 2  # place, size, foot and lean; the last two are the slowest to learn


def locator_loss(network: nn.Module, rng: Random, scenes: list[Scene]) -> torch.Tensor:
    pictures, wanted = locator_batch(rng, scenes)
    output, target = forward(network, pictures), torch.from_numpy(wanted)
    near = target[..., 0]
    found = functional.binary_cross_entropy_with_logits(output[..., 0], near, reduction="sum")
    placed = ((output[..., 1:] - target[..., 1:]).abs() * torch.tensor([1, 1, 2])).sum(-1) * near
    return (found + placed.sum()) / len(scenes)


def classifier_loss(network: nn.Module, rng: Random, scenes: list[Scene]) -> torch.Tensor:
    pictures, labels, places = classifier_batch(rng, scenes)
    output = forward(network, pictures)[:, 0, 0]
    errors = (output[:, CLASSES:] - torch.from_numpy(places)).abs() * torch.tensor(LIE_WEIGHTS)
    placed = errors.sum(1) * torch.from_numpy(labels != NO_FACE)
    return functional.cross_entropy(output[:, :CLASSES], torch.from_numpy(labels)) + placed.mean()


def lessons(name: Name, seed: int) -> Loss:
    rng, studio, steps = np.random.default_rng(seed), Studio(seed, stock=800), count(1)
    pool = deque((studio.scene() for _ in range(1000)), maxlen=POOL)
    loss_of = locator_loss if name == "locator" else classifier_loss

    def next_loss(network: nn.Module) -> torch.Tensor:
        nonlocal studio
        if (step := next(steps)) % 3000 == 0:
            studio = Studio(seed + step, stock=800)
        pool.extend(studio.scene() for _ in range(FRESH))
        return loss_of(network, rng, [pool[i] for i in rng.integers(len(pool), size=BATCH)])

    return next_loss


if __name__ == "__main__":
    if len(sys.argv) != 4 or sys.argv[1] not in LAYERS:
        sys.exit(__doc__)
    fit(3, LAYERS[sys.argv[1]], partial(lessons, sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3]))
