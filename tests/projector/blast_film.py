"""python -m tests.projector.blast_film FILE.gif films a chain of two blasts on the virtual table, under a projector."""

import sys
from dataclasses import replace

import cv2
import numpy as np
from PIL import Image

from companion.game.inputs import Enter
from companion.rules import Options, apply, parse_action, start
from companion.sim import Renderer
from companion.sim.projector import Placing
from companion.sim.scene import pieces_of
from tests.projector.beams import VIEWPOINT, room_with

TABLE = parse_action("table moved south blocks c4 f6 g7 j9 south Tf2N Jj2N Sb5N north Je7S Tg5W Sh8S Sh6S Sj11S")
# A dim room and a good projector, since a small picture of a bright one would show little.
PLACING = Placing((1280, 720), np.array([(42, 0, 388), (0, -42, 612), (0, 0, 1.0)]), 8, 0.005, 0, 1)


def film(file):
    def blast(block, victims):
        yield from tabletop.flip("south", tabletop.piece_on(block), "block-live")
        yield from tabletop.leave(3)
        yield from tabletop.gather("south", map(tabletop.piece_on, [*victims, block]))
        yield from tabletop.leave(2)

    def scenes():
        yield from tabletop.rest(1)
        room.table.tell(Enter(TABLE))
        yield from tabletop.rest(2)
        room.table.tell(Enter(parse_action("shoot f2 f6")))
        for part in (tabletop.rest(2.5), blast("f6", ["e7", "g5"]), blast("g7", ["h8", "h6"])):
            for scene in part:
                yield scene
                picture = cv2.resize(room.table.source.picture[150:680, 160:620], None, fx=0.8, fy=0.8)
                frames.append(Image.fromarray(picture[..., ::-1]))

    with room_with(PLACING, tiles={}) as room:
        tabletop, frames = room.tabletop, []
        position = apply(start(Options(variant="skirmish")), TABLE)
        tabletop.scene = replace(tabletop.scene, pieces=pieces_of(position), light=0.5)
        room.virtual.camera.renderer = Renderer(replace(VIEWPOINT, noise=0))
        room.run(scenes())
    palette = Image.fromarray(np.vstack(frames[::4])).quantize(200, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(file, save_all=True, append_images=rest, duration=100, loop=0)


if __name__ == "__main__":
    film(sys.argv[1])
