"""The parts of the desktop bundle that can be tried without building it."""

import configparser
import importlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGING = Path(__file__).parents[2] / "packaging"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="this is the installer for Linux")


def test_cuda_libraries_are_told_from_files_with_similar_names(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    cuda = [
        *("libcublasLt.so.12", "libcudart-d0da41ae.so.11.0", "libnccl.so.2", "libnvJitLink.so.13", "libtorch_cuda.so"),
        *("libtorch_cuda_linalg.so", "libonnxruntime_providers_cuda.so", "cudnn64_9.dll", "nvrtc64_130_0.dll"),
    ]
    others = ["libtorch_cpu.so", "libcups.so.2", "libxcb-cursor.so.0", "cuda.py", "cudnn", "common_cuda.py"]
    assert importlib.import_module("build_bundle").cuda_libraries(map(Path, cuda + others)) == sorted(cuda)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "a home").mkdir()
    return tmp_path / "a home"


def run(home, *command):
    return subprocess.check_output(command, env={"HOME": str(home), "PATH": os.defpath}, text=True)


def install(home, version):
    """The real scripts, around a program that only says its version."""
    archive = home.parent / version
    (archive / "program").mkdir(parents=True)
    shutil.copy(PACKAGING / "bundle" / "linux" / "install.sh", archive)
    shutil.copy(PACKAGING / "bundle" / "linux" / "uninstall.sh", archive / "program")
    (archive / "program" / f"library-of-{version}").touch()
    (archive / "program" / "observer").write_text(f"#!/bin/sh\necho {version}\n")
    (archive / "program" / "observer").chmod(0o755)
    said = run(home, archive / "install.sh")
    shutil.rmtree(archive)
    return said


def from_the_menu(home, section):
    entry = configparser.ConfigParser()
    entry.read(home / ".local/share/applications/mi-observer.desktop")
    return run(home, *shlex.split(entry[section]["Exec"]))


@on_linux
def test_installing_upgrading_and_uninstalling_leave_only_the_users_sessions(home):
    session = home / ".local/share/mi-observer/one.session"
    session.parent.mkdir(parents=True)
    session.touch()

    install(home, "old")
    install(home, "new")
    assert run(home, home / ".local/bin/observer") == from_the_menu(home, "Desktop Entry") == "new\n"
    assert not list(home.rglob("library-of-old"))

    from_the_menu(home, "Desktop Action uninstall")
    assert [path for path in home.rglob("*") if not path.is_dir()] == [session]


@on_linux
def test_another_program_named_observer_is_left_alone(home):
    other = home / ".local/bin/observer"
    other.parent.mkdir(parents=True)
    other.write_text("another")
    assert "left alone" in install(home, "new")
    from_the_menu(home, "Desktop Action uninstall")
    assert other.read_text() == "another"
