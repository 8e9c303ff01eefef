"""`island link`"""

import sys
from typing import Annotated

import typer

from companion.cli.device_options import SettingsOption, chosen_settings
from companion.cli.log_options import DataDirOption, default_data_dir
from companion.cli.phone import print_phone_guide


def link(
    port: Annotated[
        int | None,
        typer.Option(metavar="PORT", min=1, max=65535, help="The page's port. Default: the page.port setting."),
    ] = None,
    renew: Annotated[bool, typer.Option("--renew", help="Make new tokens, so that old links stop working.")] = False,
    phone: Annotated[bool, typer.Option("--phone", help="The link that makes a phone the camera, instead.")] = False,
    by_name: Annotated[
        bool, typer.Option("--by-name", help="Use this computer's name, which holds on every network, not its address.")
    ] = False,
    settings: SettingsOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show the QR code and the links that open the page from the home network, or that make a phone the camera."""
    if phone:
        from companion.devices.cameras.phone.link import renew_token
        from companion.settings import changed

        chosen = changed(chosen_settings(settings), {"camera.phone-port": port})
        if renew:
            renew_token(chosen.camera)
        print_phone_guide(chosen, sys.stdout)
    else:
        from companion.network.addresses import home_address, local_name
        from companion.web import links_to, load_keys, print_links, renew_keys

        port = port or chosen_settings(settings).page.port
        keys = (renew_keys if renew else load_keys)(data_dir or default_data_dir())
        print_links(links_to(local_name() if by_name else home_address(), port, keys), sys.stdout)
    if renew:
        print("A table that is running keeps the old tokens until it is started again.", file=sys.stderr)
