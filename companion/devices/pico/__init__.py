"""Our Pico: `Pico` is the serial link, which reports a `Status`; `install_firmware` puts `firmware/` on it."""

from companion.devices.pico._install import install_firmware
from companion.devices.pico._link import Pico, Status

__all__ = ["Pico", "Status", "install_firmware"]
