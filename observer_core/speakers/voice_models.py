"""Ways to describe a voice as a vector, and to find where the voice changes."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol

import kaldi_native_fbank as kaldi
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from mi_observer.observer_core.audio.samples import Samples
from mi_observer.observer_core.dialogue import SAMPLE_RATE

Voiceprint = NDArray[np.float32]
_SHORTEST = SAMPLE_RATE * 6 // 10  # shorter clips can give NaN, so they are looped up to this
_GPU = ("CUDAExecutionProvider", {"cudnn_conv_algo_search": "DEFAULT"})  # no new search for each length of sound


class VoiceModel(Protocol):
    name: str
    needs_standardising: bool  # its dimensions have different scales, and share a large mean

    def voiceprint(self, samples: Samples) -> Voiceprint: ...


def _frames(extractor: Any, samples: Samples) -> NDArray[np.float32]:
    """(frames, features), of sound on the 16-bit scale that Kaldi expects."""
    extractor.accept_waveform(SAMPLE_RATE, (np.resize(samples, max(len(samples), _SHORTEST)) * 32768).tolist())
    return np.stack([extractor.get_frame(number) for number in range(extractor.num_frames_ready)])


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
    """pyannote's embedding, with the features that it gives it. Importing pyannote itself takes 9 s and 850 MB."""

    needs_standardising = False

    def __init__(self, onnx_file: Path, name: str, device: str) -> None:
        on_gpu = device == "cuda" and _GPU[0] in onnxruntime.get_available_providers()
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # Whisper needs those cores
        self._session = onnxruntime.InferenceSession(onnx_file, options, [_GPU if on_gpu else "CPUExecutionProvider"])
        self._features = kaldi.FbankOptions()
        self._features.frame_opts.dither, self._features.frame_opts.window_type = 0, "hamming"
        self._features.mel_opts.num_bins = 80
        self.name = f"pyannote: {name}"
        if device == "cuda" and _GPU[0] not in self._session.get_providers():
            self.name += " on the CPU"

    def voiceprint(self, samples: Samples) -> Voiceprint:
        frames = _frames(kaldi.OnlineFbank(self._features), samples)
        return np.array(self._session.run(["embs"], {"feats": (frames - frames.mean(0))[None]})[0][0], np.float32)


class BasicVoices:
    """MFCC statistics: the last resort, when there is no voice model at hand."""

    name = "basic voice separation (MFCC statistics)"
    needs_standardising = True

    def voiceprint(self, samples: Samples) -> Voiceprint:
        features = kaldi.MfccOptions()
        features.frame_opts.dither, features.use_energy = 0, False
        features.num_ceps, features.mel_opts.num_bins = 30, 60
        frames = _frames(kaldi.OnlineMfcc(features), samples)
        return np.asarray(frames[frames[:, 0] >= np.quantile(frames[:, 0], 0.35)].mean(0), np.float32)


class Segmentation:
    """pyannote's segmentation model, which follows up to three voices through ten seconds."""

    def __init__(self, checkpoint: Path, device: str) -> None:
        self.checkpoint, self.device = checkpoint, device

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        """At its first use, so that a live session, which has none, runs without torch."""
        with warnings.catch_warnings(action="ignore"):  # about decoding files, which it is never given
            from pyannote.audio import Model
            from pyannote.audio.utils.powerset import Powerset

            model = Model.from_pretrained(self.checkpoint).eval().to(self.device)
        made_for = model.specifications
        return model, Powerset(len(made_for.classes), made_for.powerset_max_classes).to(self.device)

    def activity(self, samples: Samples) -> NDArray[np.float32]:
        """(frames, voices): how likely each voice is to be speaking. The frames cover the samples evenly."""
        import torch

        model, powerset = self._loaded
        padded = np.pad(samples, (0, max(2 * SAMPLE_RATE - len(samples), 0)))
        with torch.inference_mode(), _on_one_thread():
            scores = model(torch.from_numpy(padded)[None, None].to(self.device))
            activity = np.asarray(powerset.to_multilabel(scores, soft=True)[0].cpu(), np.float32)
        return activity[: max(len(activity) * len(samples) // len(padded), 1)]
