"""While a session is recorded, the computer stays awake and pin and pause work from any program."""

from collections.abc import Callable
from contextlib import ExitStack

from mi_observer.app.desktop import shortcuts
from mi_observer.app.desktop.awake import KeepAwake
from mi_observer.app.desktop.shortcuts import PAUSE_KEY, PIN_KEY, key_name

KEYS = f"{key_name(PIN_KEY)} pins and {key_name(PAUSE_KEY)} pauses from any program."
NO_KEYS = "This desktop lets Pin and Pause work only in this app's own windows."
_KEYS_TAKEN = f"Another program may be using {key_name(PIN_KEY)} or {key_name(PAUSE_KEY)}, so use the buttons."
_MAY_SLEEP = "This computer could not be kept awake: turn off its automatic sleep."


class Surroundings:
    def __init__(self, pin: Callable[[], None], pause: Callable[[], None]) -> None:
        self._actions = {PIN_KEY: pin, PAUSE_KEY: pause}
        self._held = ExitStack()
        self._awake: KeepAwake | None = None
        self.keys = ""

    @property
    def caution(self) -> str:
        return _MAY_SLEEP if self._awake and self._awake.refused else ""

    def hold(self, recording: bool) -> None:
        if recording and not self._awake:
            self._awake = KeepAwake()
            self._held.callback(self._awake.release)
            otherwise = _KEYS_TAKEN if shortcuts.system_allows() else NO_KEYS
            self.keys = KEYS if shortcuts.register(self._actions, self._held) else otherwise
        elif self._awake and not recording:
            self._awake, self.keys = None, ""
            self._held.close()
