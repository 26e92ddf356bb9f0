"""Made-up dialogue, written and labelled by a language model, in the form that labelling/writing.md gives."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mi_observer.observer_core.schemes.misc import NON_ADHERENT
from mi_observer.training.labelling.labels import NO_TARGET, ModelRating, labelled_line
from mi_observer.training.sessions import CorpusLine, CorpusSession

_FOLDER = Path(__file__).parents[1] / "made_up"


def read(_corpora: Path, part: str = "") -> Iterator[CorpusSession]:
    """Each subfolder is a corpus of its own. A file with dev or test in its name is held out."""
    corpus = f"made_up_{part}" if part else "made_up"
    for file in sorted((_FOLDER / part).glob("*.txt")):
        split = next((word for word in file.stem.split("-") if word in ("dev", "test")), "train")
        for index, block in enumerate(file.read_text(encoding="utf-8").split("\n\n")):
            yield from sessions_in(block, f"{corpus}:{file.stem}-{index}", split)


def sessions_in(block: str, name: str, split: str) -> Iterator[CorpusSession]:
    """One for each of the block's targets and each of its possible replies."""
    rows = [row for row in block.splitlines() if row and not row.startswith("#")]
    headings = dict(row[2:].split(": ", 1) for row in rows if row.startswith("@ "))
    spoken = [row for row in rows if row[0] not in "@+"]
    replies = [row[2:] for row in rows if row.startswith("+ ")]
    targets = [target.strip() for target in headings.get("target", NO_TARGET).split("|")]
    ratings = tuple(map(int, headings.get("globals", "").split()))
    for place, stated in enumerate(targets if rows else ()):
        lines = tuple(_line(row, place) for row in spoken)
        target, taught = ModelRating(name, stated, ratings).as_taught()
        session = CorpusSession(name, split, lines, target=target, model_ratings=taught)
        if not replies:
            yield replace(session, id=f"{name}-{place}", contrast=True) if len(targets) > 1 else session
        history = tuple(CorpusLine(line.role, line.text) for line in lines)  # its labels are taught only once
        for number, row in enumerate(replies):
            reply = _line(row, place)
            reply = replace(reply, follows=False) if lines and reply.codes == (NON_ADHERENT,) else reply
            with_reply = (*(history if number else lines), reply)
            yield replace(session, id=f"{name}-{place}-{number}", lines=with_reply, contrast=True)


def _line(row: str, target: int) -> CorpusLine:
    labels, text = row.split(maxsplit=1)
    return labelled_line(labels.split("|")[target] if "|" in labels else labels, text)
