"""What the launcher refuses before it downloads anything, and which environment it keeps."""

import runpy
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[2]
LAUNCHER = runpy.run_path(str(ROOT / "packaging" / "launch.py"))
why_unsupported = LAUNCHER["why_unsupported"]


@pytest.mark.parametrize("minor", range(9, 17))
def test_the_launcher_and_pip_take_the_same_pythons(minor):
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["requires-python"]
    reason = why_unsupported((3, minor), "win-amd64", "")
    assert (not reason) == (f"3.{minor}.1" in SpecifierSet(allowed)) == (11 <= minor <= 14)
    assert not reason or f"this is 3.{minor}" in reason


@pytest.mark.parametrize(
    ("built_for", "system", "words"),
    [
        ("win-arm64", "", "Intel and AMD"),
        ("win32", "", "64-bit"),
        ("macos-x86_64", "15.1", "Apple silicon"),
        ("macos-arm64", "13.6.1", "macOS 14"),
        ("macos-arm64", "14.0", None),
        ("linux-x86_64", "2.31", "glibc 2.34"),
        ("linux-x86_64", "2.34", None),
    ],
)
def test_a_computer_with_no_wheels_is_told_so(built_for, system, words):
    reason = why_unsupported((3, 12), built_for, system)
    assert words in reason if words else not reason


@pytest.mark.parametrize(("made_by", "replaced"), [("3.15.0", True), ("{}.{}.99".format(*sys.version_info), False)])
def test_an_environment_is_replaced_only_if_another_python_made_it(tmp_path, monkeypatch, made_by, replaced):
    make, made = LAUNCHER["make_environment"], []
    monkeypatch.setitem(make.__globals__, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr("shutil.which", lambda *_, **__: "pip")
    monkeypatch.setattr("venv.create", lambda _, clear, **__: made.append(clear))
    (tmp_path / "pyvenv.cfg").write_text(f"home = /usr/bin\nversion = {made_by}\n")
    make()
    assert made == [True] * replaced
