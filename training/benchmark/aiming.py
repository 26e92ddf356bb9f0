"""Whether change and sustain talk are judged against the target."""

import tomllib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mi_observer.observer_core.schemes.misc import NEUTRAL
from mi_observer.training.benchmark.reading import Reader, percent
from mi_observer.training.sessions import CorpusSession, said
from mi_observer.training.target_model import proposable

_WORDINGS = Path(__file__).parents[1] / "made_up" / "checks" / "wordings.toml"


def target_report(sessions: Sequence[CorpusSession], reader: Reader) -> dict[str, Any]:
    checks = [session for session in sessions if session.corpus == "made_up_checks"]
    real = [session for session in sessions if session.corpus == "annomi" and session.target]
    return {
        "one line under several targets": _made_up([each for each in checks if ":targets-" in each.id], reader),
        "passages on two behaviours": _made_up([each for each in checks if ":drifting-" in each.id], reader),
        "percent of the experts' change and sustain talk that is counted": {
            "with no target given": _counted([(each, "") for each in real], reader),
            "with the session's target": _counted([(each, each.target) for each in real], reader),
            "with it in other words": _counted(
                [(each, typed) for each in real for typed in _reworded(each, real)], reader
            ),
            "with another session's": _counted([(each, _another(each, real)) for each in real], reader),
        },
    }


def _made_up(sessions: Sequence[CorpusSession], reader: Reader) -> dict[str, float | None]:
    readings = defaultdict(list)  # of each client's line, one under each target
    for session in sessions:
        lines = tuple(said(session.lines))
        for row, (line, coding) in enumerate(zip(session.lines, reader.codings(lines, session.target), strict=True)):
            if line.role == "client":
                readings[lines, row].append((line.codes[0], coding.code))
    pairs = [pair for each in readings.values() if any(truth != NEUTRAL for truth, _ in each) for pair in each]
    return {
        "lines": len(pairs),
        "percent right": percent(truth == ours for truth, ours in pairs),
        "percent counted, on the target": percent(ours != NEUTRAL for truth, ours in pairs if truth != NEUTRAL),
        "percent counted, on another": percent(ours != NEUTRAL for truth, ours in pairs if truth == NEUTRAL),
    }


def _counted(aimed: Sequence[tuple[CorpusSession, str]], reader: Reader) -> float | None:
    return percent(
        coding.code != NEUTRAL
        for session, target in aimed
        for line, coding in zip(session.lines, reader.codings(tuple(said(session.lines)), target), strict=True)
        if line.role == "client" and NEUTRAL not in line.codes
    )


def _reworded(session: CorpusSession, sessions: Sequence[CorpusSession]) -> list[str]:
    """As clinicians might type it. The sessions take turns through the wordings."""
    wordings = tomllib.loads(_WORDINGS.read_text(encoding="utf-8")).get(session.split, {})
    return list(wordings.get(proposable(session.target), [])[sessions.index(session) % 3 :: 3])


def _another(session: CorpusSession, sessions: Sequence[CorpusSession]) -> str:
    """The next session's that is of another kind."""
    place = sessions.index(session)
    targets = (each.target for each in (*sessions[place:], *sessions[:place]))
    return next((each for each in targets if proposable(each) not in ("", proposable(session.target))), "")
