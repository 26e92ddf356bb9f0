"""Train the words by which a coder proposes a session's target behaviour."""

import re
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from mi_observer.observer_core.coding.targets import word_features
from mi_observer.training.sessions import CorpusSession

# What can be proposed, and the labelled targets that each stands for. The first to match wins.
_TARGETS = {
    "eating better or losing weight": r"los\w+ weight|\beat|diet|(?<!blood )sugar|soda|juice|snack|food",
    "using drugs less": r"drug|cannabis|marijuana|weed|cocaine|heroin|\bmeth\b|metham|opioid|oxyco|painkiller",
    "stopping smoking": r"smok|tobacco|cigar|vap",
    "drinking less": r"drinking(?!.*(?:coffee|soft|energy))|alcohol|sober",
    "being more active": r"exercis|activ(?:e|ity)|walking more",
    "taking medicines as prescribed": r"medic|tablet|inhaler|insulin|statin|injection",
    "having safer sex": r"condom|contracep|safer sex",
    "gambling less": r"gambl|betting",
    "getting vaccinated": r"vaccin|flu shot",
    "caring for the teeth": r"floss|teeth|dental|oral hygiene|brushing",
    "managing anger": r"anger|temper|violen",
    "keeping up with school": r"school|class|homework|stud(?:y|ies)",
}
_WORDS_A_TARGET = 20
_DOUBT = 8  # sessions; a word that few sessions use proves little


def proposable(target: str) -> str:
    """Empty for a target that is none of those."""
    return next((name for name, pattern in _TARGETS.items() if re.search(pattern, target.lower())), "")


def train_target_words(sessions: Sequence[CorpusSession]) -> dict[str, dict[str, float]]:
    known = [s for s in sessions if s.split == "train" and not s.contrast and (s.target or s.model_ratings)]
    truths = [proposable(session.target) for session in known]
    if len(set(truths)) < 3:
        return {}
    vectoriser = DictVectorizer()
    table = vectoriser.fit_transform(word_features(line.text for line in session.lines) for session in known)
    present, words = (table > 0).toarray(), vectoriser.get_feature_names_out()
    telling: set[int] = set()
    for target in set(truths) - {""}:
        own = np.array(truths) == target
        # The words that its sessions use, and others seldom do.
        share = present[own].sum(0) / (present.sum(0) + _DOUBT)
        telling |= set(np.argsort(-share, kind="stable")[:_WORDS_A_TARGET].tolist())
    columns = sorted(telling)
    model = LogisticRegression(fit_intercept=False, class_weight="balanced", max_iter=500).fit(
        table[:, columns], truths
    )
    return {
        str(target): {str(w): round(float(x), 2) for w, x in zip(words[columns], weights, strict=True) if abs(x) >= 0.1}
        for target, weights in zip(model.classes_, model.coef_, strict=True)
    }
