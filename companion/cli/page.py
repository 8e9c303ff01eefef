"""`island`, with no command"""

import signal
from contextlib import suppress
from typing import Annotated

import typer

from companion.cli.device_options import SetOption, SettingsOption, chosen_settings, default_settings
from companion.cli.diagnostics import log_to_file
from companion.cli.log_options import DataDirOption, default_data_dir
from companion.cli.options import NoCameraOption, ProfileOption, asked_mode, default_profile
from companion.cli.page_options import BrowserOption, LanOption, PortOption
from companion.cli.phone import invite_phone
from companion.cli.version import VersionOption
from companion.errors import BadInput


def page(
    context: typer.Context,
    profile: ProfileOption = None,
    camera: Annotated[str | None, typer.Option(metavar="SOURCE", help="Default: the camera.source setting.")] = None,
    no_camera: NoCameraOption = False,
    data_dir: DataDirOption = None,
    port: PortOption = None,
    lan: LanOption = False,
    browser: BrowserOption = True,
    path: SettingsOption = None,
    assignments: SetOption = None,
    version: VersionOption = False,
) -> None:
    """A camera referee for Battle for the Island. With no command it serves the table page, which sets itself up."""
    if command := context.invoked_subcommand:
        sources = (context.get_parameter_source(name) for name in context.params)
        if any(source and source.name == "COMMANDLINE" for source in sources):
            raise BadInput(f"A flag stands before `{command}`, where it would be ignored. Put it after.")
        return
    from companion.web import serve_host
    from companion.wizard.host import Host

    log_to_file(folder := data_dir or default_data_dir())
    settings = chosen_settings(path, assignments, camera=camera)
    mode = asked_mode(camera, no_camera) if no_camera else None  # here --camera only says which one the wizard offers
    host = Host(
        settings, settings_file=path or default_settings(), profile_file=profile or default_profile(), data_dir=folder
    )
    if not no_camera:
        invite_phone(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        serve_host(
            host, mode, data_dir=folder, port=settings.page.port if port is None else port, lan=lan, browser=browser
        )
