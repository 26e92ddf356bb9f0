"""A session as a coach hears it: turn by turn, and with how sure the codes are.

What the words say decides only what is quoted, never which habits show, so a step outlasts their expiry.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from mi_observer.observer_core.coaching.points import Example
from mi_observer.observer_core.coaching.reasons import stems, words_answered
from mi_observer.observer_core.dialogue import Unheard, Utterance
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.following import does_not_follow
from mi_observer.observer_core.scores.responses import change_talk_reflected, exchanges
from mi_observer.observer_core.scores.summary import Score, by_the_manual, summarise
from mi_observer.observer_core.scores.volleys import only_listens

SURE = 0.7  # a line is quoted for a behaviour from this chance up
POSSIBLE = 0.25  # and a behaviour is said to be absent only below this one
FEWEST_WORDS = 5  # a shorter line shows little on a page
_CONTEXT = 30  # words
TALK_SHARE, REFLECTED = "therapist_talk_share", "change_talk_reflected"  # measures that no formula gives


class Kind(NamedTuple):
    """A behaviour, by its keys in each scheme that knows it."""

    misc: tuple[str, ...] = ()
    miti: tuple[str, ...] = ()


REFLECTS = Kind(("RES", "REC"), ("SR", "CR"))
SIMPLE, COMPLEX = Kind(("RES",), ("SR",)), Kind(("REC",), ("CR",))
ASKS = Kind(("QUO", "QUC"), ("Q",))
OPEN, CLOSED = Kind(("QUO",)), Kind(("QUC",))
PUSHES = Kind(("MIN",), ("PERSUADE", "CONFRONT"))
CONFRONTS, PERSUADES = Kind(miti=("CONFRONT",)), Kind(miti=("PERSUADE",))
SUPPORTS = Kind(("substantive",), ("AF", "SEEK", "EMPHASIZE"))
AFFIRMS, SEEKS, EMPHASISES = Kind(miti=("AF",)), Kind(miti=("SEEK",)), Kind(miti=("EMPHASIZE",))
CHANGE_TALK = Kind(("CHANGE",))


class ClientAndReply(NamedTuple):
    """Rows. `said` is empty if the client had not spoken yet, or something between the two is missing."""

    said: tuple[int, ...]
    own: tuple[int, ...]


class Hearing:
    def __init__(
        self, lines: Mapping[int, Utterance], timed: bool, scheme: Scheme, target: str, gaps: Sequence[Unheard]
    ) -> None:
        self.lines, self.timed, self.target, self._gaps = lines, timed, target, gaps
        self.scheme = MITI if scheme is MITI and MITI.can_score(lines.values()) else MISC
        self.turns = self._turns()
        self.turn_of = {row: turn for turn in self.turns for row in turn.own}
        self.own = list(self.turn_of)
        summaries = summarise(list(lines.values()), timed=timed, scheme=self.scheme)
        self.scores: dict[str, Score] = by_the_manual(summaries)
        self.talk_share = next(iter(summaries.values())).therapist_talk_share

    def chance(self, row: int, kind: Kind) -> float:
        scheme, keys = self._reading(row, kind)
        chances = scheme.chances(self.lines[row])
        return sum(chances.get(key, 0.0) for key in keys)

    def is_sure(self, row: int, kind: Kind, bar: float = SURE) -> bool:
        """Never against the code that the transcript shows."""
        scheme, keys = self._reading(row, kind)
        return scheme.holds(keys, self.lines[row]) and self.chance(row, kind) >= bar

    def is_persons(self, row: int) -> bool:
        return self.lines[row].reviewed or bool(self.lines[row].chosen)

    def clearest(self, kind: Kind, bar: float = SURE, among: Iterable[int] | None = None) -> list[int]:
        """Lines that surely are of that kind, the surest first."""
        rows = (row for row in (self.own if among is None else among) if self.is_sure(row, kind, bar))
        return sorted(rows, key=lambda row: (self.words(row) < FEWEST_WORDS, -self.chance(row, kind)))

    def may_hold(self, turn: ClientAndReply, *kinds: Kind, bar: float = POSSIBLE) -> bool:
        """A line that awaits its code could be anything."""
        return any(not self.lines[row].code or sum(self.chance(row, kind) for kind in kinds) >= bar for row in turn.own)

    def follows(self, row: int) -> bool:
        """Unless the coder can tell, and doubts it."""
        return self.is_persons(row) or not does_not_follow(self.lines[row])

    def words(self, *rows: int) -> int:
        return sum(len(self.lines[row].text.split()) for row in rows)

    def with_client(self, row: int) -> Example:
        """With the client's line that it answers, and as much of what they said around it as is quick to read."""
        if not (said := self.turn_of[row].said):
            return Example((row,))
        first = last = words_answered([self.lines[each] for each in said], self.lines[row].text)
        while last + 1 < len(said) and self.words(*said[first : last + 2]) <= _CONTEXT:
            last += 1
        while first and self.words(*said[first - 1 : last + 1]) <= _CONTEXT:
            first -= 1
        return Example((row,), said[first : last + 1])

    def echo(self, row: int) -> tuple[int, int]:
        """How many of a line's telling words are among the client's that it answers, and how many are not."""
        own = stems(self.lines[row].text)
        said = stems(" ".join(self.lines[each].text for each in self.with_client(row).client))
        return len(own & said), len(own - said)

    def figure(self, measure: str) -> str:
        """The whole session's, from the estimator that gives the scores. Empty if there is none."""
        if measure == TALK_SHARE and self.talk_share is not None:
            return f"your share of the {'speaking time' if self.timed else 'words'} is {self.talk_share:.0%}"
        if measure == REFLECTED:
            score = change_talk_reflected(list(self.lines.values()))
            turns = f"{score.top} of {score.top + score.rest} turns with change talk reflected"
            return ("about " * score.counts_in_doubt + turns) * (score.value is not None)
        if measure == "percent_adherent":  # the goal is fewer of the others
            score = self.scores.get("total_non_adherent") or self.scores[measure]
            count, noun = score.rest if score.formula.rest else score.top, score.formula.nouns[-1]
            hedge = ("about " if count else "probably ") * score.counts_in_doubt
            return f"{hedge}{count or 'no'} {noun}{'s' * (count != 1)}"
        return self.scores[measure].counts_text if measure in self.scores else ""

    @cached_property
    def change_talk(self) -> list[tuple[int, ClientAndReply]]:
        """Each turn that came after clear change talk, with its clearest line. The clearest come first."""
        found = [(rows[0], turn) for turn in self.turns if (rows := self.clearest(CHANGE_TALK, 0.8, turn.said))]
        whole = (each for each in found if self.words(each[0]) > FEWEST_WORDS)
        return sorted(whole, key=lambda each: -self.chance(each[0], CHANGE_TALK))

    def _reading(self, row: int, kind: Kind) -> tuple[Scheme, tuple[str, ...]]:
        line = self.lines[row]
        knows_miti = MITI.name in line.by_scheme or MITI.is_persons(line)
        if kind.miti and knows_miti and (self.scheme is MITI or not kind.misc):
            return MITI, kind.miti
        return MISC, kind.misc

    def _turns(self) -> list[ClientAndReply]:
        rows, lines = list(self.lines), list(self.lines.values())
        pairs = exchanges(lines)
        before = range(pairs[0][0][0] if pairs else len(lines))
        opening = tuple(rows[p] for p in before if lines[p].role == "therapist" and not only_listens(lines[p]))
        turns = [ClientAndReply((), opening)] * bool(opening)
        for said, own in pairs:
            start, end = lines[said[-1]].start, lines[own[-1]].end
            left_out = rows[own[-1]] - rows[said[0]] > own[-1] - said[0]
            broken = left_out or any(gap.start < end and start < gap.end for gap in self._gaps)
            turns.append(ClientAndReply(() if broken else tuple(rows[p] for p in said), tuple(rows[p] for p in own)))
        return turns
