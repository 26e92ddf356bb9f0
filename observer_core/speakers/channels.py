"""Who said each word of a call, where each person has a channel."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import ends_sentence
from mi_observer.observer_core.dialogue import Word, text_of
from mi_observer.observer_core.roles.casting import UNCLEAR, Casting
from mi_observer.observer_core.roles.swapping import OPPOSITE
from mi_observer.observer_core.speech.detection import Stretch

NAME = "channels: one for each person"
_CHANNELS = ("Channel 1", "Channel 2")


class ChannelSpeakers:
    """Has the methods of `Speakers`."""

    def __init__(self, *, first_is_therapist: bool) -> None:
        self._casting = Casting(speakers_are_certain=True)
        if first_is_therapist:
            self._casting.choose({"therapist": _CHANNELS[0], "client": _CHANNELS[1]})
        self._by_start: dict[tuple[int, int], list[list[Word]]] = {}
        self._sentences: list[list[Word]] = []  # by their starts, so that talking over each other chops none
        self._counts = [0, 0]
        self._word_count = 0
        self._unreported = 0  # the first sentence that may have changed since `changes`

    def note(self, stretch: Stretch, words: list[Word]) -> None:
        channel, sentences = stretch.channel, _sentences(words, _CHANNELS[stretch.channel])
        for sentence in self._by_start.get((channel, stretch.start), []):
            place = self._sentences.index(sentence, bisect_left(self._sentences, _start(sentence), key=_start))
            self._count(self._sentences.pop(place), place, channel, -1)
        for sentence in sentences:
            place = bisect_right(self._sentences, _start(sentence), key=_start)
            self._sentences.insert(place, sentence)
            self._count(sentence, place, channel, 1)
        self._by_start[channel, stretch.start] = sentences

    def changes(self) -> tuple[int, list[Word]]:
        words = [word for sentence in self._sentences[self._unreported :] for word in sentence]
        self._unreported = len(self._sentences)
        return self._word_count - len(words), words

    def roles(self) -> dict[str, Role]:
        """A channel that has been silent so far has the role that is left."""
        heard = self._casting.roles()
        first = heard.get(_CHANNELS[0]) or OPPOSITE[heard.get(_CHANNELS[1], "client")]
        return {_CHANNELS[0]: first, _CHANNELS[1]: OPPOSITE[first]}

    def swap_roles(self) -> None:
        self._casting.swap(self.roles())

    @property
    def provisional(self) -> bool:
        return not self._casting.is_clear()

    def doubt(self) -> str | None:
        if not self._sentences:
            return "No speech was heard."
        if not all(self._counts):
            return "Only one side of the call was heard. If two people spoke, ignore the scores."
        if self.provisional:
            return UNCLEAR
        return None

    def _count(self, sentence: list[Word], place: int, channel: int, times: int) -> None:
        self._unreported = min(self._unreported, place)
        self._word_count += times * len(sentence)
        self._casting.count(_CHANNELS[channel], text_of(sentence), times)
        self._counts[channel] += times


def _start(sentence: list[Word]) -> int:
    return sentence[0].start


def _sentences(words: list[Word], speaker: str) -> list[list[Word]]:
    sentences: list[list[Word]] = []
    for word in words:
        if not sentences or ends_sentence(sentences[-1][-1].text):
            sentences.append([])
        sentences[-1].append(replace(word, speaker=speaker))
    return sentences
