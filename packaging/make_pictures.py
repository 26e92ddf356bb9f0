"""Take the manual's pictures of the real window, with the real models and a library of made-up people.

Name some pictures to take only those.
"""

import os
import random
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QApplication, QWidget

from mi_observer import assets
from mi_observer.app.garbage import collecting_on_this_thread
from mi_observer.app.theme import LIGHT, apply_theme
from mi_observer.app.window import MainWindow
from mi_observer.observer_core.application.sample import TARGET, sample_analysis
from mi_observer.observer_core.engine.messages import Ready
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.models.options import ModelOptions

PICTURES = assets.MANUAL / "pictures"
SIZE = 1120, 660
TRAINEES = "Asha Example", "Ben Example", "Chen Example", "Dara Example"


def wait_until(done: Callable[[], object], seconds: float = 500) -> None:
    end = time.monotonic() + seconds
    while not done():
        if time.monotonic() > end:
            raise TimeoutError("The window did not get there. Are the models downloaded?")
        QCoreApplication.processEvents()
        time.sleep(0.05)


def pause(seconds: float = 0.6) -> None:
    end = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > end)


def take(name: str, shown: QWidget) -> None:
    pause()
    shown.grab().save(str(path := PICTURES / f"{name}.png"))
    framed = ImageOps.expand(Image.open(path).convert("RGB"), 1, LIGHT.muted)
    few = framed.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    few.save(path, optimize=True)
    print(f"{path.name}: {path.stat().st_size // 1000} kB")


def fill_library(window: MainWindow) -> list[str]:
    """Each session is a draw of the sample's lines, so that the scores differ."""
    library, chance, sample, made = window.workspace.library, random.Random(3), sample_analysis(), []
    library.configure(name="Sam Example", recovery_key_kept=True)
    for number, trainee in enumerate(TRAINEES * 4):
        day = date.today() - timedelta(4 * (16 - number))
        details = SessionDetails(f"EX-{chance.randrange(100, 999)}", trainee, day, target=TARGET)
        lines, length = [], sample.duration or 0
        for repeat in range(6):
            kept = (line for line in sample.utterances if chance.random() < 0.8)
            shift = repeat * length
            lines += [replace(line, start=line.start + shift, end=line.end + shift, words=()) for line in kept]
        numbered = tuple(replace(line, id=place) for place, line in enumerate(lines))
        (session := library.create(new_facts(details))).save_analysis(
            replace(sample, utterances=numbered, duration=6 * length)
        )
        made.append(session.id)
    return made


def scenes(window: MainWindow, wanted: Callable[[str], bool]) -> Iterator[tuple[str, QWidget]]:
    window.open_set_up("Privacy")
    yield "welcome", window
    window.open_sample()
    review = window.review
    assert review
    yield "report", window
    review.tabs.setCurrentWidget(review.check)
    pause()
    review.check.lines.setCurrentRow(0)
    yield "check", window
    window.link.when_unlocked(lambda: None)
    fill_library(window)
    window.go("Sessions")
    yield "sessions", window
    if wanted("live"):
        window.go("Live")
        wait_until(lambda: isinstance(window.workspace.engine_status, Ready))
        window.live.play_demo()
        pause()
        window.live.skip_button.click()
        wait_until(lambda: window.live.session and window.live.session.result)
        yield "live", window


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
