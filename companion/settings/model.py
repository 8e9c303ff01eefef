"""Every setting, with its default, its limits and the comment that it carries in the file."""

import re
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from pydantic.fields import FieldInfo

from companion.call_levels import CallLevel
from companion.led_drivers import LED_DRIVERS, LedDriverName, needs_host
from companion.words import Language

FORMAT = 1
MOST_LEDS = 320  # what one SPI transfer holds
PUBLIC_RELAY = "ws://relay.magic-wormhole.io:4000/v1"  # magic-wormhole's own mailbox server

Help = Literal["log", "fouls", "moves", "hits", "danger"]
_SPI_PINS = range(7, 12)


def plain_name(name: str) -> str:
    """A setting's name in its standard spelling: `Colour_Order` and `color order` are both colour-order."""
    parts = name.lower().replace("color", "colour").split(".")
    return ".".join("-".join(re.split(r"[\s_-]+", part.strip().strip("\"'"))) for part in parts)


def _setting(default: Any, comment: str, **limits: Any) -> Any:
    return Field(default, description=comment, **limits)


def _text(default: str, comment: str) -> Any:
    return _setting(default, comment, pattern=r"^[^\x00]*$")


def _pin(default: int, button: str) -> Any:
    return _setting(default, f"gpio: the BCM pin of the {button} button, or 0 if there is none.", ge=0, le=27)


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, str_max_length=1000, defer_build=True)


class GameSettings(Section):
    """How the referee treats the players."""

    language: Language = _setting("en", "Of the referee's calls: English or Welsh.")
    help_south: Help = _setting(
        "hits", "What south is shown: nothing (log), fouls, legal moves too, hits too, or also danger."
    )
    help_north: Help = _setting("hits", "The same for north.")
    six_is_zero: bool = _setting(True, "A 6 in the tray counts as 0. Off, it is a throw that could not be read.")
    released_move_is_final: bool = _setting(False, "A move cannot be swapped for another once the hand has left it.")
    warn: bool = _setting(False, "Warn a player whose move throws away much of their chance of winning.")
    computer_rolls: bool = _setting(False, "The computer rolls its own die, even where a thrown one could be read.")


class CameraSettings(Section):
    """The camera over the table."""

    source: str = _text(
        "0", 'A camera number or device, "phone", "pi" for a Pi camera module, a stream URL or a video file.'
    )
    lock: bool = _setting(True, "Hold focus, exposure and white balance once they have settled.")
    learn: bool = _setting(True, "Learn the glare, weak looks and the die from confirmed moves.")
    fps: int = _setting(10, "Pictures a second to take from a live camera.", ge=2, le=60)
    phone_port: int = _setting(8013, "phone: the port that it sends its pictures to.", ge=1, le=65535)
    phone_address: str = _text("", "phone: this computer's address on the phone's network. Empty: find it.")
    phone_keys: str = _text("phone-keys", "phone: the folder of its token and certificate, from this file's folder.")


class LedSettings(Section):
    """The LED strip under the island and the pads."""

    driver: LedDriverName = _setting("none", ", ".join(f"{it.name} for {it.purpose}" for it in LED_DRIVERS) + ".")
    count: int = _setting(176, "LEDs on the strip: 144, or 176 with rails.", ge=1, le=MOST_LEDS)
    layout: Literal["auto", "serpentine", "rows"] = _setting(
        "auto", "How the strip runs. auto: as `island calibrate-leds` found it, or else serpentine."
    )
    start: Literal["a1", "l1", "a12", "l12"] = _setting("a1", "serpentine, rows: the square of the first LED.")
    along: Literal["ranks", "files"] = _setting("ranks", "serpentine, rows: what each run of 12 follows.")
    rails: Literal["none", "after", "around"] = _setting(
        "after", "serpentine, rows: the pads' rails of 16 both come after the island, or one before and one after."
    )
    map: str = _text("leds.json", "Where `island calibrate-leds` keeps what it found, from this file's folder.")
    brightness: float = _setting(0.4, "Lower it if the glow hides tiles from the camera.", ge=0, le=1)
    gamma: float = _setting(2.2, "Makes equal steps of colour look equal; 1 switches it off.", ge=1, le=3)
    colour_order: Literal["grb", "rgb", "brg", "rbg", "gbr", "bgr"] = _setting(
        "grb", "The order in which the LEDs take their colours. For wled, set it in WLED instead."
    )
    max_milliamps: int = _setting(
        2000, "No frame draws more than this. Keep it under the supply's and the fuse's rating.", ge=350, le=20_000
    )
    pin: Literal[10, 12, 13, 18, 19, 21] = _setting(10, "ws281x: the BCM data pin. All but 10 (SPI) need root.")
    spi_device: str = _setting("0.0", "spi: bus and chip select, as in /dev/spidev0.0.", pattern=r"^\d{1,2}\.\d$")
    spi_hertz: int = _setting(3_200_000, "spi: the clock. Four ticks make one LED bit.", ge=2_000_000, le=5_000_000)
    spi_one: Literal["1100", "1110"] = _setting("1100", "spi: the four ticks of a 1 bit. A 0 bit is 1000.")
    wled_host: str = _text("", "wled: the controller's name or address.")
    wled_port: int = _setting(4048, "wled: its DDP port.", ge=1, le=65535)

    @model_validator(mode="after")
    def _host_is_given(self) -> Self:
        if needs_host(self.driver) and not self.wled_host:
            raise ValueError(f"the {self.driver} driver needs leds.wled-host, the controller's name or address")
        return self


