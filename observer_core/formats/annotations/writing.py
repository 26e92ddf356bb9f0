"""Write a session's codes for ELAN or CACTI."""

from pathlib import Path

from mi_observer.observer_core.agreement.sessions import CodedSession, coder_named, told_apart
from mi_observer.observer_core.agreement.work import CodersWork
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.annotations import cacti
from mi_observer.observer_core.formats.annotations.elan_writing import eaf_bytes
from mi_observer.observer_core.formats.export import check_target
from mi_observer.observer_core.schemes import SCHEMES
from mi_observer.observer_core.writing import write

FORMATS = {".eaf": "Words and everyone's codes, ELAN", cacti.SUFFIX: "One coder's codes, CACTI"}


def export_codes(path: Path, session: CodedSession, coded_by: str = "", scheme: str = "", *, overwrite: bool) -> None:
    """`coded_by` and `scheme` choose among the codings for CACTI, whose file holds one."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS:
        raise ObserverError(f"Cannot tell the format of {path.name}. End its name in one of {', '.join(FORMATS)}.")
    if not (session.reviewed.timed and session.reviewed.lines):
        raise ObserverError(
            "ELAN and CACTI need lines with times, and this session has none. Export it as CSV instead."
        )
    check_target(path, suffix, overwrite=overwrite)
    if suffix == cacti.SUFFIX:
        work = _chosen(session, coded_by, scheme)
        write(path, cacti.casaa_bytes(work, work.coder.name, f"{path.stem}.wav"))
    else:
        write(path, eaf_bytes(session))


def _chosen(session: CodedSession, coded_by: str, scheme: str) -> CodersWork:
    works = [work for name, each in SCHEMES.items() if scheme in ("", name) for work in session.works(each).values()]
    if coded_by:
        coder = coder_named(coded_by, told_apart(work.coder for work in works))
        works = [work for work in works if work.coder.id == coder.id]
    works = [work for work in works if not work.is_model] or works
    if len(works) != 1:
        held = "; ".join(f"{work.coder.name} in {work.scheme.name}" for work in works) or "none in that scheme"
        raise ObserverError(f"A file for CACTI holds one coding. Name its coder and scheme. This session has: {held}.")
    return works[0]
