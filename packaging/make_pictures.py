"""Take the manual's pictures of the real window, with the real models and a library of made-up people.

Name some pictures to take only those.
"""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from PySide6.QtCore import QCoreApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from mi_observer import assets
from mi_observer.app.garbage import collecting_on_this_thread
from mi_observer.app.theme import LIGHT, apply_theme
from mi_observer.app.window import MainWindow
from mi_observer.observer_core.application.sample import TARGET, fill_with_sample, sample_analysis
from mi_observer.observer_core.drills.records import Item
from mi_observer.observer_core.engine.messages import Ready
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.library import Library, new_facts
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import MISC

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from cohort.trainees import NAMES, fill_cohort, keep

PICTURES = assets.MANUAL / "pictures"
SIZE = 1240, 700


def wait_until(done: Callable[[], object], seconds: float = 500) -> None:
    end = time.monotonic() + seconds
    while not done():
        if time.monotonic() > end:
            raise TimeoutError("The window did not get there. Are the models downloaded?")
        QCoreApplication.processEvents()
        time.sleep(0.05)


def pause(rounds: int = 12) -> None:
    """Counted and not timed, so that a busy computer still finishes drawing."""
    wait_until(iter([False] * rounds + [True]).__next__)


def take(name: str, shown: QWidget) -> None:
    pause()
    shown.grab().save(str(path := PICTURES / f"{name}.png"))
    framed = ImageOps.expand(Image.open(path).convert("RGB"), 1, LIGHT.muted)
    few = framed.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    few.save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def coded_by_two(library: Library) -> list[str]:
    """Draws of the sample's lines, and two made-up people who give most of them the model's code."""
    chance, sample, made = random.Random(3), sample_analysis(), []
    codes = [each for each, behaviour in MISC.behaviours.items() if behaviour in MISC.offered("therapist")]
    for number in range(8):
        lines = [line for line in sample.utterances if chance.random() < 0.55 + 0.06 * number]
        analysis = replace(sample, utterances=tuple(replace(line, id=place) for place, line in enumerate(lines)))
        made.append(session := keep(library, NAMES[number], number, analysis, kind="role-play"))
        for person in (Person("a1a1", "Sam Example"), Person("b2b2", "Kim Example")):
            editor = Editor(session, person)
            for row in (row for row, line in enumerate(lines) if line.role == "therapist"):
                editor.set_key([row], MISC, chance.choice(codes) if chance.random() < 0.12 else MISC.key_of(lines[row]))
    return [session.id for session in made]


def scenes(window: MainWindow, wanted: Callable[[str], bool]) -> Iterator[tuple[str, QWidget]]:
    window.open_set_up("Privacy")
    yield "welcome", window
    window.open_sample()
    yield "report", window
    yield from _review(window)
    window.link.when_unlocked(lambda: None)
    (library := window.workspace.library).configure(name="Sam Example", recovery_key_kept=True)
    NAMES[:] = [name for name in NAMES if max(name) < "ɐ"]  # the computer may have no font for the rest
    fill_cohort(library)
    wait_until(window.workspace.listing.catch_up)
    pause()
    window.workspace.queue.forget_finished()
    for name in ("Sessions", "Cohort"):
        window.go(name)
        yield name.lower(), window
    window.go("Trends", clinician=NAMES[3], kind="real")
    yield "trends", window
    yield from _supervising(window, library)
    if wanted("drill") or wanted("live"):
        wait_until(lambda: isinstance(window.workspace.engine_status, Ready))
    if wanted("drill"):
        window.go("Practice")
        (practice := window.pages["Practice"]).shown.items_wanted.emit([Item("reflect", "addiction-6")] * 5, "")
        practice.shown.reply.field.setText("The nights are hard, and you dread lying awake with your thoughts.")
        practice.shown.reply.check_button.click()
        wait_until(practice.shown.feedback.isVisible)
        yield "drill", window
    if wanted("live"):
        window.go("Live")
        window.live.play_demo()
        pause()
        window.live.skip_button.click()
        wait_until(lambda: window.live.session and window.live.session.result)
        yield "live", window


def _review(window: MainWindow) -> Iterator[tuple[str, QWidget]]:
    review = window.review
    assert review
    review.tabs.setCurrentWidget(review.check)
    pause()
    review.check.lines.setCurrentRow(0)
    yield "check", window


def _supervising(window: MainWindow, library: Library) -> Iterator[tuple[str, QWidget]]:
    session = library.create(new_facts(SessionDetails("EX-101", NAMES[0], target=TARGET)), fill_with_sample)
    window.go("Formal coding", session_id=session.id)
    window.visit.sample.begin.click()
    for key in "--4452":
        pause(4)
        QTest.keyClicks(window.focusWidget(), key)
    yield "miti", window
    window.go("Agreement", session_ids=coded_by_two(library), scheme="misc")
    wait_until(lambda: window.pages["Agreement"].comparison)
    yield "agreement", window


def main() -> None:
    def wanted(name: str) -> bool:
        return name in sys.argv[1:] or not sys.argv[1:]

    with TemporaryDirectory() as home:
        os.environ.update(OBSERVER_HOME=home, OBSERVER_PASSPHRASE="a made-up passphrase", QT_QPA_PLATFORM="offscreen")
        apply_theme(QApplication([]), LIGHT)
        with collecting_on_this_thread():
            window = MainWindow(ModelOptions(), demo=True)
            window.resize(*SIZE)
            window.show()
            try:
                for name, shown in scenes(window, wanted):
                    if wanted(name):
                        take(name, shown)
            finally:
                window.close()


if __name__ == "__main__":
    main()
