"""Sound from audio and video files, through PyAV."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import chain, groupby, islice, zip_longest
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from mi_observer.observer_core.audio.channels import people_by_channel
from mi_observer.observer_core.audio.samples import Samples, silence, to_mono
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError

LONGEST_HOURS = 12
MOST_TRACKS = 16
_LONGEST = LONGEST_HOURS * 3600 * SAMPLE_RATE
_SECONDS_TO_JUDGE_CHANNELS = 600
# A playlist can name other files and web addresses, and only the user's file may be read.
_NO_OTHER_SOURCES = {"protocol_whitelist": "none"}


class AudioFile:
    """Iterating gives the sound of every track, in blocks of a second. Afterwards `warning` tells of any damage.

    A block is (frames,), or (frames, 2) if the recording has one person in each of two channels or tracks.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warning: str | None = None
        self._damaged = False
        with self._opened() as container:
            streams = [stream for stream in container.streams.audio if stream.codec_context]
            self._refuse_unless_readable(container, len(streams))
            self._unreadable = len(container.streams.audio) - len(streams)
            self._two_sided = len(streams) == 2 or (len(streams) == 1 and streams[0].channels == 2)
            starts = {stream.index: _samples(stream.start_time, stream) for stream in streams}
            self._delays = {index: start - min(starts.values()) for index, start in starts.items()}
            self.expected_length = _length_of(container, streams)  # samples, or None if the file does not say
        if max(self.expected_length or 0, *self._delays.values()) > _LONGEST:
            raise ObserverError(f"{path.name} is longer than {LONGEST_HOURS} hours. Split it into sessions.")
        if next(self._decode(), None) is None:
            raise ObserverError(f"{path.name} holds no sound: it is empty or was cut off. Export or copy it again.")

    def __iter__(self) -> Iterator[Samples]:
        length = 0
        for block in self._decode():
            length += len(block)
            yield block[:, self._channels] if self._channels else to_mono(block)
        if self._damaged or (self.expected_length or 0) - length > max(SAMPLE_RATE, 0.03 * length):
            self.warning = (
                f"{self.path.name} seems cut off or damaged: only {length / SAMPLE_RATE:.0f} s could be read, "
                "and the results cover that part alone. Export or copy it again to get the rest."
            )
        elif self._unreadable:
            self.warning = (
                f"{self.path.name} has a sound track of a kind that cannot be read, and it was left out. "
                "If someone is missing, export the recording as WAV or M4A."
            )

    def _refuse_unless_readable(self, container: InputContainer, readable: int) -> None:
        name = self.path.name
        if not container.streams.audio:
            raise ObserverError(f"{name} has no sound track. Choose a recording with sound.")
        if not readable:
            raise ObserverError(f"{name} has sound of a kind that cannot be read. Export it as WAV or M4A.")
        if readable > MOST_TRACKS:
            raise ObserverError(f"{name} has more than {MOST_TRACKS} sound tracks. Export it with them mixed.")

    @cached_property
    def _channels(self) -> list[int] | None:
        return people_by_channel(islice(self._decode(), _SECONDS_TO_JUDGE_CHANNELS)) if self._two_sided else None

    @contextmanager
    def _opened(self) -> Iterator[InputContainer]:
        name = self.path.name
        try:
            if self.path.stat().st_size == 0:
                raise ObserverError(f"{name} is empty. Export or copy it again.")
            with self.path.open("rb") as file, av.open(file, "r", options=_NO_OTHER_SOURCES) as container:
                yield container
        except av.FFmpegError as error:
            raise ObserverError(
                f"{name} is not a recording that can be read, or it was cut off. "
                "Choose a complete audio or video file, such as WAV, MP3, M4A or MP4."
            ) from error
        except FileNotFoundError as error:
            raise ObserverError(f"{self.path} does not exist. Check the name and the folder.") from error
        except OSError as error:
            raise ObserverError(
                f"{name} cannot be read ({error.strerror}). Choose a file that you can open."
            ) from error

    def _decode(self) -> Iterator[Samples]:
        """(frames, 2) for the two sides of a single track, and otherwise (frames, tracks)."""
        tracks = [_in_seconds(self._track(index, delay)) for index, delay in self._delays.items()]
        if len(tracks) == 1:
            yield from tracks[0]
            return
        for blocks in zip_longest(*tracks, fillvalue=silence(1, 2)):
            longest = max(map(len, blocks))
            yield np.column_stack([np.pad(to_mono(block), (0, longest - len(block))) for block in blocks])

    def _track(self, index: int, delay: int) -> Iterator[Samples]:
        """Each track is read through a container of its own, since a file may hold one after the other."""
        for start in range(0, delay, SAMPLE_RATE):
            yield silence(min(delay - start, SAMPLE_RATE), 2)
        with self._opened() as container:
            # Joined files change their rate or channels, and a resampler takes only what it began with.
            for _, frames in groupby(self._frames(container, index), _shape_of):
                resampler = av.AudioResampler("fltp", rate=SAMPLE_RATE, frame_size=SAMPLE_RATE)
                for frame in chain(frames, [None]):
                    yield from map(_two_sides, resampler.resample(frame))

    def _frames(self, container: InputContainer, index: int) -> Iterator[av.AudioFrame]:
        for packet in container.demux(container.streams[index]):
            try:
                yield from (frame for frame in packet.decode() if isinstance(frame, av.AudioFrame))
            except av.InvalidDataError:
                self._damaged |= not bytes(packet).startswith((b"ID3", b"TAG"))  # the tags between joined MP3s
            self._damaged |= packet.is_corrupt


def _shape_of(frame: av.AudioFrame) -> tuple[int, str, str]:
    return frame.sample_rate, frame.layout.name, frame.format.name


def _two_sides(frame: av.AudioFrame) -> Samples:
    """More channels are mixed evenly: FFmpeg would take a recorder's third microphone for a subwoofer, and drop it."""
    sound = np.nan_to_num(np.asarray(frame.to_ndarray(), np.float32).T, posinf=0, neginf=0)
    return sound if sound.shape[1] == 2 else np.repeat(to_mono(sound)[:, None], 2, axis=1)


def _in_seconds(blocks: Iterable[Samples]) -> Iterator[Samples]:
    held = silence(0, 2)
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) >= SAMPLE_RATE:
            yield held[:SAMPLE_RATE]
            held = held[SAMPLE_RATE:]
    if len(held):
        yield held


def _samples(ticks: int | None, stream: av.AudioStream) -> int:
    return int((ticks or 0) * (stream.time_base or 0) * SAMPLE_RATE)


def _length_of(container: InputContainer, streams: list[av.AudioStream]) -> int | None:
    stream = max(streams, key=lambda stream: _samples(stream.duration, stream))
    stated = _samples(stream.duration, stream) or (container.duration or 0) * SAMPLE_RATE // av.time_base
    packets = container.demux(stream)
    if not (first := next(packets, None)) or not stated:
        return stated or None
    # With no length in the header, FFmpeg divides the size by the opening's bit rate, which can be many times too low.
    by_bit_rate = ((container.size or 0) - (first.pos or 0)) * 8 * SAMPLE_RATE / (stream.bit_rate or 1)
    if abs(by_bit_rate - stated) > 0.01 * stated:
        return stated
    ticks = 0
    for packet in chain([first], packets):
        if _samples(ticks := ticks + (packet.duration or 0), stream) > _LONGEST:
            break
    return _samples(ticks, stream)
