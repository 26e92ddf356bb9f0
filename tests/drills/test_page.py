"""Practice in the real window."""

import pytest
from library.made_up import PASSPHRASE, SCRIPT, pair
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QLabel, QPushButton
from week.stand_ins import EnginePipe, form, named, page, settle, type_and_enter

from mi_observer.app.drills.own_statements import OwnStatements
from mi_observer.app.form import Form
from mi_observer.observer_core.drills.reading import Cue
from mi_observer.observer_core.drills.records import Item
from mi_observer.observer_core.engine import process
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import OneRequest, TextJob
from mi_observer.observer_core.engine.messages import Loading, NoModels, ReadReply
from mi_observer.observer_core.library import practice
from mi_observer.observer_core.models.options import ModelOptions

PATIENCE = 20_000
WEED, DETOX = Item("reflect", "addiction-6"), Item("reflect", "addiction-10")
GOOD = "You feel that weed is your way to sleep at night."


def click(parent, text):
    (found,) = [each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisible()]
    found.click()
    settle(parent.window() if not isinstance(parent, Form) else parent.parentWidget().window())


def words_on(parent):
    return " ".join(each.text() for each in parent.findChildren(QLabel) if each.isVisible())


def answer(view, text, qtbot):
    with qtbot.waitSignal(view.reply.answered, timeout=PATIENCE):
        type_and_enter(view.reply.field, text)
    return view.feedback.headline.text()


@pytest.fixture
def unlocked(desk, monkeypatch):
    def open_for(person):
        monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
        window = desk.open(person)
        window.workspace.unlock_unasked(create=True)
        window.workspace.preferences.change(name=person)
        return window, page(window, "Practice")

    return open_for


def test_a_round_typed_and_spoken_in_which_a_miss_comes_again(desk, unlocked, qtbot):
    window, drills = unlocked("Tess")
    drills.shown.items_wanted.emit([WEED, DETOX], "")
    view = drills.shown
    assert "Not yet" in answer(view, "It sounds like you should <b>stop</b>.", qtbot)
    assert "<b>stop</b>" in view.feedback.detail.text() and not view.examples.isVisible()
    QTest.keyClick(view.reply.field, Qt.Key.Key_Return)
    assert view.count.text() == "1 of 2"
    click(view, "Next")

    view.reply.speak_button.click()
    desk.card.speak(2)
    with qtbot.waitSignal(view.reply.answered, timeout=PATIENCE):
        view.reply.speak_button.click()
    assert view.reply.field.text() == SCRIPT[0][2] and not desk.card.listeners
    assert "Good" in answer(view, "You feel that detox and drinking have beaten you four times.", qtbot)
    assert "worn out" in view.examples.text()
    QTest.keyClick(view.reply.field, Qt.Key.Key_Return)

    assert view.count.text().startswith("Once more") and "Good" in answer(view, GOOD, qtbot)
    click(view, "Next")
    assert "0 of 2 good at the first try, and 2 more after that" in words_on(drills)
    kept = practice.read(window.workspace.library).attempts
    assert [(each.item, each.first) for each in kept] == [(WEED, True), (DETOX, True), (DETOX, False), (WEED, False)]

    click(drills, "Another round")
    drills.shown.reply.speak_button.click()
    assert desk.card.listeners
    window.lock()
    assert not desk.card.listeners
    drills = page(window, "Practice")
    assert "not saved" in words_on(drills) and not drills.practice.record.attempts


def test_a_newcomer_with_no_library_and_no_models_finishes_drills_which_are_saved_later(desk, qtbot, monkeypatch):
    monkeypatch.setattr(Engine, "_run", lambda engine, _: engine._on_status(Loading("Starting")))
    window = desk.open("new")
    window.link.open_page("Practice", drill="persuading")
    drills = window.pages["Practice"]
    view = drills.shown
    type_and_enter(view.reply.field, "May I share an idea?")
    assert view.title.text() == "Ask permission" and "loading" in view.reply.state.text()
    with qtbot.waitSignal(view.reply.answered, timeout=PATIENCE):
        window.workspace.engine._on_status(NoModels("cpu"))
    assert "Not checked" in view.feedback.headline.text() and view.examples.isVisible()
    view.reply.speak_button.click()
    assert "speech models" in view.reply.state.text() and not desk.card.listeners

    click(view, "‹ All drills")
    click(drills, "Spot change talk")
    view = drills.shown
    for _ in range(5):
        view.choices[view.round.statement.talk].click()
        click(view, "Next")
    assert "5 of 5 good" in words_on(drills) and not window.workspace.access.folder.exists()
    click(drills, "All drills")
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    click(drills, "Set up or unlock…")
    assert len(practice.read(window.workspace.library).attempts) == 6


def test_a_supervisor_writes_and_assigns_and_reads_what_comes_back(desk, unlocked, qtbot, tmp_path):
    (sam, theirs), (tess, mine) = unlocked("Sam"), unlocked("Tess")
    pair(sam.workspace.library, tess.workspace.library)
    write = named(theirs, "For supervisors").menu().actions()[0]
    write.trigger()
    listing = theirs.findChild(OwnStatements)
    listing.add_button.click()
    adding = listing.findChild(Form)
    named(adding, "The client says").setPlainText("Weed is my only <i>way</i> to rest at night.")
    adding.confirm.click()
    listing.accept()
    named(theirs, "For supervisors").menu().actions()[1].trigger()
    desk.choose(out := tmp_path / "out.mihandover")
    assigning = form(sam)
    assigning.confirm.click()
    assert "at least one drill" in assigning.problem.text()
    assigning.findChildren(QCheckBox)[0].click()
    named(assigning, "Built-in statements for each").setValue(0)
    named(assigning, "And your own").item(0).setCheckState(Qt.CheckState.Checked)
    assigning.confirm.click()

    tess.add_files([out])
    assert "Drills from Sam" in words_on(tess.stack.currentWidget())
    click(page(tess, "Practice"), "Start")
    assert "Written by Sam." in words_on(mine) and "Good" in answer(mine.shown, GOOD, qtbot)
    click(mine, "Next")
    click(mine, "All drills")
    desk.choose(tmp_path / "back.mihandover")
    click(mine, "Send back…")

    click(theirs, "Open a hand-over…")
    assert "1 of 1 done. 1 of 1 good" in words_on(theirs)
    click(theirs, "Their replies…")
    assert GOOD in form(sam).listing.item(0).text()

    click(mine, "Your replies…")
    (replies := form(tess)).erase_all_button.click()
    replies.findChild(Form).confirm.click()
    assert replies.listing.count() == 0 and not practice.read(tess.workspace.library).ids


def test_with_no_speech_model_the_engine_reads_replies_and_leaves_the_rest_waiting(desk, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setattr("mi_observer.observer_core.models.whisper_files.cached_whisper", lambda _: None)
    status, answer_to = process._loaded(ModelOptions(device="cpu"), lambda *_: None)
    request = ReadReply(Cue(()), "What brings you here today?")
    assert status == NoModels("cpu", True) and answer_to(request).reading.sentences[0].line.code == "QUO"

    engine, told = Engine(ModelOptions(), print), []
    engine.submit(TextJob([], None, told.append))
    engine.submit(OneRequest(request, told.append))
    while engine._work(EnginePipe(desk), status):
        pass
    assert [bool(update.reading) for update in told] == [True] and not engine.idle
