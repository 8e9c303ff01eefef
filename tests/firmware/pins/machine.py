"""A Pico's pins, for MicroPython's unix port. The test says what the world is like in `world.json`."""

import json

_outputs = {}
_ROOM_LIGHT = 9000


def _world():
    with open("world.json") as file:  # noqa: PTH123 - MicroPython has no pathlib
        return json.load(file)


class Pin:
    IN, OUT, PULL_UP = 0, 1, 1

    def __init__(self, number, mode=None, pull=None):
        if not 0 <= number <= 29:
            raise ValueError("invalid pin")
        self.number, self._mode, self._pull = number, mode, pull

    def value(self, level=None):
        if level is None:
            assert self._mode == Pin.IN and self._pull == Pin.PULL_UP, "a floating input"
            return int(self.number not in _world()["grounded"])
        assert self._mode == Pin.OUT, "not an output"
        _outputs[self.number] = level
        return None


class ADC:
    """The multiplexer's output: GP10 to GP12 choose the sensor, and GP13 lights the emitters."""

    def __init__(self, pin):
        if pin.number not in (26, 27, 28):
            raise ValueError("Pin doesn't have ADC capabilities")

    def read_u16(self):
        sensor = _outputs[10] + 2 * _outputs[11] + 4 * _outputs[12]
        return _ROOM_LIGHT + (_world()["reflections"][sensor] if _outputs[13] else 0)


def reset():
    open("was-reset", "w").close()  # noqa: PTH123
