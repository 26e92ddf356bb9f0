"""From a transcript's turns to utterances with roles, ready for the coder."""

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from mi_observer.observer_core.codes import ROLE_CODES, Role
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import Account, Analysis, Turn, Unheard, Utterance, words_by_turn
from mi_observer.observer_core.formats.codings import chosen_in_miti, read_codings, with_a_turn_for_each_code
from mi_observer.observer_core.formats.errors import NeedsChoice, NotATranscript
from mi_observer.observer_core.formats.language import check_english
from mi_observer.observer_core.formats.roles import guess_roles, listed, looks_swapped
from mi_observer.observer_core.formats.source import check_words
from mi_observer.observer_core.formats.transcript import Codings, ImportedCoding, Transcript
from mi_observer.observer_core.formats.typed_codes import written_code
from mi_observer.observer_core.schemes import MITI, scheme_for


@dataclass(frozen=True)
class Choices:
    """What the user settled, by flags or in the preview. With none made, the transcript decides."""

    therapist: str | None = None  # a speaker's name
    roles: Mapping[str, Role] | None = None  # every speaker's role
    first_speaker: Literal["therapist", "client"] | None = None  # where nobody is named, and rows take turns
    keep_rows: bool = False
    client: str | None = None  # a speaker's name


@dataclass(frozen=True)
class Dialogue:
    """Give `utterances` and `duration` to the coder, and pass its analysis through `finished`."""

    utterances: tuple[Utterance, ...]  # uncoded, unless `saved`
    duration: int | None  # None for untimed text
    warnings: tuple[str, ...] = ()
    codings: Codings = field(default_factory=dict)
    saved: bool = False  # from one of our own exports, and coded already: skip the coder
    needs_aligning: bool = True  # its times, if any, do not count from the start of a recording
    models: Mapping[str, str] = field(default_factory=dict)  # those that have run so far
    not_understood: tuple[Unheard, ...] = ()
    set_aside: Account = field(default_factory=Account)
    target: str = ""  # what the saved codes were given for
    target_proposed: bool = False
    scheme: str = ""  # the one that it was saved in
    miti: Mapping[str, ImportedCoding] = field(default_factory=dict)  # by coder, as `codings`, which are MISC's
    ranking: tuple[str, ...] = ()  # of the coders, if the file says whose codes count first

    @property
    def code_columns(self) -> dict[str, Mapping[int, str]]:
        """Everyone's codes, each under a heading."""
        misc = {coder or "Their code": {n: code for n, (code, _) in own.items()} for coder, own in self.codings.items()}
        miti = {f"{coder} MITI".strip(): own.codes for coder, own in self.miti.items()}
        return misc | {heading: {n: written_code(key) for n, key in own.items()} for heading, own in miti.items()}

    @property
    def has_unnamed_coder(self) -> bool:
        return "" in self.codings or "" in self.miti

    @property
    def given_target(self) -> str:
        return "" if self.target_proposed else self.target

    def finished(self, coded: Analysis | None = None) -> Analysis:
        """`coded` may be left out if `saved`."""
        coded = coded or Analysis(
            self.utterances, self.duration, {}, target=self.target, target_proposed=self.target_proposed
        )
        models = {**coded.models, **self.models}
        scheme = scheme_for(self.scheme, coded.utterances).name
        coded = replace(coded, not_understood=self.not_understood, set_aside=self.set_aside)
        return replace(coded, models=models, scheme=scheme).warned(*self.warnings)


def prepare(transcript: Transcript, choices: Choices | None = None) -> Dialogue:
    """Raises `NeedsChoice` where columns, speakers or roles are unclear."""
    choices, name = choices or Choices(), transcript.name
    if transcript.saved:
        return _restored(transcript, transcript.saved, choices)
    if not transcript.speakers:  # or the user would name them all, only to be refused
        check_english(transcript)
    transcript = with_speakers((choices.keep_rows and transcript.as_written) or transcript, choices)
    turns = transcript.turns
    check_words(sum(len(turn.text.split()) for turn in turns), name)
    doubts = []
    if (sessions := len(set(transcript.sessions.values()) - {""})) > 1:
        if not choices.keep_rows:
            raise NeedsChoice(f"{name} holds {sessions} sessions. Split it.", "Or pass --keep-rows to code it as one.")
        doubts.append(f"{name} holds {sessions} sessions, and the scores pool them.")
    doubts += check_english(transcript)
    roles, role_doubts = settle_roles(transcript, choices)
    if not choices.keep_rows:
        transcript = with_a_turn_for_each_code(transcript)
    utterances = _kept(transcript.turns, roles) if choices.keep_rows or transcript.codes or transcript.miti else []
    codings, miti, unusable = read_codings(transcript, utterances) if utterances else ({}, {}, [])
    if not (choices.keep_rows or codings or miti):
        utterances = utterances_from_turns([replace(turn, text=_tidy(turn.text)) for turn in turns], roles)
    return Dialogue(
        tuple(
            line if line.end >= line.start else replace(line, end=line.start) for line in utterances
        ),  # turns overlap
        max(turn.end or 0 for turn in turns) if transcript.timed else None,
        (*transcript.warnings, *doubts, *role_doubts, *unusable),
        codings,
        needs_aligning=transcript.by_the_clock or not transcript.timed,
        set_aside=transcript.set_aside,
        scheme=MITI.name * bool(miti),
        miti=miti,
    )


