"""Frames to readings: `Watcher` for a camera, `PhotoReader` for single photos, and the `die` package."""

from companion.vision.reader import PhotoReader
from companion.vision.watcher import Watcher

__all__ = ["PhotoReader", "Watcher"]
