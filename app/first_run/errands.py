"""What the window has done to the models, in another process. Each reports `Step`s, and warnings as text."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mi_observer.observer_core.engine.separate_process import Reporter
from mi_observer.observer_core.models import bundle, setting_up
from mi_observer.observer_core.models.catalogue import Model
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import Progress


class Step(NamedTuple):
    doing: str
    fraction: float | None = None
    model: str | None = None


def download(models: Sequence[Model], options: ModelOptions, device: str, report: Reporter) -> None:
    for model in models:
        if warning := setting_up.download(model, _progress(report, model.name)):
            report(warning)
    setting_up.prepare_coder(options, device, _progress(report))


def take(path: Path, options: ModelOptions, device: str, report: Reporter) -> None:
    setting_up.take_bundle(path, options, device, _progress(report))


def save(path: Path, options: ModelOptions, report: Reporter) -> None:
    bundle.export_bundle(path, options, _progress(report))


def _progress(report: Reporter, model: str | None = None) -> Progress:
    return lambda doing, fraction: report(Step(doing, fraction, model))
