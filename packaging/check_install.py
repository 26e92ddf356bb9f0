"""Install the product outside the checkout, and use it with a new home and an all but empty environment.

`wheel` is built from the files as they are, `git` takes the last commit, and `bundle` is what build_bundle.py left in
`dist/`. `wine` is the wheel with Windows' Python and libraries, on Linux. The window is opened too if there is a
display. Models are downloaded, unless XDG_CACHE_HOME shows where they are.
"""

import argparse
import atexit
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import venv
from contextlib import suppress
from pathlib import Path

import wine
from build_bundle import INSTALLER, NAME
from launch import CONSTRAINTS, ROOT, programs

# What a desktop's own session would give, and the way to the hub.
_PASSED_ON = re.compile(
    r"DISPLAY|XAUTHORITY|SYSTEMROOT|WINDIR|TE?MP|USERNAME|(LOCAL)?APPDATA|XDG_CACHE_HOME|OBSERVER_VOICE_MODELS"
    r"|PULSE_SERVER|HF_HUB_.*|SSL_CERT_.*|.*_PROXY",
    re.IGNORECASE,
)
_EXPORTS = ("pdf", "html", "xlsx", "csv", "json")
_SITE_PACKAGES = "import sysconfig; print(sysconfig.get_path('purelib'))"


class NewUser:
    """Works in a folder whose own packages have the same names as the checkout's folders."""

    def __init__(self, scratch: Path) -> None:
        self.home, self.folder = scratch / "a home", scratch / "work"
        self.home.mkdir()
        for name in ("app", "assets", "observer_core", "training"):
            (self.folder / name).mkdir(parents=True)
            (self.folder / name / "__init__.py").write_text(f"raise SystemExit('The wrong {name} was imported.')")
        self.environment = {name: value for name, value in os.environ.items() if _PASSED_ON.fullmatch(name)} | {
            "PATH": os.defpath,
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "OBSERVER_HOME": str(self.home / "library"),
            "OBSERVER_PASSPHRASE": "only for this check",
        }

    def run(self, *command: str | Path) -> str:
        print("$", *command, flush=True)
        return subprocess.check_output(
            command, cwd=self.folder, env=self.environment, text=True, errors="replace", timeout=3600
        )


