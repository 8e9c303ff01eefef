from contextlib import closing

import pytest

from tests.distant.relay import Relay


@pytest.fixture
def relay():
    with closing(Relay().start()) as relay:
        yield relay
