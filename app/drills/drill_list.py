"""The drills, with whatever is due or assigned above them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFileDialog, QFrame, QGridLayout, QMenu, QPushButton, QWidget

from mi_observer.app.drills.assigning import SETTING_CHOICES, assign_drills, save_hand_over
from mi_observer.app.drills.own_statements import OwnStatements
from mi_observer.app.drills.past_replies import PastReplies
from mi_observer.app.form import ask
from mi_observer.app.manual.terms import explained
from mi_observer.app.widgets import Notice, button, card, choice, column, label, menu_button, row
from mi_observer.app.workspace_link import WorkspaceLink
from mi_observer.observer_core.application.practice import Practice
from mi_observer.observer_core.application.replies import Replies
from mi_observer.observer_core.drills.kinds import DRILLS
from mi_observer.observer_core.drills.records import Assignment
from mi_observer.observer_core.drills.schedule import ROUND

_ABOUT = f"A round is {ROUND} things that made-up clients say, and takes a few minutes. What you miss comes back."
_NO_CODER = (
    "Until the models are here, you compare your replies with examples yourself. “Spot change talk” needs no model."
)
_NOT_SAVED = "Your practice is not saved while the library is locked or not yet set up."


class DrillList(QWidget):
    drill_wanted = Signal(object)
    items_wanted = Signal(object, str)  # with their assignment's id
    setting_chosen, changed = Signal(str), Signal()

    def __init__(self, link: WorkspaceLink, practice: Practice, notice: Notice, setting: str) -> None:
        super().__init__()
        self._link, self._practice, self._notice = link, practice, notice
        self.setting = choice("Setting", SETTING_CHOICES, setting)
        self.setting.activated.connect(lambda: self.setting_chosen.emit(self.setting.currentData()))
        self.buttons = {key: button(each.title, partial(self.drill_wanted.emit, each)) for key, each in DRILLS.items()}
        top = row(label("Practice", "heading"), None, label("Clients from"), self.setting)
        top.setSpacing(8)
        cards = [*map(self._assignment_card, practice.record.assignments), *self._due_card()]
        self.no_coder = label(_NO_CODER, wrap=True)
        page = column(
            top, label(_ABOUT, "muted", wrap=True), self.no_coder, *cards, card(self._table()), self._foot(), None
        )
        page.setSpacing(10)
        self.setLayout(page)
        link.engine_changed.connect(self._follow_engine)
        self._follow_engine()

    def _follow_engine(self) -> None:
        self.no_coder.setVisible(not Replies(self._link.workspace, self._notice.say).has_coder)

    def _table(self) -> QGridLayout:
        table = QGridLayout()
        table.setHorizontalSpacing(14)
        table.setVerticalSpacing(8)
        table.setColumnStretch(1, 1)
        for place, (key, drill) in enumerate(DRILLS.items()):
            words = explained(drill.summary, wrap=True), label(str(self._practice.lately(drill)), "muted")
            for across, part in enumerate([self.buttons[key], *words]):
                table.addWidget(part, place, across)
        return table

    def _foot(self) -> QWidget:
        foot, menu = QWidget(), QMenu(self)
        if not self._practice.is_saved:
            come_back = partial(self._link.open_page, "Practice")
            unlock = button("Set up or unlock…", partial(self._link.when_unlocked, come_back), "link")
            foot.setLayout(row(words := label(_NOT_SAVED, "muted", wrap=True), unlock, grow=words))
            return foot
        menu.addAction("Your own statements…", partial(self._open, OwnStatements))
        menu.addAction("Assign drills…", self._guarded(self._assign))
        replies = button("Your replies…", partial(self._open, PastReplies))
        receive = button("Open a hand-over…", self._guarded(self._receive))
        foot.setLayout(row(replies, receive, None, menu_button("For supervisors", menu)))
        return foot

    def _due_card(self) -> list[QFrame]:
        if not (due := self._practice.due()):
            return []
        start = button("Try them again", partial(self.items_wanted.emit, due[: 2 * ROUND], ""), "primary")
        return [card(row(words := label(f"Missed earlier, and due now: {len(due)}", "title"), start, grow=words))]

    def _assignment_card(self, assignment: Assignment) -> QFrame:
        practice, mine = self._practice, self._practice.is_mine_to_do(assignment)
        other, tally = practice.other_person(assignment), practice.tally_of(assignment)
        drills = ", ".join(DRILLS[key].title for key in DRILLS if key in {item.drill for item in assignment.items})
        title = f"{'From' if mine else 'Assigned to'} {other.name if other else 'someone no longer paired'}: {drills}"
        done = f"{tally.tried} of {len(assignment.items)} done" if mine or tally.tried else "Nothing sent back yet"
        state = ". ".join(filter(None, [done, str(tally), f"Expires after {assignment.expires:%d %b %Y}."]))
        actions: list[QPushButton] = []
        if mine and (left := practice.left_of(assignment)):
            start = partial(self.items_wanted.emit, left, assignment.id)
            actions.append(button("Carry on" if tally.tried else "Start", start, "primary"))
        if mine and tally.tried:
            actions.append(button("Send back…", self._guarded(partial(self._send_back, assignment))))
        elif tally.tried:
            actions.append(button("Their replies…", partial(self._open, partial(PastReplies, assignment=assignment))))
        actions.append(button("Remove…", partial(self._remove, assignment), "link"))
        note = [label(assignment.note, wrap=True)] if assignment.note else []
        foot = row(words := label(state, "muted", wrap=True), *actions, grow=words)
        foot.setSpacing(8)
        return card(column(label(title, "title", wrap=True), *note, foot))

    def _guarded(self, action: Callable[[], object]) -> Callable[[], None]:
        def act() -> None:
            with self._notice.catching():
                action()

        return act

    def _open(self, form_for: Callable[[QWidget, Practice], OwnStatements | PastReplies]) -> None:
        form = form_for(self._page, self._practice)
        form.finished.connect(self.changed)
        form.open()

    @property
    def _page(self) -> QWidget:
        """A parent for dialogs, since this list is made afresh whenever something changes."""
        return self.parentWidget() or self

    def _assign(self) -> None:
        assign_drills(self._page, self._practice, self._notice.say).finished.connect(self.changed)

    def _send_back(self, assignment: Assignment) -> None:
        self._notice.say(save_hand_over(self._page, self._practice, assignment))

    def _remove(self, assignment: Assignment) -> None:
        text = "Its note and statements go from this library, with any replies that were sent back to it."
        ask(self._page, "Remove these drills?", text, "Remove", partial(self._erase, assignment))

    def _erase(self, assignment: Assignment) -> None:
        self._practice.erase([assignment.id])
        self.changed.emit()

    def _receive(self) -> None:
        sharing = self._link.workspace.sharing
        if name := QFileDialog.getOpenFileName(self._page, "Open", "", f"Hand-over (*{sharing.HAND_OVER})")[0]:
            self._notice.say(sharing.receive(Path(name)).message)
            self.changed.emit()
