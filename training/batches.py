"""Sessions → shuffled batches of augmented windows. The same seed gives the same batches, so a run can resume."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from mi_observer.observer_core.codes import CODES, ROLE_CODES, THERAPIST_CODES
from mi_observer.observer_core.coding.encoding import HISTORY, Encoded, Encoding
from mi_observer.observer_core.coding.network import PADDING_AGE
from mi_observer.training.augment import augmented
from mi_observer.training.sessions import Line, Session

_WORDS_IN_A_WINDOW = 150  # about what the encoding's token limit holds


class Window(NamedTuple):
    encoded: Encoded
    lines: list[Line]  # by age: the anchor first


class Batch(NamedTuple):
    tokens: Tensor  # (batch, tokens)
    ages: Tensor
    of_role: Tensor  # (batch, age, codes): the codes of the speaker's role
    allowed: Tensor  # the same shape: the codes that the label allows; none when unlabelled
    substantive: Tensor  # (batch, age): 1, 0, or NaN when unknown
    coming: Tensor  # (batch, age, therapist codes): those that the therapist's next line allows


def plan_batches(
    sessions: Sequence[Session], passes: Mapping[str, float], encoding: Encoding, batch_tokens: int, seed: int
) -> list[list[Window]]:
    """`passes` says how many times each corpus is read. Windows of like length share a batch, to spare padding."""
    chance = random.Random(seed)
    windows = []
    for session in sessions:
        wanted = passes.get(session.corpus, 0.0) if session.split == "train" else 0.0
        # Made-up sessions are written to be rich in rare codes, so they say nothing of what tends to come next.
        source = session.lines if session.corpus == "made_up" or not wanted else session.with_next_codes()
        for done in range(math.ceil(wanted)):
            for lines in _windows(source, chance):
                if chance.random() < wanted - done and any(line.codes for line in lines):
                    lines = augmented(lines, chance)
                    encoded = encoding.encode([(line.role, line.text) for line in lines])
                    windows.append(Window(encoded, lines[::-1][: encoded.ages[0] + 1]))
    chance.shuffle(windows)
    batches: list[list[Window]] = []
    for first in range(0, len(windows), 500):
        batches.append([])
        for window in sorted(windows[first : first + 500], key=lambda window: len(window.encoded.tokens)):
            if len(batches[-1]) * len(window.encoded.tokens) >= batch_tokens:
                batches.append([])
            batches[-1].append(window)
    chance.shuffle(batches)
    return batches


def _windows(lines: Sequence[Line], chance: random.Random) -> Iterator[list[Line]]:
    """Each line falls in one window, and so meets histories of every length, down to none."""
    window: list[Line] = []
    size = chance.randint(1, HISTORY + 1)
    for line in lines:
        if window and (len(window) == size or sum(len(x.text.split()) for x in [*window, line]) > _WORDS_IN_A_WINDOW):
            yield window
            window, size = [], max(chance.randint(1, HISTORY + 1) for _ in range(3))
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
    tokens = pad_sequence([torch.tensor(w.encoded.tokens) for w in windows], batch_first=True)
    ages = pad_sequence([torch.tensor(w.encoded.ages) for w in windows], batch_first=True, padding_value=PADDING_AGE)
    return Batch(*(tensor.to(device) for tensor in (tokens, ages, of_role, allowed, substantive, coming)))
