"""Another try at one of the therapist's turns. Nothing of it is saved."""

from collections.abc import Sequence
from itertools import takewhile

from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.coaching.reasons import reason_for
from mi_observer.observer_core.coding.opinions import lines_in_context
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Utterance
from mi_observer.observer_core.drills.judge import Exercise
from mi_observer.observer_core.drills.kinds import MOMENT
from mi_observer.observer_core.drills.reading import Cue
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
        self.scheme, target = review.scheme, review.facts.details.target or review.session.analysis.target
        self.task = Exercise(MOMENT, Cue(tuple(self.history), target))
        review.player.pause()

    def reasons_for(self, turn: Sequence[Utterance]) -> list[str]:
        """For each line's code, had that turn followed the history."""
        found = (reason_for([*self.history, line], self.scheme) for line in turn)
        return [" ".join(filter(None, [reason.rule, reason.nearest])) for reason in found]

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
