import os
import signal
import subprocess
import sys

import pytest
from library.made_up import no_room

from mi_observer.observer_core.writing import CannotWrite, WouldDestroy, check_output, replacing, write


def streamed(path, content):
    with replacing(path) as file:
        file.write(content)


@pytest.mark.parametrize("writer", [write, streamed])
def test_a_file_is_private_and_a_full_disk_leaves_the_earlier_one_whole(writer, tmp_path):
    writer(path := tmp_path / "out.json", b"first")
    writer(path, b"second")
    with no_room(), pytest.raises(CannotWrite, match=r"out\.json"):
        writer(path, b"third")
    assert {each.name: each.read_bytes() for each in tmp_path.iterdir()} == {"out.json": b"second"}
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(sys.platform != "linux", reason="macOS leaves a draft, for the next write to clear")
def test_a_kill_leaves_no_words_behind(tmp_path):
    program = (
        "import os, pathlib, sys; from mi_observer.observer_core.writing import write;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9); write(pathlib.Path(sys.argv[1]), b'words')"
    )
    assert subprocess.run([sys.executable, "-c", program, tmp_path / "out.csv"]).returncode == -signal.SIGKILL
    assert not list(tmp_path.iterdir())


def test_without_hard_links_a_file_is_still_written_and_an_abandoned_draft_is_cleared(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError

    monkeypatch.setattr(os, "link", refuse)
    for name in (".mi-observer-1.part", "out.csv.part"):
        (tmp_path / name).write_text("left")
        os.utime(tmp_path / name, (0, 0))
    write(tmp_path / "out.csv", b"words")
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {"out.csv": "words", "out.csv.part": "left"}


def test_a_reader_on_windows_is_waited_for_but_not_for_ever(tmp_path, monkeypatch):
    replace, held = os.replace, [True, True]

    def as_windows(source, target):
        if held:
            raise PermissionError(13, "Access denied", held.pop())
        replace(source, target)

    monkeypatch.setattr("mi_observer.observer_core.writing._WAITS_FOR_READERS", (0, 0))
    monkeypatch.setattr(os, "replace", as_windows)
    write(tmp_path / "out.csv", b"first")
    held += [True] * 3
    with pytest.raises(CannotWrite, match="Close it"):
        write(tmp_path / "out.csv", b"second")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"first"]


def test_an_output_replaces_only_its_own_kind(tmp_path):
    (other := tmp_path / "memo.wav").write_bytes(b"RIFF")
    (empty := tmp_path / "empty").touch()
    for path in (other, tmp_path):
        with pytest.raises(WouldDestroy):
            check_output(path, lambda _: False)
    for path, same in ((other, True), (empty, False), (tmp_path / "new", False)):
        check_output(path, lambda _, same=same: same)
