"""The main window's pages. Each is made when first shown, so that the window appears quickly."""

from dataclasses import dataclass
from importlib import import_module
from typing import Any

SUPERVISE = "Supervise"


@dataclass(frozen=True)
class Page:
    """Its class takes the window's `WorkspaceLink`. A lock throws it away, with all that it shows."""

    module: str  # within the app
    kind: str
    key: str = ""
    menu: str = ""  # its tab is folded under this one
    under: str = ""  # it has no tab and is made afresh for each visit, during which this tab is marked
    needs_library: bool = True

    def make(self, *arguments: object, **keywords: object) -> Any:
        return getattr(import_module(f"mi_observer.app.{self.module}"), self.kind)(*arguments, **keywords)


# In the order of their tabs, after Live. Settings stands apart, beside Help.
PAGES = {
    "Sessions": Page("library.sessions_view", "SessionsView", key="Ctrl+2"),
    "Trends": Page("trends.view", "TrendsView", key="Ctrl+3"),
    "Practice": Page("drills.view", "PracticeView", key="Ctrl+5", needs_library=False),
    "Cohort": Page("cohort.view", "CohortView", menu=SUPERVISE),
    "Agreement": Page("agreement.view", "AgreementView", menu=SUPERVISE),
    "Formal coding": Page("formal.view", "FormalView", under="Sessions"),
    "Settings": Page("library.settings_view", "SettingsView", key="Ctrl+4"),
}
