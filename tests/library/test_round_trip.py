"""From one library, through each export that can be imported, into another."""

import pytest
from library.made_up import FakeModels, details, finish, new_library

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.export import export
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.formats.preparing import prepare
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.formats.saved import saved_document
from mi_observer.observer_core.library.adding import Addition, add
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import MITI

SAME = ("start", "end", "role", "text", "code", "substantive", "reviewed", "coded_by", "scored", "miti")


@pytest.fixture
def worked_on(session, editor):
    editor.set_code([0], "MIA", True)
    Editor(session, Person("sam", "Sam Łee")).set_code([2], "RES")
    Editor(session, Person("sam", "Sam Łee")).set_key([5], MITI, "SEEK")
    editor.set_text(1, "=I (laughing) said: no, [NAME].")
    editor.toggle_not_mi([3, 4])
    editor.toggle_off_target(6)
    editor.set_role([9], "other")
    finish(session, FakeModels())
    return session


def as_it_stands(session):
    document = saved_document(for_export(session)[0])
    return [{key: line.get(key) for key in SAME} for line in document["utterances"]], document["summary"]


@pytest.mark.parametrize("kind", [".json", ".csv", ".xlsx", ".vtt"])
def test_turns_codes_authors_scores_and_stretches_left_out_come_back(kind, worked_on, tmp_path):
    export(path := tmp_path / f"a{kind}", *for_export(worked_on))
    addition = Addition(Import("a", path), prepare(read_transcript(path)), details())
    finish(again := add(new_library(tmp_path / "other", "Olga"), addition, FakeModels()).session, FakeModels())
    lines, scores = as_it_stands(worked_on)
    assert [line["scored"] for line in lines].count(False) == 2
    assert {line["coded_by"] for line in lines} >= {"Tess", "Sam Łee"}
    lines_again, scores_again = as_it_stands(again)
    assert [(before, after) for before, after in zip(lines, lines_again, strict=True) if before != after] == []
    assert scores_again == scores


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        (".csv", "\n", "\n  \n"),
        (".csv", '"therapist"', '"Therapist."'),
        (".csv", "coded_by", "Coded by"),
        (".json", '"format": 1', '"format": 1.0'),
        (".vtt", "\n", " \n"),
        (".vtt", "[NAME]", "Jo"),
    ],
)
def test_peoples_work_outlasts_small_changes_to_an_export(kind, old, new, worked_on, tmp_path):
    export(path := tmp_path / f"a{kind}", *for_export(worked_on))
    clean = prepare(read_transcript(path))
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    changed = prepare(read_transcript(path))
    assert changed.codings == clean.codings and len(clean.codings) == 2
    assert [row for row, line in enumerate(changed.utterances) if not line.scored] == [3, 4]


@pytest.mark.parametrize(("kind", "old", "cause"), [(".csv", '"client"', "row 3 "), (".vtt", "</v>", "its captions")])
def test_an_export_too_damaged_to_keep_that_work_is_refused(kind, old, cause, worked_on, tmp_path):
    export(path := tmp_path / f"a{kind}", *for_export(worked_on))
    path.write_bytes(path.read_bytes().replace(old.encode(), b"Rob", 1))
    with pytest.raises(ObserverError, match=cause):
        read_transcript(path)
