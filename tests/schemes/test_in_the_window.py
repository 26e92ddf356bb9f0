"""A scheme and a target, as a person meets them in the window."""

from dataclasses import replace

import pytest
from library.made_up import PASSPHRASE, SCRIPT, codes, record
from schemes.scripted import ScriptedCoder, new_engine
from week.stand_ins import EnginePipe, form, items, page, pick, press, settle, tab

from mi_observer.app.library import add_files
from mi_observer.app.wording import code_words
from mi_observer.observer_core.coding.coded import code_utterances
from mi_observer.observer_core.engine.messages import CodeText, Forget
from mi_observer.observer_core.formats.preparing import Choices, prepare
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.scores.following import DOES_NOT_FOLLOW

FENCE = 8


@pytest.fixture
def window(desk, monkeypatch):
    """Text goes to the real engine's code, with a coder that has every head."""
    coder, send = ScriptedCoder(), EnginePipe.send
    engine = new_engine(coder)

    def route(pipe, request):
        send(pipe, request)
        if isinstance(request, CodeText | Forget):
            pipe._answer = engine(request)

    monkeypatch.setattr(EnginePipe, "send", route)
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    desk.mishear = lambda heard, _: replace(heard, utterances=tuple(code_utterances(heard.utterances, coder)))
    page(window := desk.open("tess"), "Sessions")
    page(window, "Live")
    return window


@pytest.fixture
def work_done(window, qtbot):
    def wait():
        qtbot.waitUntil(lambda: all(task.done for task in window.workspace.queue.tasks), timeout=30_000)
        settle(window)

    return wait


@pytest.fixture
def add(window, work_done, tmp_path, monkeypatch):
    monkeypatch.setattr(
        add_files, "confirm_transcript", lambda path, _: prepare(read_transcript(path), Choices(keep_rows=True))
    )

    def add(rows=SCRIPT, target=""):
        (path := tmp_path / "talk.txt").write_text("".join(f"{who}: {text}\n" for who, _, text in rows))
        window.add_files([path])
        pick((asked := form(window)).scheme, MITI.title)
        asked.target.setText(target)
        asked.confirm.click()
        work_done()
        window.open_review(window.workspace.library.cards()[0].facts.id)
        return tab(window, window.review.scores)

    return add


def shown_codes(listing):
    return [code_words(line, scheme=listing.scheme) for line in listing.lines.utterances]


def test_a_live_session_is_shown_in_its_scheme_and_gets_the_later_pass(desk, window, qtbot, work_done):
    live = window.live
    live.record_button.click()
    pick((start := form(window)).scheme, MITI.title)
    start.target.setText("mending  the fence")
    pick(start.kind, "Role-play")
    start.to_record.click()
    start.confirm.click()
    desk.card.speak(25)
    qtbot.waitUntil(lambda: len(live.dialogue.lines.utterances) == 12, timeout=30_000)
    assert desk.first_feeds[0].setting.target == "mending the fence"
    assert shown_codes(live.dialogue)[:3] == ["Question", "Sustain talk", "Question"]
    cards = live.scores.cards
    assert (
        "percent_open_questions" not in cards and "fair 1.0, good 2.0" in cards["reflection_to_question"].detail.text()
    )
    assert cards["total_non_adherent"].figure.text() == "–"
    live.stop_button.click()
    qtbot.waitUntil(lambda: len(live.session.saved.analyses) == 2, timeout=30_000)
    work_done()
    session, made = live.session.saved, live.session.saved.analyses[-1]
    assert cards["total_non_adherent"].figure.text() == "1"
    assert (made.origin, made.scheme, made.target) == ("better pass", "miti", "mending the fence")
    assert (made.models["coder"], made.models["speech"], codes(session)[FENCE]) == ("scripted 2", "large", "CHANGE")
    pick(live.scores.scheme, "MISC")
    assert shown_codes(live.dialogue)[0] == "Open question" and session.facts.details.scheme == "misc"


