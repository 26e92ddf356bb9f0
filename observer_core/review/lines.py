"""One line of a reviewed session, with what each person made of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import cast

from mi_observer.observer_core.codes import ROLE_CODES, Code, Role
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.review.entries import CODE_KINDS, Entry, EntryKind, unreplaced
from mi_observer.observer_core.schemes import MISC, SCHEMES
from mi_observer.observer_core.schemes.misc import ABOUT_THE_TARGET, ADHERENT, misc_key
from mi_observer.observer_core.schemes.scheme import Refinement, Scheme


@dataclass(slots=True)
class Line:
    said: Utterance  # with the code that counts: a person's, or else the model's
    modelled: Utterance  # the same words and role with the model's code, or with none until it has seen them
    edits: Sequence[Entry] = ()  # of each kind, the one that counts comes last
    not_mi: bool = False

    def last(self, kind: EntryKind) -> Entry | None:
        return next((edit for edit in reversed(self.edits) if edit.kind == kind), None)

    def code_by(self, person_id: str, scheme: Scheme = MISC) -> Entry | None:
        theirs = (edit for edit in reversed(self.codings) if edit.author.id == person_id)
        return next((edit for edit in theirs if edit.kind == kind_of(scheme)), None)

    def key_by(self, person_id: str, scheme: Scheme) -> str | None:
        """None if that person has not coded the line in that scheme."""
        return key_in(entry) if (entry := self.code_by(person_id, scheme)) else None

    @property
    def codings(self) -> list[Entry]:
        """In either scheme, as far as they fit the line's role."""
        return [edit for edit in self.edits if edit.kind in CODE_KINDS and role_for(edit) == self.modelled.role]

    @property
    def counting(self) -> list[Entry]:
        """At most one in each scheme. A lesser voice counts in the other scheme, if it does not contradict."""
        if not (codings := self.codings):
            return []
        first = codings[-1]
        others = {edit.kind: edit for edit in codings if edit.kind != first.kind}.values()
        return [first, *(other for other in others if other.author.id == first.author.id or _agree(first, other))]

    @property
    def coder(self) -> str:
        """The name of the person whose code counts, if it is a person's."""
        return codings[-1].author.name if (codings := self.codings) else ""

    @property
    def off_target(self) -> bool:
        mark = self.last("off_target")
        return bool(mark and mark.number) and self.said.code in ABOUT_THE_TARGET

    @property
    def beside(self) -> list[Entry]:
        """Each other person's code, where it differs from what counts."""
        counting = {entry.kind: entry for entry in self.counting}
        latest = {(entry.author.id, entry.kind): entry for entry in self.codings}
        differing = (e for e in latest.values() if e.kind not in counting or _value(e) != _value(counting[e.kind]))
        return list(differing)[::-1]

    @property
    def rivals(self) -> list[Entry]:
        """Changes that lost to another person's, which had not taken them in. They stay until someone decides."""
        if len(self.edits) < 2:
            return []
        unsettled = unreplaced(list(self.edits))
        found = [entry for entry in self.beside if entry in unsettled]
        for kind in ("role", "text"):
            if standing := [edit for edit in unsettled if edit.kind == kind]:
                last = standing[-1]
                found += [e for e in standing if e.author.id != last.author.id and _value(e) != _value(last)]
        if role := self.last("role"):  # a code for the role that someone else took away
            codes = (edit for edit in unsettled if edit.kind in CODE_KINDS)
            found += [code for code in codes if code.author.id != role.author.id and code not in self.codings]
        return found


def judged(modelled: Utterance, edits: Sequence[Entry], not_mi: bool = False) -> Line:
    line = Line(modelled, modelled, edits, not_mi)
    if edits:
        for entry in sorted(line.counting, key=lambda entry: CODE_KINDS.index(entry.kind)):
            line.said = with_code_of(line.said, entry)
        if (floor := line.last("floor")) and (floor.number or modelled.role == "client"):
            line.said = replace(line.said, takes_floor=bool(floor.number))
    return line


def only(line: Line, wanted: Callable[[Entry], bool], *, bare: bool) -> Line:
    """With just those edits. `bare` also takes away all that the model made of the words."""
    heard = line.modelled
    return judged(uncoded(heard, heard.role) if bare else heard, [*filter(wanted, line.edits)])


def uncoded(line: Utterance, role: Role) -> Utterance:
    return Utterance(line.id, line.speaker, role, line.text, line.start, line.end, line.words)


def kind_of(scheme: Scheme) -> EntryKind:
    return "code" if scheme is MISC else cast(EntryKind, scheme.name)


def scheme_of(entry: Entry) -> Scheme:
    return SCHEMES.get(entry.kind, MISC)


def role_for(entry: Entry) -> Role:
    """The role that a code is for."""
    if isinstance(scheme := scheme_of(entry), Refinement):
        return "therapist" if entry.choice in scheme.keys else "other"
    return next((role for role, codes in ROLE_CODES.items() if entry.choice in codes), "other")


def key_in(entry: Entry) -> str:
    return misc_key(entry.choice, None if entry.number is None else bool(entry.number))


def choice_name(entry: Entry) -> str:
    """Of a code in either scheme."""
    return scheme_of(entry).names.get(entry.choice, "No code")


def code_in(entry: Entry) -> Code:
    return next(code for codes in ROLE_CODES.values() for code in codes if code == entry.choice)


def with_code_of(line: Utterance, entry: Entry) -> Utterance:
    if isinstance(scheme := scheme_of(entry), Refinement):
        return scheme.with_key(line, entry.choice)
    stated = line.substantive if entry.number is None else bool(entry.number)
    substantive = bool(stated) if entry.choice == ADHERENT else None
    return replace(line, code=code_in(entry), substantive=substantive, unsure=False, reviewed=True)


def _agree(one: Entry, other: Entry) -> bool:
    return bool(_base_keys(one) & _base_keys(other))


def _base_keys(entry: Entry) -> set[str]:
    if isinstance(scheme := scheme_of(entry), Refinement):
        return {key for key in scheme.base.keys if entry.choice in scheme.choices_for(key)}
    return {key_in(entry)}


def _value(entry: Entry) -> object:
    return entry.text if entry.kind == "text" else (entry.choice, entry.number)
