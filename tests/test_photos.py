import io
import struct

import numpy as np
import pytest
from PIL import Image

from companion.errors import BadInput
from companion.photos import decode_photo

NOISE = np.random.default_rng(0).integers(0, 255, (40, 60, 3), np.uint8)


def saved(image, kind, **options):
    data = io.BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def test_a_phone_held_sideways_gives_an_upright_picture():
    image, exif = Image.new("RGB", (60, 40)), Image.Exif()
    image.paste("white", (0, 0, 20, 20))
    exif[0x0112] = 6
    picture = decode_photo(saved(image, "JPEG", exif=exif))
    assert picture.shape == (60, 40, 3)
    assert picture[5, -5].min() > 240


def test_an_iphones_heic_photo_is_refused_with_the_cure():
    with pytest.raises(BadInput, match=r"HEIC photo.*Export it as JPEG"):
        decode_photo(b"\0\0\0\x18ftypheic\0\0\0\0mif1heic" + bytes(100))


@pytest.mark.parametrize("mode", ["L", "RGBA", "P", "I;16"])
def test_every_kind_of_png_gives_three_channels_of_bytes(mode):
    picture = decode_photo(saved(Image.new(mode, (60, 40)), "PNG"))
    assert (picture.shape, picture.dtype) == ((40, 60, 3), np.uint8)


@pytest.mark.parametrize("side", [10_001, 60_000])
def test_a_huge_photo_is_refused_from_its_header(side):
    data = saved(Image.fromarray(NOISE), "JPEG").replace(struct.pack(">HH", 40, 60), struct.pack(">HH", side, side), 1)
    with pytest.raises(BadInput, match="over 100 megapixels"):
        decode_photo(data)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
@pytest.mark.parametrize("share", [0, 0.01, 0.6])
def test_a_photo_cut_short_is_refused(kind, share):
    data = saved(Image.fromarray(NOISE), kind)
    with pytest.raises(BadInput, match="not a whole picture"):
        decode_photo(data[: int(len(data) * share)])
