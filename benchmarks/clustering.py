"""Our sorting of voiceprints into people, against pyannote's at each threshold: `clustering.py DATA`."""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from pyannote.audio.pipelines.clustering import AgglomerativeClustering
from room_sound import readers, reading

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.models.loading import load_voices
from mi_observer.observer_core.progress import no_progress
from mi_observer.observer_core.speakers.clustering import Groups, find_people
from mi_observer.observer_core.speakers.timbre import Floats

PHRASES, LENGTH = 16, 2 * SAMPLE_RATE
SHAPES = [(6,), (16,), (4, 4), (16, 16), (16, 4), (16, 16, 6)]  # how many phrases each person says
NOISE = {"clean": 0.0, "in noise": 0.028}  # 5 dB below the speech


def cases(folder: Path) -> dict[str, list[tuple[Floats, int]]]:
    voices, chance, found = load_voices("cpu", no_progress, live=True)[0], np.random.default_rng(0), {}
    sounds = [reading(folder, reader, lambda _: []).samples[: PHRASES * LENGTH] for reader in readers(folder)]
    for condition, noise in NOISE.items():
        heard = np.array(sounds) + chance.normal(0, noise, (len(sounds), PHRASES * LENGTH))
        prints = np.array(
            [[voices.voiceprint(p) for p in np.split(each.astype(np.float32), PHRASES)] for each in heard]
        )
        prints /= np.linalg.norm(prints, axis=-1, keepdims=True)  # (readers, phrases, dimensions)
        found[condition] = [
            (np.concatenate([prints[who, :count] for who, count in zip(people, shape, strict=True)]), len(shape))
            for shape in SHAPES
            for people in combinations(range(len(sounds)), len(shape))
        ]
    return found


def by_pyannote(threshold: float) -> Callable[[Floats], Groups]:
    clustering = AgglomerativeClustering(metric="cosine")
    clustering.instantiate({"method": "centroid", "min_cluster_size": 12, "threshold": threshold})
    return partial(clustering.cluster, min_clusters=1, max_clusters=99)


def main(folder: Path) -> None:
    ways: dict[str, Callable[[Floats], Groups]] = {
        "ours": lambda points: find_people(points, np.full(len(points), -1)),
        **{f"pyannote at {each:.2f}": by_pyannote(each) for each in np.arange(0.6, 1.16, 0.05).tolist()},
    }
    for condition, listed in cases(folder).items():
        print(f"{condition}: the right number of people in {len(listed)} cases, and processor time for each")
        for name, way in ways.items():
            began = time.process_time()
            right = sum(way(points.copy()).max() + 1 == people for points, people in listed)
            print(f"  {name:<18}{right:>4}{1000 * (time.process_time() - began) / len(listed):>7.1f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "audio" / "read-speech")
