"""What a coder has in front of them: the sample's lines, their own codes, and what the volley rules make of those."""

from dataclasses import dataclass

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.codings import PersonsCoding
from mi_observer.observer_core.review.lines import uncoded
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.schemes.misc import ADHERENT, NON_ADHERENT
from mi_observer.observer_core.scores.counting import earned
from mi_observer.observer_core.scores.uncertainty import as_it_stands
from mi_observer.observer_core.scores.volleys import volleys


@dataclass(frozen=True)
class SheetLine:
    index: int  # among the session's lines
    utterance: Utterance  # with no code on it
    to_code: bool  # the clinician's, and more than a keep-going sound
    code: str | None  # the coder's own
    suggested: tuple[str, ...]  # the model's code, or the several that it cannot tell apart
    volley: int | None  # which of the clinician's it falls in, from 1
    counts: bool  # its code adds to the counts
    passing: bool  # it ends no volley
    opens_volley: bool  # the coder heard the client speak before it, where the transcript has no line
    left_out: bool  # as not MI

    @property
    def repeats(self) -> bool:
        """Another line of the volley has earned that count, or a higher one."""
        return self.code in MITI.behaviours and not (self.counts or self.left_out)


def sheet_of(coding: PersonsCoding, *, blind: bool) -> list[SheetLine]:
    own, to_code = coding.own_lines, set(coding.rows)
    rows, lines = list(own), list(own.values())
    every = volleys(lines)
    clinicians = [volley for volley in every if lines[volley[0]].role == "therapist"]
    numbers = {row: n for n, volley in enumerate(clinicians, 1) for row in range(rows[volley[0]], rows[volley[-1]] + 1)}
    in_a_volley = {rows[place] for volley in every for place in volley}
    earns = earned(MITI, as_it_stands(MITI, lines), clinicians)
    counting = {
        next(rows[place] for place in volley if MITI.key_of(lines[place]) == key)
        for number, volley in enumerate(clinicians)
        for key in MITI.behaviours
        if earns[key][0, number]
    }
    return [
        SheetLine(
            row,
            uncoded(line.said, line.said.role),
            row in to_code,
            line.said.chosen.get(MITI.name),
            () if blind or row not in to_code else _suggested(line.modelled),
            numbers.get(row),
            row in counting,
            row not in in_a_volley,
            bool(line.said.takes_floor) and line.said.role == "therapist",
            line.not_mi,
        )
        for row, line in enumerate(coding.reviewed.lines)
        if coding.reviewed.in_sample(line.said)
    ]


def _suggested(line: Utterance) -> tuple[str, ...]:
    if line.code is None:
        return ()
    if line.code in (ADHERENT, NON_ADHERENT) and not MITI.can_score([line]):
        return MITI.choices_for(MISC.key_of(line))
    return (MITI.key_of(line),)
