"""Runs at power-up. `island firmware` copies this file to the Pico's top folder."""

from time import sleep

import micropython

from firmware.board import Board
from firmware.station import Station

RESCUE_SECONDS = 1  # in which Ctrl-C still reaches the Python prompt

board = Board()
board.show(b"")
sleep(RESCUE_SECONDS)
micropython.kbd_intr(-1)  # or one stray 0x03 would end the program
try:
    Station(board).run()
finally:
    micropython.kbd_intr(3)
