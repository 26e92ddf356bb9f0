"""Analyse whole files in this process. Each model is loaded when it is first needed, and only once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mi_observer.observer_core.application.importing import read_dialogue
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.recording import Recording
from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.coding.aiming import aimed_at
from mi_observer.observer_core.coding.coded import code_utterances
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.later_pass import later_pass
from mi_observer.observer_core.coding.opinions import Evidence, Forecast, Forecasts, explain, forecasts
from mi_observer.observer_core.coding.targets import SELDOM_ABOUT_IT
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
        self._coders: list[tuple[Forecasts, str]] = []  # at most one, with its device

    def with_target(self, target: str) -> Self:
        """It shares this one's models."""
        aimed = copy(self)
        aimed._target = " ".join(target.split())
        return aimed

    def pipeline(self, *, live: bool, setting: Setting | None = None) -> "Pipeline":
        from mi_observer.observer_core.models.loading import load_models
        from mi_observer.observer_core.pipeline import Pipeline

        if live not in self._models:
            other = self._models.get(not live)
            with _loading():
                self._models[live] = (
                    other.suited(live=live) if other else load_models(self._options, self._progress, live=live)
                )
        return Pipeline(self._models[live], live=live, setting=setting or Setting(target=self._target))

    def audio(self, file: AudioFile) -> Analysis:
        return later_pass(self.words(file), self._coder[0], self._target, self._progress)

    def words(self, file: AudioFile) -> Analysis:
        """With roles, and no codes."""
        return self._heard(file, file.path.name, file.expected_length, Setting(words_only=True)).warned(file.warning)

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

    def code(self, utterances: Sequence[Utterance], duration: int | None, target: str = "") -> Analysis:
        """Code utterances that already have their words and roles."""
        coder, aim = aimed_at(self._coder[0], target)
        return Analysis(tuple(code_utterances(utterances, coder)), duration, self._text_models, target=aim)

    def code_session(self, utterances: Sequence[Utterance], duration: int | None, target: str = "") -> Analysis:
        uncoded = Analysis(tuple(utterances), duration, self._text_models)
        return later_pass(uncoded, self._coder[0], target, self._progress)

    def dialogue(self, dialogue: Dialogue) -> Analysis:
        """One of our own results keeps its codes, unless they were given for another target than is asked for."""
        if dialogue.saved and self._target in ("", dialogue.target):
            return dialogue.finished()
        coded = self.code_session(dialogue.utterances, dialogue.duration, self._target or dialogue.given_target)
        if dialogue.saved:
            pairs = zip(dialogue.utterances, coded.utterances, strict=True)
            coded = replace(coded, utterances=tuple(old if old.reviewed else new for old, new in pairs))
            warnings = tuple(each for each in dialogue.warnings if each != SELDOM_ABOUT_IT)  # of its old target
            dialogue = replace(dialogue, models={**dialogue.models, "coder": self.coder_name}, warnings=warnings)
        return dialogue.finished(coded)

    def session(
        self, item: Import, choices: Choices | None = None, columns: str | None = None
    ) -> tuple[Analysis, Dialogue | None]:
        """Analyse whatever `find_imports` found. With the analysis comes the dialogue that was read, if any."""
        dialogue = read_dialogue(item, choices, columns)
        if not dialogue and not item.tracks:
            return self.audio(AudioFile(item.sounds[0])), None
        files = [AudioFile(path) for path in (item.sounds if dialogue else item.tracks)]
        if not dialogue:
            choices = choices or Choices()
            dialogue = from_tracks([(file.path, self.words(file)) for file in files], choices.therapist, choices.client)
        elif files and dialogue.needs_aligning:
            dialogue = aligned(dialogue, self.words(files[0]))
        elif files:
            dialogue = on_recording(dialogue, sum(map(len, files[0])))
        return self.dialogue(dialogue).warned(*(file.warning for file in files)), dialogue

    def forecasts(self, analysis: Analysis) -> list[Forecast]:
        return list(forecasts(analysis.utterances, aimed_at(self._coder[0], analysis.target)[0]))

    def evidence(self, analysis: Analysis, row: int) -> list[Evidence]:
        return explain(analysis.utterances, row, aimed_at(self._coder[0], analysis.target)[0])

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
        pipeline.finish()
        return pipeline.analysis()

    @property
    def _text_models(self) -> dict[str, str]:
        coder, device = self._coder
        return {"speech": "none", "voices": "none", "coder": coder.name, "device": device}

    @property
    def _coder(self) -> tuple[Forecasts, str]:
        if not self._coders and (loaded := next(iter(self._models.values()), None)):
            self._coders.append((loaded.coder, loaded.device))
        elif not self._coders:
            with _loading():
                device = gpu.device_for(self._options.device)
                self._coders.append((Coder(self._options.coder, device, self._progress), device))
        return self._coders[0]


@contextmanager
def _loading() -> Iterator[None]:
    try:
        yield
    except ObserverError as error:
        raise ModelsUnavailable(str(error)) from error
