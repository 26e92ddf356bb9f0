import json
import re
from types import SimpleNamespace

import docx
import pytest
from formal.worked import CODE_OF, ROUND, ROUND_COUNTS, code_all, every_count, session_of
from library.made_up import PASSPHRASE, SECOND
from pypdf import PdfReader

from mi_observer.app.cli import main
from mi_observer.observer_core.api import ObserverError, open_library
from mi_observer.observer_core.application.formal import Formal
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.review.coders import imported_person
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.review.samples import Sample
from mi_observer.observer_core.schemes import MITI

SAM, NAMESAKE = Person("aaaa1", "Sam Lee"), Person("bbbb2", "Sam Lee")


def text_of(path):
    if path.suffix == ".pdf":
        parts = [page.extract_text() for page in PdfReader(path).pages]
    else:
        document = docx.Document(path)
        parts = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
        parts += [paragraph.text for paragraph in document.paragraphs]
    return " ".join(" ".join(parts).split())


def formal_for(library, session, who):
    return Formal(SimpleNamespace(library=library), Editor(session, who))


def form_text(formal, by, path):
    formal.save_form(by, path, overwrite=True)
    return text_of(path)


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
def test_the_form_is_one_named_persons(library, tmp_path, suffix):
    session, path = session_of(library, ROUND * 3, miti_head=True), tmp_path / f"form{suffix}"
    sam = formal_for(library, session, SAM)
    sam.begin(sam.sample_from(0), "drinking less", blind=True, capacity="supervisor")
    code_all(sam)
    for name, rating in zip(MITI.ratings, (2, 3, 4, 5), strict=True):
        sam.rate(name, rating)
    sam.editor.comment(0, "Ask <b>one</b> at a time.\n\nThen\x0b wait, {nb}.")
    sam.editor.give_feedback("notes", "Zoë's pace is good. " * 300 + "The end.")
    sam.finish()
    for who in (NAMESAKE, library.me):
        (other := Editor(session, who)).rate("empathy", 1)
        other.comment(0, "Somebody else's comment")
    text = form_text(sam, None, path)
    for words in [
        "Coder Sam Lee (AAAA), supervisor",
        "Sample 0:00 to 20:00, chosen",
        "Target drinking less",
        "Method Blind",
        "coded all 62 of the clinician's lines. No figure here is an estimate.",
        "Also coded or rated by Sam Lee (BBBB), Tess.",
        "Empathy 5 of 5",
        "2.5 3.0 4.0 Below fair",
        "4.5 3.5 4.0 Good",
        "0.83 1.0 2.0 Below fair",
        "40.0% 40% 50% Fair",
        "Seek + AF + Emphasise 8",
        "Persuade + Confront 4",
        "Ask <b>one</b> at a time. Then wait, {nb}.",
        "The end.",
    ]:
        assert words in text
    for code, count in every_count(ROUND_COUNTS, 2).items():
        assert re.search(rf"{MITI.names[code]}( \(\w+\))? {count} Coded by", text)
    assert re.search(r"Coded on \d+ \w+ 2\d\d\d", text)
    assert "Somebody else" not in text and "about" not in text
    with pytest.raises(ObserverError, match=r"Choose from: Sam Lee \(AAAA\); Sam Lee \(BBBB\); Tess; The model"):
        sam.save_form("Sam Lee", path, overwrite=True)
    with pytest.raises(ObserverError, match="is a MITI form"):
        read_transcript(path)
    sam.editor.rate("empathy", 3)
    assert "Method Codes blind, but not every rating" in form_text(sam, None, path)


def test_estimates_say_so_and_are_never_a_persons_rating(library, tmp_path):
    path = tmp_path / "form.docx"
    sam = formal_for(library, session_of(library, ROUND, miti_head=True), SAM)
    sam.begin(Sample(), "", blind=False, capacity="supervisor")
    sam.code([0], "Q")
    text = form_text(sam, "sam  lee", path)
    assert "DRAFT" in text and "coded 1 of the clinician's 31 lines, and a model the rest" in text
    assert text.count("Partly estimated") == 14 and text.count("Not rated") == 4 and "4.6" not in text
    assert "With no target behaviour" in text and "treat the global ratings with caution" in text
    text = form_text(sam, "model", path)
    assert text.count("Model's estimate") == 18 and "Empathy about 4.6" in text and "Rated by" not in text

    sam = formal_for(library, session_of(library, ROUND), SAM)
    with pytest.raises(ObserverError, match="Nobody has coded"):
        sam.save_form(None, path, overwrite=True)
    sam.begin(Sample(), "drinking less", blind=False, capacity="supervisor")
    sam.code([0], "Q")
    text = form_text(sam, None, path)
    assert "Question (Q) 1 so far Incomplete" in text and "(SR + CR) / Q – 1.0 2.0 Incomplete" in text


