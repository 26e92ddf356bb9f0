"""One person's MITI coding of a session: their sample, target, codes and ratings."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Literal

from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.coders import Capacity
from mi_observer.observer_core.review.entries import Person, Span
from mi_observer.observer_core.review.lines import uncoded
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.scheme import NO_CODE
from mi_observer.observer_core.scores.summary import Summary, summarise

Basis = Literal["coded", "estimated", "incomplete"]


@dataclass(frozen=True)
class PersonsCoding:
    coder: Person
    capacity: Capacity | None
    reviewed: Reviewed  # their judgements over the model's, on the lines as they were when they finished
    how: str  # the sample was "random" or "chosen", or is the "whole" session
    seed: int | None
    target: str
    begun: bool  # formally, with a sample and a target
    finished: datetime | None
    rows: tuple[int, ...]  # the clinician's lines in the sample, less the keep-going sounds that they passed over
    coded: int  # of those, how many they coded
    blind: int  # and how many of those blind

    @property
    def sample(self) -> Span | None:
        return self.reviewed.sample

    @property
    def ratings(self) -> dict[str, int]:
        return self.reviewed.ratings

    @property
    def lines(self) -> int:
        return len(self.rows)

    @property
    def uncoded_rows(self) -> list[int]:
        return [row for row in self.rows if not MITI.is_persons(self.reviewed.lines[row].said)]

    @property
    def basis(self) -> Basis:
        """Whether the counts are all theirs, are filled out by the model, or lack the lines that they left."""
        if not (left := [self.reviewed.lines[row].said for row in self.uncoded_rows]):
            return "coded"
        return "estimated" if not self.blind and all(MITI.can_score([line]) for line in left) else "incomplete"

    @cached_property
    def own_lines(self) -> dict[int, Utterance]:
        """The sample by row, owing nothing to the model's codes. A line that they have not coded has no code."""
        lines = {}
        for row, said in self.reviewed.counted.items():
            bare = replace(uncoded(said, said.role), takes_floor=said.takes_floor)
            lines[row] = MITI.with_key(bare, said.chosen.get(MITI.name, NO_CODE)) if said.role == "therapist" else bare
        return lines

    @cached_property
    def summary(self) -> Summary:
        """By volley."""
        lines = self.reviewed.counted if self.basis == "estimated" else self.own_lines
        return summarise(list(lines.values()), timed=self.reviewed.timed, scheme=MITI)["volley"]


def coding_of(reviewed: Reviewed, person: Person) -> PersonsCoding:
    """Also of someone who only corrected a few lines, or did nothing."""
    begun, ended = reviewed.latest_by(person.id, "coding"), reviewed.latest_by(person.id, "finished")
    ended = ended if ended and ended.number else None
    theirs = (reviewed.as_seen_at(ended) if ended else reviewed).coded_by(person)
    spoken = {
        row: theirs.lines[row].code_by(person.id, MITI)
        for row, line in theirs.counted.items()
        if line.role == "therapist"
    }
    codes = {
        row: code
        for row, code in spoken.items()
        if (code and code.choice in MITI.behaviours) or not is_backchannel(theirs.lines[row].said.text)
    }
    sampled = begun or reviewed.sampling
    return PersonsCoding(
        coder=reviewed.coders.shown(person),
        capacity=reviewed.coders.capacity(person),
        reviewed=theirs,
        how=sampled.choice if sampled and theirs.sample else "whole",
        seed=int(sampled.number) if sampled and sampled.number is not None else None,
        target=begun.text if begun else "",
        begun=begun is not None,
        finished=ended.at if ended else None,
        rows=tuple(codes),
        coded=sum(code is not None for code in codes.values()),
        blind=sum(code.blind for code in codes.values() if code),
    )


def codings(reviewed: Reviewed) -> list[PersonsCoding]:
    """Of everyone with a MITI code, a rating or a coding begun. Whoever's counts first comes first."""
    entries = reviewed.coders.ranked(reviewed.of("miti") + reviewed.of("coding") + reviewed.of("global"))
    return [coding_of(reviewed, person) for person in dict.fromkeys(entry.author for entry in reversed(entries))]
