import sys
from types import SimpleNamespace

import pytest

from companion.devices.worker import Worker
from tests.devices.fakes import Gpio, Spidev


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(Worker, "retry_seconds", 0.02)


@pytest.fixture
def spi(monkeypatch):
    monkeypatch.setitem(sys.modules, "spidev", fake := Spidev())
    return fake


@pytest.fixture
def gpio(monkeypatch):
    monkeypatch.setitem(sys.modules, "RPi", SimpleNamespace(GPIO=(fake := Gpio())))
    return fake
