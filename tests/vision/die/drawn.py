"""Dice for the tests. They share no code or font with the training pictures."""

from dataclasses import dataclass

import cv2
import numpy as np

TRAY = np.array([(60, 40), (220, 40), (220, 200), (60, 200)])
_GRID = [(x, y) for y in (26, 50, 74) for x in (26, 50, 74)]
PIPS = ([], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8])
WHITE, BLACK, RED, BLUE, YELLOW = (235, 238, 240), (25, 25, 25), (40, 35, 190), (170, 80, 25), (50, 205, 230)
COLOURS = [(WHITE, BLACK), (BLACK, WHITE), (RED, WHITE), (BLUE, YELLOW), (YELLOW, BLACK), (WHITE, RED)]
DULL = [((20, 20, 150), (70, 30, 25)), ((25, 25, 25), (60, 40, 30)), ((110, 50, 20), (30, 30, 90))]  # body and felt


@dataclass(frozen=True)
class Die:
    mark: int | str  # a number of pips, or a character
    x: float = 140
    y: float = 120
    angle: float = 20
    side: float = 30
    body: tuple[int, int, int] = WHITE
    ink: tuple[int, int, int] = BLACK


def table(*dice, hand=None, light=(1, 1, 1), shift=0, felt=(70, 115, 45), seed=0):
    """A 320 x 240 picture of the tray. `hand` is where the fingertips of an arm from the east are."""
    picture = np.full((720, 960, 3), (95, 135, 175), np.uint8)
    cv2.fillConvexPoly(picture, TRAY * 3, felt)
    cv2.polylines(picture, [TRAY * 3], True, (45, 75, 115), 21)
    for die in dice:
        _lay(picture, die)
    if hand:
        x, y = hand[0] * 3, hand[1] * 3
        cv2.line(picture, (x + 260, y), (1200, y), (125, 155, 205), 210)
        for finger in (-81, -27, 27, 81):
            cv2.line(picture, (x + abs(finger) // 2, y + finger), (x + 260, y + finger), (120, 150, 200), 51)
    picture = np.roll(cv2.resize(picture, (320, 240), interpolation=cv2.INTER_AREA), shift, 1)
    noise = np.random.default_rng(seed).standard_normal((240, 320, 1), np.float32) * 2
    return (cv2.GaussianBlur(picture, (0, 0), 0.6) * np.float32(light) + noise).clip(0, 255).astype(np.uint8)


def _lay(picture, die):
    face, outline = np.full((100, 100, 3), die.body, np.uint8), np.zeros((100, 100), np.uint8)
    cv2.rectangle(outline, (10, 10), (89, 89), 255, -1)
    cv2.rectangle(outline, (10, 10), (89, 89), 255, 20)
    if isinstance(die.mark, int):
        for pip in PIPS[die.mark]:
            cv2.circle(face, _GRID[pip], 9, die.ink, -1)
    else:
        ink = np.zeros((200, 200), np.uint8)
        cv2.putText(ink, die.mark, (40, 140), cv2.FONT_HERSHEY_SIMPLEX, 3, 255, 8)
        x, y, width, height = cv2.boundingRect(ink)
        half = min(38, round(31 * width / height))
        glyph = cv2.resize(ink[y : y + height, x : x + width], (half * 2, 62))
        face[19:81, 50 - half : 50 + half][glyph > 127] = die.ink
    matrix = cv2.getRotationMatrix2D((50, 50), die.angle, die.side * 3 / 100)
    matrix[:, 2] += (die.x * 3 - 50, die.y * 3 - 50)
    size = picture.shape[1::-1]
    rows, columns = np.nonzero(cv2.warpAffine(outline, matrix, size) > 127)
    for drop in (9, 6, 3):  # its shadow, then its sides
        below = (rows + drop).clip(0, size[1] - 1), (columns + drop // 2).clip(0, size[0] - 1)
        picture[below] = picture[below] * 0.6 if drop == 9 else np.array(die.body) * 0.6
    picture[rows, columns] = cv2.warpAffine(face, matrix, size, borderMode=cv2.BORDER_REPLICATE)[rows, columns]
