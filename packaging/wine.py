"""Windows' own Python and the Windows wheels, under Wine, for `check_install.py wine`.

Wine is not Windows: it runs the same binaries and has the same rules for files and processes, but other drivers.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from launch import CONSTRAINTS, ROOT

FOLDER = ROOT / "build" / "wine"  # kept, with its models, for the next run
_PYTHON, _PREFIX = FOLDER / "python", FOLDER / "prefix"
_SYSTEM = _PREFIX / "drive_c" / "windows" / "system32"
_TOOLS = "wine", "micromamba", "uv", "ld", "objdump", "prlimit"
_MEMORY = 8_000_000_000  # bytes, for each process
_SETTINGS = {
    "WINEPREFIX": str(_PREFIX),
    "WINEDEBUG": "-all",
    "LC_ALL": "C.UTF-8",  # for the names of files
    "WINEPATH": f"Z:{_PYTHON};Z:{_PYTHON}/Library/bin",
    "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b;mscms=n",
    "KMP_AFFINITY": "disabled",  # Intel's OpenMP otherwise calls GetNumaNodeProcessorMaskEx, which Wine 8 lacks
    "KMP_DUPLICATE_LIB_OK": "FALSE",  # so that a second OpenMP runtime ends the check, if it starts
}


def install(wheel: Path) -> Path:
    """Returns a script that stands for the `observer` command. `FOLDER / "python.sh"` stands for Python."""
    if lacking := [tool for tool in _TOOLS if not shutil.which(tool)]:
        sys.exit(f"Install {', '.join(lacking)} first.")
    FOLDER.mkdir(parents=True, exist_ok=True)
    if not (_PYTHON / "python.exe").exists():
        _from_conda_forge(_PYTHON, "python=3.11")
    if not (_SYSTEM / "icuuc.dll").exists():
        _run(_script("winecfg.sh", "winecfg"), "-v", "win10")
        _add_what_wine_lacks()
    for_windows = "--python-platform", "x86_64-pc-windows-msvc", "--python-version", "3.11", "--only-binary", ":all:"
    into = "--target", _PYTHON / "Lib" / "site-packages", "--reinstall-package", "mi-observer"
    _run("uv", "pip", "install", "--quiet", "--python", sys.executable, *for_windows, *into, "-c", CONSTRAINTS, wheel)
    _script("python.sh", _PYTHON / "python.exe")
    return _script("observer.sh", _PYTHON / "python.exe", "-m", "mi_observer.app.cli")


def stop() -> None:
    """Every process in this prefix, and no other."""
    subprocess.run(["wineserver", "--kill"], env=os.environ | _SETTINGS, check=False)


def _run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=FOLDER)


def _from_conda_forge(folder: Path, *what: str) -> None:
    for_windows = "--platform", "win-64", "--override-channels", "--channel", "conda-forge"
    _run("micromamba", "create", "--quiet", "--yes", "--prefix", folder, *for_windows, *what)


def _script(name: str, *program: str | Path) -> Path:
    settings = [f"{setting}={value}" for setting, value in _SETTINGS.items()]
    command = ["env", *settings, "prlimit", f"--data={_MEMORY}", str(shutil.which("wine")), *map(str, program)]
    # Through pipes, since Python under Wine cannot start with a Linux file as a standard stream.
    line = f'exec {shlex.join(command)} "$@" > >(cat) 2> >(cat >&2)'
    (script := FOLDER / name).write_text(f"#!/bin/bash\n{line}\n", encoding="utf-8")
    script.chmod(0o755)
    return script


def _add_what_wine_lacks() -> None:
    """Parts of Windows 10: wheels written in Rust need the first, and Qt the others."""
    _forward("bcryptprimitives", {"ProcessPrng": "advapi32.SystemFunction036"})
    colours = "OpenColorProfileW", "WcsCreateIccProfile", "GetColorProfileFromHandle", "CloseColorProfile"
    _forward("mscms", dict.fromkeys(colours, "kernel32.IsDebuggerPresent"))  # it returns 0: the screen has no profile
    _from_conda_forge(FOLDER / "icu", "--no-deps", "icu")
    data, common = (next(FOLDER.glob(f"icu/Library/bin/icu{part}[0-9]*.dll")) for part in ("dt", "uc"))
    for library in (data, common):
        shutil.copy(library, _SYSTEM)
    exports = re.findall(r"(?m)\] ((\w+)_\d\d)$", subprocess.check_output(["objdump", "-p", common], text=True))
    _forward("icuuc", {plain: f"{common.stem}.{versioned}" for versioned, plain in exports})


def _forward(name: str, functions: dict[str, str]) -> None:
    """A library with no code, whose functions are those of another."""
    lines = [f"LIBRARY {name}.dll", "EXPORTS", *(f"{ours} = {theirs}" for ours, theirs in functions.items())]
    (FOLDER / f"{name}.def").write_text("\n".join(lines) + "\n", encoding="ascii")
    _run("ld", "-m", "i386pep", "--shared", "--entry", "0", "-o", _SYSTEM / f"{name}.dll", f"{name}.def")
