"""The benchmark's parts, put together."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from tqdm import tqdm

from mi_observer.observer_core.coding.coder import Coder
from mi_observer.training.benchmark.aiming import target_report
from mi_observer.training.benchmark.contrasts import contrast_report
from mi_observer.training.benchmark.experts import against_experts, ratings_against
from mi_observer.training.benchmark.reading import Reader, percent
from mi_observer.training.benchmark.reference import against_reference, as_labelled
from mi_observer.training.benchmark.reviewing import error_after_review
from mi_observer.training.evaluation import report, standard_rows
from mi_observer.training.sessions import CorpusSession, said
from mi_observer.training.target_model import proposable


def full_report(sessions: Sequence[CorpusSession], split: str, coder: Coder) -> dict[str, Any]:
    chosen, reader = [session for session in sessions if session.split == split], Reader(coder)
    began = time.monotonic()
    lines = sum(len(reader.cut(session)) for session in tqdm(_of(chosen, "annomi"), "Coding"))
    seconds = round(800 * (time.monotonic() - began) / lines) if lines else None
    proposed = [(coder.propose_target(said(s.lines)), proposable(s.target)) for s in _of(chosen, "annomi")]
    return {
        "seconds for 800 lines": seconds,
        **session_report(chosen, reader),
        "proposed targets": {
            "percent of sessions given one": percent(bool(ours) for ours, _ in proposed),
            "percent of those right": percent(ours == theirs for ours, theirs in proposed if ours),
        },
        **target_report(chosen, reader),
        **contrast_report(chosen, reader),
        **line_report(chosen, split, reader),
    }


def line_report(
    sessions: Sequence[CorpusSession], split: str, reader: Reader, rewrite: Callable[[str], str] = str
) -> dict[str, Any]:
    """The standard scores, with each session's rows coded as `observer analyze --keep-rows` codes them."""
    codings = []
    for session in tqdm([s for s in sessions if s.split == split and any(x.standard for x in s.lines)], "Coding"):
        found = reader.codings(tuple((line.role, rewrite(line.text)) for line in session.lines))
        codings += [coding for coding, line in zip(found, session.lines, strict=True) if line.standard]
    return report(standard_rows(sessions, split), codings)


def session_report(sessions: Sequence[CorpusSession], reader: Reader) -> dict[str, Any]:
    """`sessions` are of one split."""
    annomi = [(session, reader.cut(session)) for session in tqdm(_of(sessions, "annomi"), "Coding")]
    cut, reference, made_up = (
        [(session, reader.rows(session)) for session in _of(sessions, corpus) if not session.contrast]
        for corpus in ("annomi_cut", "reference", "made_up_checks")
    )
    again = {session.id.partition(":")[2]: as_labelled(session) for session in _of(sessions, "reference_again")}
    twice = [(s, again[name]) for s, _ in reference if (name := s.id.partition(":")[2]) in again]
    return {
        "against experts": against_experts(annomi),
        "ratings against experts": ratings_against(annomi, "expert_ratings"),
        "ratings against the model-labelled reference": ratings_against(reference, "model_ratings"),
        "MITI against the model-labelled reference": against_reference(reference),
        "MITI on made-up sessions": against_reference(made_up),
        "the reference against its second reading": against_reference(twice),
        "error after a fifth is reviewed": error_after_review(cut),
    }


def _of(sessions: Sequence[CorpusSession], corpus: str) -> list[CorpusSession]:
    return [session for session in sessions if session.corpus == corpus]