class ProjectorSettings(Section):
    """A projector that a browser drives needs no setting."""

    hdmi: bool = _setting(False, "Drive one in the HDMI socket, on Linux with no desktop.")


class ButtonSettings(Section):
    """Push buttons, each between its pin and ground."""

    driver: Literal["none", "gpio", "pico"] = _setting("none", "gpio for a Pi's own pins, pico for our firmware.")
    new_game: int = _pin(5, "new game")
    undo: int = _pin(6, "undo")
    accept: int = _pin(16, "accept")
    yes: int = _pin(20, "yes")
    no: int = _pin(26, "no")
    power_off: bool = _setting(
        False, "Holding new game for three seconds ends play; this also shuts the computer down."
    )

    @property
    def pins(self) -> dict[str, int]:
        fitted = {"new-game": self.new_game, "undo": self.undo, "accept": self.accept, "yes": self.yes, "no": self.no}
        return {button: pin for button, pin in fitted.items() if pin}


class PicoSettings(Section):
    """A Raspberry Pi Pico that runs our firmware."""

    port: str = _text("", "Its serial port. Empty: find it by its USB id.")
    die_reader: bool = _setting(False, "Take rolls from its die socket.")
    die_file: str = _text("die.json", "Where `island teach-socket` keeps what it learnt, from this file's folder.")


class SoundSettings(Section):
    """Sound, through the desktop's usual output, or else a USB speaker."""

    tones: bool = _setting(False, "A short tone for a move, a hit, a fuse, a blast and a foul.")
    speech: bool = _setting(False, "Speak the referee's calls through espeak-ng.")
    calls: CallLevel = _setting(
        "everything", "What is spoken: fouls and questions; what matters too, such as hits; or also turns and rolls."
    )
    volume: float = _setting(0.6, "Of tones and speech.", ge=0, le=1)


class LogSettings(Section):
    """The match log."""

    photo_megabytes: int = _setting(200, "The disk that photos of the table may use; 0 keeps none.", ge=0, le=1_000_000)


class PageSettings(Section):
    """The table page."""

    port: int = _setting(8012, "The port that it is served on.", ge=0, le=65535)


class DistantSettings(Section):
    """Play against another table."""

    relay: str = _setting(
        PUBLIC_RELAY,
        "The address of the mailbox server through which two tables meet. Both must name the same one.",
        pattern=r"^wss?://([\w.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]{1,5})?(/[!-~]*)?$",
    )


class Settings(Section):
    game: GameSettings = Field(default_factory=GameSettings)
    camera: CameraSettings = Field(default_factory=CameraSettings)
    leds: LedSettings = Field(default_factory=LedSettings)
    projector: ProjectorSettings = Field(default_factory=ProjectorSettings)
    buttons: ButtonSettings = Field(default_factory=ButtonSettings)
    pico: PicoSettings = Field(default_factory=PicoSettings)
    sound: SoundSettings = Field(default_factory=SoundSettings)
    log: LogSettings = Field(default_factory=LogSettings)
    page: PageSettings = Field(default_factory=PageSettings)
    distant: DistantSettings = Field(default_factory=DistantSettings)

    @model_validator(mode="after")
    def _each_pin_has_one_job(self) -> Self:
        if self.buttons.driver != "gpio":
            return self
        taken = {}
        if self.leds.driver == "spi" or (self.leds.driver == "ws281x" and self.leds.pin in _SPI_PINS):
            taken = dict.fromkeys(_SPI_PINS, "SPI, which drives the LEDs")
        elif self.leds.driver == "ws281x":
            taken = {self.leds.pin: "the LEDs"}
        for button, pin in self.buttons.pins.items():
            if pin in taken:
                raise ValueError(f"pin {pin} belongs to {taken[pin]}, so choose another for buttons.{button}")
            taken[pin] = f"buttons.{button}"
        return self


SECTIONS: dict[str, Any] = {name: field.annotation for name, field in Settings.model_fields.items()}
FIELDS: dict[str, FieldInfo] = {
    f"{name}.{plain_name(key)}": field
    for name, section in SECTIONS.items()
    for key, field in section.model_fields.items()
}
