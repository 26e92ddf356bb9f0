"""Analyse whole files in this process. Each model is loaded when it is first needed, and only once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mi_observer.observer_core.application.importing import read_dialogue
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.coded import code_utterances
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.later_pass import later_pass
from mi_observer.observer_core.coding.opinions import Evidence, Forecast, Forecasts, explain, forecasts
from mi_observer.observer_core.dialogue import SAMPLE_RATE, Analysis, Utterance
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.finding import Import
from mi_observer.observer_core.formats.preparing import Choices, Dialogue
from mi_observer.observer_core.formats.with_sound import aligned, from_tracks, on_recording
from mi_observer.observer_core.models import gpu
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.paced import PacedRun, run_paced
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.setting import Setting

if TYPE_CHECKING:
    from mi_observer.observer_core.models.loading import Models
    from mi_observer.observer_core.pipeline import Pipeline


class ModelsUnavailable(ObserverError):
    """No fault of the file's, so the rest of a batch would fail in the same way."""


class Analyser:
    def __init__(self, options: ModelOptions, progress: Progress = no_progress, target: str = "") -> None:
        self._options, self._progress, self._target = options, progress, target
        self._models: dict[bool, Models] = {}

    def pipeline(self, *, live: bool, setting: Setting | None = None) -> "Pipeline":
        from mi_observer.observer_core.models.loading import load_models
        from mi_observer.observer_core.pipeline import Pipeline

        if live not in self._models:
            other = self._models.get(not live)
            with _loading():
                self._models[live] = (
                    other.suited(live=live) if other else load_models(self._options, self._progress, live=live)
                )
        return Pipeline(self._models[live], live=live, setting=setting)

    def audio(self, file: AudioFile) -> Analysis:
        return self._heard(file, file.path.name, file.expected_length).warned(file.warning)

    def hear(self, recording: Recording, setting: Setting | None = None, original: Path | None = None) -> Analysis:
        """The original is not compressed again, so its result is the same as `audio` gives."""
        if original:
            return self._heard(AudioFile(original), original.name, recording.length, setting)
        blocks = (recording.read(cursor, SAMPLE_RATE) for cursor in range(0, recording.length, SAMPLE_RATE))
        return self._heard(blocks, "the session", recording.length, setting)

    def paced(self, file: AudioFile, show: Callable[[Utterance], None]) -> PacedRun:
        pipeline = self.pipeline(live=True)
        self._progress(f"Playing {file.path.name} through the live path", None)
        return run_paced(file, pipeline, show)

    def code(self, utterances: Sequence[Utterance], duration: int | None) -> Analysis:
        """Code utterances that already have their words and roles."""
        return Analysis(tuple(code_utterances(utterances, self._coder[0])), duration, self._text_models)

    def dialogue(self, dialogue: Dialogue) -> Analysis:
        if dialogue.saved:
            return dialogue.finished()
        uncoded = Analysis(dialogue.utterances, dialogue.duration, self._text_models)
        return dialogue.finished(later_pass(uncoded, self._coder[0], self._target, coded=False))

    def session(
        self, item: Import, choices: Choices | None = None, columns: str | None = None
    ) -> tuple[Analysis, Dialogue | None]:
        """Analyse whatever `find_imports` found. With the analysis comes the dialogue that was read, if any."""
        dialogue = read_dialogue(item, choices, columns)
        if not dialogue and not item.tracks:
            return self.audio(AudioFile(item.sounds[0])), None
        files = [AudioFile(path) for path in (item.sounds if dialogue else item.tracks)]
        if not dialogue:
            dialogue = from_tracks(
                [(file.path, self.audio(file)) for file in files], choices.therapist if choices else None
            )
        elif files and dialogue.needs_aligning:
            dialogue = aligned(dialogue, self.audio(files[0]))
        elif files:
            dialogue = on_recording(dialogue, sum(map(len, files[0])))
        return self.dialogue(dialogue).warned(*(file.warning for file in files)), dialogue

    def forecasts(self, analysis: Analysis) -> list[Forecast]:
        return list(forecasts(analysis.utterances, self._coder[0]))

    def evidence(self, analysis: Analysis, row: int) -> list[Evidence]:
        return explain(analysis.utterances, row, self._coder[0])

    @property
    def coder_name(self) -> str:
        return self._coder[0].name

    def _heard(
        self, blocks: Iterable[Samples], name: str, length: int | None, setting: Setting | None = None
    ) -> Analysis:
        pipeline, heard = self.pipeline(live=False, setting=setting), 0
        for block in blocks:
            pipeline.feed(block)
            heard += len(block)
            self._progress(f"Listening to {name}", min(heard / (length or heard), 1.0))
        self._progress(f"Coding {name}", None)
        pipeline.finish()
        return later_pass(pipeline.analysis(), self._coder[0], self._target, coded=True)

    @property
    def _text_models(self) -> dict[str, str]:
        coder, device = self._coder
        return {"speech": "none", "voices": "none", "coder": coder.name, "device": device}

    @cached_property
    def _coder(self) -> tuple[Forecasts, str]:
        if loaded := next(iter(self._models.values()), None):
            return loaded.coder, loaded.device
        with _loading():
            device = gpu.device_for(self._options.device)
            return Coder(self._options.coder, device, self._progress), device


@contextmanager
def _loading() -> Iterator[None]:
    try:
        yield
    except ObserverError as error:
        raise ModelsUnavailable(str(error)) from error
