"""The bundle for a bug report. It holds no match, page token or stream password."""

import io
import platform
import sys
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from companion.doctor.examination import Examination
from companion.doctor.finding import Finding
from companion.errors import BadInput
from companion.files import DIAGNOSTICS_FILE, read_bytes, write_whole
from companion.photos import encode_photo
from companion.settings import public_text
from companion.vision.profile import MOST_BYTES


def write_report(path: Path, examination: Examination, findings: Sequence[Finding]) -> list[str]:
    """Write the zip for a bug report, and return the names of the files in it."""
    settings = examination.settings
    contents = {
        "findings.txt": "".join(f"{finding}\n" for finding in findings).encode(errors="replace"),
        "system.txt": _system().encode(),
        "settings.toml": public_text(settings).encode(errors="replace"),
    }
    if examination.picture is not None:
        contents["picture.jpg"] = encode_photo(examination.picture, ".jpg")
    kept = {
        "table.profile": str(examination.profile_path),
        "leds.json": settings.leds.map,
        "die.json": settings.pico.die_file,
        DIAGNOSTICS_FILE: str(examination.data_dir / DIAGNOSTICS_FILE),
    }
    for name, file in kept.items():
        with suppress(BadInput):
            contents[name] = read_bytes(Path(file), name, MOST_BYTES)
    bundle = io.BytesIO()
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in contents.items():
            archive.writestr(name, data)
    write_whole(path, bundle.getvalue(), "report")
    return list(contents)


def _system() -> str:
    lines = [platform.platform(), f"Python {sys.version}"]
    with suppress(OSError):
        lines.append(Path("/proc/device-tree/model").read_text().strip("\0"))
    packages = sorted({f"{package.name}=={package.version}" for package in distributions()}, key=str.lower)
    return "\n".join([*lines, "", *packages, ""])
