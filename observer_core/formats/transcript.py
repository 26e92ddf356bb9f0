"""A transcript on its way in: blocks of a file, then turns, before anyone has a role."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.dialogue import Account, Analysis, SetAside, Turn, WhySetAside

Field = Literal["speaker", "text", "start", "end", "code", "session"]
Columns = Mapping[Field, int]  # counted from 0
Cells = tuple[tuple[str, ...], ...]
Label = tuple[Code, bool | None]  # a code, and whether it is substantive MIA
Codings = Mapping[str, Mapping[int, Label]]  # by coder, who is "" if the file does not say, then by utterance id
LINE_HYPHEN = "\u2010"  # in a block: a line ended here, in the middle of a word
SET_ASIDE = "Set aside"  # begins the warnings that any ordinary file may get, and that call for no look
_WORD = re.compile(r"[^\W\d_]+|\d+")


@dataclass(frozen=True, slots=True)
class Block:
    """A line, a row or a segment, with whatever the file's format says about it."""

    number: int  # its place in the file, from 1
    text: str
    speaker: str = ""
    start: int | None = None  # samples
    end: int | None = None
    cue: int = 0  # the same for the lines of one caption
    page: int = 0
    after_gap: bool = False  # a blank line is above it
    is_heading: bool = False
    is_italic: bool = False  # all of it
    cells: tuple[str, ...] = ()  # for a row of a table in a document


@dataclass(frozen=True)
class Content:
    """What every kind of file is turned into."""

    blocks: Sequence[Block]
    layout: Literal["page", "cues", "rows"] = "page"  # on a page, a turn runs on from one block to the next
    unit: str = "line"  # what a number counts
    aside: Sequence[SetAside] = ()
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    cells: Cells
    header: int | None  # the index of the row that names the columns
    columns: Columns  # lacks "text" while it is unclear which column is which
    outside: tuple[SetAside, ...] = ()  # the rest of its document

    @property
    def names(self) -> list[str]:
        named = dict(enumerate(() if self.header is None else self.cells[self.header]))
        width = max(map(len, self.cells), default=0)
        return [named.get(index, "").strip() or f"Column {index + 1}" for index in range(width)]

    @property
    def body(self) -> Cells:
        return self.cells if self.header is None else self.cells[self.header + 1 :]


@dataclass(frozen=True)
class ImportedCoding:
    """One person's. In a `Transcript` it goes by row, with codes as typed; in a `Dialogue`, by utterance id and key."""

    codes: Mapping[int, str] = field(default_factory=dict)
    ratings: Mapping[str, int] = field(default_factory=dict)
    sample: Sequence[int] = ()  # empty for the whole session
    target: str = ""
    floor: Mapping[int, bool] = field(default_factory=dict)  # whether a short sound ends the volley, if they said
    is_formal: bool = False  # it was begun with a sample and a target, and finished
    is_explicit: bool = False  # it marks the lines that earn no code, so a blank means that a line was not coded


@dataclass(frozen=True)
class Transcript:
    name: str
    turns: tuple[Turn, ...]  # every turn has both its times, or none has any
    set_aside: Account = field(default_factory=Account)
    warnings: tuple[str, ...] = ()
    unit: str = "line"  # what a turn's number counts
    by_the_clock: bool = False  # its times were times of day, so they do not say where a recording began
    alternates: bool = False  # it marks each change of speaker, but names nobody
    table: Table | None = None
    as_written: "Transcript | None" = None  # a table's rows, with nothing taken out
    codes: Mapping[str, Mapping[int, str]] = field(default_factory=dict)  # by coder, then by row, as they were typed
    miti: Mapping[str, ImportedCoding] = field(default_factory=dict)  # by coder; `codes` are MISC's
    ranking: tuple[str, ...] = ()  # of the coders, if the file says whose codes count first
    sessions: Mapping[int, str] = field(default_factory=dict)  # by row
    saved: Analysis | None = None  # for our own exports: the result that they hold, one utterance for each turn
    is_coded: bool = False  # `saved` has all that the model said

    @property
    def timed(self) -> bool:
        return bool(self.turns) and self.turns[0].start is not None

    @property
    def speakers(self) -> list[str]:
        return list(dict.fromkeys(turn.speaker for turn in self.turns if turn.speaker))

    def warned(self, warning: str) -> "Transcript":
        written = self.as_written and self.as_written.warned(warning)
        return replace(self, warnings=(*self.warnings, warning), as_written=written)


def account_of(aside: Iterable[SetAside]) -> Account:
    words, passages = Counter[WhySetAside](), []
    for each in sorted(aside, key=lambda each: each.number):
        if count := sum(map(has_words, each.text.split())):
            words[each.reason] += count
            passages += [each] * (each.reason in ("header", "note"))
    return Account(dict(words), tuple(passages))


def words_in(text: str) -> list[str]:
    """Runs of letters or of digits, which no rule cuts in two."""
    return _WORD.findall(text)


def has_words(text: str) -> bool:
    return _WORD.search(text) is not None


def some_numbers(numbers: Iterable[int]) -> str:
    """Messages point at lines by number, because they must not quote them."""
    each = sorted(set(numbers))
    return ", ".join(map(str, each[:8])) + (f" and {len(each) - 8} more" if len(each) > 8 else "")
