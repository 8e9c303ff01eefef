"""The print-and-play set as a true-scale PDF, in the artwork that the virtual table draws.

Each `print_` function makes a PDF for one of PAPERS and a square's width in millimetres.
"""

from companion.printing.document import print_kit, print_led_grid, print_set
from companion.printing.sheet import PAPERS

__all__ = ["PAPERS", "print_kit", "print_led_grid", "print_set"]
