"""Gather the licence of everything that goes into the bundle, in one file."""

import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import distributions
from pathlib import Path

_LICENCE_FILE = re.compile(r"(?!.*\.pyc?$).*(licen[cs]e|copying|notice)", re.IGNORECASE)
_LICENCE_FIELDS = ("License-Expression", "License", "Author", "Author-email", "Home-page", "Project-URL")
# Some wheels name these licences and leave out their texts.
_COMMON = Path(__file__).with_name("licences")


def write_notices(target: Path, bundled: Iterable[Path]) -> None:
    """`bundled` holds the path that each of the bundle's files was copied from."""
    sources = {path.resolve() for path in bundled}
    sections = [*_python(), *_python_packages(sources), *_system_libraries(sources)]
    sections += [(path.stem, _text(path)) for path in sorted(_COMMON.iterdir())]
    target.write_text("".join(f"{'=' * 80}\n{title}\n{'=' * 80}\n{text}\n\n" for title, text in sections), "utf-8")


def _python() -> Iterator[tuple[str, str]]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    yield f"Python {sysconfig.get_python_version()}", _text(Path(folder) / "LICENSE.txt")


def _python_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = [Path(str(file.locate())).resolve() for file in package.files or []]
        if not sources.isdisjoint(files):
            stated = [f"{field}: {value}" for field in _LICENCE_FIELDS for value in package.metadata.get_all(field, [])]
            texts = [_text(file) for file in files if _LICENCE_FILE.match(file.name)]
            yield f"{package.name} {package.version}", "\n\n".join(["\n".join(stated), *dict.fromkeys(texts)])


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """Those that a Linux bundle takes from the Debian or Ubuntu system that builds it."""
    patterns = [f"*/{path.name}" for path in sources if sys.platform == "linux" and path.is_relative_to("/usr/lib")]
    if patterns:
        owners = subprocess.check_output(["dpkg-query", "--search", *patterns], text=True)
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            yield package, _text(Path("/usr/share/doc") / package / "copyright")


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")
