"""Why this code, Say it again and the forecast, in the real window."""

import numpy as np
import pytest
from library.made_up import PASSPHRASE, SCRIPT, SECOND, analysis, record
from live.driving import start_recording
from PySide6.QtGui import QFont
from week import stand_ins
from week.stand_ins import form, press, settle, type_and_enter

from mi_observer.observer_core.application.retake import turn_at
from mi_observer.observer_core.coding.opinions import explain_last, forecast_after
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.engine.messages import CodeText, ExplainLast, ForecastAfter, ReadReply, Update
from mi_observer.observer_core.errors import ObserverError

PATIENCE = 20_000


class Consultant:
    def code(self, context):
        words = " ".join(text for _, text in context)
        return Coding("REC", {"REC": 0.2 + 0.4 * ("matters" in words) + 0.3 * ("breakfast" in words)}, None, False)

    def forecast(self, context):
        return {"QUO": 0.1, "REC": 0.9} if context[-1][0] == "client" else {"QUO": 0.7, "REC": 0.3}


@pytest.fixture
def requests(monkeypatch):
    sent, send = [], stand_ins.EnginePipe.send

    def consulting(pipe, request):
        sent.append(request)
        send(pipe, request)
        if isinstance(request, ExplainLast):
            pipe._answer = Update(explanation=explain_last(request.utterances, Consultant()))
        elif isinstance(request, ForecastAfter):
            pipe._answer = Update(forecast=forecast_after(request.utterances, Consultant()))

    monkeypatch.setattr(stand_ins.EnginePipe, "send", consulting)
    return sent


@pytest.fixture
def window(desk, requests, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    return desk.open("tess")


@pytest.fixture
def review(window):
    window.workspace.unlock_unasked(create=True)
    window.open_review(record(window.workspace.library).id)
    settle(window)
    return window.review


def marked_in(passage):
    document = passage.document()
    blocks = map(document.findBlockByNumber, range(document.blockCount()))
    return [
        block.text()[part.start : part.start + part.length]
        for block in blocks
        for part in block.textFormats()
        if part.format.fontWeight() > QFont.Weight.Normal.value
    ]


def test_why_marks_words_in_the_line_and_its_history_and_does_not_hold_the_window(desk, window, review, qtbot):
    desk.engine_on = False
    press(window, 7, "W")
    why = form(window)
    assert why.code.text() == "Complex reflection" and not why.verdict.isVisible()
    assert all(part in why.reason.text() for part in ("gives back more", "daughter's breakfast", "nearest other code"))
    why.details.click()
    assert why.verdict.text().startswith("Waiting") and not marked_in(why.passage)
    desk.engine_on = True
    qtbot.waitUntil(lambda: "Complex reflection, and is 90% sure" in why.verdict.text(), timeout=PATIENCE)
    assert marked_in(why.passage) == ["breakfast.", "matters"]
    assert why.words.text().splitlines()[1] == "Without “breakfast” in an earlier line, it would be 60% sure."


def test_a_turn_is_the_therapists_run_of_lines_or_the_next_one():
    lines = analysis().utterances
    assert [turn_at(lines, row) for row in (0, 3, 4, 5)] == [range(1), *[range(4, 6)] * 3]
    with pytest.raises(ObserverError, match="nothing after"):
        turn_at(lines[:-1], 10)


def test_say_it_again_stops_before_the_turn_codes_in_context_and_changes_nothing(desk, window, review, requests, qtbot):
    lines, stored = review.session.reviewed.scored(), review.session.database.path
    before = {path: path.read_bytes() for path in stored.parent.glob(f"{stored.name}*")}
    press(window, 2, "R")
    again = form(window)
    qtbot.waitUntil(lambda: not again.player.playing, timeout=PATIENCE)
    assert len(np.concatenate(desk.card.played)) == pytest.approx(lines[2].start, abs=SECOND // 10)
    assert SCRIPT[2][2] not in again.passage.toPlainText()
    assert again.first.text.toPlainText().startswith(f"{SCRIPT[2][2]}\nClosed question\nA closed question can")

    type_and_enter(again.reply.field, "  ")
    assert again.reply.state.text().startswith("Type a reply first")
    type_and_enter(again.reply.field, "You feel a drink helps you <b>unwind</b>. What else helps?")
    qtbot.waitUntil(again.feedback.isVisible, timeout=PATIENCE)
    reflection, question = (each.splitlines() for each in again.second.text.toPlainText().split("\n\n"))
    assert reflection[:2] == ["You feel a drink helps you <b>unwind</b>.", "Complex reflection"]
    assert question[1] == "Open question" and "leaves the client room" in question[2]
    assert "Good" in again.feedback.headline.text()
    (asked,) = [request for request in requests if isinstance(request, ReadReply)]
    assert asked.cue.history == tuple(lines[:2]) and asked.cue.target == "drinking less"

    with qtbot.waitSignal(again.reply.answered, timeout=PATIENCE):
        type_and_enter(again.reply.field, "You drink too much, but it helps you unwind.")
    assert "repeats" in again.feedback.headline.text() and "Simple reflection" in again.second.text.toPlainText()

    again.reply.speak_button.click()
    desk.card.speak(3)
    again.reply.speak_button.click()
    spoken = f"{SCRIPT[0][2]}\nOpen question"
    qtbot.waitUntil(lambda: again.second.text.toPlainText().startswith(spoken), timeout=PATIENCE)
    assert not desk.card.listeners
    assert review.session.reviewed.scored() == lines
    assert before and before == {path: path.read_bytes() for path in before}

    again.reply.speak_button.click()
    assert desk.card.listeners
    window.lock()
    assert not desk.card.listeners


def test_review_forecasts_for_the_chosen_line_and_blind_coding_gets_no_help(window, review, requests, qtbot):
    forecast = review.practice.forecast
    forecast.wanted.click()
    for row, likeliest in [(1, "Complex reflection 90%"), (2, "Open question 70%")]:
        press(window, row)
        qtbot.waitUntil(lambda words=likeliest: f"with: {words}" in forecast.text.text(), timeout=PATIENCE)
        assert [r for r in requests if isinstance(r, ForecastAfter)][-1].utterances[-1].text == SCRIPT[row][2]
    review.editor.blind = True
    review.refresh()
    requests.clear()
    press(window, 7, "W", "R")
    assert not forecast.isVisible() and not any(
        isinstance(request, ExplainLast | ForecastAfter | CodeText) for request in requests
    )


def test_the_live_forecast_asks_nothing_until_it_is_switched_on(desk, window, requests, qtbot):
    forecast = window.live.results.forecast
    start_recording(window)
    desk.card.speak(25)
    qtbot.waitUntil(lambda: len(window.live.dialogue.lines.utterances) == 12, timeout=PATIENCE)
    settle(window)
    assert forecast.wanted.isVisible() and not forecast.text.isVisible()
    assert not any(isinstance(request, ForecastAfter) for request in requests)
    forecast.wanted.click()
    qtbot.waitUntil(lambda: "tend to go on with: Open question 70%" in forecast.text.text(), timeout=PATIENCE)
    settle(window)
