"""From a transcript to utterances with roles, ready for the coder."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from mi_observer.observer_core.codes import ROLE_CODES, Role, parse_code
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import Analysis, Turn, Unheard, Utterance, words_by_turn
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.roles import cast, listed
from mi_observer.observer_core.formats.source import MOST_WORDS, too_large
from mi_observer.observer_core.formats.transcript import Label, Row, Transcript, some_numbers


@dataclass(frozen=True)
class Choices:
    """What the user settled, by flags or in the preview. With none made, the transcript decides."""

    therapist: str | None = None  # a speaker's name
    roles: Mapping[str, Role] | None = None  # every speaker's role
    first_speaker: Literal["therapist", "client"] | None = None  # where nobody is named, and rows take turns
    keep_rows: bool = False


@dataclass(frozen=True)
class Dialogue:
    """Give `utterances` and `duration` to the coder, and pass its analysis through `finished`."""

    utterances: tuple[Utterance, ...]  # uncoded, unless `saved`
    duration: int | None  # None for untimed text
    warnings: tuple[str, ...] = ()
    coding: Mapping[int, Label] = field(default_factory=dict)  # a person's codes, by utterance id
    saved: bool = False  # from one of our own exports, and coded already: skip the coder
    needs_aligning: bool = True  # its times, if any, do not count from the start of a recording
    models: Mapping[str, str] = field(default_factory=dict)  # those that have run so far
    not_understood: tuple[Unheard, ...] = ()

    def finished(self, coded: Analysis | None = None) -> Analysis:
        """`coded` may be left out if `saved`."""
        coded = coded or Analysis(self.utterances, self.duration, {})
        models = {**coded.models, **self.models}
        return replace(coded, models=models, not_understood=self.not_understood).warned(*self.warnings)


def prepare(transcript: Transcript, choices: Choices | None = None) -> Dialogue:
    """Raises ObserverError, naming the flag that settles it, where columns, speakers or roles are unclear."""
    choices, name = choices or Choices(), transcript.name
    if (saved := transcript.saved) and choices.therapist is None and choices.roles is None:
        lines = saved.utterances
        coding, _ = _coding(transcript.rows, {line.speaker: line.role for line in lines})
        coding |= {line.id: (line.code, line.substantive) for line in lines if line.code and line.reviewed}
        return Dialogue(
            lines, saved.duration, saved.warnings, coding, True, not saved.timed, saved.models, saved.not_understood
        )
    if saved:  # with other roles, its codes no longer hold
        transcript = replace(transcript, rows=tuple(replace(row, code="") for row in transcript.rows))
        choices = replace(choices, keep_rows=True)
    if sum(len(row.text.split()) for row in transcript.rows) > MOST_WORDS:
        raise too_large(name, f"{MOST_WORDS:,} words")
    transcript = with_speakers(transcript, choices)
    roles, doubts = settle_roles(transcript, choices)
    if (sessions := len({row.session for row in transcript.rows} - {""})) > 1:
        if not choices.keep_rows:
            raise ObserverError(f"{name} holds {sessions} sessions. Split it, or pass --keep-rows to code it as one.")
        doubts.append(f"{name} holds {sessions} sessions, and the scores pool them.")
    if choices.keep_rows or any(parse_code(row.code) for row in transcript.rows):
        rows = [row for row in transcript.rows if choices.keep_rows or row.text.strip()]
        utterances = _kept(rows, roles)
        coding, unusable = _coding(rows, roles)
    else:
        rows = list(transcript.rows)
        utterances, coding = utterances_from_turns([_turn(row) for row in rows], roles), {}
        unusable = [row.number for row in rows if row.code]
    if unusable:
        doubts.append(f"Left out the code in row {some_numbers(unusable)}: it is not one of that speaker's MI codes.")
    duration = max(row.end or 0 for row in rows) if transcript.timed else None
    loose = transcript.by_the_clock or not transcript.timed
    gaps = saved.not_understood if saved else ()
    return Dialogue(tuple(utterances), duration, (*transcript.warnings, *doubts), coding, False, loose, {}, gaps)


def with_speakers(transcript: Transcript, choices: Choices) -> Transcript:
    name = transcript.name
    if transcript.table and "text" not in transcript.table.columns:
        raise ObserverError(
            f"It is not clear which columns of {name} hold the speaker and the text. "
            "Head them Speaker and Text, or pass --columns speaker=2,text=3 with their numbers."
        )
    if not any(row.text.strip() for row in transcript.rows):
        raise ObserverError(f"{name} holds no dialogue. Check that it is the transcript, and export it again.")
    if transcript.speakers:
        return transcript
    if choices.first_speaker is None:
        raise ObserverError(
            f"{name} names no speakers, so --therapist has nobody to choose. Start each turn with a name, as in "
            '"T:" and "C:", or, if its lines take turns, pass --first-speaker therapist or --first-speaker client.'
        )
    order = ["Therapist", "Client"][:: 1 if choices.first_speaker == "therapist" else -1]
    return replace(transcript, rows=tuple(replace(r, speaker=order[i % 2]) for i, r in enumerate(transcript.rows)))


def settle_roles(
    transcript: Transcript, choices: Choices, *, may_guess: bool = False
) -> tuple[Mapping[str, Role], list[str]]:
    """Each speaker's role, and what the user should know about them."""
    roles, doubts = choices.roles, []
    if roles is None:
        casting = cast(transcript, choices.therapist)
        roles = casting.roles
        if casting.ambiguous and not may_guess and not (choices.keep_rows and len(roles) == 1):
            raise ObserverError(
                f"It is not clear who the therapist is in {transcript.name}. "
                f"Pass --therapist NAME, with one of its speakers: {listed(list(roles))}."
            )
        if casting.doubtful:
            doubts.append("The roles are a guess from the words. Check them, and pass --therapist NAME if need be.")
    if others := sum(role == "other" for role in roles.values()):
        doubts.append(f"Lines by {others} more speaker{'s' * (others > 1)} are shown as Other, and are not coded.")
    if len(set(roles.values()) - {"other"}) < 2 and not choices.keep_rows:
        doubts.append("Only one role speaks in this transcript. If two people spoke, ignore the scores.")
    return roles, doubts


def _turn(row: Row) -> Turn:
    return Turn(row.speaker, " ".join(unicodedata.normalize("NFC", row.text).split()), row.start, row.end)


def _kept(rows: Sequence[Row], roles: Mapping[str, Role]) -> list[Utterance]:
    utterances, offset = [], 0
    turns = [Turn(row.speaker, row.text, row.start, row.end) for row in rows]
    for number, (turn, words) in enumerate(zip(turns, words_by_turn(turns), strict=True)):
        start, end = (offset, offset + len(turn.text)) if turn.start is None else (turn.start, turn.end or turn.start)
        utterances.append(Utterance(number, turn.speaker, roles[turn.speaker], turn.text, start, end, tuple(words)))
        offset += len(turn.text) + 1
    return utterances


def _coding(rows: Sequence[Row], roles: Mapping[str, Role]) -> tuple[dict[int, Label], list[int]]:
    coding, unusable = {}, []
    for index, row in enumerate(rows):
        if (label := parse_code(row.code)) and label[0] in ROLE_CODES[roles[row.speaker]]:
            coding[index] = label
        elif row.code:
            unusable.append(row.number)
    return coding, unusable
