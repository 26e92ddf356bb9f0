"""Who said each word so far. Early guesses are revised as more is heard, at a cost that does not grow."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.dialogue import Word
from mi_observer.observer_core.roles.casting import Casting
from mi_observer.observer_core.speakers.phrases import Phrase
from mi_observer.observer_core.speakers.turns import voice_of_each_word
from mi_observer.observer_core.speakers.voice_models import Voiceprint
from mi_observer.observer_core.speakers.voices import Voices
from mi_observer.observer_core.speech.detection import Stretch

# All in stretches, which last about four seconds.
_LEARNED_AT_ONCE = 20
_STILL_OPEN = 2
_EARLY = 16
_REVIEWS = (32, 64, 128)
_LOOKED_BACK = 150

_ENOUGH_TO_KNOW_A_VOICE = 4  # phrases
_NO_LONGER_EARLY = 400  # words


@dataclass
class _Heard:
    start: int
    phrases: list[Phrase]
    words: list[Word] = field(default_factory=list)  # with their speakers


class Speakers:
    def __init__(self, *, standardise: bool, may_guess: bool = False) -> None:
        self._voices = Voices(standardise=standardise, may_guess=may_guess)
        self._casting = Casting()
        self._heard: list[_Heard] = []
        self._unlearned: dict[int, list[Phrase]] = {}  # by the stretch's start
        self._word_count = 0
        self._unreported = 0  # the first stretch that may have changed since `changes`

    def enrol(self, voiceprints: Sequence[Voiceprint]) -> None:
        """Say what the clinician sounds like."""
        self._voices.enrol(voiceprints)

    def note(self, stretch: Stretch, phrases: list[Phrase]) -> None:
        """Add a stretch's phrases, or replace them if it has been heard again."""
        index = self._index_of(stretch.start)
        if index == len(self._heard) or self._heard[index].start != stretch.start:
            self._heard.insert(index, _Heard(stretch.start, []))
        self._voices.forget(self._heard[index].phrases)
        self._heard[index].phrases = self._unlearned[stretch.start] = phrases

    def stop_guessing(self) -> None:
        """Keep only the voices that the sound bears out, since a result must not rest on a guess."""
        self._voices.may_guess = False
        if self._voices.guessed:
            self._unlearned.setdefault(self._heard[0].start, self._heard[0].phrases)

    def words(self) -> list[Word]:
        self._sort()
        return [word for heard in self._heard for word in heard.words]

    def changes(self) -> tuple[int, list[Word]]:
        """The index of the first word that may have changed since the last call, and the words from there on."""
        self._sort()
        words = [word for heard in self._heard[self._unreported :] for word in heard.words]
        self._unreported = len(self._heard)
        return self._word_count - len(words), words

    def roles(self) -> dict[str, Role]:
        self._sort()
        return self._casting.roles(self._voices.clinician)

    def swap_roles(self) -> None:
        """The user's choice stands from now on, whatever is said later."""
        self._casting.swap(self.roles())

    def doubt(self) -> str | None:
        """What the user should know before trusting the roles."""
        self._sort()
        return self._casting.doubt(self._voices.clinician)

    @property
    def clinician(self) -> str | None:
        """The voice that matches the enrolled one."""
        self._sort()
        return self._voices.clinician

    @property
    def provisional(self) -> bool:
        """Are the voices or their roles still an early guess?"""
        self._sort()
        known = sum(len(self._voices.examples_of(name)) >= _ENOUGH_TO_KNOW_A_VOICE for name in self._voices.names)
        unclear = known < 2 or not self._casting.is_clear(self._voices.clinician)
        return self._voices.guessed or (self._word_count < _NO_LONGER_EARLY and unclear)

    def _index_of(self, start: int) -> int:
        return bisect_left(self._heard, start, key=lambda heard: heard.start)

    def _sort(self) -> None:
        """Learn from all that is new before naming any of it, so a file's first words gain from its last."""
        if not self._unlearned:
            return
        first_new, known = self._index_of(min(self._unlearned)), set(self._voices.names)
        new, self._unlearned = iter(self._unlearned.values()), {}
        changed = False
        while batch := list(islice(new, _LEARNED_AT_ONCE)):
            changed |= self._voices.learn(phrase for phrases in batch for phrase in phrases)
        due = first_new < _EARLY or any(first_new < review <= len(self._heard) for review in _REVIEWS)
        first = max(first_new - (_LOOKED_BACK if changed or due else _STILL_OPEN), 0)
        self._name_from(first)
        if mistaken := known - set(self._voices.names):
            using = (i for i, heard in enumerate(self._heard) if any(w.speaker in mistaken for w in heard.words))
            self._name_from(next(using, len(self._heard)))

    def _name_from(self, first: int) -> None:
        self._unreported = min(self._unreported, first)
        context = [phrase for heard in self._heard[max(first - 1, 0) : first] for phrase in heard.phrases]
        phrases = [phrase for heard in self._heard[first:] for phrase in heard.phrases]
        names = islice(voice_of_each_word(context + phrases, self._voices), sum(len(p.words) for p in context), None)
        for heard in self._heard[first:]:
            words = [replace(word, speaker=next(names)) for phrase in heard.phrases for word in phrase.words]
            if words != heard.words:
                self._casting.revise(heard.words, words)
                self._word_count += len(words) - len(heard.words)
                heard.words = words
