"""One person's edits to one session. Each is on disk before its method returns."""

from collections.abc import Sequence
from typing import Any, cast

from msgspec import structs

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.library.errors import WordsExpired
from mi_observer.observer_core.library.session import Session
from mi_observer.observer_core.review.coders import CONSENSUS, Capacity
from mi_observer.observer_core.review.entries import CODE_KINDS, ON_A_LINE, Entry, EntryKind, Person, Span, unreplaced
from mi_observer.observer_core.review.lines import choice_name, kind_of, role_for
from mi_observer.observer_core.review.passages import Erasure, erasure_of, place_for_line
from mi_observer.observer_core.review.recut import is_typed, words_of
from mi_observer.observer_core.review.reviewed import TRANSCRIPT_KINDS, Misfit
from mi_observer.observer_core.review.samples import Sample, chosen_sample, random_sample
from mi_observer.observer_core.roles.swapping import OPPOSITE
from mi_observer.observer_core.schemes import MISC, MITI
from mi_observer.observer_core.schemes.misc import ABOUT_THE_TARGET
from mi_observer.observer_core.schemes.scheme import NO_CODE, Scheme


class Editor:
    def __init__(self, session: Session, author: Person, *, for_consensus: bool = False) -> None:
        """`for_consensus`: the codes and ratings are what the coders agreed on, and `author` only records them."""
        self.session, self.author = session, author
        self._for_consensus = for_consensus
        self._done: list[list[Entry]] = []
        self._undone: list[list[Entry]] = []

    @property
    def blind(self) -> bool:
        """It is in the log, so it outlasts closing the session."""
        return self.session.reviewed.is_blind(self.author.id)

    @blind.setter
    def blind(self, blind: bool) -> None:
        if blind != self.blind:
            self.session.add_step([self._entry("blind", number=float(blind))])

    def set_key(self, rows: Sequence[int], scheme: Scheme, key: str) -> None:
        if key not in (scheme.behaviours if scheme is MISC else scheme.keys):
            raise ObserverError(f"{key} is not a code of {scheme.title}. It has {', '.join(scheme.names)}.")
        if scheme is MISC:
            self.set_code(rows, cast(Code, scheme.behaviours[key].code), scheme.behaviours[key].substantive)
        elif fitting := [row for row in rows if self._said(row).role == "therapist"]:
            self._do([self._about(row, kind_of(scheme), choice=key, blind=self.blind) for row in fitting])
        else:
            raise ObserverError(f"{scheme.title} codes only the clinician. If they said this, change the role first.")

    def overruled(self, rows: Sequence[int]) -> str:
        """What to tell someone whose code on one of those lines is not the one that counts."""
        for line in () if self.blind else (self.session.reviewed.lines[row] for row in rows):
            if any(entry.author.id == self.author.id for entry in line.beside):
                return f"{line.coder}'s code, {choice_name(line.counting[0])}, counts here. Yours is kept beside it."
        return ""

    def set_code(self, rows: Sequence[int], code: Code, substantive: bool | None = None) -> None:
        fitting = [row for row in rows if code in ROLE_CODES[self._said(row).role]]
        if not fitting:
            raise ObserverError("That code does not fit this speaker's role. Change the role first.")
        self._do([self._coding(row, code, substantive) for row in fitting])

    def confirm(self, rows: Sequence[int], scheme: Scheme = MISC) -> None:
        """Accept lines as they are shown, which also settles a disagreement about them."""
        entries = []
        for row in rows:
            said, disputed = self._said(row), {rival.kind for rival in self.session.reviewed.lines[row].rivals}
            if "role" in disputed:
                entries.append(self._about(row, "role", choice=said.role))
            if "text" in disputed:
                entries.append(self._about(row, "text", choice=said.role, text=said.text))
            if scheme.for_role(said.role) is not MISC:
                if scheme.can_score([said]):
                    entries.append(self._about(row, kind_of(scheme), choice=scheme.key_of(said), blind=self.blind))
            elif said.code:
                entries.append(self._coding(row, said.code, said.substantive))
        self._do(entries)

    def set_role(self, rows: Sequence[int], role: Role) -> None:
        self._need_words()
        self._do([self._about(row, "role", choice=role) for row in rows])

    def swap_roles(self) -> None:
        self._need_words()
        roles = enumerate(line.said.role for line in self.session.reviewed.lines)
        self._do([self._about(row, "role", choice=OPPOSITE[role]) for row, role in roles if role != "other"])

    def set_text(self, row: int, text: str) -> None:
        self._need_words()
        if not text.strip():
            raise ObserverError("A line needs some words. To remove it, use Erase.")
        self._do([self._about(row, "text", choice=self._said(row).role, text=" ".join(text.split()))])

    def add_line(self, start: int, end: int | None, role: Role, text: str) -> int:
        """One that the model missed. With no end, its length is judged from its words. Returns its row."""
        self._need_words()
        if not (words := text.split()):
            raise ObserverError("A line needs some words. Type what was said.")
        (start, end), speaker = place_for_line(self.session.reviewed, start, end, len(words))
        self._do([self._entry("text", start=start, end=end, speaker=speaker, choice=role, text=" ".join(words))])
        return next(row for row, line in enumerate(self.session.reviewed.lines) if line.said.speaker == speaker)

    def split(self, row: int, words_before: int) -> None:
        self._need_words()
        said = self._said(row)
        words = words_of(said)
        if not 0 < words_before < len(words):
            raise ObserverError("Put the cursor between two words to split the line there.")
        halves = [(said.start, words[words_before - 1].end), (words[words_before].start, said.end)]
        if halves[0][1] >= halves[1][0] and is_typed(said.speaker):
            raise ObserverError("This added line is too short to split. Edit it, and add the rest as another line.")
        self._do([self._entry("shape", start=start, end=end, speaker=said.speaker) for start, end in halves])

    def merge_with_next(self, row: int) -> None:
        self._need_words()
        if row + 1 >= len(self.session.reviewed.lines):
            raise ObserverError("This is the last line, so there is nothing to merge it with.")
        first, second = self._said(row), self._said(row + 1)
        speaker = second.speaker if is_typed(first.speaker) else first.speaker
        where = {"start": first.start, "end": max(first.end, second.end), "speaker": speaker}
        voices = "" if first.speaker == second.speaker else "every voice"
        self._do([self._entry("shape", choice=voices, **where), self._entry("role", choice=first.role, **where)])

    def keep(self, misfit: Misfit, row: int | None = None) -> None:
        """Put it on its line, or on another, which takes the role that a code implies. Its author stays its author."""
        self._do(self._keeping(misfit, misfit.row if row is None else row))

    def keep_all(self) -> None:
        """Those that have a line, and lack only the role."""
        misfits = {misfit.row: misfit for misfit in self.session.reviewed.misfits if misfit.reason == "role"}
        self._do([entry for row, misfit in misfits.items() for entry in self._keeping(misfit, row)])

    def let_go(self, misfit: Misfit) -> None:
        """With those that it replaced, which would otherwise come back in its place."""
        gone = {misfit.entry.id}
        for entry in reversed(self.session.reviewed.of(misfit.entry.kind)):
            if entry.id in gone:
                gone.update(entry.replaces)
        self._do([self._entry("undo", replaces=tuple(gone))])

    def toggle_off_target(self, row: int) -> None:
        if self._said(row).code not in ABOUT_THE_TARGET:
            raise ObserverError("Only change talk and sustain talk can be marked as being about something else.")
        self._do([self._about(row, "off_target", number=float(not self.session.reviewed.lines[row].off_target))])

    def toggle_not_mi(self, rows: Sequence[int]) -> None:
        self.set_not_mi(rows, not all(self.session.reviewed.lines[row].not_mi for row in rows))

    def set_not_mi(self, rows: Sequence[int], marked: bool) -> None:
        start, end = self.span_of(rows)
        self._do([self._entry("not_mi", start=start, end=end, number=float(marked))])

    def toggle_pin(self, row: int) -> None:
        said = self._said(row)
        pins = tuple(
            pin.id for pin in self.session.reviewed.of("pin") if self.session.reviewed.row_at(pin.start) == row
        )
        self._do([self._entry("undo", replaces=pins) if pins else self._entry("pin", start=said.start, end=said.end)])

    def pin_at(self, position: int) -> None:
        self._do([self._entry("pin", start=position, end=position)])

    def comment(self, row: int, text: str) -> None:
        self._need_words()
        said = self._said(row)
        self._do([self._entry("comment", start=said.start, end=said.end, text=text.strip())])

    def reply(self, first: Entry, text: str) -> None:
        self._need_words()
        thread = first.choice or first.id
        self._do([self._entry("comment", start=first.start, end=first.end, choice=thread, text=text.strip())])

    def rate(self, name: str, rating: int | None) -> None:
        if name not in MITI.ratings:
            raise ObserverError(f"{name} is not a global rating. They are {', '.join(MITI.ratings)}.")
        if rating not in (None, 1, 2, 3, 4, 5):
            raise ObserverError("A global rating is a whole number from 1 to 5.")
        self._do([self._entry("global", choice=name, number=rating, blind=self.blind)])

    def give_feedback(self, part: str, text: str) -> None:
        self._need_words()
        self._do([self._entry("feedback", choice=part, text=text.strip())])

    def set_goal(self, text: str, measure: str = "", target: float | None = None) -> None:
        self._do([self._entry("goal", choice=measure, text=text.strip(), number=target if measure else None)])

    def take_sample(self, start: int | None = None) -> None:
        """Score the 20 minutes from `start`, or from a random moment."""
        reviewed = self.session.reviewed
        self._do(
            [self._sampling("sample", random_sample(reviewed) if start is None else chosen_sample(reviewed, start))]
        )

    def score_everything(self) -> None:
        self._do([self._entry("sample")])

    def begin_coding(self, sample: Sample, target: str, *, blind: bool, capacity: Capacity | None) -> None:
        """A formal one, or the same again with another sample or target. The codes given so far stay."""
        step = [self._sampling("coding", sample, text=" ".join(target.split())), self._entry("finished", number=0.0)]
        if blind != self.blind:
            step.append(self._entry("blind", number=float(blind)))
        if capacity != self.session.reviewed.coders.stated(self.author):
            step.append(self._entry("capacity", choice=capacity or ""))
        self.session.add_step(step)

    def finish_coding(self, without_a_code: Sequence[int] = ()) -> None:
        """Those rows are given no code. What other people change in the transcript afterwards leaves it as it is."""
        reviewed = self.session.reviewed
        changes = (entry for kind in TRANSCRIPT_KINDS for entry in reviewed.of(kind))
        seen = tuple(entry.id for entry in changes if entry.author.id != self.author.id)
        step = [self._about(row, "miti", choice=NO_CODE, blind=self.blind) for row in without_a_code]
        step.append(self._entry("finished", number=1.0, seen=seen, blind=self.blind))
        self.session.add_step(step + [self._entry("blind", number=0.0)] * self.blind)
        self._done, self._undone = [], []

    def reopen_coding(self) -> None:
        self.session.add_step([self._entry("finished", number=0.0)])

    def set_floor(self, row: int, takes_it: bool) -> None:
        """Whether a client's line ends the clinician's volley, or a clinician's line begins a new one."""
        self._do([self._about(row, "floor", number=float(takes_it))])

    def erasure(self, rows: Sequence[int]) -> Erasure:
        """What erasing those lines would take."""
        heard_apart = self.session.analysis.models.get("voices", "").startswith("channels")
        guessed = self.session.facts.from_transcript and not heard_apart
        return erasure_of(self.session.reviewed, rows, times_are_guessed=guessed)

    def erase(self, rows: Sequence[int]) -> None:
        """Sound and words, for good. Earlier steps can no longer be undone."""
        plan, seen = self.erasure(rows), self.session.analysis_id
        (start, end), reach, sound = plan.words, plan.reach, plan.sound
        step = [erasure := self._entry("erase", start=start, end=end, choice=seen, reach=reach, sound=sound)]
        for line in plan.restated:
            entry = self._entry("text", start=line.start, end=line.end, speaker=line.speaker, choice=line.role)
            step.append(structs.replace(entry, text=line.text, after=(*entry.after, erasure.id)))
        self.session.add_step(step)
        self._done, self._undone = [], []

    def undo(self) -> None:
        self._reverse(self._done, self._undone, "undo")

    def redo(self) -> None:
        self._reverse(self._undone, self._done, "redo")

    def span_of(self, rows: Sequence[int]) -> Span:
        return min(self._said(row).start for row in rows), max(self._said(row).end for row in rows)

    def _reverse(self, source: list[list[Entry]], destination: list[list[Entry]], verb: str) -> None:
        if not source:
            raise ObserverError(f"There is nothing to {verb}.")
        entry = self._entry("undo", replaces=tuple(entry.id for entry in source[-1]))
        self.session.add_step([entry])
        source.pop()
        destination.append([entry])

    def _do(self, entries: list[Entry]) -> None:
        if entries:
            self.session.add_step(entries)
            self._done.append(entries)
            self._undone = []

    def _keeping(self, misfit: Misfit, row: int) -> list[Entry]:
        if not self.session.reviewed.lines:
            raise ObserverError("There is no line to put it on. Add the line first.")
        entry, said, step = misfit.entry, self._said(row), []
        if entry.kind in CODE_KINDS and role_for(entry) != said.role:
            self._need_words()
            step.append(self._about(row, "role", choice=role_for(entry)))
        if misfit.reason == "no line" or row != misfit.row:
            moved = self._about(row, entry.kind, choice=entry.choice, number=entry.number, blind=entry.blind)
            given = self.session.log[entry.id]
            whose = {"author": given.author, "recorded_by": given.recorded_by}
            step.append(structs.replace(moved, replaces=(*moved.replaces, entry.id), **whose))
        return step

    def _sampling(self, kind: EntryKind, sample: Sample, **fields: Any) -> Entry:
        start, end = sample.span or (0, 0)
        return self._entry(kind, start=start, end=end, choice=sample.how, number=sample.seed, **fields)

    def _coding(self, row: int, code: Code, substantive: bool | None) -> Entry:
        number = None if substantive is None else float(substantive)
        return self._about(row, "code", choice=code, number=number, blind=self.blind)

    def _about(self, row: int, kind: EntryKind, **fields: Any) -> Entry:
        line = self.session.reviewed.lines[row]
        kinds = CODE_KINDS if kind in CODE_KINDS else (kind,)
        hidden = self.blind and kind in CODE_KINDS  # a blind coder overrules only their own codes
        mine = [edit for edit in line.edits if edit.kind == kind and edit.author.id == self.author.id]
        others = [edit for edit in line.edits if edit.kind in kinds and edit.author.id != self.author.id]
        seen = mine if hidden else mine + others
        replaces = tuple(edit.id for edit in unreplaced(seen))
        if kind == "role" and fields["choice"] != line.said.role:
            replaces += tuple(edit.id for edit in line.codings)
        said = line.said
        return self._entry(kind, start=said.start, end=said.end, speaker=said.speaker, replaces=replaces, **fields)

    def _entry(self, kind: EntryKind, **fields: Any) -> Entry:
        """The session gives it its order."""
        seen = tuple(erasure.id for erasure in self.session.reviewed.of("erase"))
        if self._for_consensus and kind in (*ON_A_LINE, "global", "coding", "finished"):
            return Entry(kind, CONSENSUS, 0, after=seen, recorded_by=self.author, **fields)
        return Entry(kind, self.author, 0, after=seen, **fields)

    def _said(self, row: int) -> Utterance:
        return self.session.reviewed.lines[row].said

    def _need_words(self) -> None:
        if self.session.facts.words_expired:
            raise WordsExpired("This session's words have expired. Only its codes and ratings can still be changed.")
