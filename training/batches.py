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
from mi_observer.observer_core.coding.folder import FOLLOWS, CoderSettings
from mi_observer.observer_core.coding.network import PADDING_AGE
from mi_observer.training.augment import augmented
from mi_observer.training.mismatches import Mismatches
from mi_observer.training.sessions import CorpusLine, CorpusSession

_WORDS_IN_A_WINDOW = 150  # about what the encoding's token limit holds
_WITH_TARGET = 0.75  # of windows; live, there may be none


class Window(NamedTuple):
    encoded: Encoded
    lines: list[CorpusLine]  # those whose labels are taught, by age: the anchor first
    targets: tuple[float, ...] = ()  # a pretraining objective's, by token or by age


class TensorBatch(NamedTuple):
    lines: list[list[CorpusLine]]  # each window's, by age
    tokens: Tensor  # (batch, tokens)
    ages: Tensor
    speakers: Tensor
    of_role: Tensor  # (batch, age, codes): the codes of the speaker's role
    allowed: Tensor  # the same shape: the codes that the label allows; none when unlabelled
    substantive: Tensor  # (batch, age): 1, 0, or NaN when unknown
    coming: Tensor  # (batch, age, therapist codes): those that the therapist's next line allows
    targets: Tensor  # (batch, tokens or age); NaN where there is none


StepBatches = list[list[Window]]
"""The batches whose gradients add up to one update."""


class Lesson(nn.Module):
    """What is taught: how lines become a window, and the loss on a batch of those. It may have a head of its own."""

    extra_lines = 0  # that it needs after those which are encoded

    def teaches(self, lines: Sequence[CorpusLine]) -> bool:
        return True

    def window(self, lines: Sequence[CorpusLine], chance: random.Random) -> Window:
        raise NotImplementedError

    def loss(self, network: Any, batch: TensorBatch) -> Tensor:
        raise NotImplementedError


def plan_windows(
    sessions: Sequence[CorpusSession],
    passes: Mapping[str, float],
    settings: CoderSettings,
    task: Lesson,
    chance: random.Random,
    *,
    augment: bool,
) -> list[Window]:
    """`passes` says how many times each corpus, or `CORPUS/QUALITY`, is read; a fraction takes that share."""
    windows, size = [], settings.history + 1 + task.extra_lines
    apart = (settings.reading, settings.task) == ("span", "categorise")
    training = [session for session in sessions if session.split == "train"]
    mismatches = Mismatches(training) if FOLLOWS in settings.heads else None
    for session in training:
        wanted = passes.get(f"{session.corpus}/{session.quality}", passes.get(session.corpus, 0.0))
        # Made-up sessions are written to be rich in rare codes, so they say nothing of what tends to come next.
        foreseen = wanted and settings.forecasts and not (session.contrast or session.corpus.startswith("made_up"))
        source = session.with_next_codes() if foreseen else session.lines
        for done in range(math.ceil(wanted)):
            whole = [range(len(source))[-size:]] if apart and session.contrast else None
            for span in whole or (_apart(source, size, chance) if apart else _sliding(len(source), size)):
                lines = source[span.start : span.stop]
                if chance.random() < wanted - done and task.teaches(lines):
                    if settings.heads or settings.reads_target:
                        needed = session.contrast and lines[-1].role == "client"
                        aimed = settings.reads_target and (needed or chance.random() < _WITH_TARGET)
                        lines = session.with_session_labels(lines, aimed=aimed)
                    lines = mismatches.taught(lines, session, span.start, chance) if mismatches else lines
                    windows.append(task.window(augmented(lines, chance) if augment else lines, chance))
    chance.shuffle(windows)
    return windows


def plan_steps(
    windows: Sequence[Window], batch_tokens: int, step_windows: int | None, chance: random.Random
) -> list[StepBatches]:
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


def _sliding(count: int, size: int) -> Iterator[range]:
    return (range(max(end - size, 0), end) for end in range(1, count + 1))


def _apart(lines: Sequence[CorpusLine], most: int, chance: random.Random) -> Iterator[range]:
    """Each line falls in one window, and so meets histories of every length, down to none."""
    first, size = 0, chance.randint(1, most)
    for place in range(1, len(lines)):
        if place - first == size or sum(len(x.text.split()) for x in lines[first : place + 1]) > _WORDS_IN_A_WINDOW:
            yield range(first, place)
            first, size = place, max(chance.randint(1, most) for _ in range(3))
    yield range(first, len(lines))


def collate(windows: Sequence[Window], device: str) -> TensorBatch:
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
    return TensorBatch([window.lines for window in windows], *(tensor.to(device) for tensor in parts))
