"""Cut words into utterances: one complete thought each."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from mi_observer.observer_core.dialogue import SAMPLE_RATE, Word, text_of

LONGEST_SENTENCE = 60  # words
LONGEST_UNPUNCTUATED = 30
SHORTEST_PIECE = 5
ABANDONED_AFTER = 3 * SAMPLE_RATE  # a silence this long ends even an unfinished sentence

_SOUND = r"m+|m+-?h+m+|h+m+|u+h+-?huh|u+[hm]+|a+h+|o+h+|er|huh"
_BACKCHANNEL = re.compile(rf"(?:(?:{_SOUND}|yeah|yep|yes|ok|okay|right|all right|alright|sure|i see|wow) ?){{1,4}}")
_LEAD_IN = re.compile(rf"(?:(?:{_SOUND}|yeah|yep|ok|okay|right|all right|alright|so|well|and|but|now) ?){{1,4}}")
_HESITATION = re.compile(r"u+[hm]+|a+h+|er|erm|h?m+")
_SENTENCE_END = re.compile(r"[.?!][\"'”’)\]]*$")
_NOT_AN_END = re.compile(r"(?:^(?:dr|mr|mrs|ms|prof|st|vs|e\.g|i\.e)\.|\.\.\.)$", re.IGNORECASE)
# How likely each word is to open a new thought, where punctuation gives no help.
_OPENERS = {"okay": 2.0, "so": 2.0, "well": 1.5, "but": 1.5, "and": 1.0, "now": 0.7, "because": 0.5, "i": 0.4}
_QUESTION_OPENER = re.compile(
    r"(?:what|how|why) (?:do|does|did|are|is|would|about|many|much)|(?:do|have|are|would) you"
)


def plain(text: str) -> str:
    """Lower case, with no punctuation."""
    return " ".join(re.findall(r"[\w']+(?:-\w+)*", text.lower()))


def is_backchannel(text: str) -> bool:
    """Is this only a listener's "mm-hm" or "yeah, okay"?"""
    return len(text) < 40 and _BACKCHANNEL.fullmatch(plain(text)) is not None


def is_hesitation(word: str) -> bool:
    return _HESITATION.fullmatch(plain(word)) is not None


def ends_sentence(word: str) -> bool:
    return _SENTENCE_END.search(word) is not None and _NOT_AN_END.search(word) is None


def cut_utterances(words: Sequence[Word], *, timed: bool) -> list[list[Word]]:
    """Return each utterance's words, in the order in which the utterances began."""
    pieces = [
        piece
        for run in _speakers_runs(words)
        for sentence in _sentences(run, timed)
        for piece in _within_length(sentence, timed)
    ]
    order = {id(word): index for index, word in enumerate(words)}
    return sorted(pieces, key=lambda piece: order[id(piece[0])])


def _speakers_runs(words: Sequence[Word]) -> list[list[Word]]:
    """Group words by speaker. A sentence carries on across the listener's backchannel."""
    runs: list[list[Word]] = []
    interruptible: list[Word] | None = None
    for speaker, grouped in groupby(words, key=lambda word: word.speaker):
        run = list(grouped)
        backchannel = is_backchannel(text_of(run))
        if interruptible and interruptible[-1].speaker == speaker and not backchannel:
            interruptible.extend(run)
            run = interruptible
        else:
            runs.append(run)
        if not backchannel:
            interruptible = None if ends_sentence(run[-1].text) else run
        elif interruptible and interruptible[-1].speaker == speaker:
            interruptible = None
    return runs


def _sentences(run: list[Word], timed: bool) -> Iterator[list[Word]]:
    sentence: list[Word] = []
    for word, following in zip(run, [*run[1:], None], strict=True):
        sentence.append(word)
        if (
            following is None
            or (timed and following.start - word.end >= ABANDONED_AFTER)
            or (ends_sentence(word.text) and not _only_leads_in(sentence))
        ):
            yield sentence
            sentence = []


def _only_leads_in(sentence: list[Word]) -> bool:
    # "Okay." before more speech is not a thought of its own.
    return len(sentence) <= 4 and _LEAD_IN.fullmatch(plain(text_of(sentence))) is not None


def _within_length(sentence: list[Word], timed: bool) -> Iterator[list[Word]]:
    """Cut a run-on from the left, so that words arriving later do not move the earlier cuts."""
    start = 0
    while True:
        ahead = sentence[start : start + LONGEST_SENTENCE + SHORTEST_PIECE]
        punctuated = any(word.text.endswith(",") for word in ahead[:LONGEST_UNPUNCTUATED])
        limit = LONGEST_SENTENCE if punctuated else LONGEST_UNPUNCTUATED
        if len(ahead) <= limit:
            yield ahead
            return
        places = range(SHORTEST_PIECE, limit - SHORTEST_PIECE + 1)
        cut = max(places, key=lambda place: _break_strength(ahead, place, timed) + place / limit)
        yield ahead[:cut]
        start += cut


def _break_strength(words: list[Word], place: int, timed: bool) -> float:
    before, after = words[place - 1], words[place]
    strength = _OPENERS.get(plain(after.text), 0.0)
    if _QUESTION_OPENER.fullmatch(plain(text_of(words[place : place + 2]))):
        strength += 1.5
    if plain(before.text) in _OPENERS:
        strength -= 2.0  # "okay so" and "and so" stay together
    if before.text.endswith((",", ";", ":", "-", "—", "…", "...")):
        strength += 2.0
    if timed:
        strength += 4 * min((after.start - before.end) / SAMPLE_RATE, 1.0)
    return strength
