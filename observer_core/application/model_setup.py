"""Which models are here, and getting the rest. The work is for a command, or for a process apart from the window's."""

from pathlib import Path
from typing import NamedTuple

from mi_observer.observer_core.application.separate_process import Reporter
from mi_observer.observer_core.downloads import store
from mi_observer.observer_core.downloads.room import size_words
from mi_observer.observer_core.models import bundle, gpu, setting_up
from mi_observer.observer_core.models.catalogue import CODING, Model, needed_models, text_models
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.models.voice_files import SEGMENTATION, given_token
from mi_observer.observer_core.progress import Progress

BUNDLE_SUFFIX = bundle.SUFFIX
NEEDS_A_TOKEN = SEGMENTATION.repository


class ModelProgress(NamedTuple):
    doing: str
    fraction: float | None = None
    model: str | None = None


class ListedModel(NamedTuple):
    purpose: str
    name: str
    megabytes: int
    essential: bool
    here: bool
    done_without: bool  # it was refused, and is asked for again only by the user

    @property
    def size(self) -> str:
        return size_words(1e6 * self.megabytes) if self.megabytes else ""


class Inventory(NamedTuple):
    models: tuple[ListedModel, ...] = ()
    interrupted: bool = False

    @property
    def missing(self) -> list[ListedModel]:
        return [model for model in self.models if not model.here]

    @property
    def lacks_the_coder(self) -> bool:
        return any(model.purpose == CODING for model in self.missing)

    @property
    def download_due(self) -> bool:
        return any(self.interrupted or not model.done_without for model in self.missing)

    @property
    def download_size(self) -> str:
        return size_words(1e6 * sum(model.megabytes for model in self.missing))


class ModelSetup(NamedTuple):
    """Its work reports `ModelProgress`, and warnings as text."""

    options: ModelOptions
    device: str

    @classmethod
    def for_this_computer(cls, options: ModelOptions) -> "ModelSetup":
        """This may import torch, so the window takes the device from its engine instead."""
        return cls(options, gpu.device_for(options.device))

    def inventory(self, token: str | None) -> Inventory:
        listed = []
        for model in needed_models(self.options, self.device, token or given_token()):
            essential = model.without is None
            facts = essential, bool(model.cached()), not essential and store.is_given_up(model.folder)
            listed.append(ListedModel(model.purpose, model.name, model.megabytes or 0, *facts))
        return Inventory(tuple(listed), store.is_interrupted())

    def download(self, report: Reporter, token: str | None = None, *, files: bool = True) -> None:
        """Without `files`, only what a live session needs."""
        self._get(needed_models(self.options, self.device, token or given_token(), files=files), report)

    def download_for_text(self, report: Reporter) -> None:
        """Only what feedback on typed replies needs."""
        self._get(text_models(self.options), report)

    def take(self, path: Path, report: Reporter) -> None:
        setting_up.take_bundle(path, self.options, self.device, _progress(report))

    def save(self, path: Path, report: Reporter) -> None:
        bundle.export_bundle(path, self.options, _progress(report))

    def _get(self, models: list[Model], report: Reporter) -> None:
        for model in models:
            if warning := setting_up.download(model, _progress(report, model.name)):
                report(warning)
        setting_up.prepare_coder(self.options, self.device, _progress(report))


def _progress(report: Reporter, model: str | None = None) -> Progress:
    return lambda doing, fraction: report(ModelProgress(doing, fraction, model))
