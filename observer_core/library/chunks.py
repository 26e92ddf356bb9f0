"""Sound in two-second chunks of Opus. Each stands alone, so that one can be erased or sent without its neighbours."""

from collections.abc import Iterable
from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
import soxr

from mi_observer.observer_core.audio.samples import Samples, tracks_of
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.review.entries import Span

if TYPE_CHECKING:
    import av  # slow to import, and the window opens without it

CHUNK = 2 * SAMPLE_RATE
_RUN_UP = SAMPLE_RATE // 25  # mirrored sound at each end, on which the codec settles; without it the joins click
_BIT_RATES = {1: 40_000, 2: 26_000}  # of each track, by how many there are


def compress(samples: Samples) -> bytes:
    """Each track is a stream of its own: coded as stereo, one person would leak into the other's track."""
    import av

    options = {"b": str(_BIT_RATES[tracks_of(samples)]), "vbr": "constrained", "compression_level": "5"}
    file, tracks = BytesIO(), samples.reshape(len(samples), -1).T
    with av.open(file, "w", "ogg") as container:
        streams = [container.add_stream("libopus", SAMPLE_RATE, options, layout="mono", format="flt") for _ in tracks]
        for stream, track in zip(streams, tracks, strict=True):
            frame = av.AudioFrame.from_ndarray(np.pad(track, _RUN_UP, "reflect")[None], format="flt", layout="mono")
            frame.sample_rate, frame.pts = SAMPLE_RATE, 0
            container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def expand(data: bytes, length: int) -> Samples:
    import av

    with av.open(BytesIO(data), "r", "ogg") as container:
        streams = container.streams.audio
        frames: list[list[av.AudioFrame]] = [[] for _ in streams]
        for packet in container.demux(streams):
            frames[packet.stream.index] += packet.decode()
    tracks = [_samples(each)[_RUN_UP : _RUN_UP + length] for each in frames]
    return tracks[0] if len(tracks) == 1 else np.column_stack(tracks)


def _samples(frames: list["av.AudioFrame"]) -> Samples:
    decoded = np.concatenate([frame.to_ndarray()[0] for frame in frames], dtype=np.float32)
    samples: Samples = soxr.resample(decoded, frames[0].sample_rate, SAMPLE_RATE)
    return samples


def numbers_in(span: Span, length: int) -> range:
    start, end = max(span[0], 0), min(span[1], length)
    return range(start // CHUNK, -(-end // CHUNK)) if start < end else range(0)


def silenced(samples: Samples, position: int, spans: Iterable[Span]) -> Samples:
    """`position` is that of the first sample."""
    quiet = samples.copy()
    for start, end in spans:
        quiet[max(start - position, 0) : max(end - position, 0)] = 0
    return quiet
