"""The first-run wizard: from a camera to a saved profile, with no files or coordinates to type.

`Wizard` takes the steps and watches the camera. `LAYOUT` is the tiles that it asks for, and `PATTERN` its LED test.
`host` runs the wizard and tables in turn, for the bare `island` command.
"""

from companion.wizard.leds import PATTERN
from companion.wizard.progress import LAYOUT, NUMERALS, GoodNews, Step, square_in
from companion.wizard.wizard import Wizard

__all__ = ["LAYOUT", "NUMERALS", "PATTERN", "GoodNews", "Step", "Wizard", "square_in"]
