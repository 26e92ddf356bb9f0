"""A coder on disk: `coder.json` names its parts and holds the calibration; `weights.safetensors` is what it learnt."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import msgspec

from mi_observer import assets
from mi_observer.observer_core.coding.backbone import Backbone, tokenizer_file
from mi_observer.observer_core.coding.encoding import DEFAULT_ENCODING, ENCODINGS, HISTORY, MOST_TOKENS, Encoding
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress, no_progress
from mi_observer.observer_core.schemes import REFINEMENTS

SHIPPED = assets.FOLDER / "coder"
SETTINGS, WEIGHTS = "coder.json", "weights.safetensors"
_FORMAT = 2
FOLLOWS, RATINGS = "follows", "ratings"
HEADS = (*(scheme.name for scheme in REFINEMENTS if scheme.needs_a_head), FOLLOWS, RATINGS)

UtteranceReading = Literal["span", "first", "separator", "gru"]
Roles = Literal["both", "therapist", "client"]
Objective = Literal["mlm", "speaker-mlm", "turn-shift", "order", "intruder"]
HeadTask = Literal["categorise", "forecast", Objective]


@dataclass(frozen=True)
class RatingFit:
    """From the head's output to a global rating, and how far a session's estimate usually lies from the rater's."""

    slope: float
    shift: float
    error: float


@dataclass(frozen=True)
class CoderSettings:
    backbone: str
    revision: str | None
    layers: int | None  # how many of the backbone's layers are kept, from the bottom; None is all
    adapter_rank: int  # with 0 there are no adapters, and the whole backbone is trained
    forecasts: bool = False  # it has heads for the therapist's next code
    temperature: float = 1.0
    unsure_below: float = 0.5
    min_likely_from: float = 0.7  # a false accusation costs more than a miss
    encoding: str = DEFAULT_ENCODING
    forecast_weights: tuple[float, float] = (0.5, 0.5)  # of the forecast from words, and of that from codes
    history: int = HISTORY
    most_tokens: int = MOST_TOKENS
    reading: UtteranceReading = "span"
    roles: Roles = "both"  # a unified model, or one of a separate pair
    task: HeadTask = "categorise"  # what the main head was trained for
    heads: tuple[str, ...] = ()  # which of `HEADS` it has
    reads_target: bool = False
    reads_ahead: bool = False  # it was also trained with attention to later lines, for the pass after a session
    offsets: dict[str, float] = field(default_factory=dict, hash=False)  # added to the codes' logits, once tempered
    rating_fits: dict[str, RatingFit] = field(default_factory=dict, hash=False)
    follows_fit: tuple[float, float, float] | None = None  # the weights of the head and of the echo, and a shift
    target_words: dict[str, dict[str, float]] = field(default_factory=dict, hash=False)  # to propose a target by

    def __post_init__(self) -> None:
        problems = {
            f"the encoding must be one of {', '.join(ENCODINGS)}": self.encoding not in ENCODINGS,
            f"the history must be 0 to {HISTORY} utterances": not 0 <= self.history <= HISTORY,
            "the limit on tokens must be 16 to 512": not 16 <= self.most_tokens <= 512,
            "it needs a layer, and a rank of 0 or more": self.adapter_rank < 0 or (self.layers or 1) < 1,
            "CONCAT has no separators to read": (self.encoding, self.reading) == ("CONCAT", "separator"),
            "the GRU has no forecast head": self.reading == "gru" and self.forecasts,
            f"its heads must be among {', '.join(HEADS)}": not set(self.heads) <= set(HEADS),
            "further heads, a target and reading ahead need the shipped coder's encoding, history and reading": (
                bool(self.heads or self.reads_target or self.reads_ahead)
                and (self.encoding, self.history, self.reading) != (DEFAULT_ENCODING, HISTORY, "span")
            ),
        }
        for problem in filter(problems.get, problems):
            raise ObserverError(f"A coder cannot be made like this: {problem}.")

    @property
    def backbone_files(self) -> Backbone:
        return Backbone(self.backbone, self.revision)

    @property
    def serves_the_app(self) -> bool:
        return (self.task, self.roles) == ("categorise", "both") and self.reading != "gru"

    def load_encoding(self, progress: Progress = no_progress) -> Encoding:
        words = tokenizer_file(self.backbone_files.fetch(progress))
        return Encoding(words, self.encoding, self.history, self.most_tokens)

    def save(self, folder: Path) -> None:
        (folder / SETTINGS).write_text(
            json.dumps({"format": _FORMAT, **asdict(self)}, indent=2) + "\n", encoding="utf-8"
        )

    @classmethod
    def load(cls, folder: Path) -> "CoderSettings":
        try:
            stored = json.loads((folder / SETTINGS).read_bytes())
            if stored["format"] > _FORMAT:
                raise ObserverError(f"The coder in {folder} was made by a newer MI Observer. Update this one.")
            (folder / WEIGHTS).stat()
            return msgspec.convert(stored, cls)
        except (OSError, ValueError, TypeError, KeyError, msgspec.ValidationError) as error:
            raise ObserverError(
                f"{folder} is not a coder: it needs the {SETTINGS} and {WEIGHTS} that `observer-train export` writes."
            ) from error


def fingerprint(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:12]
