"""How much of a session is on the screen, where a client may see it, in the room or through screen sharing."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from mi_observer.app.desktop.sharing import exclude_from_sharing
from mi_observer.app.live.small_window import SmallWindow
from mi_observer.observer_core.application.live import LiveSession
from mi_observer.observer_core.library.records import View


class Screen(QObject):
    """Outside the full view the main window is minimised, and is covered too, in case it is brought back."""

    view_wanted = Signal(str)

    def __init__(self, page: QWidget, small: SmallWindow) -> None:
        super().__init__(page)
        self.view: View = "full"
        self.small = small
        self.keep_out_of_sharing = self.excluded = False
        self._page = page
        self._small_wanted = self._exclusion_asked = False
        self._problem: str | None = None
        page.destroyed.connect(small.deleteLater)
        small.switch.wanted.connect(self.view_wanted)
        small.dismissed.connect(self.bring_back)

    def change_view(self, view: View) -> None:
        self.view, self._small_wanted = view, False  # so that the next `follow` arranges the windows again
        self.small.more.setChecked(False)
        if view == "full":
            self.small.hide()
            self.bring_back()

    def follow(self, recording: LiveSession | None, problem: str | None, notes: str, cautions: str) -> None:
        """After Stop the cover stays, since the client may still be there."""
        self._exclude(self.keep_out_of_sharing and (bool(recording) or self._page.isVisible()))
        wanted, before = bool(recording) and self.view != "full", self._small_wanted
        # A warning also brings back a small window that was closed, or stands in for a minimised full view.
        warning = bool(problem) and (self.view != "full" or self._page.window().isMinimized())
        if recording and (wanted or warning):
            self.small.show_state(recording, self.view, problem, notes, cautions)
            if (wanted and not before) or (warning and problem != self._problem):
                self.small.showNormal()
        else:
            self.small.hide()
        if wanted and not before:
            self._page.window().showMinimized()
        elif before and not wanted:
            self.bring_back()
        self._small_wanted, self._problem = wanted, problem if warning else None

    def bring_back(self) -> None:
        window = self._page.window()
        if window.isMinimized():
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowMinimized)
            window.activateWindow()

    def _exclude(self, wanted: bool) -> None:
        if wanted != self._exclusion_asked:
            self._exclusion_asked = wanted
            taken = [exclude_from_sharing(window, wanted) for window in (self._page.window(), self.small)]
            self.excluded = wanted and all(taken)
