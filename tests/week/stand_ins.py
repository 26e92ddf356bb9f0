"""A sound card and an engine process for the real window, and ways to use it as a person would."""

import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
from drills.word_models import WordCoder, embed
from library.made_up import SCRIPT, SECOND, FakeModels, coded, tone
from PySide6.QtCore import QEvent, QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QPlainTextEdit, QScrollArea, QWidget

from mi_observer.app import theme
from mi_observer.app.form import Form
from mi_observer.app.theme import apply_theme
from mi_observer.app.window import MainWindow
from mi_observer.observer_core.audio import devices, microphone
from mi_observer.observer_core.audio.recording import MemoryRecording
from mi_observer.observer_core.drills.reading import read_reply
from mi_observer.observer_core.engine.client import Engine
from mi_observer.observer_core.engine.jobs import AudioJob
from mi_observer.observer_core.engine.messages import CodeText, Feed, HearReply, ReadReply, Ready, Update
from mi_observer.observer_core.events import Coded
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.roles.swapping import swapped


class SoundCard:
    PortAudioError = OSError
    default = SimpleNamespace(hostapi=0, device=(0, 0))
    samplerate = SECOND

    def __init__(self):
        self.played, self.listeners = [], []

    def query_devices(self):
        return [{"name": "Desk", "index": 0, "default_samplerate": SECOND, "max_input_channels": 1, "hostapi": 0}]

    def InputStream(self, *_, callback):
        self.listeners.append(callback)
        return SimpleNamespace(start=self.abort, close=lambda: self.listeners.remove(callback))

    def speak(self, seconds, loudness=1):
        for second in range(seconds):
            for callback in list(self.listeners):
                callback(
                    (tone(1, second * SECOND) * loudness)[:, None], SECOND, None, SimpleNamespace(input_overflow=False)
                )

    def OutputStream(self, **_):
        self.played = []
        return self

    def write(self, samples):
        self.played.append(samples)
        time.sleep(len(samples) / SECOND)

    def abort(self, *_):
        pass

    start = stop = close = _terminate = _initialize = abort


class EnginePipe:
    def __init__(self, desk):
        self._desk, self._heard, self._swapped = desk, {}, set()

    def send(self, request):
        self._answer = Update()
        if isinstance(request, CodeText):
            self._answer = Update(result=FakeModels().code(request.utterances, request.duration, request.target))
        elif isinstance(request, ReadReply):
            self._answer = Update(reading=read_reply(request.cue, request.reply, WordCoder(), embed))
        elif isinstance(request, HearReply):
            self._answer = Update(words=SCRIPT[0][2] if request.samples.any() else "")
        elif isinstance(request, Feed):
            if request.job not in self._heard:
                self._desk.first_feeds.append(request)
            self._heard.setdefault(request.job, MemoryRecording()).append(request.samples)
            self._swapped ^= {request.job} if request.swap_roles else set()
            heard = FakeModels().hear(self._heard[request.job])
            heard = replace(heard, models={**heard.models, "speech": "small" if request.live else "large"})
            if request.job in self._swapped:
                heard = replace(heard, utterances=tuple(map(coded, swapped(heard.utterances))))
            heard = self._desk.mishear(heard, request.live)
            result = heard if request.at_end else None
            self._answer = Update(tuple(map(Coded, heard.utterances)), result, *self._desk.doubts, heard.not_understood)

    def recv(self):
        return self._answer


@pytest.fixture
def desk(qapp, qtbot, monkeypatch, tmp_path):
    """Opens windows on a person's own home. `engine_on` false leaves the models loading.

    `files_on` false holds back all but live sound. `doubts` are whether roles are provisional, and the notices.
    `mishear` changes what the engine hears.
    """
    card, windows = SoundCard(), []
    apply_theme(qapp)

    def run(engine, _options):
        pipe, ready = EnginePipe(state), Ready({"voices": "made up"}, (), "this is a test")
        engine._on_status(ready)
        while not engine._closing.is_set():
            if not (state.engine_on and engine._work(pipe, ready)):
                time.sleep(0.01)

    def open_window(person, **options):
        monkeypatch.setenv("OBSERVER_HOME", str(tmp_path / person))
        windows.append(window := MainWindow(ModelOptions(), **options))
        window.resize(1280, 720)
        window.show()
        settle(window)
        return window

    def choose(path):
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
        monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))

    monkeypatch.setattr(devices, "portaudio", lambda: card)
    monkeypatch.setattr(microphone, "_STALLED_SECONDS", 600)
    monkeypatch.setattr(Engine, "_run", run)
    request = AudioJob.next_request
    monkeypatch.setattr(AudioJob, "next_request", lambda job: request(job) if job.live or state.files_on else None)
    state = SimpleNamespace(open=open_window, card=card, choose=choose, engine_on=True, files_on=True)
    state.first_feeds, state.doubts, state.mishear = [], (False, ()), lambda heard, live: heard
    yield state
    for window in windows:
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not {thread.name for thread in threading.enumerate()} & {"microphone", "player", "playback", "call"}
    assert not card.listeners


def settle(window):
    """Until what was posted has been handled, and a review has drawn its scores, however slow the machine."""
    rounds = 0
    while rounds < 3 or (window.review and window.review._rest.isActive()):
        loop, rounds = QEventLoop(), rounds + 1
        QTimer.singleShot(3, window, loop.quit)
        loop.exec()
    needed = window.stack.minimumSizeHint()
    fits = window.size().toTuple() == (1280, 720) and needed.boundedTo(window.holder.size()) == needed
    assert fits or theme.scaled(1) > 1, "something on the page does not fit a small screen"


def form(window):
    settle(window)
    (shown,) = [each for each in window.findChildren(Form) if each.isVisible()]
    return shown


def named(parent, name):
    shown = (each for each in parent.findChildren(QWidget) if each.isVisible() and not isinstance(each, QScrollArea))
    (found,) = [each for each in shown if each.accessibleName() == name]
    return found


def press(window, row, *keys):
    window.activateWindow()
    assert QTest.qWaitForWindowActive(window)
    window.review.transcript.go_to(row)
    window.review.transcript.setFocus()
    for key in keys:
        QTest.keySequence(QApplication.focusWidget(), key)
    settle(window)


def type_and_enter(field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    ends_it = [Qt.KeyboardModifier.ControlModifier] * isinstance(field, QPlainTextEdit)
    QTest.keyClick(field, Qt.Key.Key_Return, *ends_it)


def pick(box, text):
    box.setCurrentText(text)
    assert box.currentText() == text
    box.activated.emit(box.currentIndex())


def page(window, name):
    window.tabs[name].click()
    settle(window)
    return window.stack.currentWidget()


def tab(window, panel):
    window.review.tabs.setCurrentWidget(panel)
    settle(window)
    return panel


def states(window):
    return [window.workspace.sessions.state_words(card) for card in window.workspace.library.cards()]


def items(listing):
    return [listing.item(place).text() for place in range(listing.count())]
