"""What a printed page adds to the words: line numbers, page numbers, running headers and footers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from mi_observer.observer_core.coding.cutting import is_backchannel
from mi_observer.observer_core.dialogue import SetAside
from mi_observer.observer_core.formats.columns import are_headings
from mi_observer.observer_core.formats.names import is_tag
from mi_observer.observer_core.formats.prose import is_about_a_session, is_personal, is_sentence, is_spoken, is_title
from mi_observer.observer_core.formats.times import STAMP
from mi_observer.observer_core.formats.transcript import Block
from mi_observer.observer_core.formats.typed_codes import looks_like_a_code

_LINE_NUMBERS = re.compile(r"^(\d{1,6})[.)]?(?:\s+|$)"), re.compile(r"(?:(?<=  )|(?<=\t))(\d{1,6})$")
_PAGE = re.compile(r"(?i)\b(?:page|pg\.?|p\.) ?\d{1,4}\b|\b\d{1,4} ?(?:of|/) ?\d{1,4}$|\d \| p ?a ?g ?e")
_ONLY_PAGE = re.compile(r"(?i)\W*(?:page \d+(?: ?(?:of|/) ?\d+)?|\d+ \| p ?a ?g ?e)[^\w.]*|[-–—] ?\d{1,4} ?[-–—]")
_OUTER_NUMBER = re.compile(r"^\d{1,4}(?=\s|$)|(?<=\s)\d{1,4}$")
_STAMP = re.compile(STAMP)
_EDGE = 3  # lines at the top and the foot of a page


def without_furniture(blocks: Sequence[Block], aside: list[SetAside]) -> list[Block]:
    lines = without_headers(blocks, aside)
    for pattern in _LINE_NUMBERS:
        lines = _without_line_numbers(lines, pattern, aside)
    return [_without_code(line, aside) for line in lines]


def without_headers(blocks: Sequence[Block], aside: list[SetAside]) -> list[Block]:
    shapes = [re.sub(r"\d+", "#", " ".join(block.text[:200].split())) for block in blocks]
    found = _page_numbers(blocks, shapes) | _counting_titles(blocks, shapes)
    bare = {index for index, shape in enumerate(shapes) if shape == "#"}
    beside = _always_beside(blocks, found or bare)
    found |= beside | {index for index in bare if not found and {index - 1, index + 1} & beside}
    found |= _at_page_edges(blocks, shapes)
    found |= _numbered_edges(blocks) | _titles_atop(blocks)
    found |= {
        index for index, block in enumerate(blocks) if "\t" in block.text and are_headings(block.text.split("\t"))
    }
    aside += [SetAside(blocks[index].number, "header", blocks[index].text) for index in found]
    titles = Counter(shapes[index] for index in found if len(shapes[index]) > 20 and _PAGE.search(blocks[index].text))
    lines = [block for index, block in enumerate(blocks) if index not in found]
    for shape, _ in titles.most_common(2):
        pattern = re.escape(shape).replace(r"\#", r"\d+")
        lines = list(_without_glued(lines, re.compile(rf"\b({pattern})\b"), aside))
    return lines


def _without_glued(blocks: list[Block], title: re.Pattern[str], aside: list[SetAside]) -> Iterator[Block]:
    """Copied from a PDF, a header may share its line with speech."""
    for block in blocks:
        parts = title.split(block.text)
        aside += [SetAside(block.number, "header", text) for text in parts[1::2]]
        yield from (replace(block, text=text.strip()) for text in parts[::2] if text.strip()) if parts[1:] else [block]


def _without_code(block: Block, aside: list[SetAside]) -> Block:
    """A printed table may have its codes to the left of its speakers."""
    code, speaker, said = [*block.text.split("\t", 2), "", ""][:3]
    if not (speaker and len(code) > 1 and looks_like_a_code(code) and is_tag(speaker)):
        return block
    aside.append(SetAside(block.number, "label", code))
    return replace(block, text=f"{speaker}\t{said}".rstrip())


def running_titles(blocks: Sequence[Block]) -> set[str]:
    """Titles that come again and again, in text that has lost its page breaks."""
    counts = Counter(block.text for block in blocks if " " in block.text)
    top = {block.text for block in blocks[:_EDGE]}
    return {
        text
        for text, count in counts.items()
        if count + (text in top) > 2
        and (is_title(text) or "©" in text or (is_about_a_session(text) and text.count(" ") > 2 and _is_mute(text)))
    }


def _counting_titles(blocks: Sequence[Block], shapes: list[str]) -> set[int]:
    """A title with a bare page number, which goes up by one, or by two on alternate pages."""
    alike, found = defaultdict(list), list[list[int]]()
    for index, shape in enumerate(shapes):
        if "#" in shape and len(shape) < 150:
            alike[shape].append(index)
    for shape, places in alike.items():
        text, words = blocks[places[0]].text, len(re.findall(r"[^\W\d]+", shape))
        if len(places) < 2 + (words < 3) or words < 2 or not is_title(text) or _STAMP.search(text) or _is_turn(text):
            continue
        numbers = [[int(each[:9]) for each in re.findall(r"\d+", blocks[index].text[:200])] for index in places]
        steps = {sum(after) - sum(before) for before, after in pairwise(numbers)}
        if steps in ({1}, {2}) and all(after - before > _EDGE for before, after in pairwise(places)):
            found.append(places)
    titles = {index for places in found for index in places}
    # Two that take turns may be numbered speakers, unless those are plain to see.
    return titles if len(found) < 2 or sum(_is_turn(block.text) for block in blocks) >= len(titles) else set()


def _always_beside(blocks: Sequence[Block], numbers: set[int]) -> set[int]:
    """The other lines of a header or a footer, next to its page number."""
    counts = Counter(block.text for block in blocks)
    near = {index + side for index in numbers for side in (-1, 1) if 0 <= index + side < len(blocks)} - numbers
    beside = Counter(blocks[index].text for index in near)
    return {
        index
        for index in near
        if counts[text := blocks[index].text] == beside[text] >= max(2, len(numbers) - 1)
        if text.count(" ") > 2 and _is_mute(text) and not _is_turn(text)
    }


def _is_mute(text: str) -> bool:
    return not is_sentence(text) and not is_spoken(text)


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
        ends_in_it = text[0].isupper() and re.search(r"(?i)[,|–—-] page \d+$", text)
        is_paged = is_title(text) and re.search(r"(?i)\bpage \d", text)
        if ((counts_up or ends_in_it) and not is_personal(text)) or is_paged:
            found.update(places)
    return found


def _at_page_edges(blocks: Sequence[Block], shapes: list[str]) -> set[int]:
    """Lines of one shape at the same edge of most pages, with nothing but more of them further out."""
    pages = _pages(blocks)
    found, stamps = set[int](), defaultdict(set)
    for block, shape in zip(blocks, shapes, strict=True) if len(pages) > 1 else ():
        stamps[shape].add(tuple(_STAMP.findall(block.text[:200])))
    for edges in ([page[:_EDGE] for page in pages], [page[: -_EDGE - 1 : -1] for page in pages]):
        counts = Counter(shape for edge in edges for shape in {shapes[index] for index in edge})
        outer = {index for edge in edges for index in edge} | {page[side] for page in pages for side in (0, -1)}
        inside = Counter(shapes) - Counter(shapes[index] for index in outer)
        for edge in edges:
            for index in edge:
                text, count = blocks[index].text, counts[shapes[index]]
                recurs = count >= max(2, (len(pages) - 1) / 2) and inside[shapes[index]] <= max(1, count / 4)
                is_reply = len(text.split()) < 4 and not _is_mute(text.rpartition("\t")[2])
                is_reply &= count < 3 or is_sentence(text) or is_backchannel(text)  # unlike "Not for sale"
                is_timed = len(stamps[shapes[index]]) > 1 or _STAMP.fullmatch(text)  # as a speaker's heading is
                if recurs and not (_is_turn(text) or is_reply or is_timed or is_tag(text)):
                    found.add(index)
                elif not (len(pages) > 1 and text == str(blocks[index].page)):
                    break
                found.add(index)
    last = len(blocks) - 1
    return found | ({last} if len(blocks) > 3 and blocks[last].text == "1" and blocks[last].after_gap else set())


def _numbered_edges(blocks: Sequence[Block]) -> set[int]:
    """A page's first or last line with a number that keeps step with the pages, whatever title is beside it."""
    pages, in_step = _pages(blocks), defaultdict(set)
    for edge in (0, -1):
        for index in (page[edge] for page in pages):
            text = blocks[index].text
            found = _OUTER_NUMBER.search(text) if len(text) < 150 and not _is_turn(text) else None
            if found and (found[0] == text or is_title(text)):
                in_step[edge, int(found[0]) - blocks[index].page].add(index)
    return {index for places in in_step.values() if len(places) > max(1, len(pages) / 2) for index in places}


