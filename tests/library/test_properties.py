"""Seeded random runs of a trainee's and a supervisor's work, checked against a plain record of what each did."""

import random
import re
from dataclasses import replace
from datetime import date, timedelta
from itertools import count

import numpy as np
import pytest
from library.made_up import MODELS, SECOND, FakeModels, coded, details, everything_inside, finish, flip, texts, tone

from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.dialogue import Analysis, Word
from mi_observer.observer_core.library import handover
from mi_observer.observer_core.library.backup import back_up
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.restore import restore
from mi_observer.observer_core.review.entries import in_force
from mi_observer.observer_core.review.recut import words_of
from mi_observer.observer_core.roles.swapping import swapped

TURNS, TURN, WORD = 8, SECOND, SECOND // 5  # four words in each turn, and then a pause
SECRET = re.compile(r"(?:said|typed)\d+x")  # every word of the session is said once


def hearing(chance):
    """The same words each time, timed, cut, named and given roles differently, with now and then a turn missed."""
    names, shift, lines = chance.sample("AB", 2), chance.randrange(-800, 800), []
    for turn in (each for each in range(TURNS) if chance.random() > 0.1):
        starts = (turn * TURN + 1000 + place * WORD + shift for place in range(4))
        words = [Word(f"said{turn}{n}x", names[turn % 2], at, at + WORD - 200) for n, at in enumerate(starts)]
        cut = chance.choice([2, 4, 4])
        lines += [
            utterance_from(part, ("therapist", "client")[turn % 2], 0) for part in (words[:cut], words[cut:]) if part
        ]
    lines = swapped(lines) if chance.random() < 0.3 else lines
    return Analysis(tuple(coded(replace(line, id=n)) for n, line in enumerate(lines)), TURNS * TURN, MODELS)


class Side:
    """What one person's copy must hold, and must not."""

    def __init__(self, library):
        self.library, self.judgements, self.erased, self.silent = library, {}, set(), set()

    def take(self, other):
        judgements, erased, silent = other
        self.judgements |= judgements
        self.erased |= erased
        self.silent |= silent

    def snapshot(self):
        return dict(self.judgements), set(self.erased), set(self.silent)


