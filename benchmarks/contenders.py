"""The three that `live.py` compares. Each runs in a process of its own, and gives one `Outcome`."""

import json
import os
import subprocess
import time
import venv
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import plain
from meters import peak_gigabytes, time_the_stages

from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.models.gpu import device_for
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.models.whisper_files import fetch_whisper, original_whisper
from mi_observer.observer_core.paced import run_paced
from mi_observer.observer_core.progress import no_progress

PEER = "whisperlivekit==0.2.26"


@dataclass(frozen=True)
class Heard:
    text: str
    shown_at: float = 0.0
    role: str = ""
    first_role: str = ""
    utterance_ended: float | None = None  # on an utterance's last word


@dataclass
class Outcome:
    words: list[list[Heard]] = field(default_factory=list)  # for each recording
    cpu_seconds: float = 0.0
    gigabytes: float = 0.0
    stage_seconds: dict[str, float] = field(default_factory=dict)


def observer(recordings: Sequence[Path], options: ModelOptions) -> Outcome:
    analyser, outcome = Analyser(options), Outcome()
    analyser.pipeline(live=True)
    stages, began = time_the_stages(), time.process_time()
    for path in recordings:
        run = run_paced(AudioFile(path), analyser.pipeline(live=True), lambda _: None)
        said = [(word, line) for line in run.analysis.utterances for word in line.words]
        outcome.words.append(
            [
                Heard(word.text, at, line.role, first.role, line.end / SAMPLE_RATE if word is line.words[-1] else None)
                for (word, line), (at, first) in zip(said, run.first_shown([word for word, _ in said]), strict=True)
            ]
        )
    outcome.cpu_seconds, outcome.gigabytes = time.process_time() - began, peak_gigabytes()
    outcome.stage_seconds = {stage: microseconds / 1e6 for stage, microseconds in stages.items()}
    return outcome


def whole_file(recordings: Sequence[Path], options: ModelOptions) -> Outcome:
    """Plain faster-whisper, greedy and with word times: the floor."""
    device = device_for(options.device)
    model, began = plain.load(options.whisper_for(device, live=True), device), time.process_time()
    sounds = (np.concatenate(list(AudioFile(path))) for path in recordings)
    words = [[Heard(word.text) for word in plain.words(model, sound, skip_silence=True)] for sound in sounds]
    return Outcome(words, time.process_time() - began, peak_gigabytes())


def peer(recordings: Sequence[Path], options: ModelOptions, environment: Path) -> Outcome:
    python, result = environment / "bin" / "python", recordings[0].with_suffix(".json")
    if not python.exists():
        venv.create(environment, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", PEER, "safetensors"], check=True)
    device = device_for(options.device)
    name = options.whisper_for(device, live=True)
    folders = fetch_whisper(name, no_progress), original_whisper(name).fetch()
    settings = {**os.environ, "HF_HUB_OFFLINE": "1"} | ({"CUDA_VISIBLE_DEVICES": ""} if device == "cpu" else {})
    settings.pop("CT2_CPU_ALLOCATOR_CACHE_MB", None)  # that is our tuning
    script = Path(__file__).with_name("peer.py")
    subprocess.run([python, script, result, name, *folders, *recordings], check=True, env=settings)
    found = json.loads(result.read_bytes())
    words = [list(map(Heard, run["words"], run["shown_at"])) for run in found["runs"]]
    return Outcome(words, sum(run["cpu"] for run in found["runs"]), found["gigabytes"])
