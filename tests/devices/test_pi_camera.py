"""Pi camera modules, against a stand-in for rpicam-vid on a real pipe."""

import json

import cv2
import numpy as np
import pytest

from companion.devices.cameras import open_camera
from companion.devices.cameras.live import LiveCamera
from companion.devices.cameras.pi import JpegCutter, PiFeed
from companion.errors import BadInput
from tests.devices.support import stand_in

MODULE_2 = """imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]
           'SRGGB8' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                      1640x1232 [83.70 fps - (0, 0)/3280x2464 crop]
"""
MODULE_3 = """imx708 [4608x2592 10-bit RGGB] (/base/axi/pcie@120000/rp1/i2c@88000/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
"""
RPICAM_VID = """
import argparse, json, os, time
parser = argparse.ArgumentParser(allow_abbrev=False)
for flag in "-t -v -q -o --codec --mode --width --height --framerate --metadata".split():
    parser.add_argument(flag)
for flag in "--autofocus-mode --lens-position --shutter --gain --awbgains".split():
    parser.add_argument(flag)
for flag in "-n --flush --list-cameras".split():
    parser.add_argument(flag, action="store_true")
given, here = parser.parse_args(), os.path.dirname(sys.argv[0])
if given.list_cameras:
    sys.exit(print("Available cameras\\n-----------------\\n0 : " + LISTING))
assert given.codec == "mjpeg" and given.n
assert "{}x{} [".format(*given.mode.split(":")) in LISTING, "the real one would choose a mode, which may be a crop"
if given.metadata:
    chosen = {"ExposureTime": 25000, "AnalogueGain": 2.0, "LensPosition": 1.5, "ColourGains": [1.9, 1.7]}
    sys.exit(json.dump([{}, chosen | {"AfState": AF_STATE}], open(given.metadata, "w")))
json.dump(vars(given), open(here + "/given.json", "w"))
exec(FAULT)
while given.t == "0" and given.o == "-":
    sys.stdout.buffer.write(open(here + "/view.jpg", "rb").read())
    sys.stdout.flush()
    time.sleep(0.02)
"""


def jpeg(level):
    return cv2.imencode(".jpg", np.full((48, 64, 3), level, np.uint8))[1].tobytes()


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    (tmp_path / "view.jpg").write_bytes(jpeg(90))

    def camera(listing=MODULE_3, af_state=2, fault=""):
        stand_in(tmp_path, "rpicam-vid", f"LISTING, AF_STATE, FAULT = {(listing, af_state, fault)!r}{RPICAM_VID}")

    return camera


def flags_given(folder, size=None):
    with open_camera("pi", size) as camera:
        assert next(camera.frames()).picture.mean() == pytest.approx(90, abs=3)
        return json.loads((folder / "given.json").read_text()) | {"locked": camera.locked}


@pytest.mark.parametrize("size", [1, 7, 10_000])
def test_jpegs_are_cut_from_pieces_of_any_size(size):
    stream, cutter = b"junk\xff\xd9" + jpeg(1) + jpeg(200), JpegCutter()
    cut = [found for at in range(0, len(stream), size) if (found := cutter.newest(stream[at : at + size]))]
    assert cut == ([jpeg(200)] if size == 10_000 else [jpeg(1), jpeg(200)])


@pytest.mark.parametrize(
    ("listing", "size", "wanted"),
    [
        (MODULE_3, None, "2304:1296:10:P 2304 1296"),
        (MODULE_3, (1280, 720), "2304:1296:10:P 1280 720"),
        (MODULE_2, None, "1640:1232:10:P 1640 1232"),
        (MODULE_2, (1920, 1080), "3280:2464:10:P 1920 1080"),
        (f"{MODULE_2}\n1 : {MODULE_3}", None, "1640:1232:10:P 1640 1232"),
    ],
    ids=range(5),
)
def test_every_module_streams_its_whole_sensor(plug_in, tmp_path, listing, size, wanted):
    plug_in(listing)
    assert "{mode} {width} {height}".format(**flags_given(tmp_path, size)) == wanted


def test_what_it_metered_is_held(plug_in, tmp_path):
    plug_in()
    given = flags_given(tmp_path)
    assert given["locked"] == ["focus", "exposure", "white balance"]
    assert "{lens_position} {shutter} {gain} {awbgains}".format(**given) == "1.500 20000 2.500 1.900,1.700"


@pytest.mark.parametrize("af_state", [1, 3], ids=["scanning", "failed"])
def test_a_lens_that_has_not_focused_is_left_free(plug_in, tmp_path, af_state):
    plug_in(af_state=af_state)
    assert flags_given(tmp_path)["lens_position"] is None


@pytest.mark.parametrize("trouble", [{"listing": ""}, {"fault": "sys.exit(255)"}, {"fault": "time.sleep(600)"}])
def test_one_that_is_missing_or_exits_or_stays_silent_is_reported(plug_in, trouble):
    plug_in(**trouble)
    with pytest.raises(BadInput, match="ribbon cable"):
        LiveCamera(lambda: PiFeed(None, lock=True, fps=10, silence_seconds=1), wait=False)


def test_a_missing_rpicam_vid_names_its_package(plug_in):
    with pytest.raises(BadInput, match="rpicam-apps-lite"):
        open_camera("pi")