def test_a_target_is_proposed_and_another_codes_the_words_again_and_keeps_edits(window, add, work_done):
    scores, session = add(), window.review.session
    assert "“drinking less”, which the model proposed" in scores.target.text()
    assert "Proposed target: drinking less" in window.review.title.text() and codes(session)[FENCE] == "FN"
    press(window, 2, "8")
    scores.set_target.click()
    asked = form(window)
    assert not asked.target.text()
    asked.target.setText("mending the fence")
    asked.confirm.click()
    work_done()
    assert scores.target.text() == "Change talk is judged against “mending the fence”."
    assert codes(session)[FENCE] == "CHANGE" and shown_codes(window.review.transcript)[2] == "Seeking collaboration"
    found = [(each.origin, each.target, each.target_proposed) for each in session.analyses]
    assert found == [("import", "drinking less", True), ("recoding", "mending the fence", False)]


def test_a_global_is_an_estimate_with_its_passages_until_a_person_rates_it(window, add):
    scores = add(target="drinking less")
    empathy, means = scores.shown.ratings["empathy"], scores.shown.means
    assert (empathy.figure.text(), empathy.detail.text()) == ("≈ 2.7", "Estimate, from 1 to 5")
    assert empathy.range.text().startswith("likely 2.") and "estimate 2.7" in means["Relational"].text()
    empathy.link.click()
    assert scores.lines.rows[0] == 7 and "Raised it" in items(scores.lines)[0]
    assert "Lowered it\nYou have to stop" in items(scores.lines)[2]
    ratings = tab(window, window.review.feedback).ratings
    assert not any(box.currentData() for box in ratings.values())
    window.review.editor.rate("empathy", 5)
    tab(window, scores)
    assert (empathy.figure.text(), empathy.range.text()) == ("5", "") and "Rated by" in empathy.detail.text()
    assert means["Relational"].text().startswith("Relational: –")
    window.review.editor.rate("partnership", 4)
    scores.refresh()
    assert means["Relational"].text() == "Relational: 4.5; reference: fair 3.5, good 4"


def test_check_works_in_miti_until_no_range_is_left(window, add):
    scores = add(target="drinking less")
    assert scores.cards["reflection_to_question"].range.text()
    check, reviewed = tab(window, window.review.check), window.review.session.reviewed
    assert {reviewed.lines[row].said.role for row in check.lines.rows} == {"therapist"}
    assert not any("Closed question" in text for text in items(check.lines))
    press(window, 9, "0")
    press(window, 0, "-")
    for _ in SCRIPT:
        if check.lines.rows:
            press(window, check.lines.rows[0], "Return")
    tab(window, scores)
    assert not any(scores.cards[name].range.text() for name in MITI.formulas)
    assert [scores.shown.counts[code].text() for code in ("CONFRONT", "Q")] == ["1", "2"]
    press(window, 1, "1")
    assert codes(window.review.session)[1] == "CHANGE"


def test_a_reflection_that_misses_is_marked_until_a_person_has_coded_it(window, add):
    add([*SCRIPT[:4], SCRIPT[7], *SCRIPT[6:8]])
    notes = window.review.transcript.notes
    assert notes == {4: DOES_NOT_FOLLOW}
    assert sum(DOES_NOT_FOLLOW in text for text in items(tab(window, window.review.moments).lines)) == 1
    press(window, 4, "Return")
    assert not window.review.transcript.notes


def test_a_session_from_a_coder_without_miti_says_so_and_can_be_coded_again(window, work_done):
    window.open_review(record(window.workspace.library).id)
    pick((scores := tab(window, window.review.scores)).scheme, MITI.title)
    settle(window)
    assert scores.lacking.isVisible() and "percent_open_questions" in scores.cards
    scores.code_again.click()
    work_done()
    assert not scores.lacking.isVisible() and "total_adherent" in scores.cards


def test_analysing_again_asks_for_both_and_settings_give_the_usual_scheme(window, work_done):
    window.open_review((session := record(window.workspace.library)).id)
    window.review.analyse_again()
    pick((asked := form(window)).scheme, MITI.title)
    asked.target.setText("the fence")
    asked.confirm.click()
    work_done()
    assert [(each.origin, each.scheme, each.target) for each in session.analyses[1:]] == [
        ("again", "miti", "the fence")
    ]
    pick(page(window, "Settings").live.scheme, MITI.title)
    assert "total_adherent" in page(window, "Live").scores.cards
    window.live.record_button.click()
    assert form(window).scheme.currentData() == "miti"
