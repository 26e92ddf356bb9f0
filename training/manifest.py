"""The manifest: every prepared session in one file, which all later stages read."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import msgspec

from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.corpora import (
    aci_bench,
    annomi,
    annosum,
    automisc,
    dailydialog,
    forum,
    hlqc,
    made_up,
    mts_dialog,
    pair,
    primock,
)
from mi_observer.training.labelling.labels import SECOND_READING, read_labels, read_ratings
from mi_observer.training.labelling.reconcile import narrowed, relabelled
from mi_observer.training.sessions import CorpusSession

RECIPES: dict[str, Callable[[Path], Iterator[CorpusSession]]] = {
    "aci": aci_bench.read,
    "annomi": annomi.read,
    "automisc": automisc.read,
    "dailydialog": dailydialog.read,
    "forum": forum.read,
    "hlqc": hlqc.read,
    "made_up": made_up.read,
    **{f"made_up_{part}": partial(made_up.read, part=part) for part in ("sessions", "contrasts", "targets", "checks")},
    "mts": mts_dialog.read,
    "pair": pair.read,
    "primock": primock.read,
}
_OPTIONAL = {"aci", "dailydialog", "forum", "pair"}
_IN_UTTERANCES = {"automisc", "pair"}


def read_corpus(name: str, corpora: Path) -> list[CorpusSession]:
    try:
        return list(RECIPES[name](corpora))
    except FileNotFoundError as error:
        if name in _OPTIONAL:
            return []
        raise ObserverError(f"{error.filename} is missing. docs/training.md says where to get the corpora.") from error


def prepare(corpora: Path) -> Iterator[CorpusSession]:
    """Each corpus as it came, and as `CORPUS_cut` where the model labelled its utterances.

    A held-out one is also a `reference`, with the model's labels alone, and `reference_again`, from a second reading.
    """
    labels, again, rated = read_labels(), read_labels(SECOND_READING), read_ratings()
    experts = annosum.read_ratings(corpora) if (corpora / "annosum").is_dir() else {}
    for name in RECIPES:
        for plain in read_corpus(name, corpora):
            target, ratings = rated[plain.id].as_taught() if plain.id in rated else (plain.target, plain.model_ratings)
            session = replace(plain, target=target, model_ratings=ratings, expert_ratings=experts.get(plain.id, {}))
            yield narrowed(session, labels.get(session.id, ())) if name in _IN_UTTERANCES else session
            if session.id in labels and name not in _IN_UTTERANCES:
                yield relabelled(session, labels[session.id])
                for corpus, reading in {"reference": labels, "reference_again": again}.items():
                    if session.split != "train" and session.id in reading:
                        read = relabelled(session, reading[session.id], overruled=False)
                        yield replace(read, id=f"{corpus}:{session.id}")


def write_manifest(sessions: Iterable[CorpusSession], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(asdict(session)) + "\n" for session in sessions), encoding="utf-8")


def read_manifest(path: Path) -> list[CorpusSession]:
    try:
        return [msgspec.json.decode(row, type=CorpusSession) for row in path.read_text(encoding="utf-8").splitlines()]
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise ObserverError(f"{path} is not prepared data. Make it with `observer-train prepare`.") from error
