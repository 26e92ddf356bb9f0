"""Sound inside the product: float32 at 16 kHz. It is (n,), or for a call (n, 2): the microphone, then the call."""

import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]


def to_mono(frames: Samples) -> Samples:
    """Average (frames, channels). A channel wired in opposite phase is flipped first, or it would cancel."""
    frames = np.nan_to_num(frames, nan=0.0, posinf=0.0, neginf=0.0)
    loudest = frames[:, np.argmax(np.square(frames).sum(axis=0))]
    opposed = loudest @ frames < -0.5 * np.linalg.norm(loudest) * np.linalg.norm(frames, axis=0)
    mono: Samples = (frames * np.where(opposed, -1, 1)).mean(axis=1, dtype=np.float32)
    return mono


def tracks_of(samples: Samples) -> int:
    return 1 if samples.ndim == 1 else samples.shape[1]


def silence(length: int, tracks: int) -> Samples:
    return np.zeros(length if tracks == 1 else (length, tracks), np.float32)


def as_one_track(samples: Samples) -> Samples:
    """For listening. Added and not averaged, since people mostly speak one at a time."""
    return samples if samples.ndim == 1 else samples.sum(axis=1).clip(-1, 1)


def to_pcm16(samples: Samples) -> bytes:
    return np.rint(np.clip(samples * 32768, -32768, 32767)).astype("<i2").tobytes()


def from_pcm16(data: bytes | bytearray, tracks: int = 1) -> Samples:
    samples = np.frombuffer(data, dtype="<i2").astype(np.float32) / np.float32(32768)
    return samples if tracks == 1 else samples.reshape(-1, tracks)
