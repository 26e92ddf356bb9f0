"""The training loop: seeded, resumable, and in mixed precision on a GPU."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from mi_observer.observer_core.codes import CODES, ROLE_CODES, Code
from mi_observer.observer_core.coding.coder import MASKED, SUBSTANTIVE
from mi_observer.observer_core.coding.encoding import Encoding
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.network import Network
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.training.batches import Batch, Window, collate, plan_batches
from mi_observer.training.integer import use_integers
from mi_observer.training.sessions import Session

CHECKPOINT = "checkpoint.pt"
_SECONDS_BETWEEN_CHECKPOINTS = 60
_FORECAST_SHARE = 0.25  # of the loss; the codes come first


@dataclass(frozen=True)
class Run:
    coder: CoderSettings
    passes: dict[str, float]  # how many times each corpus is read
    start_from: str | None = None  # a coder's folder
    learning_rate: float = 6e-4
    batch_tokens: int = 450
    seed: int = 0


def train(run: Run, sessions: Sequence[Session], folder: Path, device: str, progress: Progress = no_progress) -> None:
    """Leave a coder in `folder`, carrying on from the checkpoint there if there is one."""
    torch.manual_seed(run.seed)
    backbone = run.coder.backbone_files.fetch(progress)
    encoding = Encoding(backbone / "tokenizer.json")
    batches = plan_batches(sessions, run.passes, encoding, run.batch_tokens, run.seed)
    if not batches:
        raise ObserverError(f"The data has no labelled training lines in {', '.join(run.passes)}. Check --passes.")
    network = Network(run.coder, backbone, encoding)
    if run.start_from:
        start = Path(run.start_from)
        network.load_weights(start, new=() if CoderSettings.load(start).forecasts else ("forecast",))
    if device == "cpu":
        use_integers(network, encoding)
    parameters = network.to(device).train().trained_parameters()
    optimiser = torch.optim.AdamW(parameters.values(), run.learning_rate, (0.9, 0.98), weight_decay=0.01, fused=True)
    schedule = get_linear_schedule_with_warmup(optimiser, round(0.06 * len(batches)), len(batches))
    scaler = torch.amp.GradScaler(device, enabled=device == "cuda")
    parts = {"optimiser": optimiser, "schedule": schedule, "scaler": scaler}
    identity = json.dumps({**asdict(run), "batches": len(batches)})

    done = 0
    folder.mkdir(parents=True, exist_ok=True)
    if (folder / CHECKPOINT).exists():
        saved = torch.load(folder / CHECKPOINT, map_location=device)
        if saved["identity"] != identity:
            raise ObserverError(f"{folder} holds a run with other settings or data. Choose another folder.")
        network.load_state_dict(saved["weights"], strict=False)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        done = saved["done"]

    weights, saved_at, recent_loss = class_weights(batches).to(device), time.monotonic(), None
    bar = tqdm(batches[done:], "Training", total=len(batches), initial=done, unit="batch", mininterval=5)
    for step, windows in enumerate(bar, done + 1):
        batch = collate(windows, device)
        with torch.autocast(device, torch.float16, enabled=device == "cuda"):
            logits = network(batch.tokens, batch.ages)
        loss = set_loss(logits.float(), batch, weights)
        if run.coder.forecasts:
            loss = loss + _FORECAST_SHARE * forecast_loss(logits.float(), batch)
        optimiser.zero_grad()
        scaler.scale(loss).backward()
        scaler.unscale_(optimiser)
        torch.nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        scaler.step(optimiser)
        scaler.update()
        schedule.step()
        recent_loss = loss.item() if recent_loss is None else 0.98 * recent_loss + 0.02 * loss.item()
        bar.set_postfix(loss=f"{recent_loss:.3f}", refresh=False)
        if step == len(batches) or time.monotonic() - saved_at > _SECONDS_BETWEEN_CHECKPOINTS:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save({**state, "identity": identity, "weights": parameters, "done": step}, folder / "partial.pt")
            (folder / "partial.pt").replace(folder / CHECKPOINT)
            saved_at = time.monotonic()
    network.save_weights(folder)
    run.coder.save(folder)


def class_weights(batches: Sequence[Sequence[Window]]) -> Tensor:
    """The square root of inverse frequency within each role: rare codes count for more without swamping the rest."""
    counts = Counter(line.codes for batch in batches for window in batch for line in window.lines)
    weights: dict[Code, float] = {}
    for codes in ROLE_CODES.values():
        roots = {code: (counts[(code,)] + 10) ** 0.5 for code in codes}
        weights |= {code: sum(r**2 for r in roots.values()) / sum(roots.values()) / roots[code] for code in codes}
    return torch.tensor([weights[code] for code in CODES])


def set_loss(logits: Tensor, batch: Batch, weights: Tensor) -> Tensor:
    """Minus the log of the probability given to the allowed codes: cross-entropy, when only one is allowed."""
    labelled = batch.allowed.any(-1)
    allowed = batch.allowed[labelled]  # (lines, codes)
    log_probabilities = logits[..., :SUBSTANTIVE].masked_fill(~batch.of_role, MASKED)[labelled].log_softmax(-1)
    losses = -log_probabilities.masked_fill(~allowed, MASKED).logsumexp(-1)
    line_weights = (allowed * weights).sum(-1) / allowed.sum(-1)
    known = ~batch.substantive.isnan()
    substantive = functional.binary_cross_entropy_with_logits(
        logits[..., SUBSTANTIVE][known], batch.substantive[known], reduction="sum"
    )
    return ((losses * line_weights).sum() + 0.5 * substantive) / labelled.sum().clamp(min=1)


def forecast_loss(logits: Tensor, batch: Batch) -> Tensor:
    """With no class weights, since a forecast should give each code as often as it really comes."""
    known = batch.coming.any(-1)
    log_probabilities = logits[..., SUBSTANTIVE + 1 :][known].log_softmax(-1)
    return -log_probabilities.masked_fill(~batch.coming[known], MASKED).logsumexp(-1).sum() / known.sum().clamp(min=1)
