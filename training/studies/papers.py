"""The papers' figures. Both used private corpora, so they are landmarks and not results to reproduce."""

from mi_observer.observer_core.coding.folder import Objective

# Sunkaraneni 2020: macro-F1 on client and therapist codes. Separate models, and the best of three backbones.
ENCODINGS = {
    "UTTER": (57.7, 65.0),
    "CONCAT": (52.3, 59.7),
    "SEP": (56.3, 65.7),
    "SPEAKER": (56.7, 65.8),
    "SPEAKER-SYM": (53.9, 66.2),
    "SPEAKER-SYM-SEP": (58.9, 66.3),
    "SPEAKER-SPAN": (61.2, 67.1),
    "SPEAKER-SPAN-SEP": (61.5, 67.5),
}
UNIFIED, GRU = (63.7, 67.7), (53.9, 65.4)

# Min et al. 2023: accuracy on MI, for categorising and then forecasting.
SCHEDULES = ("small", "mixed", "multi")
NO_PRETRAINING = (76.9, 69.6)
BY_SCHEDULE: dict[Objective, tuple[tuple[float, ...], ...]] = {
    "mlm": ((77.2, 77.3, 77.1), (69.8, 69.6, 69.9)),
    "speaker-mlm": ((77.2, 76.8, 76.4), (69.5, 69.5, 70.2)),
    "turn-shift": ((76.9, 73.9, 73.9), (69.6, 69.6, 69.6)),
    "order": ((77.1, 76.9, 76.8), (69.8, 70.1, 70.2)),
    "intruder": ((57.1, 50.5, 83.3), (69.6, 69.6, 70.2)),
}
LABEL_SHARES = (0.01, 0.1, 0.25, 0.5)
BY_LABEL_SHARE: dict[Objective | None, tuple[tuple[float, ...], ...]] = {
    None: ((54.9, 71.0, 71.0, 73.0), (36.8, 53.4, 69.4, 69.5)),
    "mlm": ((49.8, 71.0, 71.0, 74.7), (31.7, 49.5, 51.4, 69.2)),
    "speaker-mlm": ((53.1, 70.8, 71.0, 71.2), (33.6, 49.5, 52.0, 69.6)),
}
