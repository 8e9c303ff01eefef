"""The emulated Pi: its power, and its owner's SSH login. It has no way out to any network."""

import socket
import subprocess
import time
from pathlib import Path

from tests.devices.support import eventually

MODEL = "Raspberry Pi 4 Model B Rev 1.5"
PATIENCE_SECONDS = 300  # for anything but an install; emulated, a boot takes a minute
POLL_SECONDS = 3  # each look takes time from the guest's one core
_BOARD = ["-cpu", "cortex-a72", "-smp", "1", "-m", "2G", "-nodefaults", "-display", "none"]
# The kernel's guards against a real processor's leaks are slow to emulate.
_KERNEL_FLAGS = "root=/dev/vda net.ifnames=0 quiet nokaslr mitigations=off init_on_alloc=0"


class Machine:
    def __init__(self, folder: Path) -> None:
        """Take the folder that `write_card` filled. The console's output and every command's are kept there too."""
        self._folder = folder
        self._qemu: subprocess.Popen[bytes] | None = None
        self._port = 0
        subprocess.run(["qemu-system-aarch64", "-M", "virt,dumpdtb=pi.dtb", *_BOARD], cwd=folder, check=True)
        subprocess.run(["fdtput", "-t", "s", "pi.dtb", "/", "model", MODEL], cwd=folder, check=True)

    def switch_on(self, *, at_home: bool) -> None:
        """Boot, and wait for a login. At home a cable leads to a router that gives an address, and to nothing else."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        cables = [f"hostfwd=tcp:127.0.0.1:{self._port}-:22", *["net=192.168.1.0/24"] * at_home]
        command = ["qemu-system-aarch64", "-M", "virt", *_BOARD, "-no-reboot", "-dtb", "pi.dtb"]
        command += ["-kernel", "vmlinuz", "-initrd", "initrd.img", "-append", _KERNEL_FLAGS]
        command += ["-drive", "file=card.img,format=raw,if=virtio", "-device", "virtio-rng-pci"]
        command += ["-chardev", "file,id=console,path=console.log,append=on", "-serial", "chardev:console"]
        for number, cable in enumerate(cables):
            command += ["-netdev", f"user,id=cable{number},restrict=on,ipv6=off,{cable}"]
            command += ["-device", f"virtio-net-pci,netdev=cable{number},romfile="]
        self._qemu = subprocess.Popen(command, cwd=self._folder, stdin=subprocess.DEVNULL)
        self.wait_until("test ! -e /run/nologin")

    def pull_plug(self) -> None:
        """Lose all that the guest has not yet sent to its card."""
        if self._qemu:
            self._qemu.kill()
            self._qemu.wait()

    def wait_until_off(self) -> str:
        """Wait for a shutdown or a reboot, either of which ends qemu, and give the kernel's last words."""
        assert self._qemu and self._qemu.wait(PATIENCE_SECONDS) == 0
        return (self._folder / "console.log").read_text(errors="replace").strip().splitlines()[-1]

    def start(self, command: str) -> subprocess.Popen[bytes]:
        """Begin a command as the owner, with pipes for its input and output."""
        self._note(f"$ {command} &")
        return subprocess.Popen(self._ssh(command), cwd=self._folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def attempt(self, command: str, given: bytes = b"", seconds: float = PATIENCE_SECONDS) -> tuple[int, str]:
        """Run a command as the owner, and give its status and all that it printed."""
        ssh = self._ssh(f"exec 2>&1; {command}")
        done = subprocess.run(ssh, cwd=self._folder, input=given, capture_output=True, timeout=seconds)
        said = (done.stdout + done.stderr).decode(errors="replace").strip()
        self._note(f"$ {command}\n{said}\n[{done.returncode}]")
        return done.returncode, said

    def run(self, command: str, given: bytes = b"", seconds: float = PATIENCE_SECONDS) -> str:
        status, said = self.attempt(command, given, seconds)
        assert status == 0, f"`{command}` ended with {status}:\n{said}"
        return said

    def fetch(self, command: str) -> bytes:
        """The output of a command that prints something other than text."""
        return subprocess.check_output(self._ssh(command), cwd=self._folder, timeout=PATIENCE_SECONDS)

    def wait_until(self, command: str, seconds: float = PATIENCE_SECONDS) -> str:
        """Run a command until it succeeds, and give what it printed then."""
        said = ""

        def succeeds() -> bool:
            nonlocal said
            assert self._qemu and self._qemu.poll() is None, "The Pi is off."
            status, said = self.attempt(command)
            return status == 0

        eventually(succeeds, seconds, pause=POLL_SECONDS, explain=lambda: f"`{command}` never succeeded:\n{said}")
        return said

    def _ssh(self, command: str) -> list[str]:
        # One login is shared, since each costs the emulator seconds.
        options = ["ControlMaster=auto", f"ControlPath=login-{self._port}", "ControlPersist=yes", "ConnectTimeout=20"]
        options += ["BatchMode=yes", "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null", "LogLevel=error"]
        flags = [f"-o{option}" for option in options]
        return ["ssh", "-F", "none", "-i", "key", "-p", str(self._port), *flags, "owner@127.0.0.1", command]

    def _note(self, text: str) -> None:
        with (self._folder / "commands.log").open("a") as log:
            print(time.strftime("%T"), text, file=log)
