"""The rows of a table as blocks, with people's codes beside them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from mi_observer.observer_core.dialogue import SetAside, Turn
from mi_observer.observer_core.formats.columns import cell, code_columns, name_and_time, plain, time_unit
from mi_observer.observer_core.formats.errors import SpeechWouldBeLost
from mi_observer.observer_core.formats.names import name_key, names_a_role, one_name_each
from mi_observer.observer_core.formats.own import NOT_A_PERSONS, is_own_table, own_headings
from mi_observer.observer_core.formats.prose import is_finished, is_name, is_sentence, is_spoken, is_stray_speech
from mi_observer.observer_core.formats.times import in_true_units, parse_span, parse_time, with_whole_times
from mi_observer.observer_core.formats.transcript import (
    Block,
    Content,
    ImportedCoding,
    Table,
    Transcript,
    account_of,
    has_words,
    some_numbers,
)
from mi_observer.observer_core.formats.turns.building import turns_of_content
from mi_observer.observer_core.formats.turns.notes import DETAIL
from mi_observer.observer_core.formats.typed_codes import are_miti

_DITTO = re.compile(r"\W*(?:cont(?:['’]?d|inued)?|ditto)?\W*", re.IGNORECASE)
_SUM = re.compile(r"(?i)(?:totals?|sum|count|mean|average):?")
_COUNTED = re.compile(r"([^\W\d]{1,9}) ?\d+")
_NO_NAME = re.compile(
    r"(?i)\b(?:misc(?: ?2\.?\d)?|miti(?: ?4(?:\.\d){0,2})?|mi|behaviou?r|cod(?:es?|ing)|labels?"
    r"|therapist|counsell?or|client|patient)(?:['’]s)?\b"
)
_MODELS = re.compile(r"(?i)\b(?:model|predict\w*|pred|auto\w*|machine|ai|llm|gpt\w*|observer)\b")


def table_transcript(table: Table, name: str) -> Transcript:
    if "text" not in table.columns:
        return Transcript(name, (), table=table)
    content = _content(table, name)
    speakers = [block.speaker for block in content.blocks]
    names = one_name_each(speakers)
    rows = tuple(Turn(names[b.speaker], b.text, b.start, b.end, b.number) for b in content.blocks)
    codes, miti, doubts = persons_codes(table, [row.number for row in rows])
    sessions, session = {}, ""
    for row in rows if "session" in table.columns else ():
        sessions[row.number] = session = cell(table.cells[row.number - 1], table.columns["session"]).strip() or session
    read = turns_of_content(content, name)
    read = replace(read, warnings=(*read.warnings, *doubts), table=table, codes=codes, miti=miti, sessions=sessions)
    if read.speakers and not any(speakers):  # the speakers are in the text
        return read
    warnings = (*content.warnings, *doubts)
    as_written = replace(read, turns=rows, set_aside=account_of(content.aside), warnings=warnings, by_the_clock=False)
    return replace(read, as_written=with_whole_times(as_written))


def persons_codes(
    table: Table, numbers: Sequence[int]
) -> tuple[dict[str, dict[int, str]], dict[str, ImportedCoding], list[str]]:
    """MISC's and MITI's by coder, and any warnings. "Therapist code" and "Client code" are one coder's columns."""
    chosen = table.columns.get("code")
    misc: dict[str, dict[int, str]] = {}
    miti: dict[str, dict[int, str]] = {}
    doubts, headings = [], table.names
    for place in () if chosen is None else dict.fromkeys([chosen, *code_columns(table)]):
        heading = "" if table.header is None else cell(headings, place).replace("_", " ")
        if is_own_table(table) and cell(own_headings(table), place) in NOT_A_PERSONS:
            continue
        if is_a_models(heading):
            doubts.append(f"Column {place + 1} is headed as a model's codes, so they were not taken for a person's.")
            continue
        own = {number: code for number in numbers if has_words(code := cell(table.cells[number - 1], place).strip())}
        own = {number: code for number, code in own.items() if plain(code) != "na"}  # as R writes an empty cell
        coder, codes = coder_in(heading), miti if are_miti(own.values(), heading) else misc
        if not codes.get(coder, {}).keys().isdisjoint(own):
            coder = f"{heading} (column {place + 1})".strip()
        if own:
            codes[coder] = codes.get(coder, {}) | own
    return misc, {coder: ImportedCoding(own) for coder, own in miti.items()}, doubts


def coder_in(heading: str) -> str:
    return " ".join(_NO_NAME.sub("", heading).split()).strip("-:,()[] ")


def is_a_models(heading: str) -> bool:
    return _MODELS.search(heading) is not None


