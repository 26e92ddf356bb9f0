"""Weigh the network's view of whether a reflection follows against its likeness to the client's words."""

import random
from collections.abc import Iterator, Sequence

from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.encoding import HISTORY, Said
from mi_observer.observer_core.coding.folder import FOLLOWS
from mi_observer.observer_core.coding.outputs import places
from mi_observer.observer_core.coding.subjects import echo
from mi_observer.training.sessions import CorpusSession, said

_CORPORA = ("annomi_cut", "hlqc_cut", "automisc", "pair", "made_up_checks")
_MOST_FROM_EACH, _FEWEST = 120, 100
_ASTRAY_WEIGHT = 0.25  # most reflections do follow, and a false flag costs more than a miss


def fit_follows(coder: Coder, sessions: Sequence[CorpusSession]) -> tuple[float, float, float] | None:
    """With too few reflections on dev, it stays as it was."""
    if not (coder.subjects and FOLLOWS in coder.settings.heads):
        return None
    inputs, truths = [], []
    for context, follows in tqdm(list(_examples(sessions)), "Calibrating", mininterval=5):
        if (likeness := echo(coder.subjects.hear(context), len(context) - 1)) is not None:
            *_, logits = coder.session_logits(context)
            inputs.append((logits[places(coder.settings)[FOLLOWS]][0], likeness))
            truths.append(follows)
    if len(truths) < _FEWEST:
        return coder.settings.follows_fit
    fit = LogisticRegression(C=100, class_weight={True: 1, False: _ASTRAY_WEIGHT}).fit(inputs, truths)
    of_head, of_echo, shift = (round(float(value), 2) for value in (*fit.coef_[0], *fit.intercept_))
    return of_head, of_echo, shift


def _examples(sessions: Sequence[CorpusSession]) -> Iterator[tuple[list[Said], bool]]:
    """Each reflection in its place, and then with another session's in that place."""
    chance = random.Random(0)
    for corpus in _CORPORA:
        found = [
            (session, row)
            for session in sessions
            if (session.corpus, session.split) == (corpus, "dev")
            for row, line in enumerate(session.lines)
            if line.is_reflection
        ]
        for session, row in chance.sample(found, min(len(found), _MOST_FROM_EACH)):
            *before, reply = said(session.lines[max(row - chance.randint(1, HISTORY), 0) : row + 1])
            yield [*before, reply], session.lines[row].follows is not False
            if others := [each.lines[at].text for each, at in found if each.lines[0].text != session.lines[0].text]:
                yield [*before, ("therapist", chance.choice(others))], False
