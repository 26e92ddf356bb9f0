"""Analyse the demo with the real models, and store the result as the sample session's. Rerun it for a new coder."""

import argparse
from dataclasses import replace

from msgspec import json

from mi_observer import assets
from mi_observer.observer_core.application.analyser import Analyser
from mi_observer.observer_core.application.sample import TARGET
from mi_observer.observer_core.audio.files import AudioFile
from mi_observer.observer_core.library.records import encode
from mi_observer.observer_core.models.options import ModelOptions
from mi_observer.observer_core.progress import TerminalProgress


def rounded(value: object) -> object:
    """Four decimals make the file a third of the size, and the same from one processor to the next."""
    if isinstance(value, dict):
        return {key: rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return [*map(rounded, value)]
    return round(value, 4) if isinstance(value, float) else value


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    analysis = Analyser(ModelOptions(), TerminalProgress(), TARGET).audio(AudioFile(assets.DEMO))
    for warning in analysis.warnings:
        print(f"A warning that the sample does not keep: {warning}")
    stored = rounded(json.decode(encode(replace(analysis, warnings=()))))
    assets.SAMPLE.write_bytes(encode(stored) + b"\n")
    for line in analysis.utterances:
        print(f"{line.role:10} {line.code or '':8} {line.text}")


if __name__ == "__main__":
    main()
