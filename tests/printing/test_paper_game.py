"""The real calibration, vision and referee, in front of a table made of the PDF's own pixels."""

import pytest

from calibration.printed import printed_set_in_use
from companion.rules import Options
from companion.settings import Settings
from companion.sim import Renderer, Viewpoint, lay
from companion.sim.devices import VirtualCamera, VirtualDevices
from companion.sim.players import Manner
from companion.sim.virtual_table import DEMO_SEED, open_virtual_table
from tests.printing.paper_table import PaperTable

VIEWPOINT = Viewpoint(size=(960, 720), tilt=2)  # as from the cardboard stand
OPTIONS = Options(variant="first-five")


class Unlit(VirtualCamera):
    """Paper has no LEDs, so it films a set of them that nothing ever lights."""

    def __init__(self, renderer, _, *, live):
        super().__init__(renderer, VirtualDevices(Settings()), live=live)


@pytest.mark.slow
def test_a_whole_game_is_refereed_on_what_is_printed_with_no_teaching():
    artwork = PaperTable("a4", 33.33).artwork
    first_block = Renderer(VIEWPOINT, artwork=artwork).draw(lay({"e5": "block"}, {}))  # the pads are not yet out
    profile = printed_set_in_use(first_block).profile
    with open_virtual_table(VIEWPOINT, profile, OPTIONS, camera_type=Unlit, artwork=artwork) as virtual:
        comparison = virtual.play_one_game(DEMO_SEED, Manner())
        virtual.table.run()
    view, players = virtual.table.snapshot.view, comparison.players
    assert {"slide", "launch", "shoot", "reveal"} < {action.verb for action in players.played}
    assert view.position.result and comparison.agrees_with(view)
    assert players.fouls and not comparison.missed_fouls and not comparison.false_fouls
