"""Where the voice models are: in the user's own folder, or from their publishers."""

import os
from pathlib import Path

from mi_observer.observer_core.downloads.errors import DownloadError
from mi_observer.observer_core.downloads.store import HubModel, giving_up_if_refused, is_given_up
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import Progress

SETTING = "OBSERVER_VOICE_MODELS"
EMBEDDING = HubModel("hbredin/wespeaker-voxceleb-resnet34-LM", ["speaker-embedding.onnx"])
SEGMENTATION = HubModel("pyannote/segmentation-3.0", ["pytorch_model.bin"])  # gated: needs a token
_IN_OWN_FOLDER = {
    EMBEDDING.repository: "speaker-embedding.onnx",
    SEGMENTATION.repository: "segmentation/pytorch_model.bin",
}


def own_file(model: HubModel) -> Path | None:
    if not (folder := os.environ.get(SETTING)):
        return None
    if not Path(folder).is_dir():
        raise ObserverError(f"{SETTING} names {folder}, which is not a folder. Correct it or unset it.")
    path = Path(folder) / _IN_OWN_FOLDER[model.repository]
    return path if path.is_file() else None


def file_at_hand(model: HubModel) -> Path | None:
    cached = model.cached()
    return own_file(model) or (cached and cached / model.files[0])


def given_token() -> str | None:
    return os.environ.get("HF_TOKEN") or None


def download_voice_model(model: HubModel, progress: Progress, token: str | None) -> Path:
    """The token goes only with the request that needs it."""
    with giving_up_if_refused(model.folder):
        return model.fetch(progress, token if model == SEGMENTATION else None) / model.files[0]


def fetch_voice_model(model: HubModel, progress: Progress) -> Path | None:
    """None when it cannot be had. Someone who names their own folder has asked for no download."""
    unwanted = os.environ.get(SETTING) or is_given_up(model.folder) or (model == SEGMENTATION and not given_token())
    if (path := file_at_hand(model)) or unwanted:
        return path
    try:
        return download_voice_model(model, progress, given_token())
    except DownloadError:
        return None
