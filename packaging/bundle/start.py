"""Where the bundle starts, for the window, the command and each process that they spawn."""

import ctypes.util
import os
import sys
from pathlib import Path

from mi_observer.app.cli import main

# A windowed program on Windows has no standard streams, and libraries write to them all the same.
for stream in ("stdout", "stderr"):
    if getattr(sys, stream) is None:
        setattr(sys, stream, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115

if sys.platform == "linux":
    # sounddevice asks the system's list of libraries for PortAudio, and the bundle's copy is not on that list.
    _find_on_system = ctypes.util.find_library
    ctypes.util.find_library = lambda name: "libportaudio.so.2" if name == "portaudio" else _find_on_system(name)

sys.exit(main())
