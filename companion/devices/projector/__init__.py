"""A projector over the table, which the camera calibrates.

A `Screen` is whatever fills the projector's picture, such as a browser's page. It is attached to the one `Projector`,
and asked for the `Slide` to show.
"""

from companion.devices.projector.projector import Projector, Screen
from companion.devices.projector.slide import Slide

__all__ = ["Projector", "Screen", "Slide"]
