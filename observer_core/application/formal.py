"""One person's formal MITI coding of one session, for the window, the command and the Python API alike."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from mi_observer.observer_core.application.workspace import Workspace
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.miti_form import side_by_side
from mi_observer.observer_core.formats.miti_form.content import form_of, rating_cautions
from mi_observer.observer_core.formats.miti_form.saving import FORM_FORMATS, save_form
from mi_observer.observer_core.formats.miti_form.side_by_side import ComparedRow
from mi_observer.observer_core.formats.miti_form.wording import key_name, sample_words
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.records import Copy
from mi_observer.observer_core.review.coders import CAPACITIES, MODEL, Capacity
from mi_observer.observer_core.review.codings import PersonsCoding, coding_of, codings
from mi_observer.observer_core.review.entries import Person, plain_name
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.review.samples import Sample, chosen_sample, possible_starts, random_sample
from mi_observer.observer_core.review.sheet import SheetLine, sheet_of
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.miti_guide import NEED_A_TARGET

__all__ = ["FORM_FORMATS", "ComparedRow", "Formal", "Rest", "key_name", "sample_words"]

Rest = Literal["none", "model"]  # what becomes of the lines that a coder leaves
_LONGEST_TARGET = 200
_SEEN = "You have already worked on this session with the model's codes in view, so this coding cannot be blind."


class Formal:
    def __init__(self, workspace: Workspace, editor: Editor) -> None:
        self._workspace, self.editor, self.session = workspace, editor, editor.session
        self._latest: tuple[Reviewed, PersonsCoding, list[SheetLine]] | None = None

    @classmethod
    def open(cls, workspace: Workspace, session_id: str) -> "Formal":
        session = workspace.sessions.open(session_id)
        workspace.library.note("opened", session_id)
        return cls(workspace, Editor(session, workspace.library.me))

    @property
    def coding(self) -> PersonsCoding:
        """Their own. It holds the model's codes too, so show a coder the `sheet`."""
        return self._current()[1]

    @property
    def sheet(self) -> list[SheetLine]:
        return self._current()[2]

    @property
    def tally(self) -> dict[str, int]:
        """Of their own codes, by volley."""
        counting = [line.code for line in self.sheet if line.counts]
        return {code: counting.count(code) for code in MITI.names}

    @property
    def may_be_blind(self) -> bool:
        reviewed, me = self.session.reviewed, self.editor.author.id
        judged = (entry for kind in ("code", "miti", "global") for entry in reviewed.of(kind) if entry.author.id == me)
        looked = self.coding.begun or reviewed.latest_by(me, "blind")
        return self.editor.blind or not (looked or any(not entry.blind for entry in judged))

    @property
    def likely_capacity(self) -> Capacity:
        coders, me, facts = self.session.reviewed.coders, self.editor.author, self.session.facts
        if stated := coders.stated(me):
            return stated
        if not facts.loan and plain_name(me.name) == plain_name(facts.details.clinician):
            return "clinician"
        return "second coder" if "supervisor" in map(coders.stated, coders.people) else "supervisor"

    @property
    def cautions(self) -> list[str]:
        return list(rating_cautions(self.coding, bool(self.coding.target)))

    @property
    def unrated(self) -> list[str]:
        """The titles of those that apply."""
        done = {*self.coding.ratings, *(() if self.coding.target else NEED_A_TARGET)}
        return [title for name, title in MITI.ratings.items() if name not in done]

    @property
    def model_can_finish(self) -> bool:
        return self.coding.basis == "estimated" and not self.editor.blind

    def samples_taken(self) -> list[tuple[Person, Sample, str]]:
        """Each coder's, with their target. A second coder needs the same, and they give no code away."""
        reviewed = self.session.reviewed
        entries = (reviewed.latest_by(person.id, "coding") for person in reviewed.coders.people)
        return [
            (e.author, Sample(e.span if e.end else None, e.choice, None if e.number is None else int(e.number)), e.text)
            for e in entries
            if e
        ]

    def sample_like(self, name: str) -> tuple[Sample, str]:
        taken = {person: (sample, target) for person, sample, target in self.samples_taken()}
        return taken[_named(name, list(taken), "begun a formal coding of")]

    def sample_at_random(self, seed: int | None = None) -> Sample:
        """A session of 20 minutes or less is its own sample."""
        reviewed = self.session.reviewed
        return random_sample(reviewed, seed) if possible_starts(reviewed) else Sample()

    def sample_from(self, start: int) -> Sample:
        sample = chosen_sample(self.session.reviewed, start)
        if not 0 <= start <= (latest := possible_starts(self.session.reviewed)[-1]):
            raise ObserverError(f"To last 20 minutes, the sample must begin between 0:00 and {clock(latest)}.")
        return sample

    def begin(self, sample: Sample, target: str, *, blind: bool, capacity: Capacity | None) -> None:
        """Again, it changes the sample or the target. Once blind, it stays blind until it is finished."""
        reviewed, loan = self.session.reviewed, self.session.facts.loan
        self._need_unfinished()
        if not self.session.facts.analysed:
            raise ObserverError("This session is still being analysed. Code it when that has finished.")
        if self.session.facts.words_expired:
            raise ObserverError("This session's words have expired, so there is nothing left to code.")
        if capacity not in (None, *CAPACITIES):
            raise ObserverError(f"A coder is one of: {', '.join(CAPACITIES)}.")
        if len(target) > _LONGEST_TARGET:
            raise ObserverError(f"Name the target behaviour in a few words: {_LONGEST_TARGET} letters at most.")
        if blind and not self.may_be_blind:
            raise ObserverError(_SEEN)
        if not sample.span and loan and loan.excerpts:  # in its owner's copy, "the whole" would mean more
            starts, ends = zip(*loan.excerpts, strict=True)
            sample = Sample((min(starts), max(ends)), "chosen")
        if not any(line.role == "therapist" for line in reviewed.within(sample.span).scored()):
            raise ObserverError("The clinician says nothing in that sample. Choose another, or check the roles.")
        self.editor.begin_coding(sample, target, blind=blind or self.editor.blind, capacity=capacity)

    def code(self, rows: Sequence[int], key: str) -> None:
        for row in rows:
            self.line_to_change(row)
        self.editor.set_key(rows, MITI, key)

    def confirm(self, row: int) -> None:
        """Take the model's code, unless they have given their own."""
        if (line := self.line_to_change(row)).code or not line.to_code:
            return
        if len(line.suggested) != 1:
            why = "You are coding blind" if self.editor.blind else "The model has no one code for this line"
            raise ObserverError(f"{why}, so there is nothing to accept. Choose a code.")
        self.code([row], line.suggested[0])

    def toggle_volley(self, row: int) -> None:
        """A client's line then ends the clinician's volley, or no longer does. A clinician's begins a new one."""
        line = self.line_to_change(row)
        if not (line.to_code or line.utterance.role == "client") or line.left_out:
            raise ObserverError("That line is in no volley, and ends none.")
        self.editor.set_floor(row, not line.opens_volley if line.to_code else line.passing)

    def rate(self, name: str, rating: int | None) -> None:
        self.need_under_way()
        self.editor.rate(name, rating)

    def finish(self, rest: Rest | None = None) -> None:
        self.need_under_way()
        left = self.coding.uncoded_rows
        if left and rest not in ("none", "model"):
            raise ObserverError(f"Lines that you have not coded: {len(left)}. Code them, or say what becomes of them.")
        if left and rest == "model" and not self.model_can_finish:
            why = "A blind coding takes nothing from the model" if self.editor.blind else "The model has no MITI codes"
            raise ObserverError(f"{why} for the remaining lines. Code them, or give them no code.")
        own = [line for line in self.sheet if line.utterance.role == "therapist" and not (line.code or line.left_out)]
        self.editor.finish_coding([line.index for line in own if rest != "model" or not line.to_code])

    def reopen(self) -> None:
        if not self.coding.finished:
            raise ObserverError("You have no finished coding of this session to reopen.")
        self.editor.reopen_coding()

    def need_under_way(self) -> None:
        self._need_unfinished()
        if not self.coding.begun:
            raise ObserverError("Begin the coding first, with a sample and a target behaviour.")

    def line_to_change(self, row: int) -> SheetLine:
        self.need_under_way()
        return self.line_in_sample(row)

    def line_in_sample(self, row: int) -> SheetLine:
        if not (line := next((line for line in self.sheet if line.index == row), None)):
            raise ObserverError("That line is not in your sample.")
        return line

    def every_coding(self) -> list[PersonsCoding]:
        """Finished ones first, each in order of rank, and last the model's if it has MITI codes."""
        self.session.need_sight()
        people = sorted(codings(reviewed := self.session.reviewed), key=lambda coding: not coding.finished)
        model = coding_of(reviewed, MODEL)
        return people + [model] * (model.basis == "estimated")

    def coding_by(self, name: str | None) -> PersonsCoding:
        """By name or id. With none, the first."""
        if not (every := {coding.coder: coding for coding in self.every_coding()}):
            raise ObserverError("Nobody has coded this session in MITI yet, and the model has no MITI codes for it.")
        return every[next(iter(every)) if name is None else _named(name, list(every), "coded or rated")]

    def side_by_side(self) -> tuple[list[Person], list[ComparedRow], list[ComparedRow]]:
        """The authors; their samples, ratings, figures and feedback; and their codes and comments by line."""
        self.session.need_sight()
        reviewed, wordless = self.session.reviewed, self.session.facts.words_expired
        authors = [*side_by_side.authors_of(reviewed), MODEL]
        lines = side_by_side.by_line(reviewed, authors, wordless=wordless)
        return authors, side_by_side.overview(reviewed, authors), lines

    def save_form(self, by: str | None, path: Path, *, overwrite: bool) -> Person:
        """Returns whose it is."""
        coding, facts, about = self.coding_by(by), self.session.facts, self.session.facts.details
        details = Details(facts.id, about.client, about.clinician, about.date, about.kind, about.target)
        had_sound = self.session.sound.length > 0 or facts.audio_expired or not facts.from_transcript
        form = form_of(coding, self.session.reviewed, details, had_sound=had_sound, wordless=facts.words_expired)
        save_form(path, form, overwrite=overwrite)
        self.session.note_copy(Copy("export", str(path.resolve())))
        self._workspace.library.note("exported", facts.id)
        return coding.coder

    def _need_unfinished(self) -> None:
        self.session.refresh()
        if self.coding.finished:
            raise ObserverError("You have finished this coding. Reopen it to change it.")

    def _current(self) -> tuple[Reviewed, PersonsCoding, list[SheetLine]]:
        reviewed = self.session.reviewed
        if not (self._latest and self._latest[0] is reviewed):
            coding = coding_of(reviewed, self.editor.author)
            self._latest = reviewed, coding, sheet_of(coding, blind=self.editor.blind) if coding.begun else []
        return self._latest


def _named(name: str, people: Sequence[Person], done: str) -> Person:
    for person in people:
        if name == person.id or plain_name(name) == plain_name(person.name):
            return person
    choices = f" Choose from: {'; '.join(person.name for person in people)}." * bool(people)
    raise ObserverError(f"No one person called {name} has {done} this session.{choices}")
