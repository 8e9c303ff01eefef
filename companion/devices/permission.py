"""The cure when Linux refuses a device."""

import getpass

SERVICE_USER = "island"  # as hardware/pi/island.service names it


def join_group(group: str, user: str | None = None) -> str:
    """Say how to add Island's user to a group. It names that user, who is often not the one reading."""
    user = user or getpass.getuser()
    then = "`sudo systemctl restart island`" if user == SERVICE_USER else "log in again"
    return f"Run `sudo usermod -aG {group} {user}`, then {then}."
