"""The library's speed and size, through the real window, on made-up sessions. No model is loaded.

    python benchmarks/library.py [--sessions 2000] [--hours 3] [--audio-minutes 10]

It exits with 1 if a target is missed.
"""

import argparse
import os
import platform
import random
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from itertools import cycle, islice
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from mi_observer import assets
from mi_observer.app.theme import apply_theme
from mi_observer.app.window import MainWindow
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Turn
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.library import chunks
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.library import Library, new_facts
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.library.sound import Chunk
from mi_observer.observer_core.library.vault import library_folder
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.review.entries import now

PASSPHRASE = "a made-up passphrase"
LINE = 4 * SAMPLE_RATE
WORDS = (assets.DEMO.parent / "script.txt").read_text(encoding="utf-8").split()
chance = random.Random(0)


def made_up(lines: int) -> Analysis:
    turns = [
        Turn(chance.choice("TC"), " ".join(chance.sample(WORDS, 11)), n * LINE, (n + 1) * LINE) for n in range(lines)
    ]
    coded = []
    for line in utterances_from_turns(turns, {"T": "therapist", "C": "client"}, keep_rows=True):
        codes = ROLE_CODES[line.role]
        code = chance.choice(codes)
        odds = {each: 0.6 if each == code else 0.4 / (len(codes) - 1) for each in codes}
        coded.append(replace(line, code=code, probabilities=odds))
    return Analysis(tuple(coded), lines * LINE, {"coder": "made up"})


def megabytes_an_hour(library: Library, speech: Samples, minutes: int) -> float:
    session = library.start_recording(SessionDetails(consent_to_record=now()))
    for second in islice(cycle(range(len(speech) // SAMPLE_RATE)), minutes * 60):
        session.sound.append(speech[second * SAMPLE_RATE : (second + 1) * SAMPLE_RATE])
    session.sound.close()
    session.save_analysis(made_up(minutes * 15))
    return session.database.path.stat().st_size / 1e6 * 60 / minutes


def long_session(library: Library, speech: Samples, hours: float) -> str:
    """With sound throughout, and a third of its lines already reviewed."""
    session, opus = library.create(new_facts(SessionDetails("long"))), chunks.compress(speech[: chunks.CHUNK])
    analysis = made_up(int(hours * 3600 * SAMPLE_RATE / LINE))
    length = len(analysis.utterances) * LINE
    with session.changing() as connection:
        sound = [Chunk(number, chunks.CHUNK, opus) for number in range(length // chunks.CHUNK)]
        session.sound.take(connection, sound, (0, length))
    session.sound.reload()
    session.save_analysis(analysis)
    Editor(session, library.me).confirm(range(0, len(analysis.utterances), 3))
    return session.id


def timed(window: MainWindow, *steps: Callable[[], object]) -> float:
    """Until the window has drawn the result."""
    began = time.perf_counter()
    for step in steps:
        step()
    window.repaint()
    return time.perf_counter() - began


def rest() -> None:
    loop = QEventLoop()
    QTimer.singleShot(30, loop.quit)
    loop.exec()


def measure(flags: argparse.Namespace) -> list[tuple[str, float, int | None, str]]:
    speech, library = np.concatenate(list(AudioFile(assets.DEMO))), Library(library_folder())
    library.set_up(PASSPHRASE, "Tess")
    size, long_id = megabytes_an_hour(library, speech, flags.audio_minutes), long_session(library, speech, flags.hours)
    for number in range(flags.sessions - 2):
        facts = new_facts(SessionDetails(f"C{number}", f"Clinician {number % 8}"))
        library.create(facts, lambda session: session.save_analysis(made_up(40)))
    library.cards()
    library.close()

    window = MainWindow(ModelOptions(), demo=True)
    window.show()
    window.workspace.library.unlock(PASSPHRASE)  # slow on purpose, so not timed
    listing = timed(window, window.workspace.carry_on, lambda: window.go("Sessions"))
    assert len(window.pages["Sessions"].table.rows.cards) == flags.sessions
    opening = timed(window, lambda: window.open_review(long_id), rest)
    assert window.review
    review, shown, scored = window.review, [], []
    for _ in range(20):
        review.transcript.go_to(chance.randrange(len(review.transcript.lines.utterances)))
        rest()
        shown.append(timed(window, review.tools.code_buttons[chance.randrange(3)].click))
        scored.append(shown[-1] + timed(window, rest))
    window.close()
    return [
        (f"List {flags.sessions} sessions", listing, 1, "s"),
        (f"Open a session of {flags.hours:g} hours", opening, 2, "s"),
        ("Save and show a correction in it, slowest of 20", 1000 * max(shown), 100, "ms"),
        ("... and its new scores, median", 1000 * float(np.median(scored)), None, "ms"),
        (f"An hour of audio with its words, from {flags.audio_minutes} minutes", size, 30, "MB"),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sessions", type=int, default=2000)
    parser.add_argument("--hours", type=float, default=3)
    parser.add_argument("--audio-minutes", type=int, default=10)
    flags = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    apply_theme(application)
    with tempfile.TemporaryDirectory() as home, patch.object(Engine, "start"):
        os.environ["OBSERVER_HOME"] = home
        results = measure(flags)
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    for name, value, target, unit in results:
        print(f"{name:<56}{value:>9.2f} {unit:<3}" + (f" target {target}" if target else ""))
    return int(any(target and value > target for _, value, target, _ in results))


if __name__ == "__main__":
    sys.exit(main())
