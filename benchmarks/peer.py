"""WhisperLiveKit's part of `live.py`, with its default policy. It runs in that library's own environment.

python peer.py RESULT.json NAME CTRANSLATE2_FOLDER PYTORCH_FOLDER RECORDING.wav...
"""

import asyncio
import json
import logging
import resource
import sys
import time
import wave
from pathlib import Path
from typing import Any

from whisperlivekit.test_harness import TestHarness
from whisperlivekit.whisper import _ALIGNMENT_HEADS

_STEP = 3200  # bytes: a tenth of a second


async def listen(path: str, settings: dict[str, Any]) -> dict[str, Any]:
    with wave.open(path) as file:
        sound = file.readframes(file.getnframes())
    shown_at: list[float] = []  # when each word was committed
    async with TestHarness(**settings) as harness:
        began, spent = time.monotonic(), time.process_time()

        def note(state: Any) -> None:
            shown_at.extend([time.monotonic() - began] * (state.committed_word_count - len(shown_at)))

        harness.on_update(note)
        for start in range(0, len(sound), _STEP):
            await asyncio.sleep(began + (start + _STEP) / 32_000 - time.monotonic())
            await harness.feed_pcm(sound[start : start + _STEP], speed=0)
        words = (await harness.finish(timeout=600)).text.split()
    shown_at += [time.monotonic() - began] * (len(words) - len(shown_at))
    return {"words": words, "shown_at": shown_at, "cpu": time.process_time() - spent}


def main() -> None:
    logging.disable(logging.INFO)
    result, name, converted, original, *recordings = sys.argv[1:]
    settings = {
        "model_size": name,
        "lan": "en",
        "encoder_model_path": converted,
        "decoder_model_path": original,
        "custom_alignment_heads": _ALIGNMENT_HEADS[name].decode(),  # what it would use had it downloaded the model
        "warmup_file": recordings[0].replace(".wav", "-start.wav"),  # its default would be downloaded
    }
    runs = [asyncio.run(listen(path, settings)) for path in recordings]
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    Path(result).write_text(json.dumps({"runs": runs, "gigabytes": peak}), encoding="utf-8")


if __name__ == "__main__":
    main()
