"""The sample session's review, which a newcomer can see before there is a library or a model."""

from collections.abc import Callable

from mi_observer.app.review.view import ReviewView
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.sample import SampleWorkspace

_ABOUT = "A made-up session, as the app heard and coded it. Try anything: nothing here is kept."


class SampleReview(ReviewView):
    def __init__(self, link: WorkspaceLink) -> None:
        sample = SampleWorkspace(link.workspace, link.sessions_changed.emit)
        super().__init__(link, sample.session.id, workspace=sample)

    def shut_down(self) -> None:
        super().shut_down()
        self.review.workspace.close()

    def _session_menu(self) -> dict[str, Callable[[], object]]:
        """The rest belong to a session in the library."""
        return {}

    def _heading(self) -> str:
        return _ABOUT