def require(holds: object, complaint: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {complaint}")


def install_with_pip(kind: str, scratch: Path, user: NewUser, borrow: Path | None) -> Path:
    environment = scratch / "environment"
    venv.create(environment, with_pip=True)
    python = programs(environment) / "python"

    def module(*arguments: str | Path) -> None:
        subprocess.run([python, "-m", *arguments], check=True, cwd=scratch)

    source: str | Path = f"git+{ROOT.as_uri()}"
    if kind == "wheel":
        module("pip", "install", "--quiet", "--constraint", CONSTRAINTS, "build")
        module("build", "--quiet", "--outdir", scratch, ROOT)
        source = next(scratch.glob("*.whl"))
    if borrow:
        module("pip", "install", "--quiet", "--no-deps", source)
        own, lent = (Path(user.run(each / "python", "-c", _SITE_PACKAGES).strip()) for each in (python.parent, borrow))
        (own / "borrowed.pth").write_text(str(lent))  # the .pth files in there, an editable install's too, stay unread
    module("pip", "install", "--quiet", "--constraint", CONSTRAINTS, *["--dry-run"] * bool(borrow), source)
    imported = user.run(python, "-c", "import mi_observer.app; print(mi_observer.app.__file__)")
    require(Path(imported.strip()).resolve().is_relative_to(environment), f"another copy was imported: {imported}")
    user.run(programs(environment) / "observer-train", "--help")
    return programs(environment) / "observer"


def install_bundle(scratch: Path, user: NewUser) -> Path:
    require(INSTALLER.exists(), f"there is no {INSTALLER}. Run build_bundle.py first.")
    if sys.platform == "win32":
        user.run(INSTALLER, "/VERYSILENT", "/SUPPRESSMSGBOXES", "/NOICONS", f"/DIR={user.home / 'program'}")
        return user.home / "program" / "observer.exe"
    if sys.platform == "darwin":
        user.run("hdiutil", "attach", INSTALLER, "-mountpoint", scratch / "disk")
        user.run("ditto", scratch / "disk" / "MI Observer.app", user.home / "MI Observer.app")
        user.run("hdiutil", "detach", scratch / "disk")
        return user.home / "MI Observer.app" / "Contents" / "MacOS" / "observer"
    user.run("tar", "-xf", INSTALLER, "-C", scratch)
    user.run(scratch / NAME / "install.sh")
    shutil.rmtree(scratch / NAME)
    return user.home / ".local" / "bin" / "observer"


def install_under_wine(scratch: Path) -> Path:
    subprocess.run(["uv", "build", "--quiet", "--python", sys.executable, "--out-dir", scratch, ROOT], check=True)
    observer = wine.install(next(scratch.glob("*.whl")))
    atexit.register(wine.stop)
    return observer


def check_demo(observer: Path, user: NewUser) -> None:
    result = json.loads(user.run(observer, "demo", "--json", "-"))
    lines = result["utterances"]
    print(f"{len(lines)} utterances, from {result['models']}")
    require({line["role"] for line in lines if line["code"]} == {"therapist", "client"}, "a role has no codes")
    require(any("drinks" in line["text"] for line in lines), "the demo's words were not heard")


def check_recording(observer: Path, user: NewUser) -> None:
    """Through the library, which stores its sound. The name is one that a Windows code page cannot spell."""
    shutil.copy(ROOT / "assets" / "demo" / "session.ogg", user.folder / "Zoë 会谈.ogg")
    user.run(observer, "add", "Zoë 会谈.ogg", "--whisper", "tiny")
    (session,) = json.loads(user.run(observer, "sessions", "--json"))
    user.run(observer, "export", session["id"], "heard.json")
    lines = json.loads((user.folder / "heard.json").read_bytes())["utterances"]
    require(any("drinks" in line["text"] and line["code"] for line in lines), "the recording's words were not coded")
    user.run(observer, "delete", session["id"], "--yes")
    require(not json.loads(user.run(observer, "sessions", "--json")), "a deleted session is still there")


def check_library(observer: Path, user: NewUser) -> None:
    """Each format has libraries and files of its own, which a bundle could lack."""
    script = (ROOT / "assets" / "demo" / "script.txt").read_text(encoding="utf-8")
    (user.folder / "session.txt").write_text(script.partition("\n")[2], encoding="utf-8")
    user.run(observer, "add", "session.txt")
    (session,) = json.loads(user.run(observer, "sessions", "--json"))
    for extension in _EXPORTS:
        user.run(observer, "export", session["id"], f"session.{extension}")
    require("drinks" in user.run(observer, "analyze", "session.xlsx"), "an exported table was not read back")


def check_window(observer: Path, user: NewUser, seconds: int, picture: Path | None) -> None:
    """Neither the window nor the engine's process may stop or complain while the demo plays."""
    windowed = observer.with_name("MI Observer.exe")
    command = [str(windowed if windowed.exists() else observer), "demo"]
    print("$", *command, flush=True)
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        with subprocess.Popen(command, cwd=user.folder, env=user.environment, stderr=log) as window:
            with suppress(subprocess.TimeoutExpired):
                window.wait(seconds)
            status = window.poll()
            if picture:
                from PIL import ImageGrab

                ImageGrab.grab().save(picture)
            window.terminate()
        log.seek(0)
        said = "".join(line for line in log if not line.startswith("ALSA lib"))  # it calls no sound card an error
    failures = "".join(file.read_text(encoding="utf-8") for file in user.home.rglob("observer.log"))
    sound = status is None and not failures and not re.search("Traceback|error:", said)
    require(sound, f"the window's status was {status}\n{said}{failures}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["wheel", "git", "bundle", "wine"])
    parser.add_argument(
        "--picture", type=Path, metavar="PNG", help="save the screen with the window on it; needs Pillow"
    )
    parser.add_argument("--borrow", type=Path, metavar="VENV", help="use its dependencies, to save installing them")
    parser.add_argument("--seconds", type=int, default=90, help="how long the window stays open")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        user = NewUser(scratch)
        if flags.kind == "bundle":
            observer = install_bundle(scratch, user)
        elif flags.kind == "wine":
            observer = install_under_wine(scratch)
        else:
            observer = install_with_pip(flags.kind, scratch, user, flags.borrow and programs(flags.borrow.absolute()))
        check_demo(observer, user)
        check_recording(observer, user)
        check_library(observer, user)
        if display := sys.platform != "linux" or "DISPLAY" in os.environ:
            check_window(observer, user, flags.seconds, flags.picture)
    print(f"The {flags.kind} install works.", "" if display else "There was no display, so the window was not tried.")


if __name__ == "__main__":
    main()
