"""What each `observer-train` command does."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from mi_observer.observer_core.coding.coder import Coder
from mi_observer.observer_core.coding.folder import SHIPPED, CoderSettings
from mi_observer.observer_core.coding.opinions import NO_FORECAST
from mi_observer.observer_core.coding.outputs import foresee
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.models.gpu import device_for
from mi_observer.observer_core.progress import TerminalProgress
from mi_observer.training import attribution, calibration, manifest, shipped, trainer
from mi_observer.training.augment import without_punctuation
from mi_observer.training.baseline import TfidfCoder
from mi_observer.training.benchmark.everything import full_report, line_report, session_report
from mi_observer.training.benchmark.reading import Reader
from mi_observer.training.cli import STUDIES
from mi_observer.training.corpora import own_table
from mi_observer.training.evaluation import report, standard_rows
from mi_observer.training.forecasting import forecast_report
from mi_observer.training.labelling import labels, sheets
from mi_observer.training.measuring import measure_folder
from mi_observer.training.pictures import draw
from mi_observer.training.presets import PRESETS
from mi_observer.training.selection import TARGETS, in_fold
from mi_observer.training.sessions import CorpusSession
from mi_observer.training.studies.grids import Grids
from mi_observer.training.studies.running import Runner
from mi_observer.training.studies.tables import write_study


def prepare(flags: Namespace) -> None:
    if not (flags.table or flags.corpora):
        raise ObserverError("Say what to prepare: --corpora FOLDER, --table FILE or both.")
    sessions = list(own_table.read(flags.table)) if flags.table else []
    sessions += manifest.prepare(flags.corpora) if flags.corpora else []
    manifest.write_manifest(sessions, flags.data)
    for corpus, split in sorted({(session.corpus, session.split) for session in sessions}):
        chosen = [session for session in sessions if (session.corpus, session.split) == (corpus, split)]
        if count := sum(bool(line.codes) for session in chosen for line in session.lines):
            print(f"{corpus} {split}: {count} labelled lines in {len(chosen)} sessions")


def train(flags: Namespace) -> None:
    sessions = manifest.read_manifest(flags.data)
    trainer.train(_run(flags, sessions), sessions, flags.run, device_for(flags.device), TerminalProgress())


def _run(flags: Namespace, sessions: Sequence[CorpusSession]) -> trainer.Run:
    """The flags overrule a preset, which overrules all but the shape of the coder that is started from."""
    run = PRESETS[flags.preset] if flags.preset else trainer.Run(replace(shipped.CODER, layers=6, forecasts=False), {})
    coder, start_from = run.coder, flags.start_from or (None if flags.backbone or flags.preset else SHIPPED)
    if flags.backbone:
        coder = replace(coder, backbone=_backbone(flags.backbone), revision=None)
    if start_from:
        earlier = CoderSettings.load(start_from)
        shape = {name: getattr(earlier, name) for name in ("backbone", "revision", "layers", "adapter_rank")}
        if any(getattr(flags, name, shape[name]) != shape[name] for name in ("layers", "adapter_rank")):
            raise ObserverError("--layers and --adapter-rank cannot change a trained coder. Start from a --backbone.")
        coder = replace(coder, **shape) if flags.preset else replace(earlier, task="categorise")
    given = {name: value for name, value in vars(flags).items() if name not in ("backbone", "start_from", "passes")}
    coder = replace(coder, **{field.name: given[field.name] for field in fields(coder) if field.name in given})
    if coder.task == "forecast" and coder.reading == "separator" and "reading" not in flags:
        coder = replace(coder, reading="first")
    usual = {s.corpus: 3.0 if s.corpus == "own" else 1.0 for s in sessions if s.corpus != "dailydialog"}
    passes = dict(flags.passes or ({corpus: 1.0 for corpus in TARGETS if corpus in usual} if flags.preset else usual))
    run = replace(run, coder=coder, passes=passes, start_from=str(start_from) if start_from else None)
    return replace(run, **{field.name: given[field.name] for field in fields(run) if field.name in given})


def _backbone(name: str) -> str:
    return str(Path(name).resolve()) if Path(name).is_dir() else name


def evaluate(flags: Namespace) -> None:
    sessions = in_fold(manifest.read_manifest(flags.data), flags.fold)
    split = flags.split if flags.fold is None else "test"
    rows = standard_rows(sessions, split, without_punctuation if flags.no_punctuation else str)
    if not rows:
        raise ObserverError(f"{flags.data} has no {split} lines that people labelled. Try another --split.")
    as_in_the_app = flags.all or flags.sessions or flags.forecast or flags.explain or flags.no_punctuation
    if flags.tfidf and (flags.all or flags.forecast or flags.explain):
        raise ObserverError("The TF-IDF baseline only codes lines and sessions. Leave --tfidf out.")
    if not (flags.tfidf or as_in_the_app or CoderSettings.load(flags.coder).serves_the_app):
        name, found = f"{flags.coder} (float32)", report(*measure_folder(flags.coder, sessions, split, "cpu"))
    else:
        coder = TfidfCoder(sessions) if flags.tfidf else Coder(flags.coder, progress=TerminalProgress())
        if flags.sessions:
            found = _whole_sessions(sessions, split, Reader(coder))
        elif flags.all and isinstance(coder, Coder):
            found = full_report(sessions, split, coder)
        elif flags.forecast and isinstance(coder, Coder):
            found = _forecast(sessions, split, coder)
        elif flags.explain:
            methods = attribution.methods(coder, attribution.Inspector(flags.coder))
            spoken = [row for row in rows if row.session.corpus in TARGETS]
            found = attribution.deletion_report(spoken, flags.explain, coder, {m: methods[m] for m in flags.methods})
        else:
            found = line_report(sessions, split, Reader(coder), without_punctuation if flags.no_punctuation else str)
        name = coder.name
    print(
        json.dumps({"coder": name, "split": split if flags.fold is None else f"fold {flags.fold}", **found}, indent=1)
    )


def _whole_sessions(sessions: Sequence[CorpusSession], split: str, reader: Reader) -> dict[str, Any]:
    if not any((session.corpus, session.split) == ("annomi", split) for session in sessions):
        raise ObserverError(f"--sessions needs AnnoMI's {split} sessions, and the data has none.")
    return session_report([session for session in sessions if session.split == split], reader)


def _forecast(sessions: Sequence[CorpusSession], split: str, coder: Coder) -> dict[str, Any]:
    if not coder.settings.forecasts:
        raise ObserverError(NO_FORECAST)
    return forecast_report(sessions, split, lambda row: foresee(coder.logits(row.context), coder.settings))


def study(flags: Namespace) -> None:
    sessions = manifest.read_manifest(flags.data)
    grids = Grids(sessions, small=flags.size == "small", backbone=flags.backbone and _backbone(flags.backbone))
    studies = {name: list(getattr(grids, name)()) for name in (STUDIES if "all" in flags.studies else flags.studies)}
    if not standard_rows(sessions, flags.split):
        raise ObserverError(f"{flags.data} has no {flags.split} lines that people labelled. Try another --split.")
    runner = Runner(sessions, flags.folder, flags.split, device_for(flags.device))
    trials = [trial for entries in studies.values() for entry in entries for trial in entry.trials]
    if flags.plan:
        stages = dict(runner.untrained(trials))
        print("\n".join(f"{count:>13,}  {name}" for name, count in {**stages, "tokens": sum(stages.values())}.items()))
        return
    if not flags.tables:
        runner.finish(trials)
    for name, entries in studies.items():
        print(write_study(f"{name}, {flags.size}", entries, runner.record, flags.folder / f"{name}-{flags.size}"))


def pictures(flags: Namespace) -> None:
    for path in draw(attribution.Inspector(flags.coder), flags.lines, flags.folder, flags.head):
        print(path)


def export(flags: Namespace) -> None:
    calibration.export(flags.run, manifest.read_manifest(flags.data), flags.folder)


def rebuild(flags: Namespace) -> None:
    sessions = list(manifest.prepare(flags.corpora))
    for missing in (name for name in ("pair", "annosum") if not (flags.corpora / name).is_dir()):
        print(f"{flags.corpora} has no {missing} folder, so the coder will learn without it.", file=sys.stderr)
    shipped.rebuild(sessions, flags.work, flags.assets, device_for(flags.device), flags.start_from, large=flags.large)


def write_sheets(flags: Namespace) -> None:
    sessions = [session for session in manifest.read_corpus(flags.corpus, flags.corpora) if session.split == "train"]
    sheets.write_sheets(sessions[:: flags.every], flags.folder, flags.corpus)


def collect_labels(flags: Namespace) -> None:
    if not (answers := sorted(flags.folder.glob(f"{flags.corpus}-*.answers"))):
        raise ObserverError(f"{flags.folder} holds no {flags.corpus}-NN.answers files.")
    read = [sheets.read_answers(path) for path in answers]
    labels.write_labels(labels.FOLDER / f"{flags.corpus}.model-labelled.csv", (x for found, _ in read for x in found))
    rated = labels.read_ratings() | {each.session: each for _, found in read for each in found}
    labels.write_ratings(labels.RATINGS, rated.values())
