"""What pip would install, and the versions it would install with it."""

import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import requires
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
FOLDERS = ("app", "assets", "observer_core", "training")


def build(kind, source):
    code = f"from setuptools import build_meta; build_meta.build_{kind}('dist')"
    subprocess.run([sys.executable, "-c", code], cwd=source, check=True, capture_output=True)
    return next((source / "dist").iterdir())


def test_a_wheel_built_from_the_sdist_holds_every_file_under_one_name(tmp_path):
    source = tmp_path / "source"
    for folder in (*FOLDERS, "benchmarks", "packaging", "tests"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    ours = {path.relative_to(source) for folder in FOLDERS for path in (source / folder).rglob("*") if path.is_file()}

    shutil.unpack_archive(build("sdist", source), tmp_path / "unpacked")
    with zipfile.ZipFile(build("wheel", next((tmp_path / "unpacked").iterdir()))) as wheel:
        names = set(wheel.namelist())

    metadata = {name for name in names if ".dist-info/" in name}
    assert names - metadata == {f"mi_observer/{path.as_posix()}" for path in ours}
    assert any(name.endswith("/LICENSE") for name in metadata)


def applies(requirement, extras=("",)):
    return not requirement.marker or any(requirement.marker.evaluate({"extra": extra}) for extra in extras)


def test_everything_that_the_tests_run_with_is_locked_at_a_version_that_is_allowed():
    lines = (ROOT / "packaging" / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = filter(applies, (Requirement(line) for line in lines if not line.startswith("#")))
    locked = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    extras = project["optional-dependencies"]
    waiting = list(filter(applies, map(Requirement, project["dependencies"] + extras["train"] + extras["dev"])))
    seen = set()
    while waiting:
        needed = waiting.pop()
        name = canonicalize_name(needed.name)
        if name == project["name"]:
            continue
        assert name in locked and locked[name] in needed.specifier, f"{needed}: run packaging/lock.sh"
        if name not in seen:
            seen.add(name)
            waiting += [each for each in map(Requirement, requires(name) or []) if applies(each, {"", *needed.extras})]
    assert "ctranslate2" in seen  # which only faster-whisper asks for
