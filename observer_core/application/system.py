"""What the program needs of the system, asked before the libraries that would abort or mislead without it.

The launcher runs this file before anything is installed, so it imports only the standard library.
"""

import ctypes
import os
import sys
import threading

# Set where the process is ours. In a caller's, starting another would run their script a second time.
IS_THE_PROGRAM = threading.Event()

# What Qt loads on Linux beyond a minimal system, and Debian's package for each.
_ALWAYS = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_FOR_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
# What torch, CTranslate2 and ONNX Runtime link to. Python lacks them, and older redistributables lack the last two.
_VISUAL_CPP = ("msvcp140.dll", "msvcp140_1.dll", "msvcp140_atomic_wait.dll", "vcruntime140_threads.dll")


def _loads(library: str) -> bool:
    try:
        return bool(ctypes.CDLL(library))
    except OSError:
        return False


def why_no_models() -> str | None:
    """The desktop bundle carries its own runtime."""
    if sys.platform != "win32" or getattr(sys, "frozen", False) or all(map(_loads, _VISUAL_CPP)):
        return None
    return (
        "Microsoft's Visual C++ runtime is missing or too old. "
        "Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe and try again."
    )


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def missing_packages(libraries: dict[str, str]) -> list[str]:
    return [package for library, package in libraries.items() if sys.platform == "linux" and not _loads(library)]


def window_libraries(*, x11: bool) -> dict[str, str]:
    return _ALWAYS | _FOR_X11 if x11 else _ALWAYS


def why_no_window() -> str | None:
    platform = os.environ.get("QT_QPA_PLATFORM")
    if not has_display() and not platform:
        return "There is no display to open a window on. Run this from a desktop, or use `observer analyze FILE`."
    x11 = platform == "xcb" or not (platform or os.environ.get("WAYLAND_DISPLAY"))
    if missing := missing_packages(window_libraries(x11=x11)):
        return f"The window needs system libraries. On Debian or Ubuntu, run: sudo apt-get install {' '.join(missing)}"
    return None
