import sys
from types import SimpleNamespace

import pytest

from tests.devices.fakes import Gpio, Spidev


@pytest.fixture
def spi(monkeypatch):
    monkeypatch.setitem(sys.modules, "spidev", fake := Spidev())
    return fake


@pytest.fixture
def gpio(monkeypatch):
    monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=(fake := Gpio())))
    return fake
