"""Seeded random work by a trainee, her supervisor and a second coder of the same name, merged in every order."""

import random
from datetime import date, timedelta
from itertools import permutations
from shutil import copytree
from types import SimpleNamespace

import pytest
from formal.worked import ROUND, session_of
from library.made_up import PASSPHRASE, new_library, pair, send

from mi_observer.observer_core.application.formal import Formal
from mi_observer.observer_core.library import handover
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.public.formal import judgements_in, miti_coding
from mi_observer.observer_core.review.samples import Sample
from mi_observer.observer_core.schemes import MISC, MITI

SCRIPT = ROUND[:8]
CLINICIANS = [row for row, (code, _) in enumerate(SCRIPT) if code]
IN_MISC = [key for key, each in MISC.behaviours.items() if each.role == "therapist" and each.button]


class Author:
    """Keeps a plain record of what they last said of each thing."""

    def __init__(self, library, session, capacity, chance):
        self.library, self.chance, self.said, self.comments = library, chance, {}, set()
        self.formal = Formal(SimpleNamespace(library=library), Editor(session, library.me))
        self.formal.begin(Sample(), "drinking less", blind=chance.random() < 0.5, capacity=capacity)

    def work(self, steps):
        chance, editor = self.chance, self.formal.editor
        for _ in range(steps):
            before, row = (dict(self.said), set(self.comments)), chance.choice(CLINICIANS)
            match chance.choice(["miti", "miti", "miti", "misc", "rate", "comment", "notes", "volley"]):
                case "miti":
                    self.said["miti", row] = chance.choice(MITI.keys)
                    editor.set_key([row], MITI, self.said["miti", row])
                case "misc":
                    self.said["misc", row] = chance.choice(IN_MISC)
                    editor.set_key([row], MISC, self.said["misc", row])
                case "rate":
                    self.said[name := chance.choice(list(MITI.ratings)), None] = rating = chance.randint(1, 5)
                    editor.rate(name, rating)
                case "comment":
                    editor.comment(row, text := f"First {chance.random()}.\n\nSecond.")
                    self.comments.add(("comment", row, text))
                case "notes":
                    self.said["notes", None] = f"One {chance.random()}.\n\nTwo."
                    editor.give_feedback("notes", self.said["notes", None])
                case "volley":
                    editor.set_floor(row, True)
            if chance.random() < 0.15:
                editor.undo()
                self.said, self.comments = before

    def finish(self):
        self.formal.finish("none")
        self.said = {("miti", row): "none" for row in CLINICIANS} | self.said

    def send(self, to, path):
        handover.hand_over(self.library, self.formal.session, to.card, path, date.today() + timedelta(7))
        return path

    @property
    def record(self):
        return {(*about, value) for about, value in self.said.items()} | self.comments


def all_that_shows(library, session):
    formal, reviewed = Formal(None, Editor(session, library.me)), session.reviewed
    lines = [(line.said.code, line.said.chosen, line.said.takes_floor, line.coder) for line in reviewed.lines]
    codings = [miti_coding(each) for each in formal.every_coding()]
    return lines, reviewed.rater, reviewed.ratings, codings, formal.side_by_side(), set(judgements_in(reviewed))


@pytest.mark.parametrize("seed", range(4))
def test_any_order_of_merging_gives_the_same_and_loses_nothing(library, tmp_path, seed):
    chance, session, coders = random.Random(seed), session_of(library, SCRIPT), []
    for capacity in ("supervisor", "second coder"):
        pair(library, theirs := new_library(tmp_path / capacity, "Sam Lee"))
        coders.append(Author(theirs, send(library, session, theirs, tmp_path / "out.mihandover"), capacity, chance))
    (supervisor, second), trainee = coders, Author(library, session, "clinician", chance)
    supervisor.work(8)
    files = [supervisor.send(library, tmp_path / "early.mihandover")]
    for author, steps in ((supervisor, 8), (second, 16), (trainee, 24)):  # the trainee writes most, and last
        author.work(steps)
        author.formal.rate("empathy", rating := chance.randint(1, 5))
        author.said["empathy", None] = rating
        author.finish()
    files += [each.send(library, tmp_path / f"{number}.mihandover") for number, each in enumerate(coders)]
    library.close()

    results = []
    for number, order in enumerate(permutations(files)):
        (copy := Library(copytree(library.folder, tmp_path / f"copy{number}"))).unlock(PASSPHRASE)
        for path in order:
            handover.receive(copy, path)
        results.append(all_that_shows(copy, merged := copy.open(session.id)))
    assert all(result == results[0] for result in results)
    for coder in coders:  # and each of them, when she sends it on
        assert (
            all_that_shows(coder.library, send(copy, merged, coder.library, tmp_path / "on.mihandover")) == results[0]
        )

    lines, rater, ratings, codings, _, judgements = results[0]
    for author, coding in zip((supervisor, second, trainee), codings, strict=True):
        me = author.formal.editor.author
        assert {(each.kind, each.index, each.value) for each in judgements if each.author_id == me.id} == author.record
        assert coding.coder_id == me.id
    assert [each.coder[:9] for each in codings] == ["Sam Lee (", "Sam Lee (", "Tess"]
    assert codings[0].coder != codings[1].coder
    assert (rater.id, ratings) == (supervisor.library.me.id, codings[0].ratings)
    assert [lines[row][1]["miti"] for row in CLINICIANS] == [supervisor.said["miti", row] for row in CLINICIANS]
