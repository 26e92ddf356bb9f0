"""From codes as they were typed beside rows, to each person's coding of the lines, in MISC or MITI."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.dialogue import Turn, Utterance
from mi_observer.observer_core.formats.transcript import ImportedCoding, Label, Transcript, some_numbers
from mi_observer.observer_core.formats.typed_codes import codes_in, read_code, read_miti
from mi_observer.observer_core.schemes.scheme import NO_CODE

_FEWEST_IN_A_SAMPLE = 10  # codes
_SENTENCE_END = re.compile(r"[.?!][\"'”’)]*\s+(?=\S)")


def with_a_turn_for_each_code(transcript: Transcript) -> Transcript:
    """A line takes one code, so a row with several is cut into as many."""
    most: dict[int, int] = defaultdict(int)
    for typed in (*transcript.codes.values(), *(coding.codes for coding in transcript.miti.values())):
        for number, cell in typed.items():
            most[number] = max(most[number], len(codes_in(cell)))
    if not (several := {number for number, count in most.items() if count > 1}):
        return transcript
    turns = [piece for turn in transcript.turns for piece in _pieces(turn, most.pop(turn.number, 1))]
    return replace(transcript, turns=tuple(turns)).warned(
        f"Row {some_numbers(several)} has several codes, and was cut into a line for each. Which has which is a guess."
    )


def read_codings(
    transcript: Transcript, lines: Sequence[Utterance]
) -> tuple[dict[str, dict[int, Label]], dict[str, ImportedCoding], list[str]]:
    """With any warnings. `lines` has one for each turn, and a row gives several turns if someone cuts in."""
    of_row: dict[int, list[Utterance]] = defaultdict(list)
    for turn, line in zip(transcript.turns, lines, strict=True):
        of_row[turn.number].append(line)
    misc: dict[str, dict[int, Label]] = {}
    miti: dict[str, ImportedCoding] = {}
    unusable: list[int] = []
    notes: list[str] = []

    def take_misc(coder: str, number: int, cell: str) -> None:
        free = list(of_row[number])
        for typed in codes_in(cell):
            label = read_code(typed)
            fitting = [line for line in free if label and label[0] in ROLE_CODES[line.role]]
            if label and fitting:
                free.remove(line := likeliest_line(fitting, typed))
                misc.setdefault(coder, {})[line.id] = label
            elif read_miti(typed) != NO_CODE:
                unusable.append(number)

    for coder, cells in transcript.codes.items():
        for number, cell in cells.items():
            take_misc(coder, number, cell)
    for coder, typed in transcript.miti.items():
        keys, unread = {}, set()
        for number, cell in typed.codes.items():
            free = [line for line in of_row[number] if line.role == "therapist"]
            if not free:  # many who code the clinician in MITI code the client in MISC
                take_misc(coder, number, cell)
            for code in codes_in(cell) if free else ():
                if (key := read_miti(code)) and free:
                    free.remove(line := likeliest_line(free, code))
                    keys[line.id] = key
                else:
                    unusable.append(number)
                    unread |= {line.id for line in free}
        sampled = [line.id for number in typed.sample for line in of_row[number]]
        floor = {line.id: takes for number, takes in typed.floor.items() for line in of_row[number]}
        coding = replace(typed, codes=keys, sample=sampled, floor=floor)
        miti[coder], note = with_blanks_read(coding, [line for line in lines if line.id not in unread])
        notes += note
    doubt = f"Left out the code in row {some_numbers(unusable)}: it is not one of that speaker's MI codes."
    miti = {coder: coding for coder, coding in miti.items() if coding.codes or coding.ratings}
    return misc, miti, [*[doubt] * bool(unusable), *dict.fromkeys(notes)]


def with_blanks_read(coding: ImportedCoding, lines: Sequence[Utterance]) -> tuple[ImportedCoding, list[str]]:
    """A MITI coder leaves blank what earns no code, and all that lies outside the sample. A few codes mean neither."""
    spoken = [line.id for line in lines if line.role == "therapist" and not is_backchannel(line.text)]
    coded = [place for place, line in enumerate(spoken) if line in coding.codes]
    if coding.is_explicit or not coded:
        return coding, []
    stretch = spoken[coded[0] : coded[-1] + 1]
    is_whole = len(spoken) - len(stretch) <= max(4, len(spoken) // 10)
    if 2 * len(coded) < len(spoken if is_whole else stretch) or not (is_whole or len(coded) >= _FEWEST_IN_A_SAMPLE):
        return coding, []
    first, last = (lines[0].id, lines[-1].id) if is_whole else (min(coding.codes), max(coding.codes))
    inside = [line for line in lines if first <= line.id <= last]
    blanks = {line.id: NO_CODE for line in inside if line.role == "therapist"}
    coding = replace(coding, codes={**blanks, **coding.codes}, sample=() if is_whole else [line.id for line in inside])
    notes = ["Among the MITI codes, a blank was taken to mean that the line earns no code."] * any(
        line in blanks and place not in coded for place, line in enumerate(spoken)
    )
    return coding, notes + ["The MITI codes cover only a part, which was taken as the sample."] * (not is_whole)


def likeliest_line(lines: Sequence[Utterance], code: str) -> Utterance:
    """The first, unless question marks say otherwise."""
    is_question = read_miti(code) == "Q"
    return next((line for line in lines if line.text.rstrip().endswith("?") == is_question), lines[0])


def _pieces(turn: Turn, count: int) -> Iterator[Turn]:
    """At sentence ends, if it has enough of them."""
    text = turn.text.strip()
    cuts = [end.end() for end in _SENTENCE_END.finditer(text)]
    cuts = cuts if len(cuts) >= count - 1 else [gap.end() for gap in re.finditer(r"\s+", text)]
    if (count := min(count, len(cuts) + 1)) < 2:
        yield turn
        return
    chosen = [cuts[-(-place * (len(cuts) + 1) // count) - 1] for place in range(1, count)]
    for first, after in pairwise([0, *chosen, len(text)]):
        piece = replace(turn, text=text[first:after].strip())
        if turn.start is not None and turn.end is not None:
            scale = (turn.end - turn.start) / len(text)
            start = turn.start + round(first * scale)
            piece = replace(piece, start=start, end=start + round(len(piece.text) * scale))
        yield piece


def chosen_in_miti(lines: Sequence[Utterance], known: Mapping[str, ImportedCoding]) -> dict[str, ImportedCoding]:
    """Adds what one of our own exports says that people chose."""
    chosen: dict[str, dict[int, str]] = defaultdict(dict)
    for line in lines:
        if line.role == "therapist" and (key := line.chosen.get("miti")):
            chosen[line.coded_by][line.id] = key
    return {**{coder: ImportedCoding(keys, is_explicit=True) for coder, keys in chosen.items()}, **known}
