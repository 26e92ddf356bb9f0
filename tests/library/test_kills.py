"""A real process, killed at random moments while it records and edits."""

import multiprocessing
import random
import threading
import time
from itertools import count

import numpy as np
import pytest
from library.made_up import PASSPHRASE, SECOND, FakeModels, details, likeness, tone

from mi_observer.observer_core.library.adding import finish
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.review.editor import Editor

BLOCK = SECOND // 10


def spoken(seconds, start, round_number):
    """Every other round is a call."""
    sound = tone(seconds, start)
    return np.column_stack([sound, -sound]) if round_number % 2 else sound


def work(folder, edited_id, round_number, started, captured, confirmed):
    library = Library(folder)
    library.unlock(PASSPHRASE)
    editor, sound = Editor(library.open(edited_id), library.me), library.start_recording(details()).sound

    def edit():
        for number in count(1):
            editor.comment(number % 12, f"{round_number}.{number}")
            confirmed.value = number
            if number % 5 == 0:
                library.cards()

    threading.Thread(target=edit, daemon=True).start()
    started.value = 1
    while True:  # far faster than real time, so that most kills land in a write
        captured.value += BLOCK
        sound.append(spoken(0.1, sound.length, round_number))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="50 spawned processes take too long")
def test_fifty_kills_lose_under_five_seconds_and_no_confirmed_edit(library, session, record_property):
    context, chance, folder = multiprocessing.get_context("fork"), random.Random(5), library.folder
    known, worst, edits = {session.id}, 0, set()
    library.close()
    for round_number in range(50):
        started, captured, confirmed = (context.RawValue("q") for _ in range(3))
        child = context.Process(target=work, args=(folder, session.id, round_number, started, captured, confirmed))
        child.start()
        while not started.value:
            assert child.is_alive()
            time.sleep(0.005)
        time.sleep(chance.uniform(0, 0.3))
        assert child.is_alive()
        child.kill()
        child.join()

        after = Library(folder)
        after.unlock(PASSPHRASE)
        assert not any(card.problem for card in after.cards())
        (new,) = {card.facts.id for card in after.cards()} - known
        known.add(new)
        killed = after.open(new)
        killed.database.check_every_page()
        worst = max(worst, captured.value - killed.sound.length)
        if length := killed.sound.length:
            last = killed.sound.read(length - SECOND, SECOND)
            assert likeness(last.ravel(), spoken(1, length - SECOND, round_number).ravel()) > 0.95
        finish(killed, FakeModels())
        assert killed.facts.analysed and killed.analysis.duration == length
        edits |= {f"{round_number}.{number + 1}" for number in range(confirmed.value)}
        assert edits <= {entry.text for entry in after.open(session.id).log.values()}
        after.close()
    record_property("worst loss in seconds, and confirmed edits", (worst / SECOND, len(edits)))
    assert worst <= 5 * SECOND
    assert len(edits) > 50
