"""This computer's addresses, and links as QR codes."""

import ipaddress
import socket
from typing import TextIO

import ifaddr
import segno

LOOPBACK = "127.0.0.1"
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "tailscale", "wg")


def home_address() -> str:
    """This computer's likeliest address on the home network, or its mDNS name while it has none."""
    addresses = own_addresses()
    return addresses[0] if addresses else local_name()


def own_addresses() -> list[str]:
    """Those at which another device could reach this computer, likeliest first."""
    found = [
        (adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (ipaddress.ip_address(ip.ip) for ip in adapter.ips if isinstance(ip.ip, str))
        if not (address.is_loopback or address.is_link_local)
    ]
    return [address for *_, address in sorted(found, key=lambda entry: entry[:2])]


def local_name() -> str:
    """This computer's mDNS name."""
    return f"{short_name()}.local"


def short_name() -> str:
    return socket.gethostname().lower().partition(".")[0]


def qr_svg(link: str) -> str:
    return segno.make(link).svg_data_uri(border=3, light="#fff", omitsize=True)


def print_qr(link: str, out: TextIO) -> None:
    try:
        segno.make(link).terminal(out, compact=True, border=2)
    except UnicodeEncodeError:  # a terminal without block characters
        segno.make(link).terminal(out, border=2)
