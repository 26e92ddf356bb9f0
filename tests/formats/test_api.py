import re
import wave
from itertools import islice
from pathlib import Path

from mi_observer import assets
from mi_observer.observer_core import api
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.audio.samples import to_pcm16

MANUAL = (Path(__file__).parents[2] / "docs" / "api.md").read_text(encoding="utf-8")


def test_the_manual_names_the_whole_surface():
    documented = set(re.findall(r"`([\w.]+)", " ".join(re.findall(r"(?m)^\| (`[^|]+)", MANUAL))))
    kinds = api.Observer, api.OpenLibrary
    methods = {f"{kind.__name__}.{name}" for kind in kinds for name in dir(kind) if not name.startswith("_")}
    assert documented == {*api.__all__, *methods}


def test_the_examples_run_on_the_real_models(voice_folder, typed, tmp_path, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", "a made-up passphrase")
    monkeypatch.chdir(tmp_path)
    typed.rename("session.txt")
    with wave.open("session.wav", "wb") as file:
        file.setparams((1, 2, api.SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(b"".join(map(to_pcm16, islice(AudioFile(assets.DEMO), 8))))
    examples, names = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), {}
    for example in examples:
        exec(example, names)
    assert len(examples) >= 6
    assert all(line.code for line in names["heard"].utterances)
