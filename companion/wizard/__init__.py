"""The first-run wizard: from a camera to a saved profile, with no files or coordinates to type.

`Wizard` takes the steps and watches the camera. `EXAMPLES` are the tiles that it draws, and `PATTERN` its LED test.
`host` runs the wizard and tables in turn, for the bare `island` command.
"""

from companion.wizard.leds import PATTERN
from companion.wizard.progress import EXAMPLES, GoodNews, Step, square_in
from companion.wizard.wizard import Wizard

__all__ = ["EXAMPLES", "PATTERN", "GoodNews", "Step", "Wizard", "square_in"]
