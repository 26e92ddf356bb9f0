"""Another try at one of the therapist's turns. Nothing of it is saved."""

from collections.abc import Sequence
from itertools import takewhile

from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.coding.opinions import lines_in_context
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Turn, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.review.player import Player

_LEAD_IN = 15 * SAMPLE_RATE


class Retake:
    def __init__(self, review: Review, lines: Sequence[Utterance], chosen: int) -> None:
        turn, sound = turn_at(lines, chosen), review.session.sound
        self.said, self.history = lines[turn.start : turn.stop], lines_in_context(lines, turn.start - 1)
        start, end, lead_in = self._lead_in_start(), min(self.said[0].start, sound.length), MemoryRecording()
        if review.reviewed.timed and self.history and start < end:
            lead_in.append(sound.read(start, end - start))
        self.player, self.has_sound = Player(lead_in), lead_in.length > 0
        review.player.pause()

    def with_answer(self, text: str) -> list[Utterance]:
        """The history and then the answer's lines, or nothing if it has no words."""
        answer = utterances_from_turns([Turn("therapist", text)], {"therapist": "therapist"})
        return [*self.history, *answer] if answer else []

    def _lead_in_start(self) -> int:
        """The start of a line, if one begins near enough."""
        until = self.said[0].start
        earliest = max(until - _LEAD_IN, 0)
        return next((line.start for line in self.history if earliest <= line.start < until - 2 * SAMPLE_RATE), earliest)


def turn_at(lines: Sequence[Utterance], chosen: int) -> range:
    """The rows of the therapist's turn that holds the chosen line, or else of the next one."""
    spoken = [line.role == "therapist" for line in lines]
    if True not in spoken[chosen:]:
        raise ObserverError("The therapist says nothing after this line. Choose an earlier one.")
    inside = spoken.index(True, chosen)
    before, after = (len(list(takewhile(bool, side))) for side in (spoken[:inside][::-1], spoken[inside:]))
    return range(inside - before, inside + after)
