"""The manifest: every prepared session in one file, which all later stages read."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import msgspec

from mi_observer.observer_core.errors import ObserverError
from mi_observer.training.corpora import (
    aci_bench,
    annomi,
    automisc,
    dailydialog,
    forum,
    hlqc,
    made_up,
    mts_dialog,
    primock,
)
from mi_observer.training.labelling.labels import read_labels
from mi_observer.training.labelling.reconcile import relabelled
from mi_observer.training.sessions import Session

RECIPES = {
    "aci": aci_bench.read,
    "annomi": annomi.read,
    "automisc": automisc.read,
    "dailydialog": dailydialog.read,
    "forum": forum.read,
    "hlqc": hlqc.read,
    "made_up": made_up.read,
    "mts": mts_dialog.read,
    "primock": primock.read,
}
_OPTIONAL = {"aci", "dailydialog", "forum"}  # the shipped weights are not trained on these


def read_corpus(name: str, corpora: Path) -> list[Session]:
    try:
        return list(RECIPES[name](corpora))
    except FileNotFoundError as error:
        if name in _OPTIONAL:
            return []
        raise ObserverError(f"{error.filename} is missing. docs/training.md says where to get the corpora.") from error


def prepare(corpora: Path) -> Iterator[Session]:
    """Each corpus as it came, and as `CORPUS_cut` where it has model labels."""
    labels = read_labels()
    for name in RECIPES:
        for session in read_corpus(name, corpora):
            yield session
            if session.split == "train" and session.id in labels:
                yield relabelled(session, labels[session.id])


def write_manifest(sessions: Iterable[Session], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(asdict(session)) + "\n" for session in sessions), encoding="utf-8")


def read_manifest(path: Path) -> list[Session]:
    try:
        return [msgspec.json.decode(row, type=Session) for row in path.read_text(encoding="utf-8").splitlines()]
    except (OSError, ValueError, msgspec.DecodeError) as error:
        raise ObserverError(f"{path} is not prepared data. Make it with `observer-train prepare`.") from error
