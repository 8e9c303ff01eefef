"""Tables that several tests start from. South is to roll on each."""

from tests.referee.tabletop import Tabletop

OPEN = "turn south blocks h5 south Jc2N Sf2N Th1N north Sc8S Jk11S Te12S"
PADS = "turn south blocks h5 south Jc2N Sf2N pad c SS.JT north Sc8S Jk11S pad j SSJJT"
# South's tank can hit the block on h5, which has a soldier of each side beside it.
BLAST = "turn south blocks h5 south Jc2N Sg4E Th1N north Si6S Jk11S Te12S"


def table(words=OPEN, die=True, **settings):
    return Tabletop.with_table(words, die, **settings)
