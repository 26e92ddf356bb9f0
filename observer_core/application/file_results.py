"""Analyse a file without saving it to the library, and write its JSON document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mi_observer.observer_core.coding.folder import HEADS, CoderSettings
from mi_observer.observer_core.coding.opinions import NO_FORECAST, Evidence, Forecast
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.export import check_target
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.formats.preparing import Choices, Dialogue
from mi_observer.observer_core.formats.saved import json_bytes, saved_document
from mi_observer.observer_core.formats.transcript import Codings, ImportedCoding
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.result import with_opinions
from mi_observer.observer_core.schemes import SCHEMES, in_scheme
from mi_observer.observer_core.writing import write

if TYPE_CHECKING:
    pass


@dataclass(frozen=True)
class Wanted:
    """Everything but the file itself that a result depends on."""

    options: ModelOptions
    choices: Choices = field(default_factory=Choices)
    columns: str | None = None
    live: bool = False
    forecast: bool = False
    explain: bool = False
    scheme: str = ""  # by default, MISC, or the one that an earlier result was saved in
    target: str = ""


@dataclass(frozen=True)
class FileResult:
    analysis: Analysis
    document: dict[str, Any]
    codings: Codings
    forecasts: list[Forecast]
    evidence: list[list[Evidence]]
    miti: Mapping[str, ImportedCoding] = field(default_factory=dict)


class FileAnalysis:
    def __init__(self, wanted: Wanted, progress: Progress = no_progress) -> None:
        from mi_observer.observer_core.application.analyser import Analyser

        if wanted.forecast and not CoderSettings.load(wanted.options.coder).forecasts:
            raise ObserverError(NO_FORECAST)
        if wanted.scheme in HEADS and wanted.scheme not in CoderSettings.load(wanted.options.coder).heads:
            title = SCHEMES[wanted.scheme].title
            raise ObserverError(
                f"This coder was not trained to give {title} codes. Leave out --scheme, or use another."
            )
        self.wanted, self._progress = wanted, progress
        self._analyser: Analyser = Analyser(wanted.options, progress, wanted.target)

    def of(self, item: Import, show_live: Callable[[Utterance], None] = lambda _: None) -> FileResult:
        if self.wanted.live:
            return self._live(item, show_live)
        analysis, dialogue = self._analyser.session(item, self.wanted.choices, self.wanted.columns)
        analysis = in_scheme(analysis, self.wanted.scheme)
        adds = self.wanted.forecast or self.wanted.explain
        if adds and analysis.models.get("coder") != (coder := self._analyser.coder_name):
            analysis = analysis.warned(f"The codes came with the file. What was added is from {coder}.")
        read = dialogue or Dialogue((), None)
        document = saved_document(analysis, None, read.codings, read.miti)
        return replace(self._with_extras(analysis, document, read.codings), miti=read.miti)

    def _live(self, item: Import, show: Callable[[Utterance], None]) -> FileResult:
        """The extras are worked out once the sound has ended, so that they delay no code."""
        from mi_observer.observer_core.audio.files import AudioFile
        from mi_observer.observer_core.coding.later_pass import TARGET_UNUSED

        if item.transcript or not item.recording:
            raise ObserverError(f"--live takes a single recording, which {item.files[0].name} is not. Leave it out.")
        paced = self._analyser.paced(AudioFile(item.recording), show)
        analysis = in_scheme(paced.analysis, self.wanted.scheme).warned(
            None if paced.analysis.target else self.wanted.target and TARGET_UNUSED
        )
        return self._with_extras(analysis, saved_document(analysis, paced.document() | {"scheme": analysis.scheme}), {})

    def _with_extras(self, analysis: Analysis, document: dict[str, Any], codings: Codings) -> FileResult:
        evidence = []
        for row in range(len(analysis.utterances)) if self.wanted.explain else ():
            self._progress("Explaining the codes", row / len(analysis.utterances))
            evidence.append(self._analyser.evidence(analysis, row))
        forecasts = self._analyser.forecasts(analysis) if self.wanted.forecast else []
        return FileResult(analysis, with_opinions(document, forecasts, evidence), codings, forecasts, evidence)


def check_result_path(path: Path) -> None:
    check_target(path, "result")


def write_result(path: Path, document: dict[str, Any]) -> None:
    check_result_path(path)  # again, as the analysis may have taken an hour
    write(path, json_bytes(document))
