"""Play, pause, speed and the timeline."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from mi_observer.app import theme
from mi_observer.app.review.timeline import TimelineStrip
from mi_observer.app.widgets import button, choice, column, label, row
from mi_observer.observer_core.application.reviewing import Review
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.review.entries import Span


class Transport(QWidget):
    moved = Signal()
    failed = Signal(str)
    resumed = Signal()  # to listen on, and not to one line

    def __init__(self, review: Review) -> None:
        super().__init__()
        self._session = review.session
        self._only: Span | None = None
        self.player, self.timeline, self.time = review.player, TimelineStrip(), label(kind="muted")
        self.play_button = button("Play", self.toggle)
        self.play_button.setFixedWidth(theme.scaled(76))
        self.speed = choice("Speed", {f"{speed:g}×": speed for speed in Review.SPEEDS}, 1.0)
        self.speed.currentIndexChanged.connect(lambda: self.player.set_speed(self.speed.currentData()))
        self.time.setContentsMargins(2, 0, 0, 0)
        controls = column(row(self.play_button, self.speed), self.time)
        controls.setContentsMargins(0, 0, 14, 0)
        self.setLayout(row(controls, self.timeline, grow=self.timeline))
        self._ticker = QTimer(self, interval=60)
        self._ticker.timeout.connect(self._show)
        self._ticker.start()

    def toggle(self) -> None:
        if self.player.playing:
            self.player.pause()
        else:
            self.hear(self.player.position if self.player.position < self._session.sound.length else 0)
            self.resumed.emit()

    def hear(self, position: int, until: int | None = None) -> None:
        """With no sound, it only moves there. At `until` it stops, and goes back."""
        self._only = None if until is None else (position, until)
        if self._session.sound.length:
            self.player.play(position)
        else:
            self.player.position = position
        self._show()

    def rest_at(self, position: int) -> None:
        if not self.player.playing:
            self.player.position, self._only = position, None

    def shut_down(self) -> None:
        self._ticker.stop()

    def _show(self) -> None:
        player, length = self.player, self._session.sound.length
        if self._only and player.position >= self._only[1]:
            player.pause()
            player.position, self._only = self._only[0], None
        silent = "Audio expired" if self._session.facts.audio_expired else "No audio"
        self.time.setText(f"{clock(player.position)} of {clock(length)}" if length else silent)
        self.play_button.setEnabled(length > 0)
        self.speed.setEnabled(length > 0)
        if player.problem:
            self.failed.emit(player.problem)
            player.problem = None
        shown = self.play_button.text(), self.timeline.position
        if shown != (now := ("Pause" if player.playing else "Play", player.position)):
            self.play_button.setText(now[0])
            self.timeline.position = now[1]
            self.timeline.update()
            self.moved.emit()
