"""The pass after a session, which judges talk against the target behaviour and reads on both sides of each line."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from mi_observer.observer_core.coding.coded import CodesUtterances, code_utterances, with_coding
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.targets import SELDOM_ABOUT_IT
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.progress import Progress, no_progress

TARGET_UNUSED = "This coder does not read a target behaviour, so its change talk may be about something else."
_LINES_A_STEP = 24
_SELDOM = 0.4  # of the client's lines; one session in fifty is below it with its own target


class LaterPass:
    """It goes a few lines at a time, so that it can show progress, stop, or make way for a live session.

    A coder with no such pass codes from the past alone.
    """

    def __init__(self, analysis: Analysis, coder: CodesUtterances, target: str = "") -> None:
        lines, aim, seldom = analysis.utterances, "", False
        if isinstance(coder, Coder) and (coder.settings.reads_ahead or coder.settings.reads_target):
            spoken = [(line.role, line.text) for line in lines if line.role != "other"]
            aim = coder.with_target(target or coder.propose_target(spoken)).target
            seldom = bool(target) and coder.share_about(spoken, aim) < _SELDOM
            codings = coder.code_session(spoken, aim)
            self._coming: Iterator[Utterance] = (
                line if line.role == "other" else with_coding(line, next(codings)) for line in lines
            )
        else:
            self._coming = code_utterances(lines, coder)
        aimed = replace(analysis, target=aim, target_proposed=bool(aim) and not target)
        self._analysis = aimed.warned(TARGET_UNUSED if target and not aim else None, SELDOM_ABOUT_IT * seldom)
        self.coded: list[Utterance] = []

    def step(self) -> Analysis | None:
        """The result, once there is one."""
        self.coded += islice(self._coming, _LINES_A_STEP)
        done = len(self.coded) == len(self._analysis.utterances)
        return replace(self._analysis, utterances=tuple(self.coded)) if done else None


def later_pass(
    analysis: Analysis, coder: CodesUtterances, target: str = "", progress: Progress = no_progress
) -> Analysis:
    going = LaterPass(analysis, coder, target)
    while not (result := going.step()):
        progress("Coding", len(going.coded) / len(analysis.utterances))
    return result
