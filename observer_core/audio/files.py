"""Sound from audio and video files, through PyAV."""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path

import av
import numpy as np

from mi_observer.observer_core.audio.channels import people_by_channel
from mi_observer.observer_core.audio.samples import Samples, to_mono
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError

LONGEST_HOURS = 12
_SECONDS_TO_JUDGE_CHANNELS = 600
# A playlist can name other files and web addresses, and only the user's file may be read.
_NO_OTHER_SOURCES = {"protocol_whitelist": "none"}


class AudioFile:
    """Iterating gives the sound in blocks of about a second. Afterwards `warning` tells of any damage.

    A block is (frames,), or (frames, 2) if the recording has one person in each channel.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warning: str | None = None
        self.expected_length: int | None = None  # samples, by the file's header
        self._stereo = False
        blocks = self._decode()
        if next(blocks, None) is None:
            raise ObserverError(f"{path.name} holds no sound: it is empty or was cut off. Export or copy it again.")

    def __iter__(self) -> Iterator[Samples]:
        length = 0
        for block in self._decode():
            length += len(block)
            yield block[:, self._channels] if self._channels else to_mono(block)
        missing = (self.expected_length or 0) - length
        if self.warning or missing > max(SAMPLE_RATE, 0.03 * length):
            self.warning = (
                f"{self.path.name} seems cut off or damaged: only {length / SAMPLE_RATE:.0f} s could be read, "
                "and the results cover that part alone. Export or copy it again to get the rest."
            )

    @cached_property
    def _channels(self) -> list[int] | None:
        return people_by_channel(islice(self._decode(), _SECONDS_TO_JUDGE_CHANNELS)) if self._stereo else None

    def _decode(self) -> Iterator[Samples]:
        name = self.path.name
        try:
            if self.path.stat().st_size == 0:
                raise ObserverError(f"{name} is empty. Export or copy it again.")
            with self.path.open("rb") as file, av.open(file, "r", options=_NO_OTHER_SOURCES) as container:
                if not container.streams.audio:
                    raise ObserverError(f"{name} has no sound track. Choose a recording with sound.")
                self._read_header(container)
                yield from self._blocks(container)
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

    def _read_header(self, container: av.container.InputContainer) -> None:
        stream = container.streams.audio[0]
        self._stereo = stream.channels == 2
        if stream.duration and stream.time_base:
            self.expected_length = int(stream.duration * stream.time_base * SAMPLE_RATE)
        elif container.duration:
            self.expected_length = container.duration * SAMPLE_RATE // av.time_base
        if (self.expected_length or 0) > LONGEST_HOURS * 3600 * SAMPLE_RATE:
            raise ObserverError(f"{self.path.name} is longer than {LONGEST_HOURS} hours. Split it into sessions.")

    def _blocks(self, container: av.container.InputContainer) -> Iterator[Samples]:
        resampler = av.AudioResampler("flt", "stereo", SAMPLE_RATE, frame_size=SAMPLE_RATE)
        for frame in self._frames(container):
            for block in resampler.resample(frame):
                yield np.nan_to_num(np.asarray(block.to_ndarray(), np.float32).reshape(-1, 2), posinf=0, neginf=0)

    def _frames(self, container: av.container.InputContainer) -> Iterator[av.AudioFrame | None]:
        for packet in container.demux(container.streams.audio[0]):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                self.warning = "damaged"
            if packet.is_corrupt:
                self.warning = "damaged"
        yield None  # flushes the resampler