def with_speakers(transcript: Transcript, choices: Choices) -> Transcript:
    name, turns = transcript.name, transcript.turns
    if transcript.table and "text" not in transcript.table.columns:
        raise NeedsChoice(
            f"It is not clear which columns of {name} hold the speaker and the text.",
            "Head them Speaker and Text, or pass --columns speaker=2,text=3 with their numbers.",
        )
    if not any(turn.text.strip() for turn in turns):
        raise NotATranscript(f"{name} holds no dialogue. Check that it is the transcript, and export it again.")
    if transcript.speakers and not (transcript.alternates and choices.first_speaker):
        return transcript
    if choices.first_speaker is None:
        raise NeedsChoice(
            f'{name} names no speakers. Start each turn with a name, as in "T:" and "C:", or say who speaks first.',
            "If its lines take turns, pass --first-speaker therapist or --first-speaker client.",
        )
    order = ["Therapist", "Client"][:: 1 if choices.first_speaker == "therapist" else -1]
    sides = [turn.speaker != turns[0].speaker if transcript.alternates else i % 2 for i, turn in enumerate(turns)]
    return replace(
        transcript, turns=tuple(replace(t, speaker=order[side]) for t, side in zip(turns, sides, strict=True))
    )


def settle_roles(
    transcript: Transcript, choices: Choices, *, may_guess: bool = False
) -> tuple[Mapping[str, Role], list[str]]:
    """With any warnings. `may_guess` is for when much work would be lost by asking."""
    if choices.roles is not None:
        roles = choices.roles
        doubts = ["The roles look swapped: the client speaks as a therapist does."] * looks_swapped(transcript, roles)
    else:
        guess = guess_roles(transcript, choices.therapist, choices.client)
        roles, doubts = guess.roles, list(guess.doubts)
        if guess.question and not may_guess and not (guess.by_name and (choices.keep_rows or choices.first_speaker)):
            raise NeedsChoice(
                guess.question, f"Pass --therapist NAME, with one of its speakers: {listed(list(roles))}."
            )
    if others := sum(role == "other" for role in roles.values()):
        doubts.append(f"Lines by {others} more speaker{'s' * (others > 1)} are shown as Other, and are not coded.")
    if len(set(roles.values()) - {"other"}) < 2 and not choices.keep_rows:
        doubts.append("Only one role speaks in this transcript. If two people spoke, ignore the scores.")
    return roles, doubts


def _restored(transcript: Transcript, saved: Analysis, choices: Choices) -> Dialogue:
    """One of our own exports. With other roles, or with columns missing, the model's codes do not hold."""
    lines, doubts = saved.utterances, list[str]()
    roles: Mapping[str, Role] = {line.speaker: line.role for line in lines}
    if choices.therapist or choices.client or choices.roles:
        roles, doubts = settle_roles(transcript, replace(choices, keep_rows=True))
    as_cast = [replace(line, role=roles[line.speaker]) for line in lines]
    codings, miti, unusable = read_codings(transcript, as_cast)
    for line in lines:
        if line.reviewed and line.code and line.code in ROLE_CODES[roles[line.speaker]]:
            codings.setdefault(line.coded_by, {})[line.id] = (line.code, line.substantive)
    holds = transcript.is_coded and all(line.role == roles[line.speaker] for line in lines)
    if not holds:
        lines = tuple(
            Utterance(u.id, u.speaker, roles[u.speaker], u.text, u.start, u.end, u.words, scored=u.scored)
            for u in lines
        )
    warnings = (*saved.warnings, *transcript.warnings, *doubts, *unusable)
    models = saved.models if holds else {}
    return Dialogue(
        lines,
        saved.duration,
        warnings,
        codings,
        holds,
        not saved.timed,
        models,
        saved.not_understood,
        transcript.set_aside,
        saved.target,
        saved.target_proposed,
        saved.scheme,
        chosen_in_miti(as_cast, miti),
        transcript.ranking,
    )


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _kept(turns: Sequence[Turn], roles: Mapping[str, Role]) -> list[Utterance]:
    utterances, offset = [], 0
    for number, (turn, words) in enumerate(zip(turns, words_by_turn(turns), strict=True)):
        start, end = (offset, offset + len(turn.text)) if turn.start is None else (turn.start, turn.end or turn.start)
        utterances.append(Utterance(number, turn.speaker, roles[turn.speaker], turn.text, start, end, tuple(words)))
        offset += len(turn.text) + 1
    return utterances
