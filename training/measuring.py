"""Run any labelling network over a split, in float and in batches, as the papers do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.coding.encoding import HISTORY, Encoding
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.network import Trained
from mi_observer.observer_core.coding.outputs import Coding, decide
from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.batches import Window, collate, in_batches
from mi_observer.training.evaluation import StandardRow, report
from mi_observer.training.parts import network_for
from mi_observer.training.sessions import CorpusSession, said

_BATCH_TOKENS = 2000
Measured = tuple[list[StandardRow], list[Coding]]


def measure_folder(folder: Path, sessions: Sequence[CorpusSession], split: str, device: str) -> Measured:
    settings = CoderSettings.load(folder)
    if settings.task not in ("categorise", "forecast"):
        raise ObserverError(f"{folder} is only pretrained. Fine-tune it first, with `train --start-from`.")
    encoding = settings.load_encoding()
    network = network_for(settings, encoding).load_weights(folder).merge_adapters().to(device)
    return measure(network, settings, encoding, [session for session in sessions if session.split == split], device)


def measure(
    network: Trained, settings: CoderSettings, encoding: Encoding, sessions: Sequence[CorpusSession], device: str
) -> Measured:
    planned = [each for session in sessions for each in _windows(session, settings, encoding) if each[1]]
    logits: dict[int, NDArray[np.float32]] = {}
    with torch.no_grad():
        for windows in in_batches([window for window, _ in planned], _BATCH_TOKENS):
            batch = collate(windows, device)
            given = network(batch.tokens, batch.ages, batch.speakers).cpu().numpy()
            logits |= dict(zip(map(id, windows), given, strict=True))
    found = [(row, logits[id(window)][age]) for window, rows in planned for age, row in rows.items()]
    if settings.task == "forecast":
        return [row for row, _ in found], [_any_code(each) for _, each in found]
    return [row for row, _ in found], [decide(each, row.line.role, settings) for row, each in found]


def merit(measured: Measured) -> float:
    """What picks the best checkpoint: the mean of each role's standard scores."""
    by_role = defaultdict(list)
    for name, score in report(*measured)["scores"].items():
        by_role[name.split()[-1]].append(score["macro"]["f1"])
    return float(np.mean([np.mean(scores) for scores in by_role.values()]))


def _windows(
    session: CorpusSession, settings: CoderSettings, encoding: Encoding
) -> Iterator[tuple[Window, dict[int, StandardRow]]]:
    """Each window, with the rows read from it, by age. Separators are read from windows that do not overlap."""
    lines, hidden = said(session.lines), int(settings.task == "forecast")
    end = len(lines)
    while end > hidden:
        encoded = encoding.encode(lines[max(end - hidden - HISTORY - 1, 0) : end - hidden])
        count = encoded.ages[0] + 1 if settings.reading == "separator" and not hidden else 1
        read = {age: session.lines[end - 1 - age] for age in range(count)}
        yield (
            Window(encoded, []),
            {
                age: StandardRow(session, line, lines[max(end - age - HISTORY - 1, 0) : end - age])
                for age, line in read.items()
                if line.standard and settings.roles in ("both", line.role)
            },
        )
        end -= count


def _any_code(logits: NDArray[np.float32]) -> Coding:
    chances = dict(zip(CODES, torch.tensor(logits[: len(CODES)]).softmax(0).tolist(), strict=True))
    return Coding(max(chances, key=chances.__getitem__), chances, None, False)
