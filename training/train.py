"""python -m training.train locator|classifier MINUTES FILE: trains into FILE, going on from it if it exists."""

import sys
import time
import zlib
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn
from torch.nn import functional

from companion.vision.die.network import CLASSES, NO_FACE, Name
from training.batches import classifier_batch, locator_batch
from training.muon import Muon
from training.paint import Array, Random
from training.scenes import Scene, Studio

# Each layer's channels, kernel size, stride and padding.
LAYERS = {
    "locator": [(16, 4, 2, 1), (32, 4, 2, 1), (48, 4, 2, 1), (48, 3, 1, 1), (48, 3, 1, 1), (4, 1, 1, 0)],
    "classifier": [
        *[(32, 4, 2, 1), (32, 3, 1, 1), (64, 4, 2, 1), (64, 3, 1, 1), (96, 3, 2, 1), (96, 3, 1, 1)],
        *[(128, 5, 1, 0), (CLASSES + 3, 1, 1, 0)],
    ],
}
BATCH = 64
FRESH = 14  # new scenes for each batch; drawing costs more than learning, so each is used a few times
POOL = 15_000
KERNEL_NORM = 2.0  # about where Muon's steps and decay balance


def build(name: Name) -> nn.Sequential:
    parts: list[nn.Module] = []
    before = 3
    for channels, size, stride, padding in LAYERS[name]:
        parts += [nn.Conv2d(before, channels, size, stride, padding), nn.BatchNorm2d(channels), nn.ReLU(inplace=True)]
        before = channels
    return nn.Sequential(*parts[:-2]).to(memory_format=torch.channels_last)


def _forward(network: nn.Module, pictures: Array) -> torch.Tensor:
    return network(torch.from_numpy(pictures).permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def locator_loss(network: nn.Module, rng: Random, scenes: list[Scene]) -> torch.Tensor:
    pictures, wanted = locator_batch(rng, scenes)
    output, target = _forward(network, pictures), torch.from_numpy(wanted)
    near = target[..., 0]
    found = functional.binary_cross_entropy_with_logits(output[..., 0], near, reduction="sum")
    placed = ((output[..., 1:] - target[..., 1:]).abs() * torch.tensor([1, 1, 2])).sum(-1) * near
    return (found + placed.sum()) / len(scenes)


def classifier_loss(network: nn.Module, rng: Random, scenes: list[Scene]) -> torch.Tensor:
    pictures, labels, places = classifier_batch(rng, scenes)
    output = _forward(network, pictures)[:, 0, 0]
    placed = (output[:, CLASSES:] - torch.from_numpy(places)).abs().sum(1) * torch.from_numpy(labels != NO_FACE)
    return functional.cross_entropy(output[:, :CLASSES], torch.from_numpy(labels)) + placed.mean()


def save(name: Name, network: nn.Sequential, file: Path) -> None:
    """Fold each batch norm into its convolution, and store the kernels as (row, column, in, out)."""
    stored: dict[str, Array] = {"steps": np.array([layer[2:] for layer in LAYERS[name]])}
    network.eval()
    for i in range(0, len(network), 3):
        layer = nn.utils.fuse_conv_bn_eval(network[i], network[i + 1]) if i + 1 < len(network) else network[i]
        stored[f"kernel{i // 3}"] = layer.weight.detach().permute(2, 3, 1, 0).numpy().astype(np.float16)
        stored[f"bias{i // 3}"] = layer.bias.detach().numpy()
    network.train()
    np.savez_compressed(file, **stored)


@torch.no_grad()
def load(network: nn.Sequential, file: Path, measure: Callable[[nn.Module], object]) -> None:
    """Undo `save`. `measure` runs a batch through the network, from which each batch norm is set to change nothing."""

    def unfold(norm: nn.Module, inputs: tuple[torch.Tensor], scale: torch.Tensor) -> None:
        norm.weight.copy_(inputs[0].std((0, 2, 3)) * scale)
        norm.bias.copy_(inputs[0].mean((0, 2, 3)) * scale)

    stored, hooks = np.load(file), []
    for i in range(0, len(network), 3):
        kernel = torch.from_numpy(stored[f"kernel{i // 3}"]).float().permute(3, 2, 0, 1)
        scale = torch.ones(len(kernel))
        if i + 1 < len(network):
            scale = kernel.flatten(1).norm(dim=1) / KERNEL_NORM + 1e-6
            hooks.append(network[i + 1].register_forward_pre_hook(partial(unfold, scale=scale)))
        network[i].weight.copy_(kernel / scale[:, None, None, None])
        network[i].bias.copy_(torch.from_numpy(stored[f"bias{i // 3}"]) / scale)
    measure(network)
    for hook in hooks:
        hook.remove()


def train(name: Name, minutes: float, file: Path) -> None:
    seed = zlib.crc32(file.read_bytes()) if file.exists() else 0  # going on needs pictures not yet seen
    torch.manual_seed(seed)
    rng, network = np.random.default_rng(seed), build(name)
    loss_of = locator_loss if name == "locator" else classifier_loss
    kernels = [part.weight for part in network[:-1] if isinstance(part, nn.Conv2d)]
    muon = Muon(kernels)
    adam = torch.optim.Adam(each for each in network.parameters() if all(each is not kernel for kernel in kernels))
    studio = Studio(seed, stock=800)
    pool = deque((studio.scene() for _ in range(1000)), maxlen=POOL)
    if file.exists():
        load(network, file, lambda loaded: loss_of(loaded, rng, list(pool)[:500]))
    losses: list[float] = []
    start = time.process_time()
    while (done := (time.process_time() - start) / (60 * minutes)) < 1:
        if len(losses) % 3000 == 2999:
            studio = Studio(seed + len(losses), stock=800)
        pool.extend(studio.scene() for _ in range(FRESH))
        pace = min((len(losses) + 1) / 100, 1, 1.1 * (1 - done)) * min(1, minutes / 15)  # short runs only polish
        adam.param_groups[0]["lr"] = 2e-3 * pace
        loss = loss_of(network, rng, [pool[i] for i in rng.integers(len(pool), size=BATCH)])
        network.zero_grad()
        loss.backward()
        adam.step()
        muon.step(0.009 * pace)
        losses.append(loss.item())
        if len(losses) % 250 == 0:
            print(f"{done:4.0%} step {len(losses)} loss {np.mean(losses[-250:]):.3f}", flush=True)
            save(name, network, file)
    save(name, network, file)


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    if len(sys.argv) != 4 or sys.argv[1] not in LAYERS:
        sys.exit(__doc__)
    train(sys.argv[1], float(sys.argv[2]), Path(sys.argv[3]))
