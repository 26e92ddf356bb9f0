"""Ways to describe a voice as a vector, and to find where the voice changes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE

if TYPE_CHECKING:
    import torch

Voiceprint = NDArray[np.float32]
_SHORTEST = SAMPLE_RATE * 6 // 10  # shorter clips can give NaN, so they are looped up to this


class VoiceModel(Protocol):
    name: str
    needs_standardising: bool  # its dimensions have different scales, and share a large mean

    def voiceprint(self, samples: Samples) -> Voiceprint: ...


def _waveform(samples: Samples) -> "torch.Tensor":
    import torch

    return torch.from_numpy(np.resize(samples, max(len(samples), _SHORTEST)))[None]


@contextmanager
def _on_one_thread() -> Iterator[None]:
    """torch's threads spin while they wait for each other, on cores that Whisper is using."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class PyannoteVoices:
    needs_standardising = False

    def __init__(self, onnx_file: Path, name: str, device: str) -> None:
        with warnings.catch_warnings(action="ignore"):  # about decoding files, which it is never given
            import torch
            from pyannote.audio.pipelines.speaker_verification import ONNXWeSpeakerPretrainedSpeakerEmbedding

            # The class itself, because pyannote's factory picks a loader by what the path happens to contain.
            self._embed = ONNXWeSpeakerPretrainedSpeakerEmbedding(str(onnx_file), torch.device(device))
        self.name = f"pyannote: {name}"
        if device == "cuda" and "CUDAExecutionProvider" not in self._embed.session_.get_providers():
            self.name += " on the CPU"

    def voiceprint(self, samples: Samples) -> Voiceprint:
        with _on_one_thread():
            return np.asarray(self._embed(_waveform(samples)[None])[0], np.float32)


class BasicVoices:
    """MFCC statistics: the last resort, when there is no voice model at hand."""

    name = "basic voice separation (MFCC statistics)"
    needs_standardising = True

    def voiceprint(self, samples: Samples) -> Voiceprint:
        from torchaudio.compliance import kaldi

        frames = kaldi.mfcc(_waveform(samples) * 32768, num_ceps=30, num_mel_bins=60)  # (frames, coefficients)
        voiced = frames[frames[:, 0] >= frames[:, 0].quantile(0.35)]
        return np.asarray(voiced.mean(0), np.float32)


class Segmentation:
    """pyannote's segmentation model, which follows up to three voices through ten seconds."""

    def __init__(self, checkpoint: Path, device: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            from pyannote.audio import Model
            from pyannote.audio.utils.powerset import Powerset

            self._model = Model.from_pretrained(checkpoint).eval().to(device)
        specifications = self._model.specifications
        self._powerset = Powerset(len(specifications.classes), specifications.powerset_max_classes).to(device)
        self._device = device

    def activity(self, samples: Samples) -> NDArray[np.float32]:
        """(frames, voices): how likely each voice is to be speaking. The frames cover the samples evenly."""
        import torch

        padded = np.pad(samples, (0, max(2 * SAMPLE_RATE - len(samples), 0)))
        with torch.inference_mode(), _on_one_thread():
            scores = self._model(torch.from_numpy(padded)[None, None].to(self._device))
            activity = np.asarray(self._powerset.to_multilabel(scores, soft=True)[0].cpu(), np.float32)
        return activity[: max(len(activity) * len(samples) // len(padded), 1)]
