from datetime import timedelta

import pytest
from coaching.sessions import GOOD, OPEN, PUSHY, QUIZ, save
from library.made_up import PASSPHRASE, new_library
from live.driving import start_recording
from msgspec import structs
from PySide6.QtWidgets import QLabel, QPushButton
from week.stand_ins import form, page, settle

from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import for_export
from mi_observer.observer_core.library.trends import attempts, standing_goal, trend

REFLECT = "Reflect before you ask again"


@pytest.fixture
def library(tmp_path):
    yield (made := new_library(tmp_path))
    made.close()


def words_on(widget):
    return " ".join(each.text() for each in widget.findChildren(QLabel) if each.isVisible())


def test_a_step_is_the_next_sessions_goal_and_its_report_says_how_it_went(library):
    first, again, better = (save(library, script) for script in (QUIZ, QUIZ, GOOD))
    cards = library.cards()
    assert for_export(first, cards)[1].earlier_goal == ""
    assert for_export(again, cards)[1].earlier_goal_outcome.startswith("Not yet reached")
    details = for_export(better, cards)[1]
    assert details.earlier_goal == REFLECT and details.earlier_goal_outcome.startswith("Reached")
    before, now = details.earlier_goal_outcome.split("This time")
    assert "no reflections, 6 questions" in before and "4 reflections, 3 questions" in now
    assert [each.reached for each in attempts(cards, "Tess", "real", 6)] == [False, True]


def test_a_step_stays_with_its_clinician_and_is_not_shown_to_a_blind_coder(library):
    session = save(library, QUIZ)
    assert standing_goal(library.cards(), "Tess") and standing_goal(library.cards(), "Olga") is None
    Editor(session, library.me).blind = True
    assert standing_goal(library.cards(), "Tess") is None


def test_a_persons_goal_comes_first_until_it_is_reached_or_lapses(library):
    Editor(save(library, QUIZ), library.me).set_goal("Talk less", "therapist_talk_share", 35)
    later = save(library, PUSHY[:7])
    newest, oldest = library.cards()
    assert standing_goal([newest, oldest], "Tess").text == "Talk less"
    assert for_export(later, library.cards())[1].goal.startswith("Talk less")
    stale = structs.replace(oldest, goal=structs.replace(oldest.goal, at=oldest.goal.at - timedelta(29)))
    stale = structs.replace(stale, facts=structs.replace(stale.facts, created=stale.goal.at - timedelta(1)))
    assert standing_goal([newest, stale], "Tess").choice == newest.step
    reached = save(library, QUIZ)
    assert standing_goal(library.cards(), "Tess").text == REFLECT and not for_export(reached, library.cards())[1].goal


def test_the_window_leads_from_the_step_to_the_live_goal_and_the_trend(desk, qtbot, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    window = desk.open("tess")
    window.workspace.unlock_unasked(create=True)
    name = window.workspace.preferences.settings.name
    script = [(code, f"<b>{text}</b>") for code, text in PUSHY]
    window.open_review(save(window.workspace.library, script, clinician=name).id)
    settle(window)
    panel = window.review.tabs.currentWidget()
    assert "You: “<b>You have to stop" in words_on(panel.step) and "What went well" in words_on(panel)
    panel.step.another.click()
    panel.step.quotes.findChildren(QPushButton)[-1].click()
    assert window.review.transcript.row == 6
    with qtbot.waitSignal(panel.retake_wanted) as asked:
        panel.retry.click()
    assert asked.args == [6]
    form(window).reject()
    window.review.editor.set_code([2, 6, len(script) - 1], "GI")
    window.review.refresh()
    settle(window)
    assert panel.step.title.text() == REFLECT

    live = page(window, "Live")
    start_recording(window, view="Goal")
    desk.card.speak(25)
    qtbot.waitUntil(lambda: len(live.dialogue.lines.utterances) == 12, timeout=20_000)
    shown = words_on(live.small)
    assert REFLECT in shown and "So far: about 1 reflection" in shown and "talk share" not in shown
    assert not live.dialogue.isVisible()
    live.small.stop_button.click()
    qtbot.waitUntil(lambda: "This time" in live.goal.text(), timeout=20_000)
    trends = page(window, "Trends")
    assert REFLECT in words_on(trends.history)


def test_a_goal_and_its_trend_go_by_the_scheme_that_the_report_shows(library):
    Editor(save(library, QUIZ), library.me).set_goal("", "reflection_to_question", 1)
    seeking = [(*line, "SEEK") if line == OPEN else line for line in GOOD]
    session = save(library, seeking, miti=True, scheme="miti")
    assert "4 reflections, 1 question" in for_export(session, library.cards())[1].earlier_goal_outcome
    latest = trend(library.cards(), "Tess", "real", "reflection_to_question")[-1]
    assert latest.figure.value == 4 and latest.new_model
