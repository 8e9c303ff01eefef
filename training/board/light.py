"""What a room's light and a camera do to a picture."""

import cv2
import numpy as np

from companion.photos import strongest
from companion.vision.board.top_view import SCALE
from training.board.covers import arm_mask
from training.paint import Array, Random, blur, log_uniform, mix, noise, shade, turn

_GREY = np.tile([0.15, 0.55, 0.3], (3, 1))


def room_light(rng: Random, size: int, harsh: float) -> Array:
    """A gain for each pixel and channel. `harsh`, from 0 to 1, is the chance of each kind of trouble."""
    gain = np.exp(noise(rng, size, rng.uniform(2, 3.5)) * rng.uniform(0, 0.05 + 0.2 * harsh))
    if rng.random() < 0.15 * harsh:  # the bands of a mains lamp
        gain *= np.float32(1 + 0.12 * np.sin(np.arange(size) / rng.uniform(10, 50) + rng.uniform(0, 7)))
    gain = cv2.cvtColor(gain, cv2.COLOR_GRAY2BGR)
    for _ in range(rng.binomial(2, 0.4 * harsh)):
        if rng.random() < 0.4:
            shadow = arm_mask(rng, size, rng.uniform(0, size, 2), turn(rng.uniform(0, 7)))
        else:
            shadow = np.float32(noise(rng, size, rng.uniform(2, 4)) > rng.uniform(-0.3, 1))
        box = (2 * round(log_uniform(rng, 1, 16)) + 1,) * 2
        depth = log_uniform(rng, 0.4, 0.9) * np.exp(rng.normal(0, 0.06, 3))
        gain = mix(gain, cv2.transform(gain, np.diag(depth)), cv2.blur(cv2.blur(shadow, box), box))
    return gain / np.median(gain[::16, ::16, 1])


def glare(rng: Random, picture: Array, most: float) -> Array:
    """The lamp's reflection in a glossy board, which whitens it by up to `most`."""
    size = len(picture)
    x, y = (np.exp(-(((np.arange(size) - rng.uniform(0, size)) / SCALE / rng.uniform(0.7, 4)) ** 2)) for _ in "xy")
    sheen = np.float32(np.outer(y, x) * rng.uniform(0.2, 1) * most)
    sheen *= 1 + noise(rng, size, size / rng.uniform(2, 12)) * rng.choice([0, 0.1, 0.3])
    return mix(picture, 1 - rng.uniform(0, 0.15, 3), sheen.clip(0, 1))


def led_glow(rng: Random, squares: int) -> Array:
    """The light that LEDs under some squares add: a round spot, or the whole cell of a light box."""
    hues = np.float32([(0, 1, 0), (0, 0, 1), (1, 0.25, 0), (1, 1, 1), (0, 0.8, 1), rng.random(3), rng.random(3)])
    cells = hues[rng.choice(rng.integers(len(hues), size=2), (squares, squares))]
    cells *= (rng.random((squares, squares, 1)) < rng.uniform(0.04, 0.3)) * np.float32(rng.uniform(0.1, 0.85))
    size, boxed = squares * SCALE, rng.random() < 0.5
    reach = np.abs(np.mgrid[:SCALE, :SCALE] - (SCALE - 1) / 2) / SCALE
    spot = np.exp(-(reach**2).sum(0) / (rng.uniform(0.5, 1.5) if boxed else rng.uniform(0.2, 0.5)) ** 2)
    spot = np.minimum(spot * rng.choice([1, 1, 1.5]), 1)
    spot *= reach.max(0) < rng.uniform(0.43, 0.52)
    glow = shade(cv2.resize(cells, (size, size), interpolation=cv2.INTER_NEAREST), np.tile(spot, (squares, squares)))
    return cv2.blur(glow, (3, 3) if boxed else (int(rng.integers(1, 9)) * 2 + 1,) * 2)


def glowing(picture: Array, glow: Array, drowning: float) -> Array:
    """A bright LED also drowns the colour that was there, by the share `drowning`."""
    return shade(picture, 1 - drowning * strongest(glow)) + glow


def colour_matrix(rng: Random) -> Array:
    """A camera mixes its channels anew for each white balance. Greys stay, but strong colours shift and can clip."""
    spread = rng.choice([0, 0, 0.5, 1])
    mixing = rng.normal(0, 0.1 * spread, (3, 3)) + rng.normal(0, 0.25 * spread) * np.eye(3)
    return np.eye(3) + mixing - mixing.mean(axis=1, keepdims=True)


def photographed(rng: Random, picture: Array, softness: float, harsh: float) -> Array:
    """As bytes, through a lens that blurs by `softness` pixels and a camera with a mind of its own."""
    vivid = np.exp(rng.normal(0, 0.05 + 0.17 * harsh))
    picture = cv2.transform(picture, _GREY + vivid * (np.eye(3) - _GREY))
    picture = blur(picture, softness * (log_uniform(rng, 1, 2) if rng.random() < 0.25 * harsh else 1))
    if rng.random() < 0.2:  # phones sharpen
        picture = cv2.addWeighted(picture, 1.6, cv2.blur(picture, (5, 5)), -0.6, 0)
    grain = cv2.cvtColor(rng.standard_normal(picture.shape[:2], np.float32), cv2.COLOR_GRAY2BGR)
    strength = log_uniform(rng, 0.5, 4)  # levels
    if rng.random() < 0.16 * harsh:  # a dim room: more grain, and blotches of colour
        strength = float(rng.uniform(5, 16) * (0.4 + picture[::9, ::9].mean()))
        grain += cv2.resize(rng.standard_normal((len(picture) // 3,) * 2 + (3,), np.float32), picture.shape[:2]) * 0.35
        grain = blur(grain, rng.uniform(0.2, 0.55))
    photo = cv2.addWeighted(picture, 255, grain, strength, 0, dtype=cv2.CV_8U)
    tones = 130 * (np.arange(256) / 130) ** np.exp(rng.normal(0, 0.03 + 0.1 * harsh))
    photo = cv2.LUT(photo, np.uint8(tones.clip(0, 255)))
    if rng.random() < 0.5:
        packed = cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 96))])[1]
        photo = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    return np.asarray(photo)
