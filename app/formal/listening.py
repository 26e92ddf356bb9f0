"""Play the sample at the coder's pace."""

from PySide6.QtWidgets import QCheckBox

from mi_observer.app.formal.sheet_list import SheetList
from mi_observer.app.review.transport import Transport
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Unheard

_TAIL = SAMPLE_RATE // 3  # a word's end is timed roughly


class Listening:
    """The highlight never moves with the sound, since a key that came a moment late would then code the wrong line."""

    def __init__(self, lines: SheetList, transport: Transport) -> None:
        self._lines, self._transport, self._player = lines, transport, transport.player
        self.wait = QCheckBox("Pause after each volley until I have coded it")
        self.wait.setChecked(True)
        self.waiting = False
        self._waited_at: int | None = None  # so that someone who presses Play is let past
        transport.moved.connect(self._follow)

    def hear_line(self) -> None:
        if said := self._lines.current:
            self._waited_at = None
            self._transport.hear(said.start)

    def skip(self, seconds: int) -> None:
        self._waited_at = None
        self._transport.hear(max(self._player.position + seconds * SAMPLE_RATE, 0))

    def change_speed(self, steps: int) -> None:
        speed = self._transport.speed
        speed.setCurrentIndex(min(max(speed.currentIndex() + steps, 0), speed.count() - 1))

    def rest_at_highlight(self) -> None:
        if (said := self._lines.current) and not self.waiting:
            self._transport.rest_at(said.start)

    def go_on(self) -> None:
        """After a code, from where the sound had stopped, so that the client's answer is heard."""
        if self.waiting and self._stop() != self._waited_at:
            self._transport.hear(self._player.position)

    def _stop(self) -> int | None:
        """The end of the highlighted volley, while any of it is left to code."""
        line = self._lines.sheet.get(self._lines.row)
        volley = [each for each in self._lines.sheet.values() if line and line.volley and each.volley == line.volley]
        left = any(each.to_code and not each.code for each in volley)
        return max(each.utterance.end for each in volley) + _TAIL if left else None

    def _follow(self) -> None:
        player, lines = self._player, self._lines
        if not lines.isVisible():
            return
        if player.playing and lines.sheet:
            self.waiting, stop = False, self._stop()
            if self.wait.isChecked() and stop not in (None, self._waited_at) and player.position >= (stop or 0):
                player.pause()
                self.waiting, self._waited_at = True, stop
            elif player.position >= max(lines.said_at(each).end for each in lines.lines.places) + _TAIL:
                player.pause()
        begun = (each for each in reversed(lines.lines.places) if lines.said_at(each).start <= player.position)
        playing: int | Unheard | None = next(begun, None) if player.playing else None
        if playing != lines.playing:
            lines.show_playing(playing, lines.why_not_play)
            if playing is not None and (said := lines.current) and player.position < said.start:
                lines.scrollTo(lines.lines.index_of(playing))
            else:
                lines.scrollTo(lines.currentIndex())
