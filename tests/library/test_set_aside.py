"""A transcript's titles and notes are kept with its session, and guarded as its words are."""

import json

import pytest
from library.made_up import FakeModels, add_text, everything_inside, finish, reopened, send

from mi_observer.observer_core.formats.export import export
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import for_export

TYPED = "Visit of Bartholomew\nTherapist: What brings you here?\nClient: My brother. (Points at Zebedee.) He worries."
PASSAGES = ["Visit of Bartholomew", "(Points at Zebedee.)"]


@pytest.fixture
def typed(library, tmp_path):
    session = add_text(library, tmp_path / "a.txt", TYPED).session
    finish(session, FakeModels(), again=True)
    return session


def exported(session, path):
    export(path, *for_export(session), overwrite=True)
    account = json.loads(path.read_bytes())["set_aside"]
    assert account["words"] == {"header": 3, "label": 2, "note": 3}
    return [passage["text"] for passage in account["passages"]]


def test_they_are_kept_and_exported_until_a_line_is_edited(typed, library, tmp_path):
    assert exported(typed, tmp_path / "a.json") == PASSAGES
    Editor(typed, library.me).set_text(1, "My NAME.")
    assert exported(typed, tmp_path / "a.json") == []
    assert [each.text for each in reopened(library).open(typed.id).analysis.set_aside.passages] == PASSAGES


@pytest.mark.parametrize("how", ["erase", "expire", "hand over"])
def test_they_do_not_outlast_the_words_or_travel(how, typed, library, sam, path, tmp_path):
    assert "zebedee" in everything_inside(typed.database)
    if how == "erase":
        Editor(typed, library.me).erase([0])
    elif how == "expire":
        typed.expire_words()
    else:
        typed = send(library, typed, sam, path)
    inside = everything_inside(typed.database)
    assert "zebedee" not in inside and "bartholomew" not in inside
    assert exported(typed, tmp_path / "a.json") == []
