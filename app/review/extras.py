"""What the review offers beside the transcript: its side tabs, and the menu of things to do with the whole session."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from mi_observer.app.agreement import files
from mi_observer.app.importing.set_aside import show_set_aside
from mi_observer.app.library import session_actions
from mi_observer.app.library.history_form import show_history
from mi_observer.app.review.agreement_panel import AgreementPanel
from mi_observer.app.review.analyses_form import AnalysesForm
from mi_observer.app.review.coaching_panel import CoachingPanel
from mi_observer.app.review.feedback_panel import FeedbackPanel
from mi_observer.app.review.list_panels import CheckPanel, CommentsPanel, MomentsPanel
from mi_observer.app.review.panel import Panel
from mi_observer.app.review.scores_panel import ScoresPanel
from mi_observer.app.widgets import Notice
from mi_observer.observer_core.application.reviewing import Review

if TYPE_CHECKING:
    from mi_observer.app.review.view import ReviewView

# By the name that each has in the view. The first is the one that a review opens on.
PANELS: dict[str, tuple[str, Callable[[Review, Notice], Panel]]] = {
    "coaching": ("Next step", CoachingPanel),
    "scores": ("Scores", ScoresPanel),
    "check": ("Check", CheckPanel),
    "moments": ("Moments", MomentsPanel),
    "comments": ("Comments", CommentsPanel),
    "feedback": ("Feedback", FeedbackPanel),
    "agreement": ("Agreement", AgreementPanel),
}
ALWAYS_SHOWN = ("coaching", "scores", "check")  # the others wait under More
FIRST_OF_A_GROUP = ("Code formally in MITI…", "Add codes from a file…", "Swap therapist and client throughout")


def session_menu(view: "ReviewView") -> dict[str, Callable[[], object]]:
    workspace, typed = view.review.workspace, view.session.facts.from_transcript
    return {
        "Details and consent…": lambda: session_actions.edit_details(view, workspace, view.session),
        "Who has opened or exported it…": lambda: show_history(view, workspace, view.session.id),
        "Code formally in MITI…": lambda: view.link.open_page("Formal coding", session_id=view.session.id),
        "Everyone's work, and the MITI form…": lambda: view.link.open_page(
            "Formal coding", session_id=view.session.id, compare=True
        ),
        "Code blind": lambda: setattr(view.editor, "blind", True),
        "Add codes from a file…": lambda: files.add_codes(view),
        "Export codes for CACTI…": lambda: files.export_for_cacti(view),
        "Swap therapist and client throughout": view.editor.swap_roles,
        "Bring back the live text, or an earlier analysis…": lambda: AnalysesForm(
            view, view.review, view.refresh
        ).open(),
        "Analyse again, keeping people's edits…": view.analyse_again,
        **({"What was set aside from the transcript…": lambda: show_set_aside(view, view.review)} if typed else {}),
    }
