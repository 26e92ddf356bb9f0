"""The tiers of one of ELAN's .eaf files, with a time for every annotation."""

import re
from dataclasses import dataclass
from typing import Any

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.formats.errors import NotATranscript
from mi_observer.observer_core.formats.source import DEEPEST, check_lines, check_parts, check_words

MILLISECOND = SAMPLE_RATE // 1000
AUTHOR = "MI Observer"
_LATEST = 1000 * 3600 * 1000  # milliseconds


@dataclass(frozen=True, slots=True)
class Annotation:
    text: str
    start: int
    end: int
    root: str  # the id of the annotation that gives it its times, which may be its own


@dataclass(frozen=True, eq=False)
class Tier:
    name: str
    kind: str
    parent: str
    participant: str
    annotator: str
    annotations: list[Annotation]  # those with text


def is_eaf(text: str) -> bool:
    return "<ANNOTATION_DOCUMENT" in text[:4000] and text[:4000].lstrip().startswith("<")


def read_tiers(text: str, name: str) -> tuple[list[Tier], bool]:
    """And whether we wrote the file."""
    from lxml import etree

    check_parts(text.count("<") - text.count("</"), name)
    check_lines(text.count("<ANNOTATION_VALUE"), name)
    try:
        body = re.sub(r"^\s*<\?xml[^>]*>", "", text)  # it is decoded already
        root = etree.fromstring(body, etree.XMLParser(resolve_entities=False, remove_comments=True))
        if root.getroottree().docinfo.doctype:
            raise ValueError("ELAN writes no document type")
        tiers = _tiers(root)
    except (etree.LxmlError, ValueError, KeyError) as error:
        raise NotATranscript(f"{name} is not a whole ELAN file. Open it in ELAN, and save it again.") from error
    check_words(sum(len(each.text.split()) for tier in tiers for each in tier.annotations), name)
    return tiers, root.get("AUTHOR") == AUTHOR


def _tiers(root: Any) -> list[Tier]:
    origin = next((int(media.get("TIME_ORIGIN") or 0) for media in root.iterfind("HEADER/MEDIA_DESCRIPTOR")), 0)
    times, time = {}, 0
    for slot in root.iterfind("TIME_ORDER/TIME_SLOT"):  # in order; one that was never aligned has no value
        time = int(slot.get("TIME_VALUE") or time)
        if not 0 <= time + origin <= _LATEST:
            raise ValueError("not a time")
        times[slot.attrib["TIME_SLOT_ID"]] = (time + origin) * MILLISECOND
    by_id = {each.attrib["ANNOTATION_ID"]: each.attrib for each in root.iterfind("TIER/ANNOTATION/*")}

    def annotation(element: Any) -> Annotation:
        timed = element.attrib
        for _ in range(DEEPEST):
            if "ANNOTATION_REF" not in timed:
                break
            timed = by_id[timed["ANNOTATION_REF"]]
        start, end = times[timed["TIME_SLOT_REF1"]], times[timed["TIME_SLOT_REF2"]]
        return Annotation(
            element.findtext("ANNOTATION_VALUE", "").strip(), start, max(start, end), timed["ANNOTATION_ID"]
        )

    def tier(element: Any) -> Tier:
        keys = ("TIER_ID", "LINGUISTIC_TYPE_REF", "PARENT_REF", "PARTICIPANT", "ANNOTATOR")
        name, kind, parent, participant, annotator = (" ".join(element.get(key, "").split()) for key in keys)
        annotations = [each for each in map(annotation, element.iterfind("ANNOTATION/*")) if each.text]
        return Tier(name, kind, parent, participant, annotator, annotations)

    return [*map(tier, root.iterfind("TIER"))]
