"""Made-up people whose voiceprints scatter about a point of their own, as a real embedding's do."""

import numpy as np

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word
from mi_observer.observer_core.speakers.phrases import Phrase
from mi_observer.observer_core.speakers.speakers import Speakers
from mi_observer.observer_core.speech.detection import Stretch

LINES = {
    "therapist": ["What would you like to change?", "It sounds like you are worried.", "How do you feel about that?"],
    "client": ["I just drink when I get home.", "My wife says I need to stop.", "I don't know if I can do it."],
    "visitor": ["The car is parked outside now."],
}
_WORD = SAMPLE_RATE // 3


class Room:
    def __init__(self, *, size=64, shared=0.0, scale=1.0, apart=0.7, may_guess=False):
        """`shared` is how much all voiceprints have in common, and with `size` and `scale` differs between models."""
        self.speakers, self.truth, self.now = Speakers(standardise=False, may_guess=may_guess), [], 0
        self._rng, self._scale = np.random.default_rng(0), scale
        common = shared * self._rng.normal(size=size)
        self._voices = {person: common + apart * self._rng.normal(size=size) for person in LINES}

    def voiceprint(self, person):
        voice = self._voices[person]
        return (self._scale * (voice + self._rng.normal(size=len(voice)))).astype(np.float32)

    def say(self, person, text=None, *, sounds_like=None):
        """One stretch of one phrase."""
        texts = (text or self._rng.choice(LINES[person])).split()
        starts = range(self.now, self.now + len(texts) * _WORD, _WORD)
        words = tuple(Word(each, "", start, start + _WORD) for each, start in zip(texts, starts, strict=True))
        phrase = Phrase(
            words,
            self.voiceprint(sounds_like or person),
            seconds=len(words) * _WORD / SAMPLE_RATE,
            timbres=self._rng.normal(size=(len(words), 4)),
            shares=np.full(len(words), 1 / len(words)),
            changes=np.array([-2.5] + [-5.0] * (len(words) - 1)),
        )
        self.speakers.note(Stretch(self.now, np.zeros(1, np.float32)), [phrase])
        self.truth += ["other" if person == "visitor" else person] * len(words)
        self.now = words[-1].end + _WORD

    def talk(self, *people):
        """As if live: the voices are sorted after every line."""
        for person in people:
            self.say(person)
            self.speakers.roles()

    def roles(self):
        roles = self.speakers.roles()
        return [roles[word.speaker] for word in self.speakers.words()]
