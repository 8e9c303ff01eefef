from companion.devices.cameras.phone.link import load_token
from companion.matches import MatchLog
from companion.settings import Settings
from companion.table import Start, open_table
from companion.web.context import PageContext


def test_only_a_player_gets_the_cameras_link_and_its_token_does_not_open_the_page(tmp_path, phone_settings, visitors):
    with open_table(Settings(camera=phone_settings), tmp_path, Start()) as table:
        player, spectator = visitors(PageContext(MatchLog(tmp_path), table))
        token = load_token(phone_settings)
        assert player.get("/phone").json()["link"] == f"https://127.0.0.1:{phone_settings.phone_port}/?token={token}"
        assert spectator.get("/phone").status_code == 403
        assert player.get("/state", headers={"authorization": f"Bearer {token}"}).status_code == 401


def test_another_camera_has_no_link(player):
    assert player.get("/phone").json() is None
