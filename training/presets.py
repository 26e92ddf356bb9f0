"""The papers' own settings. A preset has no `passes`: whoever uses it says which corpora to read."""

from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.training.trainer import Run

THESIS_BACKBONES = (
    "google-bert/bert-base-cased",
    "DeepPavlov/bert-base-cased-conversational",
    "FacebookAI/roberta-base",
)


def _fine_tuning(coder: CoderSettings, rate: float, epochs: int, batch: int, decay: float, warm_up: float) -> Run:
    return Run(
        coder,
        {},
        learning_rate=rate,
        batch_tokens=6000,
        epochs=epochs,
        step_windows=batch,
        weight_decay=decay,
        betas=(0.9, 0.999),
        warm_up=warm_up,
        loss="focal" if coder.reading == "gru" else "plain",
        augment=False,
        dropout=True,
        best_on_dev=coder.reading != "separator",
    )


_THESIS = CoderSettings(THESIS_BACKBONES[-1], None, None, 0, most_tokens=512, reading="first")
_GRU = CoderSettings(THESIS_BACKBONES[0], None, None, 0, encoding="SEP", most_tokens=512, reading="gru")
_JOINT = CoderSettings(
    "google-bert/bert-base-uncased", None, None, 0, encoding="JOINT", history=4, most_tokens=512, reading="separator"
)
PRESETS = {
    "thesis": _fine_tuning(_THESIS, rate=3e-5, epochs=10, batch=128, decay=0.1, warm_up=0.06),
    "gru": _fine_tuning(_GRU, rate=1e-3, epochs=10, batch=32, decay=0.01, warm_up=0.0),
    "joint": _fine_tuning(_JOINT, rate=2e-5, epochs=5, batch=32, decay=0.01, warm_up=0.0),
}
