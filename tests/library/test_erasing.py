"""An erased passage is gone from every place that held it, and nothing else is."""

import re
from dataclasses import replace

import numpy as np
import pytest
from library.made_up import (
    SECOND,
    FakeModels,
    add_text,
    analysis,
    codes,
    everything_inside,
    finish,
    no_room,
    send,
    texts,
    tone,
)
from live.driving import write_wav

from mi_observer.observer_core.coding.coded import utterance_from
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.writing import CannotWrite

CUES = [
    (1, 5, "Therapist", "Hello there, and welcome back to the clinic. Sit."),
    (7, 15, "Client", "I lost my debit card. It was a long and really quite dreadful week."),
    (19, 23, "Therapist", "Tell me more."),
]


def shifted(original, by):
    def moved(line):
        words = [replace(word, start=max(word.start + by, 0), end=max(word.end + by, 0)) for word in line.words]
        return replace(line, start=words[0].start, end=words[-1].end, words=tuple(words))

    return replace(original, utterances=tuple(map(moved, original.utterances)))


def test_where_word_times_were_guessed_the_whole_turns_sound_goes(library, tmp_path):
    cues = [f"00:00:{a:02}.000 --> 00:00:{b:02}.000\n<v {who}>{text}</v>\n" for a, b, who, text in CUES]
    recording = write_wav(tmp_path / "a.wav", tone(24))
    session = add_text(library, tmp_path / "a.vtt", "\n".join(["WEBVTT\n", *cues]), recording=recording).session
    before = texts(session)
    Editor(session, library.me).erase([row := before.index("I lost my debit card.")])
    assert texts(session) == before[:row] + before[row + 1 :]
    assert np.abs(session.sound.read(6 * SECOND, 10 * SECOND)).max() < 1e-3  # a second beyond the cue, each way
    assert (
        np.abs(session.sound.read(4 * SECOND, SECOND)).max() > 0.2 < np.abs(session.sound.read(17 * SECOND, 99)).max()
    )


@pytest.mark.parametrize(("row", "left"), [(2, "NAME says so."), (1, "It helps me, whatever NAME says.")])
def test_erasing_half_of_a_corrected_line_brings_back_nothing_that_was_edited_out(session, editor, row, left):
    editor.set_text(1, "NAME says so. It helps me, whatever NAME says.")
    editor.split(1, 3)
    editor.set_code([3 - row], "CHANGE")
    editor.comment(3 - row, "Worth a reflection")
    editor.erase([row])
    session.save_analysis(analysis())
    assert (texts(session)[1], codes(session)[1], len(texts(session))) == (left, "CHANGE", 12)
    assert session.reviewed.threads[0][0].text == "Worth a reflection" and not session.reviewed.misfits
    assert "barthol" not in everything_inside(session.database)


def test_an_earlier_analysis_loses_the_words_even_where_it_timed_them_differently(session, editor):
    words = [replace(word, start=word.start - 10_000, end=word.end - 10_000) for word in analysis().utterances[3].words]
    lines = list(analysis().utterances)
    lines[3] = utterance_from(words, "client", 3)
    session.save_analysis(replace(analysis(), utterances=tuple(lines)), origin="live")
    session.save_analysis(analysis(), origin="better pass")
    editor.erase([3])
    assert not re.findall(r"\bmost\b|evenings", everything_inside(session.database))
    assert texts(session)[2] == "Do you drink every evening?"


def test_a_quotation_goes_wherever_it_stands_and_however_late_it_arrives(library, session, editor, sam, path):
    theirs = send(library, session, sam, path)
    editor.comment(2, "Who is Bartholomew? Do you drink is closed, but too much so?")
    editor.give_feedback("notes", 'She said "it helps me", and you went on.')
    Editor(theirs, sam.me).comment(7, "Back to bartholomew's remark")
    editor.erase([1])
    send(sam, theirs, library, path)
    assert [thread[0].text for thread in session.reviewed.threads] == [
        "Who is [erased]? Do you drink is closed, but too much so?",
        "Back to [erased]'s remark",
    ]
    assert session.reviewed.feedback("notes")[0].text == 'She said "[erased] [erased] [erased]", and you went on.'
    assert not library.cards("bartholomew")


def test_the_erased_lines_code_goes_with_it_and_an_export_says_so(session, editor):
    editor.set_code([1], "CHANGE")
    editor.erase([1])
    assert not session.reviewed.misfits and session.reviewed.reviewed_share == 0
    assert any("erased" in warning for warning in for_export(session)[0].warnings)


def test_a_result_that_was_on_its_way_does_not_bring_the_words_back(session, editor):
    editor.set_text(1, "Bartholomew says so.")
    asked = [line.modelled for line in session.reviewed.lines]
    editor.erase([1])
    session.save_recodes(FakeModels().code(asked, None).utterances)
    session.save_analysis(shifted(analysis(), -SECOND // 3))
    finish(session, FakeModels())
    assert "barthol" not in everything_inside(session.database) and "My" not in " ".join(texts(session))


def test_a_new_analysis_keeps_the_neighbours_words_that_reach_a_little_into_an_erasure(session, editor):
    editor.erase([1])
    before = texts(session)
    for by in (-SECOND // 20, SECOND // 20):
        session.save_analysis(shifted(analysis(), by))
        assert texts(session) == before


def test_an_erasure_that_a_full_disk_refuses_changes_nothing(library, session, editor):
    before = texts(session)
    with no_room(), pytest.raises(CannotWrite):
        editor.erase([1])
    assert texts(library.open(session.id)) == before and session.sound.read(2 * SECOND, SECOND).max() > 0.2
