"""A made-up session that people have worked on, and every way of getting it out."""

import zipfile
from dataclasses import replace

from library.made_up import analysis, record
from pypdf import PdfReader

from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.review.samples import Sample
from mi_observer.observer_core.schemes import MITI

ANN, BEN = Person("a1a1", "Ann"), Person("b2b2", "Ben")
_IN_MITI = {"QUO": "Q", "QUC": "Q", "REC": "CR", "MIN": "PERSUADE", "GI": "GI"}
OUTPUTS = {  # the place's name, and the command that writes there
    **{f"session{end}": "export ID PLACE" for end in (".json", ".csv", ".xlsx", ".vtt", ".html", ".eaf")},
    "session.casaa": "export ID PLACE --coded-by Ann",
    "form.docx": "miti form ID PLACE --by Ann",
    "form.pdf": "miti form ID PLACE --by Ann",
    **{f"cohort{end}": "cohort --export PLACE" for end in (".csv", ".xlsx", ".pdf")},
    **{f"agreement{end}": "agreement --out PLACE" for end in (".csv", ".xlsx")},
    "study": "study PLACE --words --identified",
}
PRINTED = (
    *("sessions --json", "cohort", "cohort --json --trainee Tess", "history"),
    *("miti compare ID", "miti compare ID --json", "agreement --with-model --disagreements --json"),
)


def in_doubt(line):
    """As a coder with a MITI head would leave it, unsure between its code and a simple reflection."""
    if line.role != "therapist":
        return line
    return replace(line, by_scheme={"miti": {_IN_MITI[line.code]: 0.55, "SR": 0.45}})


def modelled(library, repeats=1, *, proposed="", **details):
    session = record(library, 0.1, **{"scheme": "miti", "target": "" if proposed else "drinking less"} | details)
    made, target = analysis(repeats), proposed or session.facts.details.target
    lines = tuple(map(in_doubt, made.utterances))
    session.save_analysis(replace(made, utterances=lines, scheme="miti", target=target, target_proposed=bool(proposed)))
    return session


def code_formally(session, person, other="Q", target="drinking less"):
    """They agree with the model, but give `other` where it has a question."""
    editor = Editor(session, person)
    editor.begin_coding(Sample(), target, blind=False, capacity=None)
    keys = {
        row: _IN_MITI[line.modelled.code]
        for row, line in enumerate(session.reviewed.lines)
        if line.said.role == "therapist"
    }
    for key in set(keys.values()):
        editor.set_key([row for row in keys if keys[row] == key], MITI, other if key == "Q" else key)
    for name in MITI.ratings:
        editor.rate(name, 4)
    editor.finish_coding()
    return editor


def run(observer, command, session, place="", *more):
    return observer(*({"ID": session.id, "PLACE": place}.get(word, word) for word in command.split()), *more)


def text_of(path):
    if path.is_dir():
        return " ".join(map(text_of, path.iterdir()))
    if path.suffix == ".pdf":
        return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            return " ".join(archive.read(name).decode(errors="replace") for name in archive.namelist())
    return path.read_bytes().decode(errors="replace")


def everything_out(observer, session, folder):
    """By each command or file. A refusal counts as its output."""
    folder.mkdir()
    found = {command: " ".join(run(observer, command, session)[1:]) for command in PRINTED}
    for name, command in OUTPUTS.items():
        status, *said = run(observer, command, session, folder / name)
        found[name] = " ".join(said) + ("" if status else text_of(folder / name))
    return found


def holding(word, outputs):
    return {name for name, text in outputs.items() if word in text}
