"""One person's review of one saved session."""

from collections.abc import Callable, Sequence
from functools import partial

from mi_observer.observer_core.application.analysing import lines_to_recode
from mi_observer.observer_core.application.live_workspace import LiveWorkspace
from mi_observer.observer_core.application.questions import Questions
from mi_observer.observer_core.coaching.advice import Coaching
from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import warnings_of
from mi_observer.observer_core.library.records import Facts
from mi_observer.observer_core.review.coached import Goals, coaching_of, goals_of
from mi_observer.observer_core.review.player import SPEEDS, Player
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MISC, scheme_for
from mi_observer.observer_core.schemes.scheme import Scheme

_RECODED_AT_ONCE = 60  # lines; more would keep a live session waiting


class Review:
    SPEEDS = SPEEDS

    def __init__(self, workspace: LiveWorkspace, session_id: str, failed: Callable[[str], object]) -> None:
        self.workspace, self.session = workspace, workspace.sessions.open(session_id)
        self.editor, self.player = Editor(self.session, workspace.library.me), Player(self.session.sound)
        workspace.library.note("opened", session_id)
        workspace.listing.catch_up()
        self.earlier_goal = workspace.listing.goal_of(self.facts.details.clinician, self.facts)
        self.note_shown()
        self._coder, self._failed = self.questions(failed), failed

    @property
    def facts(self) -> Facts:
        return self.session.facts

    @property
    def reviewed(self) -> Reviewed:
        return self.session.reviewed

    @property
    def scheme(self) -> Scheme:
        """The one chosen for the session, if its lines have those codes. Coding blind here is in the base scheme."""
        chosen = MISC.name if self.editor.blind else self.facts.details.scheme
        return scheme_for(chosen, [line.said for line in self.reviewed.lines])

    @property
    def target_words(self) -> str:
        """Empty if there is none."""
        analysis, given = self.session.analysis, self.facts.details.target
        proposed = analysis.target_proposed and not self.editor.blind
        return f"Target: {given}" if given else f"Proposed target: {analysis.target}" * proposed

    @property
    def can_code_again(self) -> bool:
        return self.workspace.sessions.can_code_again(self.session)

    @property
    def coaching(self) -> Coaching:
        self.session.need_sight()
        return coaching_of(self.reviewed, self.scheme)

    @property
    def goals(self) -> Goals:
        return goals_of(self.reviewed, self.scheme, self.earlier_goal, self.facts.created)

    @property
    def warnings(self) -> list[str]:
        return warnings_of(self.session)

    @property
    def came_back(self) -> bool:
        """With someone's review, which its owner has not seen yet."""
        return self.facts.in_inbox and not self.facts.loan

    def questions(self, failed: Callable[[str], object]) -> Questions:
        """They are answered for the target that the session's lines were judged against."""
        return self.workspace.questions(failed, lambda: self.session.analysis.target)

    def choose_scheme(self, name: str) -> None:
        self.workspace.sessions.choose_scheme(self.session, name)

    def rescore(self, scheme: str, target: str) -> None:
        self.workspace.sessions.rescore(self.session, scheme, target)

    def code_again(self) -> None:
        self.workspace.sessions.code_again(self.session)

    def has_changed(self) -> bool:
        """Since `note_shown`, in this process or another."""
        self.session.refresh()
        return self._shown != (self.reviewed, self.facts)

    def note_shown(self) -> None:
        self._shown = self.reviewed, self.facts

    def mark_seen(self) -> None:
        self.session.change(in_inbox=False)

    def recode(self, then: Callable[[], object]) -> None:
        """Have the model code the lines whose words or role a person changed, if there are any."""
        if not self._coder.waiting and (lines := lines_to_recode(self.session)[:_RECODED_AT_ONCE]):
            self._coder.code(lines, partial(self._keep_codes, lines, then))

    def shown_at(self, position: int) -> int | Unheard:
        """The stretch that was not understood there, or else the row of the last line to have begun."""
        inside = (each for each in self.reviewed.not_understood if each.start <= position < each.end)
        return next(inside, None) or self.reviewed.row_at(position)

    def stretch_to_fill(self, chosen: Unheard | None) -> Unheard | None:
        """What a missed line would fill: the chosen stretch, or the one under the playhead."""
        if not self.facts.analysed:
            raise ObserverError("This session is still being analysed. Add the line when that has finished.")
        return chosen or (shown if isinstance(shown := self.shown_at(self.player.position), Unheard) else None)

    def likely_role_at(self, position: int) -> Role:
        """People take turns."""
        before = [line.said.role for line in self.reviewed.lines if line.said.start < position]
        return "client" if before[-1:] == ["therapist"] else "therapist"

    def choose_analysis(self, analysis_id: str) -> None:
        self.workspace.sessions.choose_analysis(self.session, analysis_id)

    def erase(self, rows: Sequence[int]) -> None:
        self.player.pause()
        self.editor.erase(rows)
        self.workspace.note_erasure(self.session.id)

    def analyse_again(self, scheme: str | None = None, target: str | None = None) -> None:
        self.workspace.sessions.analyse_again(self.session, scheme, target)

    def close(self) -> None:
        self._coder.withdraw()
        self.player.pause()

    def _keep_codes(self, asked: Sequence[Utterance], then: Callable[[], object], answer: Analysis) -> None:
        try:
            self.workspace.sessions.keep_recodes(self.session, asked, answer)
        except ObserverError as error:
            self._failed(str(error))
        else:
            then()