def _content(table: Table, name: str) -> Content:
    columns, first = table.columns, 0 if table.header is None else table.header + 1
    headings = [plain(cell(table.cells[first - 1], columns.get(field))) for field in ("speaker", "text")]
    talkers = {name_key(cell(row, columns.get("speaker"))) for row in table.body if cell(row, columns["text"]).strip()}
    if talkers == {""}:  # each name has a row of its own
        talkers = {name_key(name) for row in table.body if is_name(name := cell(row, columns.get("speaker")))}
    blocks: list[Block] = []
    foot = _foot(table)
    aside, untimed, are_bare = list(table.outside), [], True
    for number, row in enumerate(table.cells, 1):
        if not re.sub(r"[\s:-]+", "", "".join(row)):  # empty, or the rule below a Markdown table's headings
            continue
        speaker, start, end = (cell(row, columns.get(field)).strip() for field in ("speaker", "start", "end"))
        text, whole = cell(row, columns["text"]), " ".join(filter(None, row))
        if number == first or (first > 0 and [plain(speaker), plain(text)] == headings):
            aside.append(SetAside(number, "label", whole))
        elif number < first or (
            not text.strip() and not (speaker and (name_key(speaker) in talkers or names_a_role(speaker)))
        ):
            if any(is_stray_speech(each.strip()) for each in row[: columns["text"] + (number < first)]):
                raise _misplaced(number, name)
            aside.append(SetAside(number, "header" if number < first else "note", whole))
        elif (
            number > foot
            or DETAIL.fullmatch(speaker.strip("@: "))
            or (_SUM.fullmatch(speaker) and not re.search(r"[^\W\d]", text))
        ):
            aside.append(SetAside(number, "note", whole))
        elif not blocks and not speaker and len(talkers) > 2 and not is_sentence(text) and not is_spoken(text):
            aside.append(SetAside(number, "header", whole))
        else:
            if speaker.count(" ") > 3 and is_sentence(speaker) and is_spoken(speaker):
                raise _misplaced(number, name)
            speaker, stamp = name_and_time(speaker)
            start = start or stamp
            aside += [SetAside(number, "time", stamp)] * bool(stamp)
            speaker = blocks[-1].speaker if blocks and _DITTO.fullmatch(speaker) and speaker != "?" else speaker
            span = (parse_time(start), parse_time(end)) if parse_time(start) is not None else parse_span(start)
            blocks.append(Block(number, text, speaker, *span))
            are_bare &= not re.search("[:;]", start)
            untimed += [number] * (has_words(start) and span[0] is None)
            aside += _other_cells(table, number, row)
    doubts = [f"The time could not be read in row {some_numbers(untimed)} of {name}."] * bool(untimed)
    unit = time_unit(cell(table.names, columns.get("start")))
    timed = in_true_units(blocks, unit) if are_bare else blocks
    return Content(list(_uncounted(timed)), "rows", "row", aside, doubts)


def _foot(table: Table) -> int:
    """The last row of dialogue. Tallies may follow it, with no speaker and no stop."""
    said = [
        (number, cell(row, table.columns.get("speaker")).strip(), text)
        for number, row in enumerate(table.cells, 1)
        if (text := cell(row, table.columns["text"]).strip())
    ]
    named = [index for index, (_, speaker, _) in enumerate(said) if speaker]
    if len(named) < 4:
        return len(table.cells)
    last = max(n for n, (_, speaker, text) in enumerate(said) if speaker or is_finished(text) or is_spoken(text))
    number, _, text = said[last]
    if last + 1 == len(said) or not is_finished(text):
        return len(table.cells)
    names_every_row = named[-1] - named[0] < len(named)
    return number if names_every_row or not any(table.cells[number]) else len(table.cells)


def _other_cells(table: Table, number: int, row: Sequence[str]) -> Iterator[SetAside]:
    times = {table.columns.get("start"), table.columns.get("end")}
    for place, text in enumerate(row):
        if text and place not in (table.columns.get("speaker"), table.columns["text"]):
            yield SetAside(number, "time" if place in times else "note" if text.count(" ") > 2 else "label", text)


def _uncounted(blocks: Sequence[Block]) -> Sequence[Block]:
    """Training transcripts number the turns: T1, C1, T2, C2."""
    counted = [_COUNTED.fullmatch(name) for name in Counter(block.speaker.strip(".:") for block in blocks)]
    if len(counted) < max(4, len(blocks) / 3) or not all(counted) or len({found[1] for found in counted if found}) < 2:
        return blocks
    return [replace(block, speaker=block.speaker.rstrip("0123456789 .:")) for block in blocks]


def _misplaced(number: int, name: str) -> SpeechWouldBeLost:
    return SpeechWouldBeLost(f"Row {number} of {name} has speech outside the column of words. Move it there.")
