"""A TF-IDF logistic regression on people's labels: the floor that any coder must beat."""

from collections.abc import Sequence

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from mi_observer.observer_core.coding.encoding import Context, Said
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.training.evaluation import standard_rows
from mi_observer.training.sessions import CorpusSession


class TfidfCoder:
    name = "TF-IDF logistic regression"

    def __init__(self, sessions: Sequence[CorpusSession]) -> None:
        rows = standard_rows(sessions, "train")
        self._models = {}
        for role in ("therapist", "client"):
            lines = [row.line for row in rows if row.line.role == role]
            self._models[role] = make_pipeline(
                TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"[\w']+|\?", sublinear_tf=True, min_df=2),
                LogisticRegression(C=3, class_weight="balanced", max_iter=1000),
            ).fit([line.text for line in lines], [line.codes[0] for line in lines])

    def code_session(self, lines: Sequence[Said], target: str = "") -> list[Coding]:
        return [self.code([line]) for line in lines]

    def code(self, context: Context) -> Coding:
        role, text = context[-1]
        model = self._models[role]
        probabilities = dict(zip(model.classes_.tolist(), model.predict_proba([text])[0].tolist(), strict=True))
        return Coding(max(probabilities, key=probabilities.__getitem__), probabilities, None, False)
