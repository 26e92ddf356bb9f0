"""Set up `.venv` if need be, then start the app or, with --test, run the tests. Needs only Python.

Other arguments go to `observer` or to pytest.
"""

import argparse
import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if sys.platform == "win32" else "bin")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"


def install_system_packages(testing: bool) -> None:
    """Only Linux needs any. As root they are installed; anyone else is given the command."""
    if sys.platform != "linux":
        return
    display = runpy.run_path(str(ROOT / "app" / "display.py"))
    missing = display["missing_packages"](
        {**display["window_libraries"](x11=True), "libportaudio.so.2": "libportaudio2"}
    )
    if testing and not (shutil.which("pulseaudio") and any(Path("/usr").glob("lib*/**/libasound_module_pcm_pulse.so"))):
        missing += ["pulseaudio", "pulseaudio-utils", "libasound2-plugins"]  # for the virtual microphone
    if testing and not shutil.which("espeak-ng"):
        missing.append("espeak-ng")  # for speech that is not English
    if testing and not any(Path("/usr/share/fonts").rglob("*.ttf")):
        missing.append("fonts-dejavu-core")
    if missing and os.geteuid() == 0 and shutil.which("apt-get"):
        unattended = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        subprocess.run(["apt-get", "install", "-qq", "--no-install-recommends", *missing], check=True, env=unattended)
    elif missing:
        command = f"sudo apt-get install {' '.join(missing)}"
        print(f"Some system libraries are missing. On Debian or Ubuntu, run:\n  {command}", file=sys.stderr)


def install_python_packages(testing: bool) -> None:
    extras = ",".join(["dev"] * testing + ["gpu"] * bool(shutil.which("nvidia-smi")))
    recipe = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + f"{ROOT} {extras}".encode()
    done = ENVIRONMENT / f"installed-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if done.exists():
        return
    print("Installing into .venv. The first time, this downloads several gigabytes.", file=sys.stderr)
    if not shutil.which("pip", path=PROGRAMS):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=sys.platform != "win32")
    project = f".[{extras}]" if extras else "."
    subprocess.run(
        [PROGRAMS / "python", "-m", "pip", "install", "-c", CONSTRAINTS, "-e", project], check=True, cwd=ROOT
    )
    done.touch()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--test", action="store_true", help="run the tests")
    parser.add_argument("--set-up-only", action="store_true", help="install, and start nothing")
    flags, passed_on = parser.parse_known_args()
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("MI Observer needs Python 3.11 or newer. Install it from python.org and run this again.")
    try:
        install_system_packages(flags.test)
        install_python_packages(flags.test)
    except subprocess.CalledProcessError:
        sys.exit(
            "Setting up failed, for the reason above. Check the connection and the disk space, and run this again."
        )
    if flags.set_up_only:
        return 0
    if flags.test:
        return subprocess.call([PROGRAMS / "pytest", *passed_on], cwd=ROOT)
    return subprocess.call([PROGRAMS / "observer", *passed_on])


if __name__ == "__main__":
    sys.exit(main())
