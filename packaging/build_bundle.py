"""Build this system's desktop bundle into `dist/`: Python, the libraries and the app, for a CPU."""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import tarfile
import tomllib
import venv
from collections.abc import Iterable
from pathlib import Path

from launch import CONSTRAINTS, ROOT, SYSTEM_LIBRARIES, install_debian_packages, missing_packages, programs

RECIPE, WORK, DIST = ROOT / "packaging" / "bundle", ROOT / "build" / "bundle", ROOT / "dist"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
NAME = f"mi-observer-{VERSION}-{platform.system()}-{platform.machine()}".lower().replace("darwin", "macos")
INSTALLER = DIST / (NAME + {"linux": ".tar.gz", "win32": ".exe", "darwin": ".dmg"}[sys.platform])

_TORCH = "torch==2.13.0"  # the CPU build that the bundle is tested with
_CPU_INDEX = "https://download.pytorch.org/whl/cpu"  # PyPI's torch is a CUDA build on Linux
_NOT_NEEDED = [
    # On Linux these link to CUDA. torchaudio treats them as optional, and pyannote uses only its Python functions.
    "lib/*/site-packages/torchaudio/lib/*.so",
    "Lib/site-packages/ctranslate2/cudnn*.dll",  # nothing in that wheel links to it
]
_CUDA = re.compile(
    r"(lib)?(cu(da|blas|dnn|fft|file|pti|rand|solver|sparse)|nccl|nv(rtc|jitlink|jpeg|shmem|toolsext)"
    r"|\w+_(cuda|nvrtc|tensorrt))[\w-]*\.(so|dll|dylib)",
    re.IGNORECASE,
)


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=WORK)


def install_environment(torch_wheel: Path | None) -> Path:
    """An environment apart from `.venv`, so that nothing meant for training, tests or a GPU can get in."""
    environment = WORK / "environment"
    python = programs(environment) / "python"
    if not environment.exists():
        venv.create(environment, with_pip=True)
    constraints = WORK / "constraints.txt"
    constraints.write_text(re.sub(r"(?m)^torch==.*", _TORCH, CONSTRAINTS.read_text()))
    install = (python, "-m", "pip", "install", "--quiet", "--no-compile", "--constraint", constraints)
    run(*install, "--requirement", RECIPE / "tools.txt")
    from_cpu_index = ["--index-url", _CPU_INDEX] * (sys.platform == "linux")
    run(*install, "--no-deps", *([torch_wheel.resolve()] if torch_wheel else ["torch", *from_cpu_index]))
    shutil.rmtree(WORK / "wheel", ignore_errors=True)
    run(python, "-m", "build", "--quiet", "--outdir", WORK / "wheel", ROOT)
    wheel = next((WORK / "wheel").glob("*.whl"))
    run(*install, "--no-deps", "--force-reinstall", wheel)  # its version stays the same while its code changes
    run(*install, wheel)
    for pattern in _NOT_NEEDED:
        for library in environment.glob(pattern):
            library.unlink()
    return python


def cuda_libraries(files: Iterable[Path]) -> list[str]:
    return sorted({file.name for file in files if _CUDA.match(file.name)})


def pack_for_linux(frozen: Path) -> None:
    def anonymous(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    with tarfile.open(INSTALLER, "w:gz", compresslevel=6) as archive:
        archive.add(RECIPE / "linux" / "install.sh", f"{NAME}/install.sh", filter=anonymous)
        archive.add(RECIPE / "linux" / "uninstall.sh", f"{NAME}/program/uninstall.sh", filter=anonymous)
        archive.add(frozen / "mi-observer", f"{NAME}/program", filter=anonymous)


def pack_for_windows(frozen: Path) -> None:
    compiler = Path(os.environ["PROGRAMFILES(X86)"]) / "Inno Setup 6" / "ISCC.exe"
    values = [f"/DVersion={VERSION}", f"/DProgram={frozen / 'mi-observer'}", f"/DIcon={WORK / 'observer' / 'icon.ico'}"]
    run(compiler, "/Q", *values, f"/O{DIST}", f"/F{NAME}", RECIPE / "windows" / "installer.iss")


def pack_for_macos(frozen: Path) -> None:
    run("hdiutil", "create", "-ov", "-volname", "MI Observer", "-srcfolder", frozen / "MI Observer.app", INSTALLER)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--torch-wheel", type=Path, metavar="FILE", help=f"a CPU build of {_TORCH}, already downloaded")
    flags = parser.parse_args()
    if not install_debian_packages(missing_packages(SYSTEM_LIBRARIES)):  # some of them are copied into the bundle
        sys.exit(1)
    for folder in (WORK, DIST):
        folder.mkdir(parents=True, exist_ok=True)
    INSTALLER.unlink(missing_ok=True)
    python, frozen = install_environment(flags.torch_wheel), WORK / "frozen"
    run(python, "-m", "PyInstaller", "--noconfirm", "--workpath", WORK, "--distpath", frozen, RECIPE / "observer.spec")
    if found := cuda_libraries(frozen.rglob("*")):
        sys.exit(f"A bundle for the CPU must hold no CUDA libraries, and this one has {', '.join(found)}.")
    {"linux": pack_for_linux, "win32": pack_for_windows, "darwin": pack_for_macos}[sys.platform](frozen)
    print(f"Built {INSTALLER} ({INSTALLER.stat().st_size / 1e6:.0f} MB)")


if __name__ == "__main__":
    main()
