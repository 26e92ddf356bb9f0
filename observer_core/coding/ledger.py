"""The coded utterances of a session in progress, kept in step with words and roles that may still change."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.coded import CodesUtterances, utterance_from, with_coding, with_contexts
from mi_observer.observer_core.coding.cutting import cut_utterances
from mi_observer.observer_core.coding.encoding import HISTORY, Context
from mi_observer.observer_core.dialogue import Utterance, Word
from mi_observer.observer_core.events import Coded, Event, Retracted

_RECUT = 6  # utterances before a changed word that the change might still join or split


class Ledger:
    def __init__(self, coder: CodesUtterances | None) -> None:
        self.utterances: list[Utterance] = []  # an utterance's id is the index of its first word
        self._coder = coder
        self._words: list[Word] = []
        self._roles: dict[str, Role] = {}
        self._contexts: dict[int, Context] = {}

    def update(self, words: Sequence[Word], roles: Mapping[str, Role], since: int = 0) -> list[Event]:
        """`words` replace the session's from index `since` on, and nothing earlier is read unless a role changed.

        Only utterances whose own words or history changed go through the coder again.
        """
        pairs = enumerate(zip(self._words[since:], words, strict=False), since)
        unchanged = next((index for index, (old, new) in pairs if old is not new and old != new), since + len(words))
        kept = self._untouched(min(unchanged, len(self._words)))
        self._words[since:] = words
        recut = self._cut_from(self.utterances[kept].id if kept else 0)
        if any(roles.get(speaker, role) != role for speaker, role in self._roles.items()):
            recut, kept = self.utterances[:kept] + recut, 0
        self._roles |= roles
        return self._replace_from(kept, [replace(utterance, role=roles[utterance.speaker]) for utterance in recut])

    def _untouched(self, unchanged: int) -> int:
        """How many utterances stand, when only the first `unchanged` words do."""
        kept = max(bisect_left(self.utterances, unchanged, key=lambda utterance: utterance.id) - _RECUT, 0)
        later = sum(len(utterance.words) for utterance in self.utterances[kept:])
        # Go further back while an earlier sentence runs on past this one's start, as across a listener's "mm-hm".
        while kept and self.utterances[kept].id + later != len(self._words):
            kept -= 1
            later += len(self.utterances[kept].words)
        return kept

    def _cut_from(self, first: int) -> list[Utterance]:
        words = self._words[first:]
        numbers = {id(word): number for number, word in enumerate(words, first)}
        return [utterance_from(piece, "other", numbers[id(piece[0])]) for piece in cut_utterances(words, timed=True)]

    def _replace_from(self, kept: int, uncoded: list[Utterance]) -> list[Event]:
        before = {utterance.id: utterance for utterance in self.utterances[kept:]}
        del self.utterances[kept:]
        history = [*islice((u for u in reversed(self.utterances) if u.role != "other"), HISTORY)][::-1]
        events: list[Event] = []
        for utterance, context in islice(with_contexts(history + uncoded), len(history), None):
            earlier = before.pop(utterance.id, None)
            if earlier and earlier.words == utterance.words and self._contexts[utterance.id] == context:
                self.utterances.append(earlier)
                continue
            self._contexts[utterance.id] = context
            coding = self._coder.code(context) if context and self._coder else None
            self.utterances.append(with_coding(utterance, coding))
            events.append(Coded(self.utterances[-1]))
        return [*map(Retracted, before), *events]
