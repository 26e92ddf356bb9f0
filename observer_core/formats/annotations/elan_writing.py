"""Write ELAN's .eaf: a tier of speech for each role, and below it a tier for each coder and scheme."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lxml import etree
from lxml.builder import E

from mi_observer.observer_core.agreement.sessions import CodedSession, told_apart
from mi_observer.observer_core.agreement.work import CodersWork
from mi_observer.observer_core.formats.annotations import elan
from mi_observer.observer_core.formats.annotations.tiers import AUTHOR, MILLISECOND
from mi_observer.observer_core.formats.typed_codes import written_code
from mi_observer.observer_core.review.entries import now
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import SCHEMES
from mi_observer.observer_core.schemes.scheme import Scheme

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SCHEMA = {
    "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation": "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
}
_ONE_TO_ONE = "Symbolic_Association"


def eaf_bytes(session: CodedSession) -> bytes:
    reviewed, document = session.reviewed, _Document(session.reviewed)
    works = [work for scheme in SCHEMES.values() for work in session.works(scheme).values()]
    names = {coder.id: coder.name for coder in told_apart(work.coder for work in works)}
    whole = 0, max(line.said.end for line in reviewed.lines)
    ranks = {person.id: place for place, person in enumerate(reviewed.coders.people)}
    for work in sorted(works, key=lambda work: ranks.get(work.coder.id, len(ranks))):
        coder, kind = names[work.coder.id], work.scheme.name.upper()
        document.below(f"{coder}, {kind}", kind, coder, {row: written_code(key) for row, key in work.keys.items()})
        for key, rating in work.ratings.items():
            document.span(f"{coder}, {work.scheme.ratings[key]}", elan.RATING, coder, work.sample or whole, str(rating))
        if work.finished:
            about = f"{elan.PART if work.sample else elan.WHOLE}: {work.target}"
            document.span(f"{coder}, sample", elan.SAMPLE, coder, work.sample or whole, about)
        document.below(f"{coder}, volleys", elan.FLOOR, coder, _floor_marks(work))
    # A coder's own sample has its tier, and leaves the other coders' lines alone.
    scored = (
        reviewed.counted if reviewed.sampling and reviewed.sampling.kind == "sample" else reviewed.within(None).counted
    )
    left_out = {row: elan.LEFT_OUT for row in range(len(reviewed.lines)) if row not in scored}
    document.below("Not scored", elan.LEFT_OUT, "", left_out)
    return document.as_bytes()


def _floor_marks(work: CodersWork) -> dict[int, str]:
    marks = {row: line.said.takes_floor for row, line in enumerate(work.reviewed.lines) if work.scheme.ratings}
    return {row: elan.ENDS_VOLLEY if takes else elan.PASSING for row, takes in marks.items() if takes is not None}


class _Document:
    def __init__(self, reviewed: Reviewed) -> None:
        self._tiers: list[Any] = []
        self._slots: list[tuple[int, Any, str]] = []  # a time, and the annotation and attribute that refer to it
        self._last_id = 0
        self._speech: dict[tuple[str, str], dict[int, str]] = {}  # by tier and speaker: each row's annotation's id
        ends: dict[tuple[str, int], int] = {}
        lanes: dict[tuple[str, int], Any] = {}
        for row, line in enumerate(reviewed.lines):
            who, span = line.said.role.title(), _milliseconds((line.said.start, line.said.end))
            # A tier's annotations may not overlap, as when two others speak at once.
            lane = next(lane for lane in range(len(ends) + 1) if ends.get((who, lane), 0) <= span[0])
            name, ends[who, lane] = who + f" {lane + 1}" * bool(lane), span[1]
            if (who, lane) not in lanes:
                lanes[who, lane] = self._tier(name, "speech", PARTICIPANT=who)
            self._speech.setdefault((name, who), {})[row] = self._timed(lanes[who, lane], span, line.said.text)

    def below(self, name: str, kind: str, coder: str, values: Mapping[int, str]) -> None:
        for (parent, who), ids in self._speech.items():
            if rows := [row for row in ids if row in values]:
                tier = self._tier(f"{name} ({parent})", kind, PARENT_REF=parent, PARTICIPANT=who, ANNOTATOR=coder)
                for row in rows:
                    self._add(tier, "REF_ANNOTATION", values[row]).set("ANNOTATION_REF", ids[row])

    def span(self, name: str, kind: str, coder: str, span: tuple[int, int], value: str) -> None:
        self._timed(self._tier(name, kind, ANNOTATOR=coder), _milliseconds(span), value)

    def as_bytes(self) -> bytes:
        order = E.TIME_ORDER()
        for number, (time, annotation, attribute) in enumerate(sorted(self._slots, key=lambda slot: slot[0]), 1):
            order.append(E.TIME_SLOT(TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time)))
            annotation.set(attribute, f"ts{number}")
        header = E.HEADER(E.PROPERTY(str(self._last_id), NAME="lastUsedAnnotationId"), TIME_UNITS="milliseconds")
        root = E.ANNOTATION_DOCUMENT(
            {
                "AUTHOR": AUTHOR,
                "DATE": now().isoformat(timespec="seconds"),
                "FORMAT": "3.0",
                "VERSION": "3.0",
                **_SCHEMA,
            },
            *(header, order, *self._tiers),
            *(_kind(kind, TIME_ALIGNABLE="true") for kind in ("speech", elan.RATING, elan.SAMPLE)),
            *(_kind(kind, CONSTRAINTS=_ONE_TO_ONE) for kind in (elan.FLOOR, elan.LEFT_OUT)),
            *(_kind(name.upper(), CONSTRAINTS=_ONE_TO_ONE, CONTROLLED_VOCABULARY_REF=name) for name in SCHEMES),
            E.LANGUAGE(LANG_ID="eng"),
            E.CONSTRAINT(STEREOTYPE=_ONE_TO_ONE, DESCRIPTION="One for each annotation of the parent tier"),
            *map(_vocabulary, SCHEMES.values()),
        )
        return bytes(etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True))

    def _tier(self, name: str, kind: str, **attributes: str) -> Any:
        stated = {key: _NOT_IN_XML.sub(" ", value) for key, value in {"TIER_ID": name, **attributes}.items() if value}
        self._tiers.append(E.TIER(stated, LINGUISTIC_TYPE_REF=kind))
        return self._tiers[-1]

    def _timed(self, tier: Any, span: Sequence[int], text: str) -> str:
        annotation = self._add(tier, "ALIGNABLE_ANNOTATION", text)
        self._slots += [(time, annotation, f"TIME_SLOT_REF{side}") for side, time in enumerate(span, 1)]
        return f"a{self._last_id}"

    def _add(self, tier: Any, tag: str, text: str) -> Any:
        self._last_id += 1
        annotation = E(tag, E.ANNOTATION_VALUE(_NOT_IN_XML.sub(" ", text)), ANNOTATION_ID=f"a{self._last_id}")
        tier.append(E.ANNOTATION(annotation))
        return annotation


def _milliseconds(span: tuple[int, int]) -> tuple[int, int]:
    start, end = (round(time / MILLISECOND) for time in span)
    return start, max(end, start + 1)


def _kind(name: str, **attributes: str) -> Any:
    return E.LINGUISTIC_TYPE({"LINGUISTIC_TYPE_ID": name, "TIME_ALIGNABLE": "false", **attributes})


def _vocabulary(scheme: Scheme) -> Any:
    """So that ELAN offers the codes in a list."""
    names = {key: scheme.behaviours[key].name if key in scheme.behaviours else "No code" for key in scheme.keys}
    entries = (
        E.CV_ENTRY_ML(E.CVE_VALUE(written_code(key), LANG_REF="eng", DESCRIPTION=name), CVE_ID=f"{scheme.name}_{key}")
        for key, name in names.items()
    )
    return E.CONTROLLED_VOCABULARY(E.DESCRIPTION(scheme.title, LANG_REF="eng"), *entries, CV_ID=scheme.name)
