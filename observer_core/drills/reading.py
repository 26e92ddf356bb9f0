"""The models' evidence on a reply. It is gathered where the models run, and weighed by `judge.py`."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import TYPE_CHECKING

import numpy as np

from mi_observer.observer_core.coding.coded import CodesUtterances, utterances_from_turns, with_coding
from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.coding.encoding import HISTORY
from mi_observer.observer_core.dialogue import Turn, Utterance
from mi_observer.observer_core.drills.wording import last_clause, says_something, tidied, without_stem

if TYPE_CHECKING:
    from mi_observer.observer_core.coding.likeness import Embed

# Some skills need not name their subject, and so are like no statement in particular.
_FIT_ANYWHERE = (
    "What do you make of that?",
    "How do you feel about it?",
    "What would you like to do?",
    "What would help?",
    "What else?",
    "What kind of support would you like?",
    "How are you finding it?",
    "Tell me more about that.",
    "May I share an idea with you?",
    "Would you like some information or advice?",
    "Is it okay if I make a suggestion?",
    "Can I tell you what worries me?",
    "Do you mind if I tell you what I know about it?",
    "It's your choice.",
    "Only you can decide what to do.",
)


@dataclass(frozen=True)
class Cue:
    """What a reply answers."""

    history: tuple[Utterance, ...]
    target: str = ""
    fitting_words: tuple[str, ...] = ()  # example replies and the like

    @property
    def last_turn(self) -> tuple[Utterance, ...]:
        """The client's."""
        spoken = (line for line in reversed(self.history) if not is_backchannel(line.text))
        back = dropwhile(lambda line: line.role != "client", spoken)
        return tuple(takewhile(lambda line: line.role == "client", back))[::-1]

    @property
    def said(self) -> str:
        return " ".join(line.text for line in self.last_turn)


@dataclass(frozen=True)
class Sentence:
    line: Utterance  # coded straight after the client's words, so that no other sentence can cover for it
    # Coded again with nothing to make it look like a reflection: no client and no stem. And so is its last clause.
    bare: tuple[Utterance, ...] = ()
    likeness: float | None = None  # to the cue, from -1 to 1; None if the cue has no words
    fits_anywhere: float = 0.0  # its likeness to the nearest line that does


@dataclass(frozen=True)
class ReplyReading:
    sentences: tuple[Sentence, ...]
    likeness: float | None = None  # of them all together


def lines_of(text: str, role: str = "therapist") -> list[Utterance]:
    return utterances_from_turns([Turn(role, text)], {"therapist": "therapist", "client": "client"})


def read_reply(cue: Cue, reply: str, coder: CodesUtterances, embed: "Embed") -> ReplyReading:
    def coded(line: Utterance, after: Sequence[Utterance]) -> Utterance:
        return with_coding(line, coder.code([(each.role, each.text) for each in (*after[-HISTORY:], line)]))

    def read(line: Utterance) -> Sentence:
        plain = without_stem(line.text)
        parts = [part for part in (plain, last_clause(plain)) if says_something(part)]
        bare = tuple(coded(lines_of(part)[0], ()) for part in parts)
        anywhere = max(float(embed(plain) @ embed(each)) for each in _FIT_ANYWHERE)
        return Sentence(coded(line, cue.history), bare, _likeness(plain, cue, embed), anywhere)

    lines = lines_of(tidied(reply))
    return ReplyReading(
        tuple(map(read, lines)), _likeness(" ".join(without_stem(each.text) for each in lines), cue, embed)
    )


def warm_up(embed: "Embed") -> None:
    for each in _FIT_ANYWHERE:
        embed(each)


def _likeness(text: str, cue: Cue, embed: "Embed") -> float | None:
    """Half to the nearest of the cue's texts, and half to their middle."""
    lines = [line.text for line in cue.history if line.role == "client"]
    known = [each for each in (cue.said, *(cue.fitting_words or (*lines, cue.target))) if each]
    if not known:
        return None
    vectors, own = np.array([embed(each) for each in known]), embed(text)
    middle = vectors.mean(axis=0)
    return float((vectors @ own).max() + middle @ own / np.linalg.norm(middle)) / 2
