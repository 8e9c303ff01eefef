"""The phone camera's server, with a script in the phone's place. tests/web/browser has the page."""

import socket
import ssl
import stat
import subprocess
import sys
import threading
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPSConnection
from pathlib import Path

import cv2
import ifaddr
import numpy as np
import pytest
from cryptography import x509
from starlette.testclient import TestClient

from companion.devices.cameras import open_camera
from companion.devices.cameras.phone.inbox import QUIET_SECONDS, Inbox
from companion.devices.cameras.phone.link import load_token, renew_token
from companion.devices.cameras.phone.routes import LONGEST_SIDE, PICTURE_BYTES, phone_app
from companion.errors import BadInput
from companion.network.addresses import local_name
from companion.network.certificate import keep_certificate, tls_context
from companion.network.server import serve
from tests.devices.support import eventually


def photo(level, size=(64, 48), suffix=".jpg"):
    return cv2.imencode(suffix, np.full((size[1], size[0], 3), level, np.uint8))[1].tobytes()


class Phone(TestClient):
    """Before the application alone, on a clock of its own."""

    def __init__(self):
        self.inbox, self.now = Inbox(), 0.0
        super().__init__(phone_app(self.inbox, "right", 10, lambda: self.now))

    def shoot(self, body, sender="", token="right"):
        headers = {"authorization": f"Bearer {token}".encode()}
        return self.post("/picture", content=body, params={"sender": sender}, headers=headers).status_code


def test_only_the_newest_picture_is_read_whatever_its_shape():
    phone = Phone()
    assert [phone.shoot(photo(50)), phone.shoot(photo(200, (48, 64)))] == [200, 200]
    picture = phone.inbox.read()
    assert (picture.shape, picture.mean()) == ((64, 48, 3), 200)


def test_a_picture_that_is_not_wanted_is_passed_over():
    phone = Phone()
    phone.shoot(photo(50))
    answers = [True, False]

    def wanted():
        phone.shoot(photo(200))
        return answers.pop()

    assert phone.inbox.read(wanted).mean() == 200


def test_a_damaged_picture_is_skipped():
    phone = Phone()
    assert phone.shoot(photo(50, (640, 480))[:-2000]) == 200
    threading.Timer(0.05, phone.shoot, [photo(200)]).start()
    assert phone.inbox.read().mean() == 200


@pytest.mark.parametrize("token", ["", "wrong", "righ", "ŵ"])
def test_a_wrong_token_sends_nothing_and_costs_the_phone_nothing(token):
    phone = Phone()
    assert {phone.shoot(photo(50), token=token) for _ in range(25)} == {401}
    assert phone.shoot(photo(200)) == 200


def test_what_is_too_large_or_no_jpeg_is_refused():
    phone, most = Phone(), photo(50).ljust(PICTURE_BYTES, b"\0")
    assert [phone.shoot(body) for body in (most, most + b"\0", iter([most, b"\0"]))] == [200, 413, 413]
    assert [phone.shoot(photo(50, (8, side))) for side in (LONGEST_SIDE, LONGEST_SIDE + 1)] == [200, 400]
    assert {phone.shoot(body) for body in (b"", b"junk", photo(50)[:30], photo(50, suffix=".png"))} == {400}


def test_over_twice_the_rate_is_refused():
    phone = Phone()
    assert [phone.shoot(photo(50)) for _ in range(21)] == [200] * 20 + [429]
    phone.now += 0.1
    assert phone.shoot(photo(50)) == 200


def test_a_second_phone_waits_until_the_first_has_gone():
    phone = Phone()
    assert [phone.shoot(photo(50), sender) for sender in "aba"] == [200, 409, 200]
    phone.now += QUIET_SECONDS
    assert [phone.shoot(photo(50), sender) for sender in "ba"] == [200, 409]


@pytest.mark.parametrize("path", ["/api/state", "/api/picture", "/static/js/main.js", "/token", "/certificate.pem"])
def test_the_token_opens_nothing_else(path):
    assert Phone().get(path, headers={"authorization": "Bearer right"}).status_code == 404


def connect(settings):
    """Trusting the kept certificate alone, as a phone does once its owner has passed the warning."""
    trust = ssl.create_default_context(cafile=Path(settings.phone_keys) / "certificate.pem")
    return HTTPSConnection(settings.phone_address, settings.phone_port, context=trust, timeout=20)


