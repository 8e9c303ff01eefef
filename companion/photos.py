"""Photos as cameras and phones save them, read into upright BGR pictures."""

import io
import warnings
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from companion.errors import BadInput
from companion.files import MEGABYTE, read_bytes

# OpenCV's stubs do not track element types, so pictures and points share one loose array type.
Array = NDArray[Any]
Picture = NDArray[Any]  # height x width x 3 bytes: blue, green, red

MOST_PIXELS = 100_000_000  # more than a phone's usual photo; 300 MB once decoded
MOST_BYTES = 300 * MEGABYTE  # the largest photo, uncompressed
_HEIC_MARKS = (b"ftypheic", b"ftypheix")  # 8 and 10 bits a colour; such a photo is often named .jpg


def load_photo(path: Path) -> Picture:
    return decode_photo(read_bytes(path, "photo", MOST_BYTES), str(path))


def decode_photo(data: bytes, name: str = "The photo") -> Picture:
    """The picture with its EXIF rotation applied. One over 100 megapixels is refused from its header alone."""
    if data[4:12] in _HEIC_MARKS:
        raise BadInput(
            f"{name} is a HEIC photo, which cannot be read. Export it as JPEG; "
            "an iPhone takes JPEGs with Settings > Camera > Formats > Most Compatible."
        )
    unreadable = BadInput(f"{name} is not a whole picture that can be read. Save it again as JPEG or PNG.")
    too_large = BadInput(f"{name} is over {MOST_PIXELS // 10**6} megapixels. Save it at a smaller size.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(data)) as header:
            if header.width * header.height > MOST_PIXELS:
                raise too_large
            if header.format == "PNG":
                header.verify()
        picture = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, cv2.error):
        raise unreadable from None
    if picture is None:
        raise unreadable
    return np.asarray(picture, np.uint8)


def encode_photo(picture: Array, suffix: str = ".png") -> bytes:
    return cv2.imencode(suffix, picture)[1].tobytes()


def size_of(picture: Array) -> tuple[int, int]:
    """Width and height."""
    return picture.shape[1], picture.shape[0]


def strongest(colours: Array) -> Array:
    """The largest channel of each pixel."""
    blue, green, red = cv2.split(colours)
    return cv2.max(cv2.max(blue, green), red)


def shrunk(picture: Array, longest: int) -> Array:
    """The picture with no side over `longest` pixels."""
    scale = longest / max(size_of(picture))
    return picture if scale >= 1 else cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
