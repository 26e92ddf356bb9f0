"""AnnoMI (Wu et al. 2022, 2023): demonstration sessions whose turns were labelled by MI experts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from mi_observer.observer_core.codes import Code
from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows, split_of

_CLIENT: dict[str, Code] = {"neutral": "FN", "change": "CHANGE", "sustain": "SUSTAIN"}
_QUESTION: dict[str, tuple[Code, ...]] = {"open": ("QUO",), "closed": ("QUC",)}
_REFLECTION: dict[str, tuple[Code, ...]] = {"simple": ("RES",), "complex": ("REC",)}
# AnnoMI has no FA, MIA or MIN, so these kinds only narrow the choice.
_INPUT: dict[str, tuple[Code, ...]] = {
    "information": ("GI",),
    "advice": ("MIA", "MIN"),
    "options": ("GI", "MIA", "MIN"),
    "negotiation": ("GI", "MIA", "MIN"),
}
_OTHER: tuple[Code, ...] = ("FA", "MIA", "MIN")
_CALLS_EVERY_QUESTION_OPEN = "3"


def read(corpora: Path) -> Iterator[CorpusSession]:
    transcripts: dict[str, dict[int, list[dict[str, str]]]] = defaultdict(lambda: defaultdict(list))
    for row in read_rows(corpora / "annomi" / "AnnoMI-full.csv"):
        transcripts[row["transcript_id"]][int(row["utterance_id"])].append(row)
    for name, turns in transcripts.items():
        if split := split_of(f"annomi:{name}"):
            lines = tuple(_line(turns[index]) for index in sorted(turns))
            rows = [row for annotations in turns.values() for row in annotations]
            yield CorpusSession(f"annomi:{name}", split, lines, rows[0]["mi_quality"], expert_counts=_counts(rows))


def _counts(rows: list[dict[str, str]]) -> tuple[dict[str, int], ...]:
    by_expert: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        seen = [kind for kind in ("reflection", "question") if row[f"{kind}_exists"] == "True"]
        seen += [row["reflection_subtype"], row["client_talk_type"]]
        seen += [row["question_subtype"]] * (row["annotator_id"] != _CALLS_EVERY_QUESTION_OPEN)
        by_expert[row["annotator_id"]].update(seen)
    return tuple(map(dict, by_expert.values()))


def _line(annotations: list[dict[str, str]]) -> CorpusLine:
    """Where several experts labelled a turn, their commonest reading stands."""
    behaviours = Counter(map(_behaviours, annotations)).most_common(1)[0][0]
    codes = tuple(dict.fromkeys(code for behaviour in behaviours for code in behaviour))
    return CorpusLine(
        "client" if annotations[0]["interlocutor"] == "client" else "therapist",
        " ".join(annotations[0]["utterance_text"].split()),
        codes,
        by_people=True,
        behaviours=behaviours,
        standard=len(codes) == 1,
    )


def _behaviours(row: dict[str, str]) -> tuple[tuple[Code, ...], ...]:
    if row["interlocutor"] == "client":
        return ((_CLIENT[row["client_talk_type"]],),)
    question = _QUESTION.get(row["question_subtype"])
    if question and row["annotator_id"] == _CALLS_EVERY_QUESTION_OPEN:
        question = ("QUC", "QUO")
    found = (question, _REFLECTION.get(row["reflection_subtype"]), _INPUT.get(row["therapist_input_subtype"]))
    return tuple(behaviour for behaviour in found if behaviour) or (_OTHER,)
