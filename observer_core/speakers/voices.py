"""The voices heard so far, each remembered by its latest phrases however long ago it spoke."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from mi_observer.observer_core.roles.evidence import therapist_evidence
from mi_observer.observer_core.speakers.clustering import (
    BENEFIT_OF_THE_DOUBT,
    Groups,
    apartness,
    are_people,
    centres_of,
    discriminant,
    find_people,
    halves,
    take_turns,
    whitened_halves,
)
from mi_observer.observer_core.speakers.phrases import Phrase
from mi_observer.observer_core.speakers.timbre import Floats
from mi_observer.observer_core.speakers.voice_models import Voiceprint

_RELIABLE_SECONDS = 0.9
_REMEMBERED = 100  # phrases of each voice
_FIRST_PHRASES = 12
_GUESSED_UNTIL = 24  # phrases
_WORTH_A_GUESS = 1.5  # mean log-odds per phrase, by which one half talks more like a therapist
_SPEAKS_ITS_ROLE = 0.5  # mean log-odds per phrase
_TALK_APART = 1.0  # the same, between two groups
_TYPICAL_EVIDENCE = 8.0  # log-odds that a phrase of ordinary length gives for its own voice against the nearest
_MOST_FROM_TIMBRE = 3.0  # log-odds for one word
_WORDS_TO_KNOW_A_TIMBRE = 80
_SAME_PERSON = 0.25  # apartness, up to which a voice may be the enrolled one


class Voices:
    def __init__(self, *, standardise: bool, may_guess: bool = False) -> None:
        self.names = ["Voice 1"]
        self.clinician: str | None = None  # the voice that matches the enrolled one
        self.may_guess = may_guess
        self.guessed = False  # two voices, which the sound does not bear out yet
        self._standardise = standardise
        self._examples: dict[Phrase, str | None] = {}  # oldest first; None until sorted
        self._enrolled: Sequence[Voiceprint] = ()

    def enrol(self, voiceprints: Sequence[Voiceprint]) -> None:
        # MFCC statistics describe the microphone as much as the person.
        self._enrolled = voiceprints if len(voiceprints) > 1 and not self._standardise else ()
        self.clinician = self._find_clinician()

    def forget(self, phrases: Iterable[Phrase]) -> None:
        for phrase in phrases:
            self._examples.pop(phrase, None)

    def learn(self, phrases: Iterable[Phrase]) -> bool:
        """Return whether the voices are now so different that earlier words should be looked at again."""
        self._examples |= {p: None for p in phrases if p.seconds >= _RELIABLE_SECONDS and p.voiceprint.any()}
        before, names = list(self._examples.values()), self.names
        if before.count(None) <= len(before) // 25 and set(names) <= {*before} and not self.guessed:
            return False
        if not before:
            self.names, self.clinician, self.guessed = names[:1], None, False
            return len(names) > 1
        groups = self._sorted()
        self.guessed = not groups.any() and bool((groups := self._early_guess()).any())
        after = _named(groups, before)
        self.names = sorted(set(after))
        later = Counter(after)
        examples, self._examples = self._examples, {}
        for phrase, name in zip(examples, after, strict=True):
            later[name] -= 1
            if later[name] < _REMEMBERED:
                self._examples[phrase] = name
        self.clinician = self._find_clinician()
        moved = sum(old not in (None, new) for old, new in zip(before, after, strict=True))
        return self.names != names or moved > len(before) / 10

    def examples_of(self, name: str) -> list[Phrase]:
        return [phrase for phrase, voice in self._examples.items() if voice == name]

    def evidence(self, phrases: Sequence[Phrase]) -> Floats:
        """(words, voices): log-likelihoods, from the phrase's voiceprint and from the word's own timbre."""
        if len(self.names) == 1:
            return np.zeros((sum(len(phrase.words) for phrase in phrases), 1))
        examples, groups = [phrase for phrase, name in self._examples.items() if name], self._groups()
        groups = groups[groups >= 0]
        return self._by_voiceprint(examples, groups, phrases) + _by_timbre(examples, groups, phrases)

    def _by_voiceprint(self, examples: Sequence[Phrase], groups: Groups, phrases: Sequence[Phrase]) -> Floats:
        points = self._points(phrase.voiceprint for phrase in [*examples, *phrases])
        known = points[: len(examples)]
        if self._standardise:
            scores = discriminant(known, groups, points)
        else:
            scores = points @ _unit(centres_of(known, groups)).T
        ranked = np.sort(scores[: len(examples)], axis=1)
        scores = scores[len(examples) :] * _TYPICAL_EVIDENCE / (np.mean(ranked[:, -1] - ranked[:, -2]) + 1e-9)
        weights = (phrase.shares * np.clip(phrase.seconds, 0.2, 1) for phrase in phrases)
        return np.concatenate(list(map(np.outer, weights, scores)))

    def _groups(self) -> Groups:
        return np.array([self.names.index(name) if name else -1 for name in self._examples.values()])

    def _points(self, voiceprints: Iterable[Voiceprint]) -> Floats:
        points = np.array(list(voiceprints), np.float64)
        return (points - points.mean(0)) / (points.std(0) + 1e-6) if self._standardise else _unit(points)

    def _sorted(self) -> Groups:
        points = self._points(phrase.voiceprint for phrase in self._examples)
        if self._standardise:
            groups = whitened_halves(points, self._groups())
            return groups * self._talk_like_two(groups)
        found_before = np.zeros(len(points), np.intp) if self.guessed else self._groups()
        if (groups := find_people(points, found_before)).any():
            return groups
        if self._enrolled and len(points) < _FIRST_PHRASES and (groups := self._clinician_and_other(points)).any():
            return groups
        groups = halves(points)
        # Noise and echo can blur two voices past telling by sound alone, though they are still sorted rightly.
        if take_turns(groups) and min(talk := self._talk_of(groups)) < 0 < max(talk) and np.ptp(talk) > _TALK_APART:
            return groups
        return groups * (self._talk_like_two(groups) and are_people(points, groups, BENEFIT_OF_THE_DOUBT))

    def _early_guess(self) -> Groups:
        """Proof of a second voice takes several phrases, and until then the client's would show as the therapist's."""
        if not self.may_guess or self._standardise or self._enrolled or len(self._examples) >= _GUESSED_UNTIL:
            return np.zeros(len(self._examples), np.intp)
        groups = halves(self._points(phrase.voiceprint for phrase in self._examples))
        return groups * bool(np.ptp(self._talk_of(groups)) > _WORTH_A_GUESS)

    def _talk_like_two(self, groups: Groups) -> bool:
        """Does one group speak as a therapist, and the other as a client? One person's halves would speak alike."""
        evidence = self._talk_of(groups)
        return max(evidence) > _SPEAKS_ITS_ROLE and min(evidence) < -_SPEAKS_ITS_ROLE

    def _talk_of(self, groups: Groups) -> list[float]:
        said: dict[str, list[str]] = {}
        for phrase, group in zip(self._examples, groups.tolist(), strict=True):
            said.setdefault(str(group), []).append(phrase.text)
        return list(therapist_evidence(said).values())

    def _clinician_and_other(self, points: Floats) -> Groups:
        """With an enrolled voice to go by, one phrase from each person is enough."""
        enrolled = self._points(self._enrolled)
        apart = np.array([apartness(enrolled, point[None]) for point in points])
        if apart.min() > _SAME_PERSON or apart.max() < max(apart.min(), 0) + _SAME_PERSON:
            return np.zeros(len(points), np.intp)
        return np.asarray(apart > (apart.min() + apart.max()) / 2, np.intp)

    def _find_clinician(self) -> str | None:
        """The one voice that cannot be told from the enrolled one. Merely the nearest might be anybody."""
        heard = {name: examples for name in self.names if (examples := self.examples_of(name))}
        if not (self._enrolled and heard):
            return None
        enrolled = self._points(self._enrolled)
        apart = {n: apartness(enrolled, self._points(p.voiceprint for p in each)) for n, each in heard.items()}
        nearest, *others = sorted(apart, key=apart.__getitem__)
        alone = all(apart[other] > max(2 * apart[nearest], _SAME_PERSON) for other in others)
        return nearest if alone and apart[nearest] < _SAME_PERSON else None


