"""Everyone's judgements of one session, in a column each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from mi_observer.observer_core.formats.miti_form import wording
from mi_observer.observer_core.review.coders import MODEL
from mi_observer.observer_core.review.codings import PersonsCoding, coding_of
from mi_observer.observer_core.review.entries import EntryKind, Person
from mi_observer.observer_core.review.goals import goal_words
from mi_observer.observer_core.review.lines import Line
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC, MITI

_JUDGEMENTS: tuple[EntryKind, ...] = ("code", "miti", "global", "coding", "comment", "feedback", "goal")


@dataclass(frozen=True)
class ComparedRow:
    title: str
    cells: tuple[str, ...]  # one for each author
    line: int | None = None  # its row in the session, if it is about one
    differs: bool = False  # people gave it different codes in one scheme


def authors_of(reviewed: Reviewed) -> list[Person]:
    """Whoever's work counts first comes first."""
    judged = {entry.author.id for kind in _JUDGEMENTS for entry in reviewed.of(kind)}
    return [person for person in reviewed.coders.people if person.id in judged]


def overview(reviewed: Reviewed, authors: Sequence[Person]) -> list[ComparedRow]:
    """Each on their own sample. Someone who coded no line in MITI has no counts, since those would be the model's."""

    def counted(words: Callable[[PersonsCoding, str], str], name: str, coding: PersonsCoding) -> str:
        return words(coding, name) if coding.coded or coding.coder == MODEL else wording.NOTHING

    def rating(name: str, coding: PersonsCoding) -> str:
        estimate = wording.estimates_in(coding).get(name)
        return f"about {estimate.value:.1f}" if estimate else str(coding.ratings.get(name, wording.NOTHING))

    def feedback(part: str, coding: PersonsCoding) -> str:
        return "".join(entry.text for entry in coding.reviewed.feedback(part))

    parts: dict[str, Callable[[PersonsCoding], str]] = {
        "Who": lambda coding: (coding.capacity or "").capitalize(),
        "Sample": lambda coding: (
            wording.sample_words(coding) * bool(coding.begun or coding.coded or coding.coder == MODEL)
        ),
        "Target": lambda coding: coding.target,
        "Lines coded in MITI": lambda coding: f"{coding.coded} of {coding.lines}" * (coding.coder != MODEL),
        "Method": lambda coding: wording.method_words(coding) * bool(coding.coded),
        "Finished": wording.state_words,
        **{title: partial(rating, name) for name, title in MITI.ratings.items()},
        **{f"{name} global": partial(wording.mean_words, name=name) for name in MITI.rating_means},
        **{each.label: partial(counted, wording.score_words, name) for name, each in MITI.formulas.items()},
        **{name: partial(counted, wording.count_words, code) for code, name in MITI.names.items()},
        **{part.title(): partial(feedback, part) for part in ("strengths", "notes")},
        "Goal": lambda coding: "".join(map(goal_words, coding.reviewed.goals)),
    }
    codings = [coding_of(reviewed, person) for person in authors]
    rows = (ComparedRow(title, tuple(map(cell, codings))) for title, cell in parts.items())
    return [row for row in rows if any(row.cells)]


def by_line(reviewed: Reviewed, authors: Sequence[Person], *, wordless: bool) -> list[ComparedRow]:
    """The lines that a person has coded or commented on."""
    comments: dict[tuple[int, str], list[str]] = defaultdict(list)
    for thread in reviewed.threads:
        for entry in thread:
            comments[reviewed.row_at(thread[0].start), entry.author.id].append(entry.text)
    commented, rows = {row for row, _ in comments}, []
    for row, line in enumerate(reviewed.lines):
        if line.codings or row in commented:
            written = [[f"Comment: {text}" for text in comments[row, who.id]] for who in authors]
            cells = ("\n".join([_code(line, who), *said]).strip() for who, said in zip(authors, written, strict=True))
            differs = any(len({line.key_by(who.id, scheme) for who in authors} - {None}) > 1 for scheme in (MISC, MITI))
            words = "(words expired)" if wordless else line.said.text
            title = f"{wording.place_words(reviewed, line.said.start)}  {line.said.role.title()}: {words}"
            rows.append(ComparedRow(title, tuple(cells), row, differs))
    return rows


def _code(line: Line, person: Person) -> str:
    if person == MODEL:
        said = line.modelled
        miti = MITI.key_of(said) if said.role == "therapist" and MITI.can_score([said]) else None
        misc = MISC.key_of(said) if said.code and not miti else None
    else:
        miti, misc = (line.key_by(person.id, scheme) for scheme in (MITI, MISC))
    names = [miti and wording.key_name(miti), misc and f"{MISC.behaviours[misc].name} (MISC)"]
    return "; ".join(filter(None, names))
