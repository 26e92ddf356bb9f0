"""Which sessions and labels a run may use: cross-validation's folds, and a share of the labels."""

import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.sessions import CorpusLine, CorpusSession

TARGETS = ("annomi", "automisc", "own")  # the corpora that people labelled
FOLDS = 5
_STRETCH = 10  # lines that keep or lose their labels together, as a person codes a passage and not scattered lines


def in_fold(sessions: Sequence[CorpusSession], fold: int | None) -> list[CorpusSession]:
    """Train and dev are pooled, and a fifth of their sessions becomes the test split. The real one is left out.

    Copies of a held-out session in other corpora are left out too, so that pretraining cannot read them.
    """
    if fold is None:
        return list(sessions)
    pooled = [session for session in sessions if session.split != "test"]
    groups = sorted({_group(session) for session in pooled if session.corpus in TARGETS})
    if len(groups) < FOLDS:
        raise ObserverError(f"Cross-validation needs {FOLDS} labelled sessions, and the data has {len(groups)}.")
    random.Random(0).shuffle(groups)
    held_out = set(groups[fold::FOLDS])
    return [
        replace(session, split="test" if _group(session) in held_out else "train")
        if session.corpus in TARGETS
        else session
        for session in pooled
        if session.corpus in TARGETS or _group(session) not in held_out
    ]


def with_label_share(
    sessions: Sequence[CorpusSession], corpora: Sequence[str], share: float, seed: int
) -> list[CorpusSession]:
    """The other training lines stay as history. With one seed, a larger share holds every smaller one."""
    if share == 1:
        return list(sessions)
    trained = [place for place, s in enumerate(sessions) if s.split == "train" and s.corpus in corpora]
    labelled = [(place, row) for place in trained for row, line in enumerate(sessions[place].lines) if line.codes]
    stretches = sorted({(place, row // _STRETCH) for place, row in labelled})
    random.Random(seed).shuffle(stretches)
    order = {stretch: rank for rank, stretch in enumerate(stretches)}
    labelled.sort(key=lambda line: order[line[0], line[1] // _STRETCH])
    kept, chosen = set(labelled[: max(round(share * len(labelled)), 1)]), list(sessions)
    for place in trained:
        lines = enumerate(sessions[place].lines)
        kept_lines = tuple(line if (place, row) in kept else CorpusLine(line.role, line.text) for row, line in lines)
        chosen[place] = replace(sessions[place], lines=kept_lines)
    return chosen


def _group(session: CorpusSession) -> str:
    """AutoMISC's spoken sessions are HLQC's, under the same names."""
    name = session.id.replace("_cut:", ":", 1).replace("automisc:", "hlqc:", 1)
    return _groups().get(name, name)


@cache
def _groups() -> dict[str, str]:
    lines = Path(__file__).with_name("groups.txt").read_text(encoding="utf-8").splitlines()
    return {name: line.split()[0] for line in lines if not line.startswith("#") for name in line.split()}
