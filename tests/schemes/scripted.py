"""A coder with every head, whose network is replaced by the made-up session's script."""

from functools import partial
from types import SimpleNamespace

import numpy as np
from library.made_up import MODELS, SCRIPT

from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.folder import FOLLOWS, HEADS, RATINGS, CoderSettings, RatingFit
from mi_observer.observer_core.coding.outputs import places
from mi_observer.observer_core.engine import process
from mi_observer.observer_core.schemes import MITI

_SCRIPTED = {text: code for _, code, text in SCRIPT}
_IMPRESSIONS = {"REC": 4.5, "QUO": 3.5, "MIN": 1.0}


class ScriptedCoder(Coder):
    """Mending the fence is change talk only for a target that names the fence."""

    def __init__(self, *_):
        self.name, self.target = "scripted 2", ""
        self.settings = CoderSettings(
            *("none", None, None, 0),
            heads=HEADS,
            reads_target=True,
            rating_fits=dict.fromkeys(MITI.ratings, RatingFit(1, 0, 0.4)),
            target_words={"drinking less": {"drink": 2.0}, "": {}},
        )

    def logits(self, context):
        text, heads = context[-1][1], places(self.settings)
        code = "FN" if "fence" in text and "fence" not in self.target else _SCRIPTED.get(text, "GI")
        logits = np.zeros(max(each.stop for each in heads.values()), np.float32)
        logits[CODES.index(code)] = 3.5
        logits[heads[MITI.name]] = [3 * (key in ("Q", "SR", "GI")) + (key == "PERSUADE") for key in MITI.keys]
        logits[heads[FOLLOWS]] = 3 if len(context) > 1 and "daughter" in context[-2][1] else -3
        logits[heads[RATINGS]] = _IMPRESSIONS.get(code, 2.5)
        return logits


def new_engine(coder):
    """The real engine's answers to requests about text."""
    return partial(process._answer, SimpleNamespace(coder=coder, names=MODELS | {"coder": coder.name}), None, {}, {})
