"""How long the cohort view takes to open in the real window, at one size and at a tenth of it. No model is loaded.

    python benchmarks/cohort.py [--trainees 200] [--sessions 5000] [--runs 3] [--cpu-time]

The view reads the index and the files' stamps, and opens no session. So twenty made-up sessions are saved and scored
in full, and the rest are copies of their files, with their cards under other names and dates.
It exits with 1 if the view takes over a second, or grows faster than the sessions.
"""

import argparse
import os
import platform
import random
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from statistics import median
from unittest.mock import patch

from library import PASSPHRASE, made_up, rest
from msgspec import structs
from PySide6.QtWidgets import QApplication

from mi_observer.app.theme import apply_theme
from mi_observer.app.window import MainWindow
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.library import library as storage
from mi_observer.observer_core.library.cards import words_in
from mi_observer.observer_core.library.library import Library, new_facts
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.library.vault import library_folder
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.schemes import MITI

ORIGINALS, TARGET = 20, 1.0
chance = random.Random(0)


def in_miti(analysis: Analysis) -> Analysis:
    """With MITI codes and estimated globals, which give the view most to do."""
    impressions = dict.fromkeys(MITI.ratings, (chance.uniform(2, 4.5), 0.4))
    lines = (
        replace(line, by_scheme={MITI.name: {MITI.key_of(line): 1.0}}, impressions=impressions)
        if line.role == "therapist"
        else line
        for line in analysis.utterances
    )
    return replace(analysis, utterances=tuple(lines))


def build(trainees: int, sessions: int) -> None:
    library = Library(library_folder())
    library.set_up(PASSPHRASE, "Sam")
    originals = [
        library.create(new_facts(SessionDetails()), lambda session: session.save_analysis(in_miti(made_up(120))))
        for _ in range(ORIGINALS)
    ]
    scored, copies = [(library.card_of(each.id), words_in(each)) for each in originals], {}
    for number in range(sessions):
        card, words = chance.choice(scored)
        day = date.today() - timedelta(weeks=number // trainees)
        facts = new_facts(SessionDetails(f"C{number}", f"Trainee {number % trainees}", day, scheme=MITI.name))
        shutil.copy(library.path_of(card.facts.id), path := library.path_of(facts.id))
        card = structs.replace(card, facts=structs.replace(facts, analysed=True))
        copies[facts.id] = storage._stamp(path.stat()), card, words
    library._current_index().update(copies, set())
    for each in originals:
        library.delete(each.id)
    library.close()


def measure(trainees: int, sessions: int, runs: int, clock: Callable[[], float]) -> list[tuple[float, float]]:
    """For each run, in a new window: reading the index at the unlock, and then opening the view."""

    def timed(step: Callable[[], object]) -> float:
        began = clock()
        step()
        QApplication.processEvents()
        window.repaint()
        return clock() - began

    found = []
    with tempfile.TemporaryDirectory() as home:
        os.environ["OBSERVER_HOME"] = home
        build(trainees, sessions)
        for _ in range(runs):
            window = MainWindow(ModelOptions(), demo=True)
            window.show()
            window.workspace.library.unlock(PASSPHRASE)  # slow on purpose, so not timed
            unlocking = timed(window.workspace.carry_on)
            rest()
            found.append((unlocking, timed(window.tabs["Cohort"].click)))
            shown = window.pages["Cohort"].table.rows.trainees
            assert len(shown) == trainees
            assert sum(len(each.scores["technical"].marks) for each in shown) == sessions
            window.close()
    return found


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trainees", type=int, default=200)
    parser.add_argument("--sessions", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--cpu-time", action="store_true", help="in place of the clock, on a busy computer")
    flags = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    apply_theme(QApplication([]))
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    openings, clock = [], time.process_time if flags.cpu_time else time.perf_counter
    for share in (1, 10):  # the full size first, so that its first run also imports the view
        trainees, sessions = flags.trainees // share, flags.sessions // share
        with patch.object(Engine, "start"):
            unlocking, opening = zip(*measure(trainees, sessions, flags.runs, clock), strict=True)
        openings.append(opening)
        print(
            f"{trainees} trainees, {sessions} sessions: opens in {median(opening):.3f} s, at the slowest "
            f"{max(opening):.3f} s. The unlock before it reads the index in {median(unlocking):.3f} s."
        )
    growth = median(openings[0]) / median(openings[1])
    print(f"Ten times the sessions take {growth:.1f} times as long.")
    return int(max(openings[0]) > TARGET or growth > 10)


if __name__ == "__main__":
    sys.exit(main())
