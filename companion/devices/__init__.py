"""Cameras, LED strips, buttons, sound and the Pico: everything that is plugged in.

Import from the modules: `cameras` for pictures, `settings` for the settings file, `rig` for all the rest at once.
"""
