"""Who said each word of a call, where each person has a channel."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.cutting import ends_sentence
from mi_observer.observer_core.dialogue import Word, text_of
from mi_observer.observer_core.speakers.roles import therapist_log_odds
from mi_observer.observer_core.speech.detection import Stretch

NAME = "channels: one for each person"
_CHANNELS = ("Channel 1", "Channel 2")
_CLEAR_LEAD = 0.8  # in mean log-odds per sentence


class ChannelSpeakers:
    """Has the methods of `Speakers`."""

    def __init__(self, *, first_is_therapist: bool) -> None:
        self._therapist = 0 if first_is_therapist else None
        self._by_start: dict[tuple[int, int], list[list[Word]]] = {}
        self._sentences: list[list[Word]] = []  # by their starts, so that talking over each other chops none
        self._odds, self._counts = [0.0, 0.0], [0, 0]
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
        therapist = int(self._lead < 0) if self._therapist is None else self._therapist
        return {_CHANNELS[therapist]: "therapist", _CHANNELS[1 - therapist]: "client"}

    def swap_roles(self) -> None:
        self._therapist = int(self.roles()[_CHANNELS[0]] == "therapist")

    @property
    def provisional(self) -> bool:
        return self._therapist is None and abs(self._lead) < _CLEAR_LEAD

    def doubt(self) -> str | None:
        if not self._sentences:
            return "No speech was heard."
        if not all(self._counts):
            return "Only one side of the call was heard. If two people spoke, ignore the scores."
        if self.provisional:
            return "It is not clear from the words who the therapist is. Check the roles before trusting the scores."
        return None

    @property
    def _lead(self) -> float:
        """How much more the first channel talks like a therapist than the second."""
        return self._odds[0] / (self._counts[0] + 1) - self._odds[1] / (self._counts[1] + 1)

    def _count(self, sentence: list[Word], place: int, channel: int, times: int) -> None:
        self._unreported = min(self._unreported, place)
        self._word_count += times * len(sentence)
        self._odds[channel] += times * therapist_log_odds(text_of(sentence))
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
