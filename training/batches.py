"""Sessions → shuffled batches of windows. The same seed gives the same batches, so a run can resume."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mi_observer.observer_core.codes import CODES, ROLE_CODES, THERAPIST_CODES
from mi_observer.observer_core.coding.encoding import HISTORY, NOBODY, Encoded
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.network import PADDING_AGE
from mi_observer.training.augment import augmented
from mi_observer.training.sessions import Line, Session

_WORDS_IN_A_WINDOW = 150  # about what the encoding's token limit holds


class Window(NamedTuple):
    encoded: Encoded
    lines: list[Line]  # those whose labels are taught, by age: the anchor first
    targets: tuple[float, ...] = ()  # a pretraining objective's, by token or by age


class Batch(NamedTuple):
    tokens: Tensor  # (batch, tokens)
    ages: Tensor
    speakers: Tensor
    of_role: Tensor  # (batch, age, codes): the codes of the speaker's role
    allowed: Tensor  # the same shape: the codes that the label allows; none when unlabelled
    substantive: Tensor  # (batch, age): 1, 0, or NaN when unknown
    coming: Tensor  # (batch, age, therapist codes): those that the therapist's next line allows
    targets: Tensor  # (batch, tokens or age); NaN where there is none


Step = list[list[Window]]
"""The batches whose gradients add up to one update."""


class Task(nn.Module):
    """What is taught: how lines become a window, and the loss on a batch of those. It may have a head of its own."""

    extra_lines = 0  # that it needs after those which are encoded

    def teaches(self, lines: Sequence[Line]) -> bool:
        return True

    def window(self, lines: Sequence[Line], chance: random.Random) -> Window:
        raise NotImplementedError

    def loss(self, network: Any, batch: Batch) -> Tensor:
        raise NotImplementedError


def plan_windows(
    sessions: Sequence[Session],
    passes: Mapping[str, float],
    settings: CoderSettings,
    task: Task,
    chance: random.Random,
    *,
    augment: bool,
) -> list[Window]:
    """`passes` says how many times each corpus is read; a fraction takes that share of its windows."""
    windows, size = [], settings.history + 1 + task.extra_lines
    for session in sessions:
        wanted = passes.get(session.corpus, 0.0) if session.split == "train" else 0.0
        # Made-up sessions are written to be rich in rare codes, so they say nothing of what tends to come next.
        foreseen = wanted and settings.forecasts and session.corpus != "made_up"
        source = session.with_next_codes() if foreseen else session.lines
        for done in range(math.ceil(wanted)):
            apart = (settings.reading, settings.task) == ("span", "categorise")
            for lines in _apart(source, size, chance) if apart else _sliding(source, size):
                if chance.random() < wanted - done and task.teaches(lines):
                    windows.append(task.window(augmented(lines, chance) if augment else lines, chance))
    chance.shuffle(windows)
    return windows


def plan_steps(
    windows: Sequence[Window], batch_tokens: int, step_windows: int | None, chance: random.Random
) -> list[Step]:
    """Each step is one batch, unless it must hold `step_windows`."""
    size = step_windows or 500
    pools = [in_batches(windows[first : first + size], batch_tokens) for first in range(0, len(windows), size)]
    if step_windows:
        return pools
    steps = [[batch] for pool in pools for batch in pool]
    chance.shuffle(steps)
    return steps


def in_batches(windows: Sequence[Window], batch_tokens: int) -> list[list[Window]]:
    """Windows of like length share a batch, to spare padding."""
    batches: list[list[Window]] = []
    for window in sorted(windows, key=lambda window: len(window.encoded.tokens)):
        if not batches or len(batches[-1]) * len(window.encoded.tokens) >= batch_tokens:
            batches.append([])
        batches[-1].append(window)
    return batches


def _sliding(lines: Sequence[Line], size: int) -> Iterator[Sequence[Line]]:
    return (lines[max(end - size, 0) : end] for end in range(1, len(lines) + 1))


def _apart(lines: Sequence[Line], most: int, chance: random.Random) -> Iterator[Sequence[Line]]:
    """Each line falls in one window, and so meets histories of every length, down to none."""
    window: list[Line] = []
    size = chance.randint(1, most)
    for line in lines:
        if window and (len(window) == size or sum(len(x.text.split()) for x in [*window, line]) > _WORDS_IN_A_WINDOW):
            yield window
            window, size = [], max(chance.randint(1, most) for _ in range(3))
        window.append(line)
    if window:
        yield window


def collate(windows: Sequence[Window], device: str) -> Batch:
    of_role = torch.zeros(len(windows), HISTORY + 1, len(CODES), dtype=torch.bool)
    allowed = torch.zeros_like(of_role)
    substantive = torch.full(of_role.shape[:2], torch.nan)
    coming = torch.zeros(len(windows), HISTORY + 1, len(THERAPIST_CODES), dtype=torch.bool)
    for row, window in enumerate(windows):
        for age, line in enumerate(window.lines):
            of_role[row, age] = torch.tensor([code in ROLE_CODES[line.role] for code in CODES])
            allowed[row, age] = torch.tensor([code in line.codes for code in CODES])
            coming[row, age] = torch.tensor([code in line.next_codes for code in THERAPIST_CODES])
            if line.substantive is not None:
                substantive[row, age] = line.substantive
    tokens, ages, speakers = (
        pad_sequence(
            [torch.tensor(window.encoded[part]) for window in windows], batch_first=True, padding_value=padding
        )
        for part, padding in enumerate([0, PADDING_AGE, NOBODY])
    )
    targets = pad_sequence(
        [torch.tensor(w.targets).float() for w in windows], batch_first=True, padding_value=torch.nan
    )
    parts = tokens, ages, speakers, of_role, allowed, substantive, coming, targets
    return Batch(*(tensor.to(device) for tensor in parts))
