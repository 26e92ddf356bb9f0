"""The public Python interface. docs/api.md is its manual; names that are not in `__all__` may change."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from mi_observer.observer_core.agreement.calibration import Calibration
from mi_observer.observer_core.agreement.comparison import Comparison, Judged
from mi_observer.observer_core.agreement.statistics import Coefficient, icc
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.folder import SHIPPED
from mi_observer.observer_core.coding.opinions import Evidence, Forecast
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Turn, Unheard, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.events import Coded, Event, Retracted
from mi_observer.observer_core.formats.details import Details, Note
from mi_observer.observer_core.formats.export import export, export_research
from mi_observer.observer_core.formats.finding import Import, find_imports
from mi_observer.observer_core.formats.preparing import Choices, prepare
from mi_observer.observer_core.formats.transcript import Transcript
from mi_observer.observer_core.models.options import Device, ModelOptions
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.public.calls import File
from mi_observer.observer_core.public.cohort import Cohort, Outcome, PlannedSession, Standing, Trainee
from mi_observer.observer_core.public.formal import FormalCoding, Judgement, MitiCoding
from mi_observer.observer_core.public.library import OpenLibrary, open_library
from mi_observer.observer_core.public.sessions import ListedSession
from mi_observer.observer_core.review.sheet import SheetLine
from mi_observer.observer_core.schemes import MISC, SCHEMES, in_scheme, scheme_for, scheme_named
from mi_observer.observer_core.schemes.scheme import Rule, Scheme
from mi_observer.observer_core.scores import summary
from mi_observer.observer_core.scores.ratings import RatingEstimate, estimated_ratings
from mi_observer.observer_core.scores.summary import Score, Summary

__all__ = [
    "SAMPLE_RATE",
    "Analysis",
    "Calibration",
    "Coded",
    "Coefficient",
    "Cohort",
    "Comparison",
    "Details",
    "Evidence",
    "FormalCoding",
    "Judged",
    "Judgement",
    "ListedSession",
    "MitiCoding",
    "Note",
    "Observer",
    "ObserverError",
    "OpenLibrary",
    "Outcome",
    "PlannedSession",
    "RatingEstimate",
    "Retracted",
    "Score",
    "SheetLine",
    "Standing",
    "Summary",
    "Trainee",
    "Unheard",
    "Utterance",
    "estimate_globals",
    "export",
    "export_research",
    "icc",
    "line_codes",
    "open_library",
    "summarise",
]


class Observer:
    """Loads each model when it is first needed, and keeps it. Use it from one thread at a time."""

    def __init__(
        self,
        *,
        whisper: str | None = None,
        device: Device = "auto",
        coder: File = SHIPPED,
        progress: Progress = no_progress,
    ) -> None:
        self._analyser = Analyser(ModelOptions(whisper, device, Path(coder)), progress)

    def analyse(
        self,
        file: File,
        *,
        recording: File | None = None,
        therapist: str | None = None,
        client: str | None = None,
        keep_rows: bool = False,
        scheme: str | None = None,
        target: str = "",
    ) -> Analysis:
        """A recording, a transcript with or without its `recording`, or one Zoom meeting's folder."""
        scheme_named(scheme or MISC.name)  # before anything slow
        found = find_imports([Path(file)])
        if len(found.imports) != 1:
            raise ObserverError(next(iter(found.problems), f"{file} holds several sessions. Analyse one at a time."))
        item = found.imports[0]
        if recording is not None:
            if not item.transcript:
                raise ObserverError(f"A recording goes with a transcript, which {file} is not.")
            item = Import(item.name, item.transcript, Path(recording))
        analysis, _ = self._analyser.with_target(target).session(
            item, Choices(therapist, keep_rows=keep_rows, client=client)
        )
        return in_scheme(analysis, scheme)

    def code(
        self,
        turns: Iterable[tuple[str, str]],
        *,
        therapist: str | None = None,
        client: str | None = None,
        keep_rows: bool = False,
        scheme: str | None = None,
        target: str = "",
    ) -> Analysis:
        """Code (speaker, text) pairs. They are cut into utterances, unless `keep_rows`."""
        rows = tuple(Turn(speaker, text, number=number) for number, (speaker, text) in enumerate(turns, 1))
        dialogue = prepare(Transcript("the dialogue", rows), Choices(therapist, keep_rows=keep_rows, client=client))
        return in_scheme(self._analyser.with_target(target).dialogue(dialogue), scheme)

    def forecast(self, analysis: Analysis) -> list[Forecast]:
        """For each utterance, how often therapists give each code next, judging by it and the lines before it."""
        return self._analyser.forecasts(analysis)

    def explain(self, analysis: Analysis, index: int) -> list[Evidence]:
        """The words that the code of `analysis.utterances[index]` rests on, strongest first."""
        return self._analyser.evidence(analysis, range(len(analysis.utterances))[index])

    def stream(self, blocks: Iterable[Samples], *, target: str = "") -> Iterator[Event]:
        """Code 16 kHz mono sound, between -1 and 1, as it arrives. A later event may revise or retract an utterance."""
        pipeline = self._analyser.with_target(target).pipeline(live=True)
        for block in map(np.asarray, blocks):
            if block.ndim != 1 or block.dtype.kind != "f":
                raise ObserverError("Each block must be one row of floats between -1 and 1: mono, at 16 kHz.")
            yield from pipeline.feed(block.astype(np.float32))
        yield from pipeline.finish()


def summarise(analysis: Analysis, rule: Rule | None = None, *, scheme: str | None = None) -> Summary:
    """The counts and scores, counting every utterance, or each code once in a volley."""
    chosen = _scheme_of(analysis, scheme)
    if rule and rule not in chosen.rules:
        raise ObserverError(f"{chosen.title} is counted by {' or by '.join(chosen.rules)}, and not by {rule}.")
    return summary.summarise(analysis.utterances, timed=analysis.timed, scheme=chosen)[rule or chosen.rules[0]]


def line_codes(analysis: Analysis, *, scheme: str | None = None) -> list[str | None]:
    """For each utterance. None where the scheme gives it no code."""
    behaviours = map(_scheme_of(analysis, scheme).behaviour_of, analysis.utterances)
    return [each.code if each else None for each in behaviours]


def estimate_globals(analysis: Analysis) -> dict[str, RatingEstimate]:
    """The model's estimates of the global ratings. Empty if the coder gives none, or the therapist hardly spoke."""
    return {
        name: each
        for scheme in SCHEMES.values()
        for name, each in estimated_ratings(scheme, analysis.utterances).items()
    }


def _scheme_of(analysis: Analysis, name: str | None) -> Scheme:
    scheme = scheme_named(name or analysis.scheme)
    if scheme_for(scheme.name, analysis.utterances) is not scheme:
        raise ObserverError(f"The model that coded this session gave no {scheme.title} codes. Analyse it again.")
    return scheme
