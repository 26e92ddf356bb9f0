"""The losses of the heads beyond the codes', and of learning from a teacher. Each is a sum over lines."""

from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor
from torch.nn import functional

from mi_observer.observer_core.codes import CODES, ROLE_CODES, Code
from mi_observer.observer_core.coding.folder import FOLLOWS, RATINGS, CoderSettings
from mi_observer.observer_core.coding.outputs import MASKED, places
from mi_observer.observer_core.schemes import MITI, REFINEMENTS
from mi_observer.observer_core.schemes.misc import misc_key
from mi_observer.observer_core.schemes.scheme import Refinement
from mi_observer.training.sessions import CorpusLine

_REFINEMENT_SHARE, _FOLLOWS_SHARE, _RATINGS_SHARE, _TEACHER_SHARE = 0.6, 1.0, 0.04, 1.0  # the codes' is 1
_MIDDLE_RATING = 3


def further_loss(logits: Tensor, lines: Sequence[CorpusLine], settings: CoderSettings) -> Tensor:
    """`logits` is (lines, outputs)."""
    heads = {name: logits[:, place] for name, place in places(settings).items()}
    total = _TEACHER_SHARE * _teacher_loss(logits[:, : len(CODES)], lines)
    for scheme in REFINEMENTS:
        if scheme.name in heads:
            total = total + _REFINEMENT_SHARE * _refinement_loss(heads[scheme.name], lines, scheme)
    if FOLLOWS in heads:
        truth = logits.new_tensor([[torch.nan if line.follows is None else line.follows] for line in lines])
        known = ~truth.isnan()
        loss = functional.binary_cross_entropy_with_logits(heads[FOLLOWS][known], truth[known], reduction="sum")
        total = total + _FOLLOWS_SHARE * loss
    if RATINGS in heads:  # each line guesses its session's ratings
        truth = logits.new_tensor([[dict(line.ratings).get(n, torch.nan) for n in MITI.ratings] for line in lines])
        errors = (heads[RATINGS] + _MIDDLE_RATING - truth)[~truth.isnan()]
        total = total + _RATINGS_SHARE * errors.square().sum()
    return total


def _refinement_loss(logits: Tensor, lines: Sequence[CorpusLine], scheme: Refinement) -> Tensor:
    """Among the choices that go with the line's code. A label that is none of them teaches nothing."""
    choices = [_choices(scheme, line.codes, line.substantive) for line in lines]
    keys = [dict(line.refined).get(scheme.name) for line in lines]
    rows = [row for row, key in enumerate(keys) if key in choices[row]]
    if not rows:
        return logits.new_zeros(())
    possible = torch.tensor([[key in choices[row] for key in scheme.keys] for row in rows], device=logits.device)
    truth = torch.tensor([scheme.keys.index(keys[row]) for row in rows], device=logits.device)
    return functional.cross_entropy(logits[rows].masked_fill(~possible, MASKED), truth, reduction="sum")


@cache
def _choices(scheme: Refinement, codes: tuple[Code, ...], substantive: bool | None) -> frozenset[str]:
    return frozenset(key for code in codes for key in scheme.choices.get(misc_key(code, substantive), ()))


def _teacher_loss(logits: Tensor, lines: Sequence[CorpusLine]) -> Tensor:
    if not (rows := [row for row, line in enumerate(lines) if line.teachers]):
        return logits.new_zeros(())
    of_role = torch.tensor([[code in ROLE_CODES[lines[row].role] for code in CODES] for row in rows])
    own = logits[rows].masked_fill(~of_role.to(logits.device), MASKED)
    return functional.cross_entropy(own, logits.new_tensor([lines[row].teachers for row in rows]), reduction="sum")