def test_a_consensus_and_an_imported_coding_say_what_they_are(library, tmp_path):
    session, path = session_of(library, ROUND[:4]), tmp_path / "form.docx"
    Editor(session, SAM, for_consensus=True).set_key([0, 1, 2], MITI, "Q")
    Editor(session, imported_person("Ana")).set_key([0, 1, 2], MITI, "SR")
    text = form_text(formal := formal_for(library, session, library.me), None, path)
    assert "Consensus, recorded by Sam Lee" in text and "Agreed between coders" in text and "Question (Q) 1" in text
    text = form_text(formal, "Ana", path)
    assert "Imported from a file" in text and "Question (Q) 0" in text


def test_a_form_replaces_only_a_form(library, tmp_path):
    sam = formal_for(library, session_of(library, ROUND[:4]), SAM)
    sam.editor.rate("empathy", 3)
    docx.Document().save(thesis := tmp_path / "thesis.docx")
    for path, why in (
        (thesis, "left alone"),
        (tmp_path / "form.doc", r"\.pdf or \.docx"),
        (thesis / "a.pdf", "folder"),
    ):
        with pytest.raises(ObserverError, match=why):
            sam.save_form(None, path, overwrite=True)


def test_the_command(library, tmp_path, monkeypatch, capsys):
    def run(action, *more, status=0):
        assert main(["miti", action, session.id, *more]) == status
        return "".join(capsys.readouterr())

    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    session = session_of(library, ROUND * 3, miti_head=True)
    assert "Begin the coding first" in run("code", "1=Q", status=1)
    assert "minutes and seconds" in run("begin", "--blind", "--from", "5", status=1)
    assert "3:14 to 23:14, at random with seed 7" in run("begin", "--blind", "--seed", "7")
    shown = run("begin", "--blind", "--from", "0:00", "--as", "second coder")
    left = re.findall(r"(?m)^ *(\d+) .*Therapist  \? +(.*)$", shown)
    assert len(left) == 62 and "CONFRONT?" not in shown
    assert "blind" in run("compare", status=1)
    for wrong, why in (("4=Q", "the client's"), ("2=OQ", "not a MITI code"), ("999=Q", "not in"), ("2", "equals")):
        assert why in run("code", "1=Q", wrong, status=1)
    assert "1 to 5" in run("rate", "partnership=4", "empathy=6", status=1)
    assert " 0 of 62 lines coded" in " " + run("show").splitlines()[-1]
    run("code", *(f"{number}={CODE_OF[text].lower()}" for number, text in left))
    run("rate", "empathy=4")
    run("comment", "1", "One.", "Two.")
    run("finish")
    document = json.loads(run("compare", "--json"))
    own = document["codings"][0]
    assert (own["counts"], own["sample"], own["ratings"]) == (every_count(ROUND_COUNTS, 2), [0, 1200], {"empathy": 4})
    assert [each["value"] for each in document["judgements"] if each["kind"] == "comment"] == ["One.\n\nTwo."]
    assert "Empathy\n    Tess: 4\n" in run("compare")
    assert "Saved the form of Tess" in run("form", str(tmp_path / "form.docx"))
    assert "--overwrite" in run("form", str(tmp_path / "form.docx"), status=1)


def test_a_program(library, tmp_path):
    session = session_of(library, ROUND * 3)
    sam = formal_for(library, session, SAM)
    sam.begin(sam.sample_from(300 * SECOND), "drinking less", blind=False, capacity="supervisor")
    with open_library(PASSPHRASE) as opened:
        coding = opened.formal_coding(session.id)
        with pytest.raises(ObserverError, match="one way"):
            coding.begin("drinking less", blind=True, seed=0, whole=True)
        assert coding.begin("drinking less", blind=True, same_as="Sam Lee") == sam.coding.sample
        coding.code({line.index: CODE_OF[line.utterance.text] for line in coding.lines() if line.to_code})
        coding.feedback(strengths="Patient.")
        with pytest.raises(ObserverError, match="blind"):
            opened.judgements(session.id)
        coding.finish()
        own, sams = opened.miti_codings(session.id)
        assert (own.capacity, own.basis, own.counts) == ("clinician", "coded", coding.counts())
        assert (sams.basis, sams.scores["reflection_to_question"]) == ("incomplete", None)
        assert opened.judgements(session.id)[-1].value == "Patient."
        assert opened.miti_form(session.id, tmp_path / "form.docx") == "Tess"
