import socket

import pytest


@pytest.fixture
def wled():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as controller:
        controller.bind(("127.0.0.1", 0))
        controller.settimeout(20)
        yield controller
