"""Keys that work while another program has the focus.

Each is registered with the system, which reports that combination and no other key. Nothing watches the keyboard.
"""

import ctypes
from collections.abc import Callable, Mapping
from contextlib import ExitStack

from PySide6.QtCore import QAbstractNativeEventFilter, QByteArray, QCoreApplication, QSocketNotifier
from PySide6.QtGui import QGuiApplication

Actions = Mapping[int, Callable[[], None]]  # by the number of a function key, pressed with Ctrl and Shift
PAUSE_KEY, PIN_KEY = 8, 9


def key_name(number: int) -> str:
    return f"Ctrl+Shift+F{number}"


def system_allows() -> bool:
    """Wayland does not."""
    return QGuiApplication.platformName() in _SYSTEMS


def register(actions: Actions, held: ExitStack) -> bool:
    """Whether all of the keys were free. They are given back when `held` is closed."""
    return system_allows() and _SYSTEMS[QGuiApplication.platformName()](actions, held)


def _on_x11(actions: Actions, held: ExitStack) -> bool:
    from Xlib import XK, X, display, error

    try:
        server = display.Display()
    except error.DisplayError:
        return False
    held.callback(server.close)
    by_code = {server.keysym_to_keycode(XK.string_to_keysym(f"F{key}")): action for key, action in actions.items()}
    taken, released_at = error.CatchError(), 0
    for code in by_code:
        for locks in (0, X.LockMask, X.Mod2Mask, X.LockMask | X.Mod2Mask):  # Caps Lock and Num Lock
            modifiers = X.ControlMask | X.ShiftMask | locks
            server.screen().root.grab_key(code, modifiers, False, X.GrabModeAsync, X.GrabModeAsync, onerror=taken)
    server.sync()

    def read() -> None:
        nonlocal released_at
        while server.pending_events():
            event = server.next_event()
            if event.type == X.KeyRelease:
                released_at = event.time
            # A key that is held down repeats as a release and a press at the same instant.
            elif event.type == X.KeyPress and event.detail in by_code and event.time != released_at:
                by_code[event.detail]()

    notifier = QSocketNotifier(server.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(read)
    held.callback(notifier.setEnabled, False)
    return taken.get_error() is None


class _WindowsMessages(QAbstractNativeEventFilter):
    _HOTKEY = 0x0312

    def __init__(self, actions: Actions) -> None:
        super().__init__()
        self._actions = actions

    def nativeEventFilter(self, _kind: QByteArray | bytes | bytearray | memoryview, address: int) -> object:
        from ctypes.wintypes import MSG

        message = MSG.from_address(int(address))
        if ours := message.message == self._HOTKEY and message.wParam in self._actions:
            self._actions[message.wParam]()
        return ours, 0


def _on_windows(actions: Actions, held: ExitStack) -> bool:
    user32 = ctypes.windll.user32  # type: ignore[attr-defined, unused-ignore]
    messages, application = _WindowsMessages(actions), QCoreApplication.instance()
    control_shift_no_repeat, before_f1 = 0x0002 | 0x0004 | 0x4000, 0x6F
    assert application
    application.installNativeEventFilter(messages)
    held.callback(application.removeNativeEventFilter, messages)
    granted = [key for key in actions if user32.RegisterHotKey(None, key, control_shift_no_repeat, before_f1 + key)]
    for key in granted:
        held.callback(user32.UnregisterHotKey, None, key)
    return len(granted) == len(actions)


def _on_macos(actions: Actions, held: ExitStack) -> bool:
    from quickmachotkey import constants, mask, quickHotKey

    modifiers = mask(constants.controlKey, constants.shiftKey)
    for key, action in actions.items():
        hot_key = quickHotKey(virtualKey=getattr(constants, f"kVK_F{key}"), modifierMask=modifiers)
        # It sets attributes on what it is given, which a method does not allow.
        held.callback(hot_key(lambda action=action: action()).unregister)
    return True


_SYSTEMS = {"xcb": _on_x11, "windows": _on_windows, "cocoa": _on_macos}
