"""Keep a window out of screen sharing and screenshots."""

import ctypes
import sys

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

_EXCLUDE_FROM_CAPTURE = 0x11  # Windows' display affinity
_SHARING_NONE, _SHARING_READ_ONLY = 0, 1  # macOS's sharing types

CAN_EXCLUDE = sys.platform in ("win32", "darwin")
STILL_SHARED = "Sharing your whole screen would show this app."
SHARING_ADVICE = {
    "win32": "Windows leaves this app out of a shared screen. Try it once with your call program.",
    "darwin": "macOS is asked to leave this app out of a shared screen, but many programs can still show it. "
    "Share one window, not the whole screen.",
}.get(sys.platform, "This system cannot leave a window out of a shared screen. Share one window, not the whole screen.")


def exclude_from_sharing(window: QWidget, excluded: bool) -> bool:
    """Whether the system took the request."""
    if QGuiApplication.platformName() not in ("windows", "cocoa"):
        return False
    handle = ctypes.c_void_p(int(window.winId()))
    if sys.platform == "win32":
        return bool(ctypes.windll.user32.SetWindowDisplayAffinity(handle, _EXCLUDE_FROM_CAPTURE * excluded))
    else:
        import objc

        objc.objc_object(c_void_p=handle).window().setSharingType_(_SHARING_NONE if excluded else _SHARING_READ_ONLY)
        return True
