"""Kill a batch midway and start it again. Are the results those of an unbroken run, with none done twice?

    python benchmarks/batch.py [--transcripts 1000]

The transcripts are made up and four lines long, and a stand-in takes the coder's place: this tries the batch alone.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

_COMMAND = """
import sys
from mi_observer.app.cli import main
from mi_observer.observer_core.application import analyser
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.outputs import Coding

class StandIn:
    name = "stand-in"
    def __init__(self, *_): pass
    def code(self, context):
        codes = ROLE_CODES[context[-1][0]]
        return Coding(codes[len(context[-1][1]) % len(codes)], dict.fromkeys(codes, 1 / len(codes)), None, False)

analyser.Coder = StandIn
sys.exit(main(sys.argv[1:]))
"""
_TALK = "Therapist: What happened on day {n}?\nClient: I had {n} drinks.\nTherapist: You are worried.\nClient: I am.\n"


def start(folder: Path, out: str) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-c", _COMMAND, "analyze", str(folder / "in"), "--out", str(folder / out)]
    return subprocess.Popen([*command, "--device", "cpu"], stderr=subprocess.DEVNULL)


def written(folder: Path) -> dict[str, int]:
    return {path.name: path.stat().st_mtime_ns for path in folder.glob("*.json")}


def contents(folder: Path) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in folder.glob("[!.]*")}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--transcripts", type=int, default=1000)
    count = parser.parse_args().transcripts
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "in").mkdir()
        for number in range(count):
            (folder / "in" / f"{number}.txt").write_text(_TALK.format(n=number) * bool(number % 50))
        process = start(folder, "broken")
        while len(written(folder / "broken")) < count / 2 and process.poll() is None:
            time.sleep(0.5)
        process.kill()
        process.wait()
        before = written(folder / "broken")
        for out in ("broken", "whole"):
            start(folder, out).wait()
        after = written(folder / "broken")
        twice = sum(after[name] != when for name, when in before.items())
        same = contents(folder / "broken") == contents(folder / "whole")
    print(f"Killed at {len(before)} of {len(after)} results. Done twice: {twice}. The same as unbroken: {same}.")
    return int(bool(twice) or not same or not 0 < len(before) < len(after))


if __name__ == "__main__":
    sys.exit(main())
