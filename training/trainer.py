"""The one training loop: seeded, resumable, and in mixed precision on a GPU."""

import json
import math
import pickle
import random
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.network import Network
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.training.batches import StepBatches, collate, plan_steps, plan_windows
from mi_observer.training.integer import use_integers
from mi_observer.training.measuring import measure, merit
from mi_observer.training.parts import network_for, task_for
from mi_observer.training.selection import TARGETS, in_fold, with_label_share
from mi_observer.training.sessions import CorpusSession
from mi_observer.training.supervised import Categorising, Loss

CHECKPOINT = "checkpoint.pt"
_SECONDS_BETWEEN_CHECKPOINTS = 60


@dataclass(frozen=True)
class Run:
    coder: CoderSettings
    passes: dict[str, float]  # how many times each corpus is read, in each epoch
    start_from: str | None = None  # a coder's folder
    learning_rate: float = 6e-4
    batch_tokens: int = 450
    seed: int = 0
    epochs: int = 1
    step_windows: int | None = None  # windows to an update, by accumulation; with None each batch is one
    weight_decay: float = 0.01
    betas: tuple[float, float] = (0.9, 0.98)
    warm_up: float = 0.06  # the share of the steps
    loss: Loss = "balanced"
    augment: bool = True
    dropout: bool = False
    best_on_dev: bool = False  # keep the best epoch's weights, and not the last's
    label_share: float = 1.0
    fold: int | None = None
    only: str = ""  # train just the weights whose names begin with this


def train(
    run: Run, sessions: Sequence[CorpusSession], folder: Path, device: str, progress: Progress = no_progress
) -> None:
    """Leave a coder in `folder`, carrying on from the checkpoint there if there is one."""
    Trainer(run, sessions, device, progress).train(folder)


class Trainer:
    def __init__(
        self, run: Run, sessions: Sequence[CorpusSession], device: str, progress: Progress = no_progress
    ) -> None:
        torch.manual_seed(run.seed)
        self._run, self._device = run, device
        self._sessions = with_label_share(in_fold(sessions, run.fold), list(run.passes), run.label_share, run.seed)
        self._encoding = run.coder.load_encoding(progress)
        self.network = network_for(run.coder, self._encoding, dropout=run.dropout)
        trained_on = [s for s in self._sessions if s.split == "train" and run.passes.get(s.corpus)]
        self.task = task_for(run.coder, self._encoding, self.network, trained_on, run.loss)
        self.network.task = self.task  # so that an objective's head is trained and saved with the rest
        self.first_epoch = self._plan(0)
        if not self.first_epoch:
            raise ObserverError(f"The data has no labelled training lines in {', '.join(run.passes)}. Check --passes.")
        if isinstance(self.task, Categorising):
            self.task.balance([window for step in self.first_epoch for batch in step for window in batch])

    def train(self, folder: Path) -> None:
        self._ready_network()
        run, total = self._run, len(self.first_epoch) * self._run.epochs
        self._parameters = {n: p for n, p in self.network.trained_parameters().items() if n.startswith(run.only)}
        self._optimiser = torch.optim.AdamW(
            self._parameters.values(), run.learning_rate, run.betas, weight_decay=run.weight_decay, fused=True
        )
        self._schedule = get_linear_schedule_with_warmup(self._optimiser, round(run.warm_up * total), total)
        self._scaler = torch.amp.GradScaler(self._device, enabled=self._device == "cuda")
        identity = json.dumps({**asdict(run), "batches": total})
        place = self._resume(folder, {"identity": identity, "epoch": 0, "done": 0, "merit": -math.inf})
        saved_at, recent_loss = time.monotonic(), None
        done = place["epoch"] * len(self.first_epoch) + place["done"]
        with tqdm(desc="Training", total=total, initial=done, unit="step", mininterval=5) as bar:
            for epoch in range(place["epoch"], run.epochs):
                for step in (self._plan(epoch) if epoch else self.first_epoch)[place["done"] :]:
                    torch.manual_seed(hash((run.seed, epoch, place["done"])))  # a resumed run drops out the same
                    loss = self._update(step)
                    recent_loss = loss if recent_loss is None else 0.98 * recent_loss + 0.02 * loss
                    bar.set_postfix(loss=f"{recent_loss:.3f}", refresh=False)
                    bar.update()
                    place["done"] += 1
                    if time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
                        self._save(folder, place)
                        saved_at = time.monotonic()
                if (score := self._dev_merit()) is None or score > place["merit"]:
                    self.network.save_weights(folder)
                    place["merit"] = score
                place |= {"epoch": epoch + 1, "done": 0}
                self._save(folder, place)
        run.coder.save(folder)

    def _plan(self, epoch: int) -> list[StepBatches]:
        run, chance = self._run, random.Random(self._run.seed + 1000 * epoch)
        windows = plan_windows(self._sessions, run.passes, run.coder, self.task, chance, augment=run.augment)
        return plan_steps(windows, run.batch_tokens, run.step_windows, chance)

    def _ready_network(self) -> None:
        coder = self._run.coder
        if self._run.start_from:
            start = Path(self._run.start_from)
            earlier = CoderSettings.load(start)
            lacking = {
                "forecast": not earlier.forecasts,
                "speakers": earlier.encoding != "JOINT",
                "task": earlier.task != coder.task,
                **{f"heads.{name}": name not in earlier.heads for name in coder.heads},
            }
            self.network.load_weights(start, new=tuple(filter(lacking.get, lacking)))
        if self._device == "cpu" and coder.adapter_rank and isinstance(self.network, Network):
            use_integers(self.network.eval(), self._encoding)
        self.network.to(self._device).train()

    def _update(self, step: StepBatches) -> float:
        self._optimiser.zero_grad()
        total = 0.0
        for windows in step:
            with torch.autocast(self._device, torch.float16, enabled=self._device == "cuda"):
                loss = self.task.loss(self.network, collate(windows, self._device))
            loss = loss * (len(windows) / sum(map(len, step)))
            self._scaler.scale(loss).backward(inputs=list(self._parameters.values()))
            total += loss.item()
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self._parameters.values(), 1.0)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self._schedule.step()
        return total

    def _dev_merit(self) -> float | None:
        if not (self._run.best_on_dev and isinstance(self.task, Categorising)):
            return None
        dev = [session for session in self._sessions if session.split == "dev" and session.corpus in TARGETS]
        measured = measure(self.network.eval(), self._run.coder, self._encoding, dev, self._device)
        self.network.train()
        return merit(measured) if measured[0] else None

    def _stateful(self) -> dict[str, Any]:
        return {"optimiser": self._optimiser, "schedule": self._schedule, "scaler": self._scaler}

    def _save(self, folder: Path, place: dict[str, Any]) -> None:
        state = {name: part.state_dict() for name, part in self._stateful().items()}
        torch.save({**state, **place, "weights": self._parameters}, folder / "partial.pt")
        (folder / "partial.pt").replace(folder / CHECKPOINT)

    def _resume(self, folder: Path, start: dict[str, Any]) -> dict[str, Any]:
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / CHECKPOINT).exists():
            return start
        try:
            saved = torch.load(folder / CHECKPOINT, map_location=self._device)
        except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
            raise ObserverError(f"{folder / CHECKPOINT} is damaged. Delete it, and the run starts again.") from error
        if saved["identity"] != start["identity"]:
            raise ObserverError(f"{folder} holds a run with other settings or data. Choose another folder.")
        self.network.load_state_dict(saved["weights"], strict=False)
        for name, part in self._stateful().items():
            part.load_state_dict(saved[name])
        return {key: saved[key] for key in start}
