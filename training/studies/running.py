"""Train and measure a study's trials. A stage's folder is named after all that led to it, so studies share stages.

A stage is locked while it is worked on, so several processes can share one study.
"""

import hashlib
import json
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.measuring import measure_folder
from mi_observer.training.selection import TARGETS, in_fold
from mi_observer.training.sessions import CorpusSession
from mi_observer.training.studies.grids import Trial
from mi_observer.training.trainer import CHECKPOINT, Run, Trainer

_TRAINED = "run.json"
_SECONDS_BETWEEN_TRIES = 2


class Runner:
    def __init__(self, sessions: Sequence[CorpusSession], folder: Path, split: str, device: str) -> None:
        self._sessions, self._folder, self._split, self._device = sessions, folder / "runs", split, device
        self._digest = cache(lambda corpus: _digest([session for session in sessions if session.corpus == corpus]))

    def finish(self, trials: Sequence[Trial]) -> None:
        """Whatever another process is busy with is passed over, and waited for only at the end."""
        waiting = list(trials)
        while waiting := [trial for trial in waiting if not self._advance(trial)]:
            time.sleep(_SECONDS_BETWEEN_TRIES)

    def record(self, trial: Trial) -> dict[str, Any] | None:
        path = self._record_file(trial)
        return json.loads(path.read_bytes()) if path.exists() else None

    def untrained(self, trials: Sequence[Trial]) -> Iterator[tuple[str, int]]:
        """Each stage that is still to be trained, with the tokens that it will read."""
        for folder, run in dict(stage for trial in trials for stage in self._stages(trial)).items():
            if not (folder / _TRAINED).exists():
                yield folder.name, _tokens(Trainer(run, self._sessions, self._device), run)

    def _stages(self, trial: Trial) -> list[tuple[Path, Run]]:
        stages: list[tuple[Path, Run]] = []
        for run in trial:
            earlier = stages[-1][0] if stages else None
            digest = _digest([earlier and earlier.name, asdict(run), list(map(self._digest, run.passes))])
            name = f"{run.coder.task}-{run.coder.reading}-{run.coder.encoding}-{run.coder.roles}-{digest}".lower()
            stages.append((self._folder / name, replace(run, start_from=str(earlier.resolve()) if earlier else None)))
        return stages

    def _split_of(self, trial: Trial) -> str:
        return self._split if trial[-1].fold is None else "test"

    def _record_file(self, trial: Trial) -> Path:
        return self._stages(trial)[-1][0] / f"record-{self._split_of(trial)}.json"

    def _advance(self, trial: Trial) -> bool:
        if self._record_file(trial).exists():
            return True
        stages = self._stages(trial)
        try:
            for folder, run in stages:
                folder.mkdir(parents=True, exist_ok=True)
                with FileLock(folder / "lock", blocking=False):
                    if not (folder / _TRAINED).exists():
                        self._train(folder, run)
                    if folder == stages[-1][0] and not self._record_file(trial).exists():
                        self._measure(folder, trial)
        except Timeout:
            return False
        return True

    def _train(self, folder: Path, run: Run) -> None:
        print(f"Training {folder.name}", file=sys.stderr, flush=True)
        began, trainer = time.process_time(), Trainer(run, self._sessions, self._device)
        trainer.train(folder)
        spent = {"tokens": _tokens(trainer, run), "CPU seconds since last started": round(time.process_time() - began)}
        _write(folder / _TRAINED, {**asdict(run), "device": self._device, **spent})
        (folder / CHECKPOINT).unlink()

    def _measure(self, folder: Path, trial: Trial) -> None:
        sessions = [session for session in in_fold(self._sessions, trial[-1].fold) if session.corpus in TARGETS]
        rows, codings = measure_folder(folder, sessions, split := self._split_of(trial), self._device)
        if not rows:
            raise ObserverError(f"The data has no {split} lines that people labelled. Try another --split.")
        judged = [[row.session.id, row.truth, coding.code] for row, coding in zip(rows, codings, strict=True)]
        _write(self._record_file(trial), {"split": split, "fold": trial[-1].fold, "session, truth, guess": judged})


def _tokens(trainer: Trainer, run: Run) -> int:
    return run.epochs * sum(len(w.encoded.tokens) for step in trainer.first_epoch for batch in step for w in batch)


def _digest(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()[:10]


def _write(path: Path, content: dict[str, Any]) -> None:
    """Whole or not at all, since its presence says that the work is done."""
    partial = path.with_suffix(".partial")
    partial.write_text(json.dumps(content) + "\n", encoding="utf-8")
    partial.replace(path)
