"""Adding what the library already holds."""

import numpy as np
import pytest
from library.made_up import SECOND, FakeModels, add_text, codes, details, everything_inside, finish, texts, tone
from live.driving import write_wav

from mi_observer.observer_core.agreement.work import coders_in
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.schemes import MISC

TURNS = [("Therapist", "Thanks for coming. What brings you here?"), ("Client", "My brother Bartholomew. He worries.")]
TYPED = "\n".join(f"{who}: {text}" for who, text in TURNS)


def table(*labels):
    return "\n".join(["speaker,text,code", *(f"{w},{t},{c}" for (w, t), c in zip(TURNS, labels, strict=True))])


def test_two_coders_files_with_one_name_stay_two_coders(library, tmp_path):
    for labels in (("QUO", "FN"), ("QUC", "FN"), ("QUO", "FN"), ("QUC", "FN")):
        session = add_text(library, tmp_path / "codes.csv", table(*labels)).session
    first, second, _ = coders_in(session.reviewed, MISC)
    assert (first.name, second.name, len(session.log)) == ("codes", "codes (2)", 4)
    assert [session.reviewed.lines[0].code_by(each.id).choice for each in (first, second)] == ["QUO", "QUC"]


def test_a_named_coders_later_table_brings_their_codes_up_to_date(library, tmp_path):
    for label in ("QUO", "QUC"):
        session = add_text(library, tmp_path / "codes.csv", table(label, "FN"), coded_by="Ann").session
    assert codes(session) == ["QUC", "FN"] and len(coders_in(session.reviewed, MISC)) == 2


@pytest.mark.parametrize("timed", [False, True])
def test_a_table_of_whole_turns_joins_the_transcript_that_was_cut_into_sentences(library, tmp_path, timed):
    cues = [f"00:00:0{4 * n}.000 --> 00:00:0{4 * n + 4}.000\n<v {w}>{t}</v>\n" for n, (w, t) in enumerate(TURNS)]
    if timed:
        recording = write_wav(tmp_path / "a.wav", tone(8))
        session = add_text(library, tmp_path / "a.vtt", "\n".join(["WEBVTT\n", *cues]), recording=recording).session
    else:
        session = add_text(library, tmp_path / "a.txt", TYPED).session
    assert len(texts(session)) == 4
    added = add_text(library, tmp_path / "sam.csv", table("QUO", "CHANGE"), coded_by="Sam")
    assert added.session is session and len(library.cards()) == 1 and "codes added: 2" in added.message
    assert (texts(session), codes(session)) == ([text for _, text in TURNS], ["QUO", "CHANGE"])


def test_adding_again_takes_new_details_and_keeps_those_that_were_not_given(library, tmp_path):
    first = details(client="A", consent_to_share=None, kind="role-play")
    add_text(library, tmp_path / "a.txt", TYPED, details=first)
    again = details(client="B", target="", clinician="Olga", consent_to_record=None)
    held = add_text(library, tmp_path / "a.txt", TYPED, details=again, stated=frozenset({"clinician"})).session
    about = held.facts.details
    assert (about.client, about.clinician, about.kind, about.target) == ("B", "Olga", "role-play", "drinking less")
    assert about.consent_to_share and about.consent_to_record == first.consent_to_record


def test_adding_again_brings_back_what_expired_but_not_what_was_erased(library, tmp_path):
    cues = [f"00:00:{9 * n:02}.000 --> 00:00:{9 * n + 4:02}.000\n<v {w}>{t}</v>\n" for n, (w, t) in enumerate(TURNS)]
    files = tmp_path / "a.vtt", "\n".join(["WEBVTT\n", *cues])
    recording = write_wav(tmp_path / "a.wav", tone(14))
    session = add_text(library, *files, recording=recording).session
    editor = Editor(session, library.me)
    editor.set_code([1], "QUC")
    editor.erase([2])
    before = texts(session), codes(session)
    session.expire_words()
    assert "what had expired is back" in add_text(library, *files, recording=recording).message
    finish(session, FakeModels())
    assert (texts(session), codes(session)) == before and "barthol" not in everything_inside(session.database)
    assert session.sound.read(0, SECOND).any() and np.abs(session.sound.read(9 * SECOND, 4 * SECOND)).max() < 1e-3


def test_search_finds_a_word_in_a_script_without_spaces(library, session, editor):
    editor.comment(0, "她说想要戒烟了ok")
    assert [len(library.cards(query)) for query in ("戒烟", "想要戒烟", "了", "ok", "烟戒")] == [1, 1, 1, 1, 0]
