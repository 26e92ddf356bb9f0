"""Train the model that tells a therapist's sentences from a client's."""

import json
from collections.abc import Sequence
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from mi_observer.observer_core.dialogue import text_of
from mi_observer.observer_core.roles.evidence import features
from mi_observer.training.sessions import CorpusSession

# hlqc_cut and not hlqc, because the labelling took out the stretches whose captions swap the speakers.
_CORPORA = {"annomi", "automisc", "hlqc_cut", "made_up", "made_up_sessions", "primock"}
_FEWEST_USES = 6


def train_role_model(sessions: Sequence[CorpusSession], target: Path) -> None:
    utterances = [words for s in sessions if s.split == "train" and s.corpus in _CORPORA for words in s.cut()]
    vectoriser = DictVectorizer()
    table = vectoriser.fit_transform(features(text_of(words)) for words in utterances)
    common = (table > 0).sum(axis=0).A1 >= _FEWEST_USES
    model = LogisticRegression(C=3, fit_intercept=False, class_weight="balanced", max_iter=500)
    model.fit(table[:, common], [words[0].speaker == "therapist" for words in utterances])
    terms = zip(vectoriser.get_feature_names_out()[common], model.coef_[0], strict=True)
    weights = {term: round(float(weight), 2) for term, weight in terms if abs(weight) >= 0.15}
    target.write_text(json.dumps(weights, separators=(",", ":")) + "\n", encoding="utf-8")
