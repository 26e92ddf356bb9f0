"""A tree of files as it would come in: each session with its trainee and date, and whether it is in already."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path
from typing import cast, get_args

from mi_observer.observer_core.application.importing import Found, Import, Preview
from mi_observer.observer_core.application.settling import previewed, settled_in
from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.cohort.dates import DateOrder
from mi_observer.observer_core.cohort.filing import Depth, Filed, Named, Rules, file_all
from mi_observer.observer_core.cohort.matching import follow_renamings, in_order, is_table, match, match_wordless
from mi_observer.observer_core.cohort.planned import PlannedSession
from mi_observer.observer_core.cohort.reading import FileReading, is_nearly_in, session_like, spellings
from mi_observer.observer_core.cohort.wordless import Homes
from mi_observer.observer_core.errors import ObserverError, Unexpected
from mi_observer.observer_core.formats.transcript import SET_ASIDE
from mi_observer.observer_core.library.adding import codes_digest, file_date, source_digest, table_digest
from mi_observer.observer_core.library.analyses import words_digest
from mi_observer.observer_core.library.coded_files import is_wordless, read_marks
from mi_observer.observer_core.log import note_failure
from mi_observer.observer_core.progress import Progress

_TABLES = (".csv", ".tsv", ".xlsx")


class Plan:
    """The names are read at once, and the files by `read` or `read_in_background`. Nothing is saved."""

    def __init__(self, workspace: Workspace, chosen: Sequence[Path], found: Found, rules: Rules | None = None) -> None:
        self._library, self._mailbox, self._chosen = workspace.library, workspace.mailbox, chosen
        self._known = [card.facts for card in workspace.listing.cards() if not card.problem]
        self._trainees = [*filter(None, workspace.listing.clinicians())]
        self._owner, self._stopped = workspace.preferences.settings.name, False
        self.problems = list(found.problems)
        # Beside a recording and its transcript, a table is passed over as a second copy. It may be someone's codes.
        tables = [path for path in found.skipped if path.suffix.lower() in _TABLES]
        self.skipped = [path for path in found.skipped if not (path.suffix.lower() in _TABLES or is_wordless(path))]
        offered = [replace(item, transcript=None) if is_wordless(item.transcript) else item for item in found.imports]
        offered = [item for item in offered if item.files]
        items = [*offered, *(Import(path.stem, path) for path in tables)]
        wordless = filter(is_wordless, [*(item.files[0] for item in found.imports), *found.skipped])
        self._worded = len(items)
        items += [Import(path.stem, path) for path in wordless]
        self._named = [_named(item) for item in items]
        self.sessions = [PlannedSession(item, filed) for item, filed in zip(items, self._file(rules), strict=True)]
        self._spare = set(self.sessions[len(offered) : self._worded])
        self._near: dict[PlannedSession, PlannedSession] = {}  # a table, and the row whose words it nearly has

    @property
    def unread(self) -> int:
        return sum(row.reading is None for row in self.sessions)

    @property
    def skipped_words(self) -> str:
        """Empty if none was."""
        return f"Other files skipped: {len(self.skipped)}, such as {self.skipped[0].name}." if self.skipped else ""

    @property
    def levels(self) -> dict[Depth, str]:
        """Where a trainee's name could stand, each with the first name found there."""
        found = {level: name for row in self.sessions[::-1] for level, name in row.filed.names.items()}
        for row in self.sessions:
            for depth, folder in enumerate(row.filed.shown.split("/")[:-1], 1):
                found.setdefault(depth, folder)
        return dict(sorted(found.items(), key=lambda each: str(each[0]).replace("top", "0")))

    def follow(self, rules: Rules) -> None:
        """What a person has typed in single rows stays."""
        for row, filed in zip(self.sessions, self._file(rules), strict=True):
            row.filed = filed
        self._match()

    def read(self, progress: Progress) -> None:
        for done, row in enumerate(self.sessions):
            progress("Reading the files", done / len(self.sessions))
            row.reading = self._read(row)
        self._near = self._tables_of_other_rows()
        self._match()

    def read_in_background(self, changed: Callable[[], object]) -> None:
        """`changed` is called on the owning thread, once every row has its status."""

        def work() -> None:
            for row in self.sessions:
                if self._stopped:
                    return
                row.reading = self._read(row)
            self._mailbox.post(partial(take, self._tables_of_other_rows()))

        def take(near: dict[PlannedSession, PlannedSession]) -> None:
            if not self._stopped:
                self._near = near
                self._match()
                changed()

        reader = ThreadPoolExecutor(1, "preview")
        reader.submit(work)
        reader.shutdown(wait=False)

    def stop(self) -> None:
        self._stopped = True

    def preview(self, row: PlannedSession) -> Preview:
        """For a person to put right, and then to give to `settle`."""
        if not row.item.transcript:
            raise ObserverError(f"{row.path} is a recording. Its speakers can be checked once it has been analysed.")
        if is_wordless(row.item.transcript):
            raise ObserverError(f"{row.path} has codes and no words, so it has no transcript to check.")
        return previewed(row.item.transcript, row.settled)

    def settle(self, row: PlannedSession, preview: Preview) -> None:
        row.settled = settled_in(preview)
        row.reading = self._read(row)
        self._match()

    def _file(self, rules: Rules | None) -> list[Filed]:
        """Files of codes alone are no sessions, and so must not change how the others are read."""

        def filed(named: Sequence[Named]) -> list[Filed]:
            return file_all(named, self._chosen, self._trainees, self._owner, date.today(), rules or Rules())

        sessions = filed(self._named[: self._worded]) if self._worded else []
        return sessions + (filed(self._named)[self._worded :] if self._named[self._worded :] else [])

    def _read(self, row: PlannedSession) -> FileReading:
        """On any thread. One file's trouble must not hold up the others."""
        try:
            return self._look_at(row)
        except ObserverError as error:
            return FileReading(problem=str(error))
        except OSError as error:
            return FileReading(problem=f"{row.path} cannot be read ({error.strerror}). Check that it is still there.")
        except Exception as error:
            note_failure("A file could not be previewed", error)
            return FileReading(problem=str(Unexpected(error)))

    def _look_at(self, row: PlannedSession) -> FileReading:
        item = row.item
        for path in item.sounds:
            AudioFile(path)  # it refuses what is no recording
        if not item.transcript:
            return FileReading(source=source_digest(item, None))
        if is_wordless(item.transcript):
            marked = read_marks(item.transcript)
            return FileReading(table=codes_digest(item.name, marked), has_unnamed_codes=not marked[0].coder)
        preview = previewed(item.transcript, row.settled)
        if not (dialogue := preview.dialogue):
            can_be_settled = preview.needs_first_speaker or not all(preview.roles.values())
            can_be_settled |= bool((table := preview.transcript.table) and "text" not in table.columns)
            notes = " ".join(preview.notes)
            return FileReading(question=notes) if can_be_settled else FileReading(problem=notes)
        reading = FileReading(
            warnings=() if dialogue.saved else tuple(w for w in dialogue.warnings if not w.startswith(SET_ASIDE)),
            source=source_digest(item, dialogue),
            words=words_digest(dialogue.utterances),
            table=table_digest(item, dialogue),
            has_unnamed_codes=dialogue.has_unnamed_coder,
            scheme=dialogue.scheme,
            target=dialogue.given_target,
        )
        if (reading.table or dialogue.saved) and not item.sounds:
            return replace(reading, like=session_like(self._library, spellings(dialogue.utterances), row.filed.trainee))
        return reading

    def _tables_of_other_rows(self) -> dict[PlannedSession, PlannedSession]:
        """Among files of one trainee and day, which are read again, since no row keeps its words."""

        def words(row: PlannedSession) -> list[str]:
            with suppress(ObserverError, OSError):
                return spellings(dialogue.utterances) if (dialogue := self.preview(row).dialogue) else []
            return []

        near, firsts = {}, defaultdict[tuple[str, date], list[PlannedSession]](list)
        for row, reading in in_order(self.sessions[: self._worded]):
            others = firsts[row.filed.trainee, row.filed.day]
            if not is_table(row):
                others.append(row)
            elif not any(other.reading and other.reading.words == reading.words for other in others):
                own = words(row) if others else []
                if same := next((other for other in others if is_nearly_in(own, words(other))), None):
                    near[row] = same
                else:
                    others.append(row)
        return near

    def _match(self) -> None:
        worded = self.sessions[: self._worded]
        match(worded, self._known, self._spare, self._near)
        follow_renamings(worded, self._trainees)
        match_wordless(self.sessions[self._worded :], Homes(worded, self._known))


def rules_from(trainee_from: int | str | None, date_order: str | None) -> Rules:
    level = int(trainee_from) if str(trainee_from).isdecimal() and trainee_from else trainee_from
    if level not in (None, "file", "top") and not (isinstance(level, int) and level > 0):
        raise ObserverError("Take the trainee from file, from top, or from a number of folders below the top one.")
    if date_order not in (None, *get_args(DateOrder)):
        raise ObserverError("The order of dates is day, month or year: whichever comes first.")
    return Rules(cast(Depth | None, level), cast(DateOrder | None, date_order))


def _named(item: Import) -> Named:
    """A Zoom meeting's files are named by their folder."""
    file, saved = item.files[0].absolute(), date.today()
    with suppress(ObserverError):
        saved = file_date(item)
    folder = next((each.parent for each in file.parents[:2] if each.name == item.name != file.stem), file.parent)
    return Named(folder, item.name, saved)
