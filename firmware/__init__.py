"""MicroPython for a Raspberry Pi Pico: it shows LED frames, and reports the buttons and the die socket.

`main` starts `station`, which is the whole behaviour, on the pins in `board`. The other two need no Pico, so the host
shares them: `protocol` and `debounce`. MicroPython ignores annotations but has no `typing`, so none is imported.
"""
