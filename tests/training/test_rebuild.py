"""The shipped weights' recipe, in miniature."""

from dataclasses import replace

import pytest
import tiny
import torch
from safetensors.torch import load_file

from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.coding import runtimes
from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.folder import WEIGHTS
from mi_observer.observer_core.speakers import roles
from mi_observer.training import manifest, shipped
from mi_observer.training.cli import main as observer_train
from mi_observer.training.sessions import said


def test_rebuild_blends_two_stages_and_then_trains_only_the_forecast_from_codes(backbone, tmp_path, monkeypatch):
    def small(run):
        coder = tiny.settings(backbone, forecasts=run.coder.forecasts)
        return replace(run, coder=coder, learning_rate=0.005, passes={"annomi": 6}, augment=False)

    sessions = [*tiny.sessions(60, corpus="annomi"), *tiny.sessions(2, "dev", "annomi")]
    monkeypatch.setattr(runtimes, "CACHE", tmp_path)
    monkeypatch.setattr(manifest, "prepare", lambda _: sessions)
    monkeypatch.setattr(shipped, "STAGES", {name: small(run) for name, run in shipped.STAGES.items()})
    monkeypatch.setattr(shipped, "HABITS", small(shipped.HABITS))
    assert observer_train(["rebuild", "corpora", str(tmp_path), "--assets", str(tmp_path), "--device", "cpu"]) == 0

    first, second, blend, last = (load_file(tmp_path / n / WEIGHTS) for n in ("everything", "spoken", "blend", "coder"))
    shift = blend["head.2.bias"] - (first["head.2.bias"] + second["head.2.bias"]) / 2
    assert [shift[CODES.index(code)].item() for code in ("RES", "MIN")] == pytest.approx([0, -1], abs=0.01)
    assert {name.split(".")[0] for name in last if not torch.equal(last[name], blend[name])} == {"forecast_from_codes"}
    coder, talk = Coder(tmp_path / "coder"), said(sessions[-1].lines)[:3]
    forecast = coder.forecast(talk)
    assert (coder.code(talk).code, max(forecast, key=forecast.get)) == ("RES", "QUC")
    assert (tmp_path / roles.MODEL.name).stat().st_size > 10