class Run:
    def __init__(self, seed, library, sam, folder):
        self.chance, self.folder, self.numbers = random.Random(seed), folder, count()
        self.tess, self.sam, self.backups, self.in_the_post = Side(library), Side(sam), [], []
        session = library.start_recording(details())
        session.sound.append(tone(TURNS))
        session.sound.close()
        session.save_analysis(hearing(self.chance))
        self.id = session.id
        self.send(self.tess)
        self.deliver()

    def session(self, side):
        return side.library.open(self.id)

    def edit(self, side):
        session, chance, number = self.session(side), self.chance, next(self.numbers)
        editor, lines, before = Editor(session, side.library.me), session.reviewed.lines, set(session.log)
        if not lines:
            return
        said = lines[row := chance.randrange(len(lines))].said
        words, typed = said.text.split(), f"typed{number}x"
        match chance.choice(["code", "code", "comment", "quote", "text", "split", "merge", "role", "add", "rate"]):
            case "code":
                editor.set_code([row], code := chance.choice(ROLE_CODES[said.role]))
                assert session.reviewed.lines[row].said.code == code
            case "comment":
                editor.comment(row, f"note{number}")
            case "quote":
                editor.comment(row, f"note{number} on {chance.choice(chance.choice(lines).said.text.split())}")
            case "text":
                words[chance.randrange(len(words))] = typed
                editor.set_text(row, " ".join(words))
                assert " ".join(words) in texts(session)
            case "split" if len(words) > 1:
                editor.split(row, chance.randrange(1, len(words)))
            case "merge" if row + 1 < len(lines):
                editor.merge_with_next(row)
            case "role":
                editor.set_role([row], chance.choice(["therapist", "client"]))
            case "add":
                editor.add_line(chance.randrange(TURNS * TURN), None, "client", typed)
                assert typed in texts(session)
            case "rate":
                editor.rate("empathy", chance.randint(1, 5))
        side.judgements |= {e.id: e for e in session.log.values() if e.id not in before and e.kind != "global"}
        finish(session, FakeModels())

    def erase(self, side):
        session = self.session(side)
        if lines := [line.said for line in session.reviewed.lines]:
            said = lines.pop(row := self.chance.randrange(len(lines)))
            Editor(session, side.library.me).erase([row])
            side.erased |= set(said.text.split()) - {word for line in lines for word in line.text.split()}
            side.silent.add((said.start, said.end))
            gone = session.erasures[-1].span
            apart = {w.text for line in lines for w in words_of(line) if w.end <= gone[0] or gone[1] <= w.start}
            assert apart <= set(" ".join(texts(session)).split())

    def analyse(self, _):
        session = self.session(self.tess)
        if self.chance.random() < 0.7:
            session.save_analysis(hearing(self.chance), origin="again")
        else:
            session.make_current(self.chance.choice(session.analyses).id)

    def back_up(self, side):
        path = self.folder / f"{next(self.numbers)}.mibackup"
        assert back_up(side.library, path).saved
        self.backups.append((side, path, side.snapshot()))

    def restore(self, _):
        if not self.backups:
            return
        side, backup, (then, _, _) = self.chance.choice(self.backups)
        path, harm = side.library.path_of(self.id), self.chance.choice(["none", "a bit", "a bit", "deleted"])
        if harm == "deleted":
            side.library.delete(self.id)
        elif harm == "a bit":
            flip(path, self.chance.randrange(path.stat().st_size))
        restored = restore(side.library, backup)
        assert not restored.damaged
        if harm == "deleted" or "could not all be read" in str(restored):
            side.judgements = {}
        side.judgements |= then

    def send(self, side):
        to, path = self.sam if side is self.tess else self.tess, self.folder / f"{next(self.numbers)}.mihandover"
        handover.hand_over(side.library, self.session(side), to.library.card, path, date.today() + timedelta(9))
        self.in_the_post.append((to, path, side.snapshot()))

    def deliver(self, _=None):
        """In any order."""
        if self.in_the_post:
            to, path, sent = self.in_the_post.pop(self.chance.randrange(len(self.in_the_post)))
            handover.receive(to.library, path)
            to.take(sent)

    def check(self, side):
        session = self.session(side)
        side.library.cards()
        held = everything_inside(session.database) + everything_inside(side.library._index._database)
        assert not side.erased & set(SECRET.findall(held))
        for start, end in side.silent:
            assert np.abs(session.sound.read(start + 400, max(end - start - 800, 0))).max(initial=0) < 0.05
        reviewed = session.reviewed
        on_show = {entry.id for line in reviewed.lines for entry in line.edits} | {m.entry.id for m in reviewed.misfits}
        on_show |= {entry.id for thread in reviewed.threads for entry in thread}
        replaced = {earlier for entry in in_force(session.log.values()) for earlier in entry.replaces}
        for entry in side.judgements.values():
            assert entry.id in session.log
            if entry.kind in ("code", "role", "comment") and not any(entry.overlaps(*e.span) for e in session.erasures):
                assert entry.id in on_show | replaced


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 19, 46, 52])
def test_no_judgement_is_lost_and_no_erased_word_comes_back(library, sam, tmp_path, seed):
    run = Run(seed, library, sam, tmp_path)
    steps = [*[run.edit] * 7, run.erase, run.analyse, run.back_up, run.restore, run.send, run.send, *[run.deliver] * 2]
    for _ in range(40):
        step = run.chance.choice(steps)
        step(run.chance.choice([run.tess, run.sam]))
        for side in (run.tess, run.sam) if step not in (run.edit, run.send, run.back_up) else ():
            run.check(side)
    while run.in_the_post:
        run.deliver()
    for side in (run.sam, run.tess):
        run.send(side)
        run.deliver()
    for side in (run.tess, run.sam):
        run.check(side)
    ours, theirs = (
        [(u.said.text, u.said.role, u.coder) for u in run.session(s).reviewed.lines] for s in (run.tess, run.sam)
    )
    assert ours == theirs and "•" not in repr(ours)
