"""A real process, killed at random moments while it records and edits."""

import multiprocessing
import random
import time

import pytest
from library import busy, made_up
from library.busy import spoken, work
from library.made_up import PASSPHRASE, SECOND, FakeModels, finish, likeness

from mi_observer.observer_core.library.library import Library


@pytest.mark.skipif("forkserver" not in multiprocessing.get_all_start_methods(), reason="50 spawns take too long")
def test_fifty_kills_lose_under_five_seconds_and_no_confirmed_edit(library, session, record_property):
    # A fork of pytest inherits other tests' garbage, and hangs on freeing a decoder whose threads were left behind.
    context, chance, folder = multiprocessing.get_context("forkserver"), random.Random(5), library.folder
    needed = (each.__module__ for each in (vars(made_up) | vars(busy)).values() if callable(each))
    context.set_forkserver_preload(["pytest", *(name for name in needed if name.startswith("mi_observer"))])
    known, worst, edits = {session.id}, 0, set()
    library.close()
    for round_number in range(50):
        started, captured, confirmed = (context.RawValue("q") for _ in range(3))
        arguments = folder, session.id, round_number, started, captured, confirmed
        child = context.Process(target=work, args=arguments, daemon=True)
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
