"""The pass after a session, which judges talk against the target behaviour and reads on both sides of each line."""

from dataclasses import replace

from mi_observer.observer_core.coding.coded import CodesUtterances, code_utterances, with_coding
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.dialogue import Analysis

TARGET_UNUSED = "This coder does not read a target behaviour, so its change talk may be about something else."


def later_pass(analysis: Analysis, coder: CodesUtterances, target: str = "", *, coded: bool) -> Analysis:
    """A coder with no such pass codes from the past alone, unless it has `coded` the lines already."""
    if not (isinstance(coder, Coder) and (coder.settings.reads_ahead or coder.settings.reads_target)):
        lines = analysis.utterances if coded else tuple(code_utterances(analysis.utterances, coder))
        return replace(analysis, utterances=lines).warned(target and TARGET_UNUSED)
    spoken = [(line.role, line.text) for line in analysis.utterances if line.role != "other"]
    aim = coder.with_target(target or coder.propose_target(spoken)).target
    codings = coder.code_session(spoken, aim)
    lines = tuple(line if line.role == "other" else with_coding(line, next(codings)) for line in analysis.utterances)
    analysis = replace(analysis, utterances=lines, target=aim, target_proposed=bool(aim) and not target)
    return analysis.warned(TARGET_UNUSED if target and not aim else None)
