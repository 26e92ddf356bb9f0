"""Which Whisper models a job gets, on this computer."""

import os
from contextlib import suppress

from mi_observer.observer_core.downloads.errors import DownloadError
from mi_observer.observer_core.models.options import LANGUAGE_MODEL, ModelOptions
from mi_observer.observer_core.models.whisper_files import fetch_whisper, is_given_up
from mi_observer.observer_core.progress import Progress
from mi_observer.observer_core.speech.whisper import Whisper

# Seconds for base.en to encode a short input. small.en takes 3.5 times as long, and tiny half.
_QUICK, _SLOW = 0.08, 1.2
_MOST_WORKERS = 4  # each takes about 400 MB


class Whispers:
    """Loads each model once."""

    def __init__(self, options: ModelOptions, device: str, progress: Progress) -> None:
        self._options, self._device, self._progress = options, device, progress
        self._loaded: dict[tuple[str, int], Whisper] = {}

    def ladder(self, *, live: bool) -> list[Whisper]:
        """The model to begin with, then those to step down to. A model that the user named stands alone."""
        usual = self._options.whisper_for(self._device, live=live)
        if self._options.whisper:
            return [self._load(usual, live=live)]
        if not live:
            smaller = self._options.whisper_for("cpu", live=True)
            return self._available(usual, live=False) or [self._load(smaller, live=False)]
        if self._device == "cuda":
            return [*self._available(usual), self._load(self._options.whisper_for("cpu", live=True))]
        seconds = min(self._load(usual).seconds_to_encode() for _ in range(2))
        larger = self._available(self._options.whisper_for("cpu", live=False)) if seconds < _QUICK else []
        ladder = [*larger, self._load(usual), *self._available(LANGUAGE_MODEL)]
        return ladder[-1:] if seconds > _SLOW else ladder

    def multilingual(self, *, live: bool) -> Whisper | None:
        return next(iter(self._available(LANGUAGE_MODEL, live=live)), None)

    def _available(self, name: str, *, live: bool = True) -> list[Whisper]:
        with suppress(DownloadError):
            return [] if is_given_up(name) else [self._load(name, live=live)]
        return []

    def _load(self, name: str, *, live: bool = True) -> Whisper:
        """Live, all cores work on one pass. For a file, each core has a pass of its own, and none waits for another."""
        workers = 1 if live or self._device == "cuda" else min(_cores(), _MOST_WORKERS)
        if (name, workers) not in self._loaded:
            folder = fetch_whisper(name, self._progress)
            self._progress("Loading the speech model", None)
            threads = max(_cores() // (2 * workers), 1) if workers > 1 else 0  # half the cores may be hyperthreads
            self._loaded[name, workers] = Whisper(folder, name, self._device, workers, threads)
        return self._loaded[name, workers]


def _cores() -> int:
    """Those that this process may use, which on a shared computer are not all."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
