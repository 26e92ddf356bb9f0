"""Load the models that the pipeline takes, on the best device that proves to work."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from mi_observer.observer_core.coding.backbone import LIKENESS
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.opinions import Forecasts
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.downloads.store import HOW_TO_GET
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models import gpu
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.models.speech_choice import Whispers
from mi_observer.observer_core.models.voice_files import EMBEDDING, SEGMENTATION, SETTING, fetch_voice_model, own_file
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.speakers.voice_models import BasicVoices, PyannoteVoices, Segmentation, VoiceModel
from mi_observer.observer_core.speech.whisper import Whisper

BASIC_SEPARATION = (
    "Voice separation is basic, because the voice model is not on this computer, so similar voices may be confused. "
    f"To add it, {HOW_TO_GET}."
)
_NO_LANGUAGE_CHECK = (
    "The language was not checked, because its model could not be downloaded. Only English is coded right."
)
_NOISE = np.random.default_rng(0).normal(0, 0.01, SAMPLE_RATE).astype(np.float32)


@dataclass(frozen=True)
class Models:
    speech: Whisper
    voices: VoiceModel
    segmentation: Segmentation | None
    coder: Forecasts
    device: str = "cpu"
    why_not_gpu: str | None = None
    smaller_speech: tuple[Whisper, ...] = ()  # to step down to, when a live session falls behind
    multilingual: Whisper | None = None
    whispers: Whispers | None = None

    def suited(self, *, live: bool) -> "Models":
        """The same, with the speech models for that kind of job."""
        if self.whispers is None:
            return self
        if not live:
            _prove(self.segmentation)
        first, *smaller = self.whispers.ladder(live=live)
        return replace(
            self, speech=first, smaller_speech=tuple(smaller), multilingual=self.whispers.multilingual(live=live)
        )

    @property
    def names(self) -> dict[str, str]:
        voices = self.voices.name + (", with pyannote segmentation" if self.segmentation else "")
        return {"speech": self.speech.name, "voices": voices, "coder": self.coder.name, "device": self.device}

    @property
    def warnings(self) -> list[str]:
        return [BASIC_SEPARATION] * isinstance(self.voices, BasicVoices) + self.speech_warnings

    @property
    def speech_warnings(self) -> list[str]:
        return [] if self.multilingual else [_NO_LANGUAGE_CHECK]


def load_models(options: ModelOptions, progress: Progress = no_progress, *, live: bool) -> Models:
    """Every model for that kind of job has run once by the time this returns."""
    CoderSettings.load(options.coder)  # a mistyped folder is refused before anything slow
    why_not_gpu = gpu.reason_for_cpu(options.device)
    if why_not_gpu is None:
        try:
            return _load_on("cuda", options, progress, live, None)
        except gpu.FAILURES as error:
            failure = f"the GPU failed its first inference ({gpu.first_line(error)}). {gpu.CUBLAS_HINT}"
            why_not_gpu = gpu.reason_for_cpu(options.device, failure)
    progress(f"Using the CPU, because {why_not_gpu}", None)
    try:
        return _load_on("cpu", options, progress, live, why_not_gpu)
    except RuntimeError as error:
        raise ObserverError(f"A model would not load ({gpu.first_line(error)}). {gpu.ASK_THE_DOCTOR}") from error


def load_coder_alone(options: ModelOptions, progress: Progress) -> Coder | None:
    """For a computer that lacks the speech models. None if it lacks the coder's too."""
    if not (CoderSettings.load(options.coder).backbone_files.cached() and LIKENESS.cached()):
        return None
    return _load_coder(options, "cpu", progress)


def _load_coder(options: ModelOptions, device: str, progress: Progress) -> Coder:
    progress("Loading the coder", None)
    coder = Coder(options.coder, device, progress)
    coder.code([("therapist", "Hello.")])
    return coder


def _load_on(device: str, options: ModelOptions, progress: Progress, live: bool, why_not_gpu: str | None) -> Models:
    whispers = Whispers(options, device, progress)
    speech, *smaller = whispers.ladder(live=live)
    coder = _load_coder(options, device, progress)
    progress("Loading the voice models", None)
    voices = load_voices(device, progress, live=live)
    return Models(
        speech, *voices, coder, device, why_not_gpu, tuple(smaller), whispers.multilingual(live=live), whispers
    )


def load_voices(device: str, progress: Progress, *, live: bool) -> tuple[VoiceModel, Segmentation | None]:
    embedding, checkpoint = fetch_voice_model(EMBEDDING, progress), fetch_voice_model(SEGMENTATION, progress)
    name = f"embedding from {SETTING}" if own_file(EMBEDDING) else EMBEDDING.repository
    with _proving(embedding, device):
        voices: VoiceModel = PyannoteVoices(embedding, name, device) if embedding else BasicVoices()
        voices.voiceprint(_NOISE)
    segmentation = Segmentation(checkpoint, gpu.device_for_cudnn(device)) if checkpoint else None
    if not live or device == "cuda":  # a GPU's failure must show now, while the CPU can still be chosen
        _prove(segmentation)
    return voices, segmentation


def _prove(segmentation: Segmentation | None) -> None:
    if segmentation:
        with _proving(segmentation.checkpoint, segmentation.device):
            segmentation.activity(_NOISE)


@contextmanager
def _proving(file: Path | None, device: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # ONNX Runtime's and pickle's errors share no narrower base
        if device == "cuda":
            raise RuntimeError(error) from error
        raise ObserverError(f"A voice model is damaged or of the wrong kind. Replace or delete {file}.") from error
