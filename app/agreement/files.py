"""Codes to and from other programs, and the tables for a study."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QWidget

from mi_observer.app.form import Form
from mi_observer.app.library.session_actions import choose_target
from mi_observer.app.widgets import choice
from mi_observer.observer_core.agreement.tables import count_of
from mi_observer.observer_core.agreement.work import coders_in
from mi_observer.observer_core.application.studies import Studies
from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.records import Card
from mi_observer.observer_core.review.coders import is_imported
from mi_observer.observer_core.schemes import SCHEMES

if TYPE_CHECKING:
    from mi_observer.app.review.view import ReviewView

_CODED_FILES = "CACTI, ELAN or a table (*.casaa *.eaf *.csv *.tsv *.xlsx *.txt);;Any file (*)"
_STUDY = "Three files for R or pandas: a row for each line and coder, a row for each session and coder, a code book."


def add_codes(view: "ReviewView") -> None:
    def add() -> None:
        notes = studies.add_codes(view.session.id, Path(typed), coder.currentText())
        view.refresh()
        view.notice.say("\n".join(notes))

    if not (typed := QFileDialog.getOpenFileName(view, "Add codes from a file", "", _CODED_FILES)[0]):
        return
    studies, form = Studies(view.review.workspace), Form(view, "Add codes from a file", "Add", add)
    form.explain(Path(typed).name)
    coder, cards = form.add("Coded by", QComboBox(editable=True)), studies.cards()
    known = (person for scheme in SCHEMES.values() for person in studies.coders(cards, scheme))
    coder.addItems(["", *dict.fromkeys(person.name for person in known if is_imported(person))])
    form.explain("Needed if the file names nobody. Give one person the same name in every session.", "muted")
    form.open()


def export_for_cacti(view: "ReviewView") -> None:
    def save() -> None:
        path = choose_target(form, "CACTI codes", f"session-{session.id}", ".casaa")
        sharing.export_codes(session, path, *codings[chosen.currentText()], overwrite=True)
        view.notice.say(f"Exported to {path}.")

    (session := view.session).need_sight()
    sharing, form = view.review.workspace.sharing, Form(view, "Export codes for CACTI", "Save the file…", save)
    codings = {
        f"{coder.name}, {scheme.title}": (coder.id, name)
        for name, scheme in reversed(SCHEMES.items())
        for coder in coders_in(session.reviewed, scheme)
    }
    if not (codings and session.reviewed.timed):
        form.deleteLater()
        raise ObserverError("CACTI needs coded lines with times, and this session has none. Export it as CSV instead.")
    chosen = form.add("Whose codes", choice("Whose codes", dict.fromkeys(codings)))
    form.explain(f"It holds codes, times and the coder's name, and no words or sound. {sharing.NOT_ENCRYPTED}", "muted")
    form.open()


def export_study(parent: QWidget, workspace: Workspace, ticked: Sequence[Card], say: Callable[[str], object]) -> None:
    def save() -> None:
        if not (typed := QFileDialog.getExistingDirectory(form, "Choose a folder for the three files")):
            raise ObserverError("No folder was chosen, so nothing was saved.")
        if any(Path(typed, name).exists() for name in Studies.STUDY_FILES) and not replace.isChecked():
            form.fields.setRowVisible(replace, True)
            raise ObserverError("That folder holds an earlier export. Tick to replace it, or choose another.")
        cards = sets[which.currentText()]
        work = partial(
            studies.export_study,
            Path(typed),
            cards,
            words=words.isChecked(),
            identified=names.isChecked(),
            overwrite=replace.isChecked(),
        )
        say("Exporting…")
        studies.in_background(lambda progress: work(progress=progress), lambda notes: say("\n".join(notes[:5])), say)

    studies, form = Studies(workspace), Form(parent, "Export data for a study", "Choose a folder…", save)
    every = studies.cards()
    sets = {f"The {count_of(len(ticked), 'ticked session')}": ticked} if ticked else {}
    sets[f"The whole library: {count_of(len(every), 'session')}"] = every
    form.explain(_STUDY)
    which = form.add("Sessions", choice("Sessions", dict.fromkeys(sets)))
    words = form.add("", QCheckBox("Include what was said"))
    names = form.add("", QCheckBox("Include names, client codes, dates and target behaviours"))
    replace = form.add("", QCheckBox("Replace an earlier export"))
    form.fields.setRowVisible(replace, False)
    form.explain(workspace.sharing.NOT_ENCRYPTED, "muted")
    form.open()
