import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

from companion.errors import BadInput
from companion.photos import load_photo
from companion.vision import PhotoReader
from companion.vision.profile import load_profile, save_profile
from tests import tables

FIXTURES = Path(__file__).parent / "fixtures"


def test_a_profile_comes_back_as_it_was_saved(tmp_path):
    saved = tables.profile()
    save_profile(saved, tmp_path / "new" / "table.profile")
    loaded = load_profile(tmp_path / "new" / "table.profile")
    assert [look.tile for look in loaded.looks] == [look.tile for look in saved.looks]
    assert np.array_equal(loaded.looks[-1].picture, saved.looks[-1].picture)
    assert np.array_equal(loaded.bare, saved.bare)
    assert np.allclose(loaded.geometry.to_picture([(3, 4)]), saved.geometry.to_picture([(3, 4)]))
    assert np.allclose(loaded.tray, saved.tray)


def test_format_1_opens_and_still_reads_its_photo():
    profile = load_profile(FIXTURES / "format-1.profile")
    assert [look.corrects for look in profile.looks if look.corrects] == ["e6"]
    assert list(profile.die_faces) == [3]
    assert PhotoReader(profile).read(load_photo(FIXTURES / "format-1.jpg")).tiles == tables.TILES


@pytest.mark.parametrize("folder", ["table/", "Siân's/table.profile/", "table\\"])
def test_a_profile_that_was_unpacked_and_zipped_again_opens(tmp_path, folder):
    with zipfile.ZipFile(FIXTURES / "format-1.profile") as old, zipfile.ZipFile(tmp_path / "table.zip", "w") as new:
        for name in old.namelist():
            new.writestr(f"__MACOSX/{folder}._{name}", b"\0\5\x16\7")
            new.writestr(folder + name, old.read(name), zipfile.ZIP_DEFLATED)
    profile = load_profile(tmp_path / "table.zip")
    assert PhotoReader(profile).read(load_photo(FIXTURES / "format-1.jpg")).tiles == tables.TILES


def test_an_unpacked_profile_is_refused_with_the_cure(tmp_path):
    with zipfile.ZipFile(FIXTURES / "format-1.profile") as archive:
        archive.extractall(tmp_path)
    with pytest.raises(BadInput, match="Zip the folder"):
        load_profile(tmp_path)


def rewritten(path, **changes):
    with zipfile.ZipFile(FIXTURES / "format-1.profile") as old, zipfile.ZipFile(path, "w") as new:
        new.writestr("profile.json", json.dumps(json.loads(old.read("profile.json")) | changes))
        for name in set(old.namelist()) - {"profile.json"}:
            new.writestr(name, old.read(name))
    return path


def test_a_newer_format_is_refused_by_name(tmp_path):
    with pytest.raises(BadInput, match="profile format 2; this Island reads up to 1"):
        load_profile(rewritten(tmp_path / "p", format=2))


@pytest.mark.parametrize("changes", [{"grid": [8, 8]}, {"looks": []}, {"homography": [[0] * 3] * 3}, {"format": "x"}])
def test_a_profile_that_contradicts_itself_is_called_damaged(tmp_path, changes):
    with pytest.raises(BadInput, match="damaged"):
        load_profile(rewritten(tmp_path / "p", **changes))


def test_a_profile_cut_short_is_called_damaged(tmp_path):
    (tmp_path / "p").write_bytes((FIXTURES / "format-1.profile").read_bytes()[:5000])
    with pytest.raises(BadInput, match="damaged"):
        load_profile(tmp_path / "p")
