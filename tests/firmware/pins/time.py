"""The real clock, made to wrap at 2**30 as a Pico's does, and to do so soon after the firmware starts."""

import utime

_PERIOD = 1 << 30
_offset = _PERIOD - 1300 - utime.ticks_ms()
sleep, sleep_ms, sleep_us = utime.sleep, utime.sleep_ms, utime.sleep_us


def ticks_ms():
    return (utime.ticks_ms() + _offset) % _PERIOD


def ticks_diff(later, earlier):
    return (later - earlier + _PERIOD // 2) % _PERIOD - _PERIOD // 2
