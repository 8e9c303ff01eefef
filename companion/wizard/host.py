"""The life of the bare `island` command: the wizard until there is a way to play, and then match after match."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from companion.errors import BadInput
from companion.game.inputs import Mode
from companion.settings import Settings
from companion.table.camera_source import CameraSource, playable_profile
from companion.table.opening import Start, mode_as_left, open_table
from companion.table.table import Table
from companion.vision.profile import Profile
from companion.wizard import Wizard


class Host:
    def __init__(self, settings: Settings, *, settings_file: Path, profile_file: Path, data_dir: Path) -> None:
        self._settings, self._settings_file = settings, settings_file
        self._profile_file, self._data_dir = profile_file, data_dir
        self._table: Table | None = None
        self._wizard_wanted = threading.Event()

    def set_up_again(self) -> None:
        """Stop the table, and run the wizard. Safe from any thread."""
        if table := self._table:
            self._wizard_wanted.set()
            table.set_aside().add_done_callback(lambda _: table.stop())

    def call_address(self, port: int) -> AbstractContextManager[object]:
        """Until the block ends, a table that can speak says where its page is."""
        from companion.devices.waiting import AddressCaller  # here, since a headless table needs no network library

        return AddressCaller(self._settings, port) if self._settings.sound.speech else nullcontext()

    def run(self, show: Callable[[Table | Wizard], None], mode: Mode | None = None) -> None:
        """Run until the program is asked to end. `show` is given each table or wizard just before it runs."""
        profile, mode = self._profile(), mode or mode_as_left(self._data_dir)
        if profile is None and mode == "camera":
            self._wizard_wanted.set()
        while True:
            if self._wizard_wanted.is_set():
                profile = self._table.source.profile if self._table else profile  # play may have taught it more
                battle, self._table = self._table is not None and self._table.snapshot.state.set_aside, None
                wizard = Wizard(self._settings, self._settings_file, self._profile_file, profile, battle=battle)
                show(wizard)
                with self._waiting_lights(wizard):
                    self._settings = wizard.run()
                profile = self._profile() if wizard.saved else profile
                mode = "direct" if wizard.skipped else mode_as_left(self._data_dir, bookmarked=False)
                self._wizard_wanted.clear()
            source = CameraSource(self._settings, profile, self._profile_file, patient=True)
            with open_table(self._settings, self._data_dir, Start(mode=mode), source=source) as self._table:
                show(self._table)
                self._table.run()
            if not self._wizard_wanted.is_set():
                return

    def _waiting_lights(self, wizard: Wizard) -> AbstractContextManager[object]:
        """Light the LEDs while the wizard is at its first step. The later ones take photos, and use the LEDs."""
        from companion.devices.waiting import WaitingLights

        return WaitingLights(self._settings, lambda: wizard.progress.step == "camera", lambda: wizard.progress.seeing)

    def _profile(self) -> Profile | None:
        try:
            return playable_profile(self._profile_file) if self._profile_file.exists() else None
        except BadInput as error:
            logging.getLogger(__name__).warning("%s", error)
            print(f"{error}\nOr finish the wizard on the page, which replaces that profile.", file=sys.stderr)
            return None
