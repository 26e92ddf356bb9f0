"""Analyse many files into one folder of results.

That folder is the only state: each result, and each refusal, carries a fingerprint of its files and settings. So a
batch can be stopped anywhere, and machines that share the folder need no lock.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from mi_observer.observer_core.application.analyser import ModelsUnavailable
from mi_observer.observer_core.application.file_results import FileAnalysis, write_result
from mi_observer.observer_core.application.importing import find_each
from mi_observer.observer_core.errors import ObserverError, Unexpected
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.export import check_target, csv_bytes
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.formats.own import is_earlier_output
from mi_observer.observer_core.formats.research import as_table, research_row
from mi_observer.observer_core.formats.restoring import json_transcript
from mi_observer.observer_core.formats.saved import Cell
from mi_observer.observer_core.formats.source import MOST_MEGABYTES
from mi_observer.observer_core.log import note_failure
from mi_observer.observer_core.writing import write

SCORES, REFUSALS = "scores.csv", "refusals.csv"
_TABLES = {SCORES: "sessions.csv", REFUSALS: "refusals.csv"}  # and the kind of each
_REFUSED = ".refused"  # a folder, with a small file for each refusal


@dataclass(frozen=True)
class FileOutcome:
    file: str
    refusal: str | None = None
    warnings: int = 0
    is_earlier: bool = False  # from a run before this one


@dataclass(frozen=True)
class Totals:
    scored: int
    refused: int
    waiting: int  # in other machines' shares


def result_paths(items: Sequence[Import], out: Path) -> list[Path]:
    """NAME.json for each, or NAME-2.json where that is another's, an input, or a file that is no result."""
    place = out.resolve()
    taken = {path.name.casefold() for item in items for path in item.files if path.resolve().parent == place}
    stems, paths = {f"{item.name}.json".casefold() for item in items}, []
    for item in items:
        names = (f"{item.name}.json" if number == 1 else f"{item.name}-{number}.json" for number in count(1))
        for index, name in enumerate(names):
            path = out / name
            is_free = not path.exists() or is_earlier_output(path, "result")
            if is_free and name.casefold() not in taken and not (index and name.casefold() in stems):
                break
        taken.add(name.casefold())
        paths.append(path)
    return paths


class Batch:
    def __init__(self, paths: Sequence[Path], out: Path, analysis: FileAnalysis) -> None:
        self._out, self._analysis = out, analysis
        self._roots = [path.resolve() for path in paths if path.is_dir()]
        self.found = find_each(paths, ignore=self._is_output)
        self._jobs = list(zip(self.found.imports, result_paths(self.found.imports, out), strict=True))
        out.mkdir(parents=True, exist_ok=True)
        for name, kind in _TABLES.items():
            check_target(out / name, kind)

    def size(self, share: int = 1, shares: int = 1) -> int:
        return len(self._jobs[share - 1 :: shares])

    def run(self, share: int = 1, shares: int = 1) -> Iterator[FileOutcome]:
        """Every `shares`-th session, from the `share`-th. What was finished before is only reported."""
        for item, path in self._jobs[share - 1 :: shares]:
            source = self._fingerprint(item)
            record = self._record(path, source)
            is_earlier = bool(record) and not record.get("try_again")
            record = record if is_earlier else self._analyse(item, path, source)
            yield FileOutcome(self._shown(item), record.get("cause"), len(record.get("warnings", ())), is_earlier)

    def write_tables(self) -> Totals:
        """Of all that any machine has finished."""
        totals = self._write_tables()
        # Another machine may have finished meanwhile, and had its whole tables replaced by these.
        if totals.waiting and all(self._record(path, self._fingerprint(item)) for item, path in self._jobs):
            return self._write_tables()
        return totals

    def _analyse(self, item: Import, path: Path, source: str) -> dict[str, Any]:
        try:
            document = self._analysis.of(item).document | {"source": source}
        except ModelsUnavailable:
            raise
        except Exception as error:
            if not isinstance(error, ObserverError):
                note_failure("A file in a batch failed", error)
            refusal = error if isinstance(error, ObserverError) else Unexpected(error)
            passing = isinstance(refusal, Unexpected) or isinstance(error.__cause__, OSError)
            record = {"source": source, "kind": type(refusal).__name__, "cause": str(refusal), "try_again": passing}
            (self._out / _REFUSED).mkdir(exist_ok=True)
            write(self._out / _REFUSED / path.stem, json.dumps(record).encode())
            return record
        write_result(path, document)
        (self._out / _REFUSED / path.stem).unlink(missing_ok=True)
        return document

    def _record(self, path: Path, source: str) -> dict[str, Any]:
        """The result or the refusal, if it is of these very files and settings."""
        for place in (path, self._out / _REFUSED / path.stem):
            if (record := _read(place)).get("source") == source:
                return record
        return {}

    def _write_tables(self) -> Totals:
        scores: list[dict[str, Cell]] = []
        refusals: list[list[Cell]] = [["", "NotFound", problem] for problem in self.found.problems]
        waiting = 0
        for item, path in self._jobs:
            if not (record := self._record(path, self._fingerprint(item))):
                waiting += 1
            elif "cause" in record:
                refusals.append([self._shown(item), record["kind"], record["cause"]])
            elif analysis := json_transcript(record, path.name).saved:
                row = research_row(analysis, Details(path.stem))
                scores.append(row | {"file": self._shown(item), "warnings": " ".join(analysis.warnings)})
        write(self._out / SCORES, csv_bytes(as_table(scores)))
        write(self._out / REFUSALS, csv_bytes([["file", "kind", "cause"], *refusals]))
        return Totals(len(scores), len(refusals), waiting)

    def _is_output(self, file: Path) -> bool:
        if not file.resolve().is_relative_to(self._place) or any(self._place in root.parents for root in self._roots):
            return False
        if self._place not in self._roots:
            return True
        if kind := _TABLES.get(file.name):
            return is_earlier_output(file, kind)
        return file.suffix == ".json" and is_earlier_output(file, "result") and "source" in _read(file)

    def _shown(self, item: Import) -> str:
        file = item.files[0].resolve()
        return next((file.relative_to(root).as_posix() for root in self._roots if root in file.parents), file.name)

    def _fingerprint(self, item: Import) -> str:
        """Of a recording, only its length and its start are read."""
        digest = hashlib.sha256(self._settings)
        for path in item.files:
            with suppress(OSError), path.open("rb") as file:
                digest.update(str(path.stat().st_size).encode())
                digest.update(file.read(2**20 * (MOST_MEGABYTES if path == item.transcript else 1)))
        return digest.hexdigest()[:32]

    @cached_property
    def _place(self) -> Path:
        return self._out.resolve()

    @cached_property
    def _settings(self) -> bytes:
        """The same on every machine, wherever the coder is installed and whichever device runs it."""
        wanted = self._analysis.wanted
        coder = hashlib.sha256()
        for path in sorted(filter(Path.is_file, wanted.options.coder.glob("*"))):
            with path.open("rb") as file:
                coder.update(hashlib.file_digest(file, "sha256").digest())
        portable = replace(wanted, options=replace(wanted.options, coder=Path(), device="auto"))
        return f"{version('mi-observer')} {portable}".replace(repr(Path()), "").encode() + coder.digest()


def _read(path: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError):
        if isinstance(record := json.loads(path.read_bytes()), dict):
            return record
    return {}
