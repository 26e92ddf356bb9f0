from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from library.made_up import MODELS, SECOND, analysis, record
from msgspec import structs

from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.trends import standing_goal, trend
from mi_observer.observer_core.review.check_first import check_first
from mi_observer.observer_core.review.goals import goal_outcome
from mi_observer.observer_core.review.measures import MEASURES, figures
from mi_observer.observer_core.review.moments import moments
from mi_observer.observer_core.review.player import at_speed
from mi_observer.observer_core.review.reviewed import Reviewed


def test_moments(session, editor):
    editor.pin_at(3 * SECOND)
    assert [(moment.title, moment.rows) for moment in moments(session.reviewed)] == [
        ("Pinned by Tess", (1,)),
        ("3 closed questions in a row", (2, 4, 5)),
        ("Change talk, reflected", (6, 7)),
        ("A complex reflection", (7,)),
        ("Change talk, not reflected; next: MI non-adherent", (8, 9)),
        ("Possibly non-adherent", (9,)),
        ("Change talk, not reflected; next: Giving information", (10, 11)),
    ]


def test_check_first_weighs_doubt_by_its_effect_on_the_scores():
    lines = [replace(line, probabilities={line.code: 1.0}) for line in analysis().utterances]
    lines[11] = replace(lines[11], probabilities={"GI": 0.51, "FA": 0.49})  # doubtful, and in no score
    lines[2] = replace(lines[2], probabilities={"QUC": 0.9, "RES": 0.1})
    lines[4] = replace(lines[4], probabilities={"QUC": 0.55, "RES": 0.45})
    lines[5] = replace(lines[5], text="So you drink alone?")
    reviewed = Reviewed(replace(analysis(), utterances=tuple(lines)), ())
    assert [doubt.row for doubt in check_first(reviewed)] == [4, 5, 2]


def test_a_goal_applies_to_that_clinicians_later_sessions(library, session, editor):
    meanwhile = record(library, 1)
    editor.set_goal("Reflect it", "change_talk_reflected", 50)
    later = record(library, 1, clinician=" tess")
    cards = library.cards()
    assert standing_goal(cards, "Olga") is None and standing_goal(cards, "Tess", meanwhile.facts).text != "Reflect it"
    goal = standing_goal(cards, "tess", later.facts)
    assert goal_outcome(goal, figures(later.reviewed)) == (
        "This session: 33% (likely 0% to 50%; about 1 of 3 turns with change talk). "
        "Too uncertain to say until more lines are reviewed."
    )
    Editor(later, library.me).confirm(range(12))
    outcome = goal_outcome(goal, figures(later.reviewed))
    assert outcome == "This session: 33% (1 of 3 turns with change talk). Not yet reached, on few counts."
    assert "Reached" in goal_outcome(structs.replace(goal, number=30), figures(later.reviewed))


def test_every_figure_that_rests_on_codes_has_a_range_until_a_person_has_reviewed_them(session, editor):
    def doubted():
        return {name for name, figure in figures(session.reviewed).items() if MEASURES[name].range_text(figure)}

    assert doubted() == figures(session.reviewed).keys() - {"therapist_talk_share"}
    editor.confirm(range(12))
    assert not doubted()


def test_trends_keep_role_play_apart_and_mark_a_new_model(library):
    for day, kind, coder in [
        (3, "real", "b"),
        (1, "real", "a (int8)"),
        (2, "real", "a (float32)"),
        (2, "role-play", "c"),
    ]:
        session = record(library, 1, date=date(2026, 1, day), kind=kind)
        session.save_analysis(replace(analysis(), models=MODELS | {"coder": coder}))
    points = trend(library.cards(), "Tess", "real", "percent_open_questions")
    assert [(point.figure.value, point.new_model) for point in points] == [(25, False), (25, False), (25, True)]


@pytest.mark.parametrize("speed", [0.75, 1.0, 2.0])
def test_speed_changes_the_length_and_not_the_pitch(speed):
    recording = MemoryRecording()
    recording.append((0.3 * np.sin(2 * np.pi * 440 * np.arange(5 * SECOND) / SECOND)).astype(np.float32))
    played = np.concatenate(list(at_speed(recording, SECOND, speed)))
    assert len(played) == pytest.approx(4 * SECOND / speed, rel=0.03)
    assert np.abs(np.fft.rfft(played)).argmax() * SECOND / len(played) == pytest.approx(440, abs=3)
