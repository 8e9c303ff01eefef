import socket
import uuid

import pytest

from companion.settings import CameraSettings


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """Where a spare copy goes when the data folder fails, which must not be the real user's."""
    monkeypatch.setenv("XDG_STATE_HOME", str(folder := tmp_path_factory.getbasetemp() / "state" / uuid.uuid4().hex))
    return folder


@pytest.fixture
def wled():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as controller:
        controller.bind(("127.0.0.1", 0))
        controller.settimeout(20)
        yield controller


@pytest.fixture
def phone_settings(tmp_path):
    """For a phone camera that listens on this computer only."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    keys = str(tmp_path / "phone-keys")
    return CameraSettings(source="phone", phone_address="127.0.0.1", phone_port=port, phone_keys=keys)
