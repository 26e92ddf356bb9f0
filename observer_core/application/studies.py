"""Several coders' work, across sessions: how far they agree, their consensus, and their data for a study."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mi_observer.observer_core.agreement.comparison import Comparison, Judged
from mi_observer.observer_core.agreement.sessions import CodedSession, coder_named, told_apart
from mi_observer.observer_core.application.importing import Choices, Import, read_dialogue
from mi_observer.observer_core.application.tasks import Cancelled, Made, Task
from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats import agreement_report, study
from mi_observer.observer_core.formats.errors import NoWords
from mi_observer.observer_core.formats.typed_codes import read_code, read_miti
from mi_observer.observer_core.library.coded_files import add_codes, read_marks
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.errors import Locked, NoSuchSession
from mi_observer.observer_core.library.exporting import as_coded
from mi_observer.observer_core.library.records import Card, Copy
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.review.coders import CONSENSUS, MODEL, imported_person
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import MISC, MITI, scheme_named
from mi_observer.observer_core.schemes.misc import misc_key
from mi_observer.observer_core.schemes.scheme import Scheme

if TYPE_CHECKING:
    from mi_observer.observer_core.library.session import Session

Ids = Sequence[str] | None  # of sessions; None is the whole library


class LinesChanged(ObserverError):
    pass


class Studies:
    AGREEMENT_FORMATS, STUDY_FILES = agreement_report.FORMATS, study.FILES

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last_settled: Editor | None = None

    @property
    def own_id(self) -> str:
        return self._workspace.library.me.id

    @property
    def can_take_back(self) -> bool:
        return self._last_settled is not None

    def cards(self, ids: Ids = None) -> list[Card]:
        """Oldest first."""
        cards = {card.facts.id: card for card in reversed(self._workspace.listing.cards())}
        if ids is None:
            return list(cards.values())
        return [cards.get(each) or self._workspace.library.card_of(each) for each in dict.fromkeys(ids)]

    def usual_scheme(self, cards: Sequence[Card]) -> Scheme:
        """The one in which people have coded most."""
        return max((MITI, MISC), key=lambda scheme: sum(len(card.coders.get(scheme.name, ())) for card in cards))

    def coders(self, cards: Sequence[Card], scheme: Scheme) -> dict[Person, int]:
        """Each person, with how many of those sessions they coded."""
        people = [person for card in cards for person in card.coders.get(scheme.name, ())]
        sessions = Counter(person.id for person in people)
        return {person: sessions[person.id] for person in told_apart(people)}

    def usual_coders(self, cards: Sequence[Card], scheme: Scheme) -> list[Person]:
        """Every person, and no consensus, not even an imported one. One alone is set against the model."""
        settled = CONSENSUS.id, imported_person(CONSENSUS.name).id
        people = [person for person in self.coders(cards, scheme) if person.id not in settled]
        return people + [MODEL] * (len(people) == 1)

    def named(self, name: str, cards: Sequence[Card], scheme: Scheme) -> Person:
        return coder_named(name, [*self.coders(cards, scheme), MODEL])

    def compare(
        self, cards: Sequence[Card], coders: Sequence[Person], scheme: Scheme, progress: Progress = no_progress
    ) -> Comparison:
        """On any thread."""
        ids = {coder.id for coder in coders}
        present = (ids & {MODEL.id, *(person.id for person in card.coders.get(scheme.name, ()))} for card in cards)
        wanted = [card for card, found in zip(cards, present, strict=True) if len(found) > 1 or card.problem]
        sessions, notes = self._read(wanted, progress)
        return Comparison(sessions, coders, scheme, notes)

    def compare_by_names(
        self, ids: Ids, names: Sequence[str], scheme: str | None, *, model: bool = False, reference: str | None = None
    ) -> tuple[Comparison, Person | None]:
        """For a command or a program. With no names, everyone who coded those sessions."""
        cards = self.cards(ids)
        chosen = scheme_named(scheme) if scheme else self.usual_scheme(cards)
        if not self.coders(cards, chosen):
            raise ObserverError(
                f"No person has coded these sessions in {chosen.title}, so there is nothing to compare."
            )
        standard = self.named(reference, cards, chosen) if reference else None
        coders = [self.named(name, cards, chosen) for name in names] or self.usual_coders(cards, chosen)
        if standard and not names and standard not in coders:
            coders = [coder for coder in coders if coder != MODEL]
        coders = list(dict.fromkeys([*filter(None, [standard]), *coders, *[MODEL] * model]))
        return self.compare(cards, coders, chosen), standard

    def in_background(
        self, work: Callable[[Progress], Made], then: Callable[[Made], object], failed: Callable[[str], object]
    ) -> Task:
        """It is not listed in the queue. Once it is cancelled, neither of the two is called."""
        task, queue = Task("Agreement"), self._workspace.queue

        def report(doing: str, fraction: float | None) -> None:
            task.cancelled |= queue.closing
            task.report(doing, fraction)

        def take(made: Made) -> None:
            task.done = True
            if not task.cancelled:
                then(made)

        def give_up() -> None:
            if not (task.cancelled or isinstance(task.error, Cancelled)):
                failed(str(task.error))

        queue.step(task, "disk", lambda: work(report), take, give_up)
        return task

    def note_opened(self, sessions: Sequence[CodedSession]) -> None:
        self._workspace.library.note_each("opened", [session.id for session in sessions])

    def settle(self, session_id: str, scheme: Scheme, what: int | str, choice: str) -> None:
        """Record the consensus on a row, or on the global rating of that name."""
        editor = self._editor(session_id)
        reviewed = editor.session.reviewed
        if isinstance(what, str):
            if what not in MITI.ratings or choice not in tuple("12345"):
                raise ObserverError(f"A global rating is one of {', '.join(MITI.ratings)}, and goes from 1 to 5.")
            editor.rate(what, int(choice))
        elif not 0 <= what < len(reviewed.lines):
            raise ObserverError(f"Session {session_id} has only {len(reviewed.lines)} lines. Choose one of them.")
        else:
            label = read_code(choice)
            key = read_miti(choice) if scheme is MITI else misc_key(*label) if label else None
            editor.set_key([what], scheme, key or choice)
        self._last_settled = editor

    def settle_judged(self, comparison: Comparison, judged: Judged, choice: str) -> Comparison:
        """Returns the comparison as it then stands."""
        session = self._unchanged(judged.session)
        self.settle(session.id, comparison.scheme, judged.rating if judged.row is None else judged.row, choice)
        return comparison.with_session(as_coded(session))

    def take_back(self, comparison: Comparison) -> Comparison:
        """The last that was settled here."""
        editor, self._last_settled = self._last_settled, None
        if editor is None:
            raise ObserverError("There is nothing to take back. To change a consensus, choose another code for it.")
        editor.undo()
        return comparison.with_session(as_coded(editor.session))

    def settle_agreed(self, comparison: Comparison) -> int:
        """So that the consensus is a whole coding. Returns how many lines and ratings were recorded."""
        agreed: dict[CodedSession, list[Judged]] = defaultdict(list)
        for each in comparison.agreed_and_unsettled:
            agreed[each.session].append(each)
        for coded, judged in agreed.items():
            editor, rows = self._editor(self._unchanged(coded).id), defaultdict(list)
            works = [work for coder in comparison.coders if (work := coded.works(comparison.scheme).get(coder.id))]
            for each in judged:
                if each.row is None:
                    editor.rate(each.rating, int(next(iter(each.votes))))
                else:
                    keys = Counter(work.keys[each.row] for work in works if each.row in work.keys)
                    rows[keys.most_common(1)[0][0]].append(each.row)
            for key, chosen in rows.items():
                editor.set_key(chosen, comparison.scheme, key)
        return sum(map(len, agreed.values()))

    def export_agreement(
        self, path: Path, comparison: Comparison, reference: Person | None, *, overwrite: bool
    ) -> None:
        agreement_report.export_agreement(path, comparison, reference, overwrite=overwrite)
        self._workspace.library.note_each("exported", [session.id for session in comparison.sessions])

    def export_study(
        self,
        folder: Path,
        cards: Sequence[Card],
        *,
        words: bool,
        identified: bool,
        overwrite: bool,
        progress: Progress = no_progress,
    ) -> list[str]:
        """On any thread. Returns what to tell the user."""
        study.check_study_folder(folder, overwrite=overwrite)
        sessions, notes = self._read(cards, progress)
        study.export_study(folder, sessions, words=words, identified=identified)
        self._workspace.library.note_each("exported", [session.id for session in sessions])
        for session in sessions if words else ():
            with suppress(NoSuchSession):  # deleted meanwhile
                self._workspace.sessions.open(session.id).note_copy(Copy("export", str(folder.resolve() / study.LINES)))
        return [f"Wrote {', '.join(study.FILES)} in {folder}. Sessions: {len(sessions)}.", *notes]

    def add_codes(
        self, session_id: str, path: Path, coded_by: str, choices: Choices | None = None, columns: str | None = None
    ) -> list[str]:
        """Returns what to tell the user. The model has yet to code any line that this cuts in two."""
        session = self._workspace.sessions.open(session_id)
        try:
            dialogue = read_dialogue(Import(path.stem, path), choices, columns)
        except NoWords:
            return add_codes(session, read_marks(path), path.name, coded_by)
        return add_codes(session, dialogue or [], path.name, coded_by)

    def _read(self, cards: Sequence[Card], progress: Progress) -> tuple[list[CodedSession], list[str]]:
        """One that cannot be used is named, and the rest go on."""
        sessions, notes = [], []
        for done, card in enumerate(cards):
            progress("Reading the sessions", done / len(cards))
            try:
                sessions.append(as_coded(self._workspace.sessions.open(card.facts.id)))
            except Locked:
                raise
            except ObserverError as error:
                notes.append(f"Left out: {error}")
        return sessions, notes

    def _editor(self, session_id: str) -> Editor:
        (session := self._workspace.sessions.open(session_id)).need_sight()
        return Editor(session, self._workspace.library.me, for_consensus=True)

    def _unchanged(self, coded: CodedSession) -> "Session":
        """A row is only a place, which a split or a new analysis would give to another line."""
        session = self._workspace.sessions.open(coded.id)
        then, now = ([(each.said.start, each.said.end) for each in r.lines] for r in (coded.reviewed, session.reviewed))
        if then != now:
            raise LinesChanged(f"The lines of {coded.name} have changed since it was compared. Look at them again.")
        return session
