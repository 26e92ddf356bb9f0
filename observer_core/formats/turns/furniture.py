"""What a printed page adds to the words: line numbers, page numbers, running headers and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from mi_observer.observer_core.dialogue import SetAside
from mi_observer.observer_core.formats.names import is_tag
from mi_observer.observer_core.formats.prose import is_personal, is_sentence, is_spoken, is_title
from mi_observer.observer_core.formats.times import STAMP
from mi_observer.observer_core.formats.transcript import Block

_NUMBER = re.compile(r"(\d{1,6})[.)]?(?:\s+|$)")
_PAGE = re.compile(r"(?i)\b(?:page|pg\.?|p\.) ?\d{1,4}\b|\b\d{1,4} ?(?:of|/) ?\d{1,4}$|\d \| p ?a ?g ?e")
_ONLY_PAGE = re.compile(r"(?i)\W*(?:page \d+(?: ?(?:of|/) ?\d+)?|\d+ \| p ?a ?g ?e)[^\w.]*|[-–—] ?\d{1,4} ?[-–—]")
_STAMP = re.compile(STAMP)
_EDGE = 3  # lines at the top and the foot of a page


def without_furniture(blocks: Sequence[Block], aside: list[SetAside]) -> list[Block]:
    shapes = [re.sub(r"\d+", "#", " ".join(block.text[:200].split())) for block in blocks]
    found = _page_numbers(blocks, shapes) | _at_page_edges(blocks, shapes)
    aside += [SetAside(blocks[index].number, "header", blocks[index].text) for index in found]
    return _without_line_numbers([block for index, block in enumerate(blocks) if index not in found], aside)


def running_titles(blocks: Sequence[Block]) -> set[str]:
    """Titles that come again and again, in text that has lost its page breaks."""
    counts = Counter(block.text for block in blocks if " " in block.text)
    top = {block.text for block in blocks[:_EDGE]}
    return {text for text, count in counts.items() if count + (text in top) > 2 and (is_title(text) or "©" in text)}


def _page_numbers(blocks: Sequence[Block], shapes: list[str]) -> set[int]:
    found, alike = set(), defaultdict(list)
    for index, block in enumerate(blocks):
        if _ONLY_PAGE.fullmatch(block.text):
            found.add(index)
        elif len(block.text) < 200 and _PAGE.search(block.text) and not _is_turn(block.text):
            alike[shapes[index]].append(index)
    for places in alike.values():
        text = blocks[places[0]].text
        counts_up = len({blocks[index].text for index in places}) == len(places) > 1
        if (counts_up and not is_personal(text)) or (is_title(text) and re.search(r"(?i)\bpage \d", text)):
            found.update(places)
    return found


def _at_page_edges(blocks: Sequence[Block], shapes: list[str]) -> set[int]:
    """Lines of one shape at the same edge of most pages, with nothing but more of them further out."""
    pages = [list(places) for _, places in groupby(range(len(blocks)), lambda index: blocks[index].page)]
    found: set[int] = set()
    for edges in ([page[:_EDGE] for page in pages], [page[: -_EDGE - 1 : -1] for page in pages]):
        counts = Counter(shape for edge in edges for shape in {shapes[index] for index in edge})
        inside = Counter(shapes) - Counter(shapes[index] for edge in edges for index in edge)
        for edge in edges:
            for index in edge:
                text, count = blocks[index].text, counts[shapes[index]]
                recurs = count >= max(2, (len(pages) - 1) / 2) and inside[shapes[index]] < count
                is_reply = len(text.split()) < 4 and (is_sentence(text) or is_spoken(text))
                if recurs and not (_is_turn(text) or is_reply or _STAMP.fullmatch(text) or is_tag(text)):
                    found.add(index)
                elif not (len(pages) > 1 and text == str(blocks[index].page)):
                    break
                found.add(index)
    last = len(blocks) - 1
    return found | ({last} if len(blocks) > 3 and blocks[last].text == "1" and blocks[last].after_gap else set())


def _is_turn(text: str) -> bool:
    label, colon, _ = text[:40].replace("\t", ":").lstrip("0123456789 :").partition(":")
    return bool(colon) and is_tag(label)


def _without_line_numbers(blocks: list[Block], aside: list[SetAside]) -> list[Block]:
    """Numbers that count up by one, or by five or ten, unlike a line that happens to begin "20 a day"."""
    numbered = [(index, found) for index, block in enumerate(blocks) if (found := _NUMBER.match(block.text))]
    numbers = [int(found[1]) for _, found in numbered]
    step, count = next(iter(Counter(b - a for a, b in pairwise(numbers)).most_common(1)), (0, 0))
    alone = all(found.end() == len(blocks[index].text) for index, found in numbered)  # such as bare page numbers
    if step not in (1, 5, 10) or count < 2 or (count * step < 0.15 * len(blocks) and not alone):
        return blocks
    for place, (index, found) in enumerate(numbered):
        before, after = numbers[max(place - 2, 0) : place], numbers[place + 1 : place + 3]
        if {numbers[place] - step, numbers[place] - 2 * step} & {*before} or numbers[place] + step in after:
            aside.append(SetAside(blocks[index].number, "label", found[1]))
            blocks[index] = replace(blocks[index], text=blocks[index].text[found.end() :])
    return [block for block in blocks if block.text]
