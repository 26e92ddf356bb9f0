"""Who said each word so far. Earlier guesses are revised as more is heard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.dialogue import Word
from mi_observer.observer_core.speakers.clustering import split_voices
from mi_observer.observer_core.speakers.phrases import Phrase
from mi_observer.observer_core.speakers.roles import decide_roles, therapist_evidence
from mi_observer.observer_core.speech.detection import Stretch

if TYPE_CHECKING:
    from mi_observer.observer_core.speakers.voice_models import Voiceprint

VOICES = ("Voice 1", "Voice 2")
_CLEAR_LEAD = 0.8  # in mean log-odds per sentence


class Speakers:
    def __init__(self, *, standardise: bool) -> None:
        self._standardise = standardise
        self._by_stretch: dict[int, list[Phrase]] = {}
        self._named: dict[Phrase, list[Word]] = {}  # each phrase's words, with their speaker
        self._chosen_therapist: str | None = None
        self._enrolled: Sequence[Voiceprint] = ()

    def enrol(self, voiceprints: "Sequence[Voiceprint]") -> None:
        """Say what the clinician sounds like."""
        self._enrolled = voiceprints

    @property
    def provisional(self) -> bool:
        """Are the voices or their roles still an early guess?"""
        return len(self._named) < 12 or self.doubt() is not None

    def note(self, stretch: Stretch, phrases: list[Phrase]) -> None:
        """Add a stretch's phrases, or replace them if it has been heard again."""
        self._by_stretch[stretch.start] = phrases

    def words(self) -> list[Word]:
        """Sort all phrases into voices afresh, each voice keeping the name that it had."""
        phrases = [phrase for each in self._by_stretch.values() for phrase in each]
        sides = dict(zip(phrases, split_voices(phrases, standardise=self._standardise).tolist(), strict=True))
        earlier = {phrase: words[0].speaker for phrase, words in self._named.items() if phrase in sides}
        agreement = sum(p.seconds if VOICES[sides[p]] == voice else -p.seconds for p, voice in earlier.items())
        names = VOICES if agreement >= 0 else VOICES[::-1]
        self._named = {
            phrase: self._named[phrase]
            if earlier.get(phrase) == names[side]
            else [replace(word, speaker=names[side]) for word in phrase.words]
            for phrase, side in sides.items()
        }
        return [word for words in self._named.values() for word in words]

    def roles(self) -> dict[str, Role]:
        if self._chosen_therapist:
            return {voice: "therapist" if voice == self._chosen_therapist else "client" for voice in VOICES}
        return decide_roles(self._said())

    def swap_roles(self) -> None:
        """The user's choice stands from now on, whatever is said later."""
        if roles := self.roles():
            voice, role = next(iter(roles.items()))
            self._chosen_therapist = voice if role == "client" else VOICES[1 - VOICES.index(voice)]

    def doubt(self) -> str | None:
        """What the user should know before trusting the roles."""
        evidence = list(therapist_evidence(self._said()).values())
        if not evidence:
            return "No speech was heard."
        if len(evidence) == 1:
            return "Only one voice was found, so every line has the same role. If two people spoke, ignore the scores."
        if abs(evidence[0] - evidence[1]) < _CLEAR_LEAD and not self._chosen_therapist:
            return "It is not clear from the words who the therapist is. Check the roles before trusting the scores."
        return None

    def _said(self) -> dict[str, list[str]]:
        said: dict[str, list[str]] = {}
        for phrase, words in self._named.items():
            said.setdefault(words[0].speaker, []).append(phrase.text)
        return said
