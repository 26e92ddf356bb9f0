"""Give utterances their codes, each in the light of those before it."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import cut_utterances
from mi_observer.observer_core.coding.encoding import HISTORY, Context, Said
from mi_observer.observer_core.dialogue import Turn, Utterance, Word, text_of, words_by_turn

if TYPE_CHECKING:
    from mi_observer.observer_core.coding.outputs import Coding


class CodesUtterances(Protocol):
    name: str

    def code(self, context: Context) -> "Coding": ...


def utterance_from(words: Sequence[Word], role: Role, number: int) -> Utterance:
    return Utterance(number, words[0].speaker, role, text_of(words), words[0].start, words[-1].end, tuple(words))


def utterances_from_turns(
    turns: Sequence[Turn], roles: Mapping[str, Role], *, keep_rows: bool = False
) -> list[Utterance]:
    """Uncoded utterances from a transcript. Either every turn has its times, or none has."""
    rows = [words for words in words_by_turn(turns) if words]
    timed = bool(turns) and turns[0].start is not None
    pieces = rows if keep_rows else cut_utterances([word for words in rows for word in words], timed=timed)
    return [utterance_from(words, roles[words[0].speaker], number) for number, words in enumerate(pieces)]


def with_contexts(utterances: Iterable[Utterance]) -> Iterator[tuple[Utterance, tuple[Said, ...]]]:
    """A third voice has no context, and is no part of anyone's history."""
    recent: deque[Said] = deque(maxlen=HISTORY + 1)
    for utterance in utterances:
        if utterance.role == "other":
            yield utterance, ()
        else:
            recent.append((utterance.role, utterance.text))
            yield utterance, tuple(recent)


def with_coding(utterance: Utterance, coding: "Coding | None") -> Utterance:
    return utterance if coding is None else replace(utterance, **vars(coding))


def code_utterances(utterances: Iterable[Utterance], coder: CodesUtterances) -> Iterator[Utterance]:
    for utterance, context in with_contexts(utterances):
        yield with_coding(utterance, coder.code(context) if context else None)
