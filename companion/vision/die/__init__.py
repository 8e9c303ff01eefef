"""The die: `read_die` for a photo, `TrayWatcher` for a camera, and `FaceReader` to read many photos of a taught die.

`cut_out_die` checks and trims a photo that is to teach a face. `EXAMPLE_SIDE` is the size of the pictures that a
`TrayWatcher` learns from.
"""

from companion.vision.die.faces import FaceReader, cut_out_die, read_die
from companion.vision.die.learning import EXAMPLE_SIDE
from companion.vision.die.tray import TrayWatcher

__all__ = ["EXAMPLE_SIDE", "FaceReader", "TrayWatcher", "cut_out_die", "read_die"]
