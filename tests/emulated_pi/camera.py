"""What the emulated Pi's camera sees: drawings of the printed set, fed through vivid's loop from output to input."""

from pathlib import Path
from tempfile import TemporaryDirectory

from calibration.printed import calibrate_printed
from companion.rules import Position
from companion.sim import Die, Renderer, Viewpoint, lay
from companion.sim.scene import Scene, pieces_of
from companion.vision.learnt import save_new_profile
from tests.emulated_pi.machine import Machine

_SIZE = (1280, 720)  # pixels, as plug-in.sh sets them
_BUFFERS = 2  # vivid shows one until the next has come, and starts only when both are full


def profile() -> bytes:
    """The profile of the table that it sees. It is made here, since emulated the wizard takes minutes over it."""
    with TemporaryDirectory() as folder:
        calibration = calibrate_printed(Renderer(Viewpoint(size=_SIZE)).draw(lay({})))
        save_new_profile(calibration.profile, file := Path(folder) / "profile")
        return file.read_bytes()


class Camera:
    def __init__(self, pi: Machine, first: Position) -> None:
        self._renderer = Renderer(Viewpoint(size=_SIZE))
        # The loop converts nothing, so it is fed in the format that OpenCV asks for.
        stream = f"--set-fmt-video-out pixelformat=BGR3 --stream-out-mmap={_BUFFERS} --stream-from -"
        self._feed = pi.start(f"sudo v4l2-ctl --device 1 --silent {stream}")
        self.show(first)
        pi.wait_until("pgrep --full 'vivid.*vid-ou[t]'")  # until it streams, the input would show noise
        pi.run("sudo v4l2-ctl --device 0 --set-ctrl hdmi_000_0_is_connected_to=2")

    def show(self, position: Position, die: int | None = None) -> None:
        pads = lay({}, {side: (pad.centre, pad.slots) for side, pad in position.pads.items()}).pads
        picture = self._renderer.draw(Scene(pieces_of(position), pads, None if die is None else Die(die)))
        assert self._feed.stdin
        self._feed.stdin.write(picture.tobytes() * _BUFFERS)
        self._feed.stdin.flush()

    def close(self) -> None:
        self._feed.kill()
        self._feed.communicate()
