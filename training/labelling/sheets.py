"""Numbered sheets for a labeller to read, and the checking of its answers."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from mi_observer.observer_core.dialogue import text_of
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.labelling.labels import MEANINGS, UNUSABLE, ModelLabel, ModelRating, labelled_line
from mi_observer.training.sessions import CorpusSession

LINES_PER_SHEET = 400
_RATED = re.compile(r"^S(\d+) ((?:[1-5] ){4})(\S.*)$", re.MULTILINE)


def write_sheets(sessions: Iterable[CorpusSession], folder: Path, name: str) -> None:
    """Write `NAME-NN.txt` to be read and `NAME-NN.json` with each line's place. No human label is shown."""
    sheets: list[tuple[list[str], list[tuple[str, str, int, int]]]] = []
    for session in sessions:
        if not sheets or len(sheets[-1][1]) >= LINES_PER_SHEET:
            sheets.append(([], []))
        text, places = sheets[-1]
        text.append(f"# S{len({place[0] for place in places}) + 1}")
        for words in session.cut():
            places.append((session.id, words[0].speaker, words[0].start, words[-1].end))
            text.append(f"{len(places)} {words[0].speaker[0].upper()} {text_of(words)}")
    folder.mkdir(parents=True, exist_ok=True)
    for number, (text, places) in enumerate(sheets, 1):
        (folder / f"{name}-{number:02}.txt").write_text("\n".join(text) + "\n", encoding="utf-8")
        (folder / f"{name}-{number:02}.json").write_text(json.dumps(places), encoding="utf-8")


def read_answers(answers: Path) -> tuple[list[ModelLabel], list[ModelRating]]:
    """Read `NAME-NN.answers`. A skipped line or the other role's label shows a labeller that lost its place."""
    places = json.loads(answers.with_suffix(".json").read_text(encoding="utf-8"))
    text = answers.read_text(encoding="utf-8")
    given = dict(re.findall(r"(\d+)\s+([A-Z]+)", _RATED.sub("", text)))
    labels = [ModelLabel._make([*place, given.get(str(number), "")]) for number, place in enumerate(places, 1)]
    if wrong := [str(number) for number, label in enumerate(labels, 1) if not _fits(label)]:
        raise ObserverError(f"{answers.name}: a missing, unknown or other role's label on lines {' '.join(wrong)}.")
    sessions = dict(enumerate(dict.fromkeys(label.session for label in labels), 1))
    rated = {int(n): (target.strip(), tuple(map(int, ratings.split()))) for n, ratings, target in _RATED.findall(text)}
    if unrated := [f"S{number}" for number in sessions if number not in rated]:
        raise ObserverError(f"{answers.name}: no ratings and target for {' '.join(unrated)}.")
    return labels, [ModelRating(session, *rated[number]) for number, session in sessions.items()]


def _fits(label: ModelLabel) -> bool:
    name = label.model_label
    return name == UNUSABLE or (name in MEANINGS and labelled_line(name, "").role == label.role)