def send(connection, token, jpeg, length=None):
    headers = {"Authorization": f"Bearer {token}", "Content-Length": length or len(jpeg)}
    connection.request("POST", "/picture", jpeg, headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_the_phones_token_and_trust_outlive_a_restart_and_the_port_is_open_only_meanwhile(phone_settings):
    token, phone = load_token(phone_settings), None
    for level in (50, 200):
        with open_camera("Phone", settings=phone_settings, wait=True) as camera:
            phone, frames = phone or connect(phone_settings), camera.frames()
            assert send(phone, token, photo(level)) == 200
            assert next(picture for _, picture in frames if picture is not None).mean() == level
        with pytest.raises(ConnectionRefusedError):
            send(phone, token, photo(level))
        phone.close()


def test_silent_connections_do_not_shut_the_phone_out(phone_settings):
    with open_camera("phone", settings=phone_settings, wait=True), ExitStack() as stack:
        silent = [stack.enter_context(closing(connect(phone_settings))) for _ in range(35)]
        for connection in silent:
            connection.connect()
        assert send(connect(phone_settings), load_token(phone_settings), photo(50)) == 200
        assert silent[0].sock.recv(1) == b""


def test_the_phone_can_trust_the_certificate_after_a_restart_at_another_address(phone_settings):
    for settings in (phone_settings, phone_settings.model_copy(update={"phone_address": "localhost"})):
        with open_camera("phone", settings=settings, wait=True):
            assert send(connect(settings), load_token(settings), photo(50)) == 200


def test_a_second_network_brings_no_new_certificate_while_the_phone_can_use_the_first(phone_settings, monkeypatch):
    def certificate_on(*addresses):
        adapters = [ifaddr.Adapter("eth", "eth", [ifaddr.IP(address, 24, "eth")]) for address in addresses]
        monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
        return ssl.get_server_certificate(("127.0.0.1", settings.phone_port), timeout=20)

    with open_camera("phone", settings=phone_settings, wait=True):  # so that the certificate names loopback too
        settings = phone_settings.model_copy(update={"phone_address": ""})
    with open_camera("phone", settings=settings, wait=True):
        first = certificate_on("192.168.1.5")
        assert send(connect(phone_settings), load_token(settings), photo(50)) == 200
        assert certificate_on("10.0.0.7", "192.168.1.5") == first
        assert certificate_on("10.0.0.7") != first


def test_a_late_picture_is_dropped_and_the_silence_is_explained(phone_settings):
    with open_camera("phone", settings=phone_settings, wait=True) as camera:
        assert send(connect(phone_settings), load_token(phone_settings), photo(50), length=9999) == 408
        assert "No picture comes from the phone" in eventually(lambda: camera.problem)
        assert next(camera.frames()).picture is None


def test_a_command_that_needs_a_picture_waits_for_the_owner_to_scan(phone_settings, caplog):
    def scan():
        eventually(lambda: "No picture comes from the phone" in caplog.text)
        send(connect(phone_settings), load_token(phone_settings), photo(200))

    threading.Thread(target=scan).start()
    with open_camera("phone", settings=phone_settings) as camera:
        assert next(camera.frames()).picture.mean() == 200


def test_a_port_in_use_names_its_setting(phone_settings):
    with socket.create_server(("127.0.0.1", phone_settings.phone_port)), pytest.raises(BadInput, match="phone-port"):
        open_camera("phone", settings=phone_settings)


def test_a_damaged_token_is_refused_and_can_be_renewed(phone_settings):
    first = load_token(phone_settings)
    Path(phone_settings.phone_keys, "token").write_text("")
    with pytest.raises(BadInput, match="is damaged"):
        open_camera("phone", settings=phone_settings)
    renew_token(phone_settings)
    assert load_token(phone_settings) != first


def test_the_certificate_for_one_address_is_made_anew_only_when_damaged_or_expired(tmp_path):
    def kept(host="127.0.0.1", days=0):
        keep_certificate(path, host, datetime.now(UTC) + timedelta(days))
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(path)
        return path.read_bytes()

    path = tmp_path / "certificate.pem"
    first = kept()
    assert kept(days=800) == kept(local_name()) == first
    second = kept(days=830)
    assert second != first
    path.write_bytes(second[:-100])
    assert kept() != second


def test_the_certificate_follows_an_address_that_changes_while_the_server_runs(tmp_path):
    def shown_at(address):
        addresses.append(address)
        return x509.load_pem_x509_certificate(ssl.get_server_certificate(listener.getsockname(), timeout=20).encode())

    def names(certificate):
        return {
            str(it.value) for it in certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        }

    addresses, home, hotspot = [local_name()], "192.168.1.20", "10.42.0.1"
    tls = tls_context(tmp_path / "certificate.pem", lambda: addresses[-1])
    with socket.create_server(("127.0.0.1", 0)) as listener, serve(Phone().app, listener, "phone", 30, tls, ws="none"):
        assert names(shown_at(home)) == {local_name(), home}
        assert names(second := shown_at(hotspot)) == {local_name(), home, hotspot}
        assert shown_at(home) == shown_at(hotspot) == second


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_their_owner_can_read_the_token_and_the_key(phone_settings):
    open_camera("phone", settings=phone_settings, wait=True).close()
    assert [stat.S_IMODE(file.stat().st_mode) for file in Path(phone_settings.phone_keys).iterdir()] == [0o600] * 2


def test_other_cameras_load_none_of_the_phones_libraries():
    script = "import sys, companion.cli.app, companion.table; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "companion.devices.cameras.file" in loaded
    assert not {"cryptography", "uvicorn", "starlette", "segno", "ifaddr", "urllib.request"} & set(loaded)
