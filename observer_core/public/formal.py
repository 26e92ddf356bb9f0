"""Code a session formally in MITI, read each person's judgements, and write the form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mi_observer.observer_core.application.formal import Formal, Rest
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.public.calls import File, LibraryCalls
from mi_observer.observer_core.review.coders import Capacity
from mi_observer.observer_core.review.codings import Basis, PersonsCoding
from mi_observer.observer_core.review.entries import Span
from mi_observer.observer_core.review.goals import goal_words
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.review.samples import Sample
from mi_observer.observer_core.review.sheet import SheetLine
from mi_observer.observer_core.schemes import MISC, MITI


@dataclass(frozen=True)
class MitiCoding:
    coder: str
    coder_id: str
    capacity: Capacity | None
    sample: Span | None
    seed: int | None
    target: str
    finished: datetime | None
    lines: int
    coded: int
    blind: int
    basis: Basis
    counts: dict[str, int]
    scores: dict[str, float | None]
    ratings: dict[str, int]


@dataclass(frozen=True)
class Judgement:
    author: str
    author_id: str
    kind: str  # misc, miti, comment, strengths, notes, goal, or a global's name
    index: int | None  # of its line
    value: str | int


class FormalCoding:
    """The library's owner's own. Each call is saved when it returns."""

    def __init__(self, formal: Formal) -> None:
        self._formal = formal

    def begin(
        self,
        target: str,
        *,
        blind: bool,
        seed: int | None = None,
        start: int | None = None,
        same_as: str | None = None,
        whole: bool = False,
        capacity: Capacity | None = None,
    ) -> Span | None:
        """On a random 20 minutes, unless told otherwise. Returns the sample, or None for the whole session."""
        formal = self._formal
        if sum(each is not None for each in (seed, start, same_as)) + whole > 1:
            raise ObserverError("Choose the sample in one way: by seed, by its start, as another coder's, or whole.")
        if same_as is not None:
            sample = formal.sample_like(same_as)[0]
        else:
            sample = (
                Sample() if whole else formal.sample_at_random(seed) if start is None else formal.sample_from(start)
            )
        formal.begin(sample, target, blind=blind, capacity=capacity or formal.likely_capacity)
        return formal.coding.sample

    def lines(self) -> list[SheetLine]:
        return list(self._formal.sheet)

    def counts(self) -> dict[str, int]:
        return self._formal.tally

    def code(self, codes: Mapping[int, str]) -> None:
        """By each line's `index`. If one is refused, none is saved."""
        for index, key in codes.items():
            if key not in MITI.keys:
                raise ObserverError(f"{key} is not a MITI code. Choose from {', '.join(MITI.keys)}.")
            if (role := self._formal.line_to_change(index).utterance.role) != "therapist":
                raise ObserverError(f"The MITI codes only the clinician, and the line given {key} is the {role}'s.")
        for key in dict.fromkeys(codes.values()):
            self._formal.code([index for index in codes if codes[index] == key], key)

    def toggle_volley(self, index: int) -> None:
        self._formal.toggle_volley(index)

    def rate(self, name: str, rating: int | None) -> None:
        self._formal.rate(name, rating)

    def comment(self, index: int, text: str) -> None:
        if not text.strip():
            raise ObserverError("A comment needs some words.")
        start = self._formal.line_in_sample(index).utterance.start  # a finished coding may number its lines otherwise
        self._formal.editor.comment(self._formal.session.reviewed.row_at(start), text)

    def feedback(self, *, strengths: str | None = None, notes: str | None = None) -> None:
        for part, text in {"strengths": strengths, "notes": notes}.items():
            if text is not None:
                self._formal.editor.give_feedback(part, text)

    def finish(self, rest: Rest | None = None) -> None:
        self._formal.finish(rest)

    def reopen(self) -> None:
        self._formal.reopen()


class FormalCalls(LibraryCalls):
    def formal_coding(self, session_id: str) -> FormalCoding:
        return FormalCoding(Formal.open(self._workspace, session_id))

    def miti_codings(self, session_id: str) -> list[MitiCoding]:
        return [miti_coding(each) for each in Formal.open(self._workspace, session_id).every_coding()]

    def judgements(self, session_id: str) -> list[Judgement]:
        (session := Formal.open(self._workspace, session_id).session).need_sight()
        return list(judgements_in(session.reviewed))

    def miti_form(self, session_id: str, path: File, *, by: str | None = None, overwrite: bool = False) -> str:
        """Returns the name of the coder whose form it is."""
        return Formal.open(self._workspace, session_id).save_form(by, Path(path), overwrite=overwrite).name


def miti_coding(coding: PersonsCoding) -> MitiCoding:
    scores = {
        name: None if coding.basis == "incomplete" else each.value for name, each in coding.summary.scores.items()
    }
    scores |= {name.lower(): coding.reviewed.global_means.get(name) for name in MITI.rating_means}
    return MitiCoding(
        coder=coding.coder.name,
        coder_id=coding.coder.id,
        capacity=coding.capacity,
        sample=coding.sample,
        seed=coding.seed,
        target=coding.target,
        finished=coding.finished,
        lines=coding.lines,
        coded=coding.coded,
        blind=coding.blind,
        basis=coding.basis,
        counts=coding.summary.estimated_counts,
        scores=scores,
        ratings=coding.ratings,
    )


def judgements_in(reviewed: Reviewed) -> Iterator[Judgement]:
    written = [
        (entry, entry.choice, entry.text) for part in ("strengths", "notes") for entry in reviewed.feedback(part)
    ]
    written += [(goal, "goal", goal_words(goal)) for goal in reviewed.goals]
    comments = [(entry, reviewed.row_at(thread[0].start)) for thread in reviewed.threads for entry in thread]
    for person in reviewed.coders.people:
        found: list[tuple[str, int | None, str | int]] = [
            (scheme.name, index, key)
            for scheme in (MITI, MISC)
            for index, line in enumerate(reviewed.lines)
            if (key := line.key_by(person.id, scheme))
        ]
        found += [(name, None, rating) for name, rating in reviewed.ratings_by(person.id).items()]
        found += [("comment", index, entry.text) for entry, index in comments if entry.author.id == person.id]
        found += [(kind, None, text) for entry, kind, text in written if entry.author.id == person.id]
        yield from (Judgement(person.name, person.id, *each) for each in found)
