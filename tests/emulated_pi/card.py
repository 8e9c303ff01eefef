"""The emulated Pi's card: Debian, the files in overlay/, the wheels that pip will want, and our committed code."""

import hashlib
import os
import shutil
import subprocess
import sys
import tomllib
from collections.abc import Callable
from pathlib import Path

import platformdirs

HERE = Path(__file__).parent
CACHE = platformdirs.user_cache_path("island-emulated-pi")
_PYTHON, _GLIBC_MINOR = "3.13", 41  # Trixie's
_OLDEST_GLIBC_MINOR = 17  # of any wheel for aarch64
_SIZE = "4G"  # Debian, and two versions of Island with room to spare; the file is sparse
_HOST_PACKAGES = {
    "qemu-system-aarch64": "qemu-system-arm",
    "mmdebstrap": "mmdebstrap",
    "cpio": "cpio",
    "apt-ftparchive": "apt-utils",
    "fdtput": "device-tree-compiler",
    "mke2fs": "e2fsprogs",
    "ssh": "openssh-client",
    "git": "git",
}


def lacking() -> str | None:
    """What this computer still needs, as an instruction."""
    if sys.platform != "linux" or os.geteuid() != 0:
        return "Run this as root on Debian, since it builds a Debian system."
    packages = [package for program, package in _HOST_PACKAGES.items() if not shutil.which(program)]
    return f"Run: apt-get install --no-install-recommends {' '.join(packages)}" if packages else None


def write_card(folder: Path) -> None:
    """Write card.img, and beside it the kernel, its initrd and the owner's SSH key."""
    origin, root = folder / "island.git", folder / "root"
    _run("git", "clone", "--quiet", "--bare", "--depth=1", HERE.parents[1].as_uri(), origin)
    debian = _cached("debian", (HERE / "build-debian.sh").read_text(), lambda to: _run(HERE / "build-debian.sh", to))
    _run("cp", "--archive", "--reflink=auto", debian, root)
    _run("cp", "--recursive", "--remove-destination", f"{HERE}/overlay/.", root)
    shutil.copytree(_wheels(origin), root / "srv/wheels")
    units = root / "etc/systemd/system"
    shutil.rmtree(units / "timers.target.wants")  # daily chores would take the one core
    (units / "multi-user.target.wants/ssh.service").unlink()
    (units / "sockets.target.wants/ssh.socket").symlink_to("/usr/lib/systemd/system/ssh.socket")
    (units / "systemd-rfkill.service").symlink_to("/dev/null")  # it would give the Pi's radio the state of the phone's

    _run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "owner", "-f", folder / "key")
    _run("install", "-D", "-m", "644", folder / "key.pub", root / "home/owner/.ssh/authorized_keys")
    _run("chown", "--recursive", "--reference", root / "home/owner", shutil.move(origin, root / "srv"))

    for name in ("vmlinuz", "initrd.img"):
        shutil.copy(root / name, folder)
    _run("mke2fs", "-q", "-t", "ext4", "-E", "lazy_itable_init=0", "-d", root, folder / "card.img", _SIZE)
    shutil.rmtree(root)


def _wheels(origin: Path) -> Path:
    """A folder of all that installing the `pi` extra takes from a package index."""
    pyproject, constraints = (
        subprocess.check_output(["git", "-C", origin, "show", f"HEAD:{name}"], text=True)
        for name in ("pyproject.toml", "constraints.txt")
    )
    project = tomllib.loads(pyproject)
    wheels = [*project["project"]["dependencies"], *project["build-system"]["requires"], "setuptools", "wheel"]
    sources = project["project"]["optional-dependencies"]["pi"]
    platforms = [
        f"--platform=manylinux_2_{minor}_aarch64" for minor in range(_GLIBC_MINOR, _OLDEST_GLIBC_MINOR - 1, -1)
    ]
    target = [f"--python-version={_PYTHON}", *platforms, "--platform=manylinux2014_aarch64"]

    def download(folder: Path) -> None:
        folder.mkdir()
        (pins := folder / "constraints.txt").write_text(constraints)
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder, "--constraint", pins, *target]
        _run(*pip, "--only-binary=:all:", *wheels)
        _run(*pip, "--no-deps", *sources)

    return _cached("wheels", repr((wheels, sources, target, constraints)), download)


def _cached(name: str, recipe: str, make: Callable[[Path], None]) -> Path:
    """A folder that is made once for each recipe. Only the latest is kept."""
    folder = CACHE / f"{name}-{hashlib.sha256(recipe.encode()).hexdigest()[:12]}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        for old in CACHE.glob(f"{name}-*"):
            shutil.rmtree(old)
        make(unfinished := CACHE / f"{name}-unfinished")
        unfinished.rename(folder)
    return folder


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True)