def _by_timbre(examples: Sequence[Phrase], groups: Groups, phrases: Sequence[Phrase]) -> Floats:
    """Voiceprints teach how each seat in this room sounds, which then finds a turn's edge inside a phrase."""
    known, asked = (np.concatenate([phrase.timbres for phrase in each]) for each in (examples, phrases))
    groups = np.repeat(groups, [len(phrase.words) for phrase in examples])
    scores = discriminant(known, groups, asked)
    trust = min(np.bincount(groups).min() / _WORDS_TO_KNOW_A_TIMBRE, 1) ** 2
    seconds = np.concatenate([phrase.shares * phrase.seconds for phrase in phrases])
    bounded = np.maximum(scores - scores.max(axis=1, keepdims=True), -_MOST_FROM_TIMBRE)
    evidence: Floats = bounded * trust * np.minimum(4 * seconds, 1)[:, None]
    return evidence


def _unit(points: Floats) -> Floats:
    unit: Floats = points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)
    return unit


def _named(groups: Groups, before: Sequence[str | None]) -> list[str]:
    """Each group keeps the name that most of it had."""
    names: dict[int, str] = {}
    for (group, name), _ in Counter(zip(groups.tolist(), before, strict=True)).most_common():
        if name and group not in names and name not in names.values():
            names[group] = name
    unused = (name for number in count(1) if (name := f"Voice {number}") not in names.values())
    for group in groups.tolist():
        if group not in names:
            names[group] = next(unused)
    return [names[group] for group in groups.tolist()]