def _titles_atop(blocks: Sequence[Block]) -> set[int]:
    """In a short file a header may occur only once. It is a title at the top of a page, with a gap below it."""
    found, counts = set[int](), Counter(block.text for block in blocks)
    for page in _pages(blocks)[1:]:
        top = page[: next((n for n, index in enumerate(page[:_EDGE]) if n and blocks[index].after_gap), 0)]
        texts = [blocks[index].text for index in top]
        is_titled = texts and is_title(texts[0]) and " " in texts[0] and ":" not in texts[0]
        if is_titled and all(_is_mute(text) and not _is_turn(text) and counts[text] == 1 for text in texts):
            found.update(top)
    return found


def _pages(blocks: Sequence[Block]) -> list[list[int]]:
    return [list(places) for _, places in groupby(range(len(blocks)), lambda index: blocks[index].page)]


def _is_turn(text: str) -> bool:
    label, colon, _ = text[:40].replace("\t", ":").lstrip("0123456789 :").partition(":")
    return bool(colon) and is_tag(label)


def _without_line_numbers(blocks: list[Block], pattern: re.Pattern[str], aside: list[SetAside]) -> list[Block]:
    """Numbers that count up by one, or by five or ten, unlike a line that happens to begin "20 a day"."""
    numbered = [(index, found) for index, block in enumerate(blocks) if (found := pattern.search(block.text))]
    numbers = [int(found[1]) for _, found in numbered]
    step, count = next(iter(Counter(b - a for a, b in pairwise(numbers)).most_common(1)), (0, 0))
    alone = all(found[0] == blocks[index].text for index, found in numbered)  # such as bare page numbers
    if step not in (1, 5, 10) or count < 2 or (count * step < 0.15 * len(blocks) and not alone):
        return blocks
    for place, (index, found) in enumerate(numbered):
        before, after = numbers[max(place - 2, 0) : place], numbers[place + 1 : place + 3]
        is_page = len(numbered) > 0.9 * len(blocks) and found[0] == blocks[index].text  # speech would have a number too
        if is_page or {numbers[place] - step, numbers[place] - 2 * step} & {*before} or numbers[place] + step in after:
            aside.append(SetAside(blocks[index].number, "label", found[1]))
            text = blocks[index].text
            blocks[index] = replace(blocks[index], text=text[: found.start()].rstrip() + text[found.end() :])
    return [block for block in blocks if block.text]
