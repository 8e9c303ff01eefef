"""A self-signed certificate. It is kept, since a browser warns again about each new one."""

import ipaddress
import ssl
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.errors import BadInput
from companion.files import write_whole
from companion.network.addresses import local_name

_LIFE = timedelta(days=820)  # Apple's systems take none that lasts over 825
_CLOCK_ERROR = timedelta(days=2)  # by which a phone's clock may be behind ours
_MOST_NAMES = 8  # home, the hotspot and a few friends' houses; every visitor can read them


def tls_context(path: Path, host: Callable[[], str]) -> ssl.SSLContext:
    """A server's context, whose certificate names whatever `host` is when a browser calls.

    A Pi starts Island before it has an address, so the name cannot be settled at the start.
    """

    def greet(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        with suppress(BadInput):  # on a full disk, a certificate with the wrong name is better than none
            connection.context = keep_certificate(path, host())

    context = keep_certificate(path, host())
    context.sni_callback = greet
    return context


def keep_certificate(path: Path, host: str, now: datetime | None = None) -> ssl.SSLContext:
    """Load the file's key and certificate. They are made anew if missing, damaged, expired or not for this host.

    A new one keeps the earlier names, so that going to and fro between two networks brings no more warnings.
    """
    now, wanted = now or datetime.now(UTC), _general_name(host)
    earlier: list[x509.GeneralName] = []
    with suppress(OSError, ValueError, x509.ExtensionNotFound):
        kept = x509.load_pem_x509_certificate(path.read_bytes())
        earlier = list(kept.extensions.get_extension_for_class(x509.SubjectAlternativeName).value)
        if wanted in earlier and now < kept.not_valid_after_utc:
            return _loaded(path)
    names = list(dict.fromkeys([wanted, _general_name(local_name()), *earlier]))  # the second is for a start offline
    write_whole(path, _self_signed(names[:_MOST_NAMES], now), "certificate", private=True)
    return _loaded(path)


def _loaded(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(path)
    return context


def _self_signed(names: list[x509.GeneralName], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Island")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(name)
        .issuer_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - _CLOCK_ERROR)
        .not_valid_after(now + _LIFE)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def _general_name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())
