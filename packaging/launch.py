"""Set up `.venv` if need be, then start the app or, with --test, run the tests. Needs only Python.

Other arguments go to `observer` or to pytest.
"""

import argparse
import hashlib
import os
import platform
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"


def why_unsupported(python: "tuple[int, int]", built_for: str, system: str) -> str:
    """Where the locked versions have no wheels. `system` is the version of macOS or glibc."""
    version = tuple(map(int, re.findall(r"\d+", system)))
    if not (3, 11) <= python <= (3, 14):
        found = ".".join(map(str, python))
        return f"MI Observer needs Python 3.11 to 3.14, and this is {found}. Install one from python.org, and use that."
    if built_for.startswith("win") and built_for != "win-amd64":
        return "On Windows, MI Observer needs the 64-bit Python for Intel and AMD. Install that from python.org."
    if built_for.startswith("macos") and (built_for != "macos-arm64" or version < (14,)):
        return "On a Mac, MI Observer needs Apple silicon, a Python made for it, and macOS 14 or newer."
    if built_for.startswith("linux") and version < (2, 34):
        return "On Linux, MI Observer needs glibc 2.34 or newer, as in Debian 12 and Ubuntu 22.04."
    return ""


_built_for = f"macos-{platform.machine()}" if sys.platform == "darwin" else sysconfig.get_platform()
if _reason := why_unsupported(sys.version_info[:2], _built_for, platform.mac_ver()[0] or platform.libc_ver()[1]):
    sys.exit(_reason)  # here, since what follows needs a newer Python to be read at all

_system = runpy.run_path(str(ROOT / "observer_core" / "application" / "system.py"))  # the app is not installed yet
missing_packages = _system["missing_packages"]
SYSTEM_LIBRARIES = _system["window_libraries"](x11=True) | {
    "libportaudio.so.2": "libportaudio2",
    "libpulse.so.0": "libpulse0",  # to record a call
}
# A file that shows each of the tests' Debian packages to be there.
_FOR_TESTS = {
    "bin/pulseaudio": "pulseaudio",
    "bin/pactl": "pulseaudio-utils",
    "lib*/**/libasound_module_pcm_pulse.so": "libasound2-plugins",
    "bin/espeak-ng": "espeak-ng",
    "bin/Xvfb": "xvfb",
    "bin/xauth": "xauth",
    "bin/xdotool": "xdotool",
    "bin/dbus-daemon": "dbus",
    "share/fonts/**/*.ttf": "fonts-dejavu-core",
}


def programs(environment: Path) -> Path:
    return environment / ("Scripts" if sys.platform == "win32" else "bin")


def install_debian_packages(packages: list[str]) -> bool:
    """As root they are installed. Anyone else is given the command, and the answer is False."""
    if packages and os.geteuid() == 0 and shutil.which("apt-get"):
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", *packages], check=True, env=unattended)
    elif packages:
        command = f"sudo apt-get install {' '.join(packages)}"
        print(f"Some system libraries are missing. On Debian or Ubuntu, run:\n  {command}", file=sys.stderr)
        return False
    return True


def install_system_packages(testing: bool) -> None:
    """Only Linux needs any."""
    missing = missing_packages(SYSTEM_LIBRARIES)
    if testing and sys.platform == "linux":
        missing += [package for sign, package in _FOR_TESTS.items() if not any(Path("/usr").glob(sign))]
    install_debian_packages(missing)


def make_environment() -> None:
    """One that another Python made is replaced, since that Python may be why installing failed."""
    settings = ENVIRONMENT / "pyvenv.cfg"
    ours = rf"(?m)^version(_info)? = {sys.version_info.major}\.{sys.version_info.minor}\b"
    another = settings.exists() and not re.search(ours, settings.read_text(encoding="utf-8"))
    if another or not shutil.which("pip", path=programs(ENVIRONMENT)):
        venv.create(ENVIRONMENT, clear=another, with_pip=True, symlinks=sys.platform != "win32")


def install_python_packages(testing: bool) -> None:
    extras = ",".join(["dev"] * testing + ["gpu"] * bool(shutil.which("nvidia-smi")))
    recipe = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + f"{ROOT} {extras}".encode()
    done = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if done.exists():
        return
    print("Installing into .venv. The first time, this downloads several gigabytes.", file=sys.stderr)
    make_environment()
    project = f".[{extras}]" if extras else "."
    subprocess.run(
        [programs(ENVIRONMENT) / "python", "-m", "pip", "install", "-c", CONSTRAINTS, "-e", project],
        check=True,
        cwd=ROOT,
    )
    done.touch()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--test", action="store_true", help="run the tests")
    parser.add_argument("--set-up-only", action="store_true", help="install, and start nothing")
    parser.add_argument("--system-only", action="store_true", help="install Linux's packages alone, as with sudo")
    flags, passed_on = parser.parse_known_args()
    if reason := _system["why_no_models"]():
        sys.exit(reason)
    try:
        install_system_packages(flags.test)
        if flags.system_only:
            return 0
        install_python_packages(flags.test)
    except subprocess.CalledProcessError:
        sys.exit(
            "Setting up failed, for the reason above. Check the connection and the disk space, and run this again."
        )
    if flags.set_up_only:
        return 0
    if flags.test:
        return subprocess.call([programs(ENVIRONMENT) / "pytest", *passed_on], cwd=ROOT)
    return subprocess.call([programs(ENVIRONMENT) / "observer", *passed_on])


if __name__ == "__main__":
    sys.exit(main())
