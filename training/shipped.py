"""The recipe for the weights that ship."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from safetensors.torch import load_file, save_file

from mi_observer.observer_core.codes import CODES, Code
from mi_observer.observer_core.coding.folder import WEIGHTS, CoderSettings
from mi_observer.observer_core.speakers import roles
from mi_observer.training.calibration import export
from mi_observer.training.role_model import train_role_model
from mi_observer.training.sessions import Session
from mi_observer.training.trainer import Run, train

CODER = CoderSettings("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b", layers=8, adapter_rank=32)
# Each stage starts from the one before.
STAGES = {
    "people": Run(CODER, {"annomi": 1, "automisc": 2}, learning_rate=8e-4),
    "everything": Run(
        CODER,
        {
            "annomi": 0.7,
            "automisc": 3,
            "annomi_cut": 1.3,
            "hlqc_cut": 1,
            "made_up": 1.5,
            "mts_cut": 0.6,
            "primock_cut": 0.6,
        },
        learning_rate=8e-4,
        seed=1,
    ),
    "spoken": Run(
        replace(CODER, forecasts=True),
        {
            "annomi": 1.6,
            "automisc": 3,
            "annomi_cut": 1.2,
            "hlqc_cut": 1,
            "made_up": 1.7,
            "mts_cut": 0.3,
            "primock_cut": 0.3,
        },
        learning_rate=7e-4,
        seed=2,
    ),
}
# Class balancing and the made-up sessions leave the coder too ready to hear advice. Chosen on dev, in logits.
_OFFSETS: dict[Code, float] = {"GI": 0.5, "MIA": -1.0, "MIN": -1.0}
HABITS = Run(
    STAGES["spoken"].coder,
    {"annomi": 1.5},
    learning_rate=0.04,
    weight_decay=0.1,
    augment=False,
    only="forecast_from_codes",
)


def blend(earlier: Path, later: Path, target: Path) -> None:
    """The mean of two stages' weights agrees with people better than either (Wortsman et al. 2022)."""
    first, second = load_file(earlier / WEIGHTS), load_file(later / WEIGHTS)
    mean = {name: ((first.get(name, each).float() + each.float()) / 2).half() for name, each in second.items()}
    for code, offset in _OFFSETS.items():
        mean["head.2.bias"][CODES.index(code)] += offset
    target.mkdir(parents=True, exist_ok=True)
    save_file(mean, target / WEIGHTS)
    CoderSettings.load(later).save(target)


def rebuild(sessions: Sequence[Session], work: Path, assets: Path, device: str) -> None:
    previous = None
    for name, run in STAGES.items():
        train(replace(run, start_from=previous), sessions, work / name, device)
        previous = str(work / name)
    blend(work / "everything", work / "spoken", work / "blend")
    train(replace(HABITS, start_from=str(work / "blend")), sessions, work / "habits", device)
    export(work / "habits", sessions, assets / "coder")
    train_role_model(sessions, assets / roles.MODEL.name)
