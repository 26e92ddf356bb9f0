"""The `observer-train` command."""

import argparse
import math
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import get_args

from mi_observer import assets
from mi_observer.observer_core.coding.encoding import ENCODINGS, Said
from mi_observer.observer_core.coding.folder import SHIPPED, HeadTask, Roles, UtteranceReading
from mi_observer.observer_core.errors import ObserverError, exit_status
from mi_observer.training.manifest import RECIPES
from mi_observer.training.selection import FOLDS

STUDIES = ("encodings", "unified", "gru", "objectives", "schedules", "fractions")
METHODS = ("sifted-deletion", "gradient", "attention", "gradient-times-input", "integrated-gradients", "every-deletion")


def main(arguments: Sequence[str] | None = None) -> int:
    flags = _parser().parse_args(arguments)

    def run() -> int:
        if find_spec("sklearn") is None:
            raise ObserverError("Training needs more packages. In the project's folder, run: pip install '.[train]'")
        # Imported only now, so that --help does not wait for torch.
        getattr(import_module("mi_observer.training.commands"), flags.command)(flags)
        return 0

    return exit_status(run)


def _passes(text: str) -> tuple[str, float]:
    corpus, times = text.split("=")
    if not 0 <= float(times) <= 1000:
        raise argparse.ArgumentTypeError("a corpus can be read 0 to 1000 times")
    return corpus, float(times)


def _positive(kind: type[float], most: float = math.inf) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < kind(text) <= most:
            raise argparse.ArgumentTypeError(
                "it must be above 0" + (f", and at most {most}" if most < math.inf else "")
            )
        return kind(text)

    return number


def _said(text: str) -> Said:
    speaker, _, words = text.partition(":")
    if speaker.strip().upper() not in ("T", "C") or not words.strip():
        raise argparse.ArgumentTypeError("each line must be T: or C: and then some words")
    return "therapist" if speaker.strip().upper() == "T" else "client", " ".join(words.split())


def _add_parts(train: argparse.ArgumentParser) -> None:
    """Each is named as a field of the coder's settings or of the run, and changes it only when given."""
    parts = train.add_argument_group("parts, which docs/methods.md describes", argument_default=argparse.SUPPRESS)
    parts.add_argument("--layers", type=_positive(int), help="how many to keep (default 6, or all with a preset)")
    parts.add_argument("--adapter-rank", type=int, metavar="N", help="0 fine-tunes the whole backbone")
    parts.add_argument("--encoding", choices=list(ENCODINGS), metavar="NAME", help=", ".join(ENCODINGS))
    parts.add_argument("--history", type=int, metavar="N", help="utterances before the anchor, 0 to 8")
    parts.add_argument("--most-tokens", type=int, metavar="N")
    parts.add_argument("--reading", choices=get_args(UtteranceReading))
    parts.add_argument("--roles", choices=get_args(Roles), help="a unified model, or one of a separate pair")
    parts.add_argument("--task", choices=get_args(HeadTask), help="the last five are pretraining objectives")
    parts.add_argument("--forecasts", action="store_true", help="add a head for the therapist's next code")
    parts.add_argument("--loss", choices=["balanced", "plain", "focal"])
    parts.add_argument("--learning-rate", type=_positive(float), metavar="RATE")
    parts.add_argument("--epochs", type=_positive(int), metavar="N")
    parts.add_argument("--batch-tokens", type=_positive(int), metavar="N", help="lower it if memory runs out")
    parts.add_argument("--label-share", type=_positive(float, 1), metavar="SHARE", help="such as 0.25")
    parts.add_argument("--fold", type=int, choices=range(FOLDS), help="hold this fifth of train and dev out")
    parts.add_argument("--seed", type=int)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="observer-train", description="Train and measure MI Observer's coder.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, purpose: str, **paths: str) -> argparse.ArgumentParser:
        made = commands.add_parser(name, help=purpose, description=purpose)
        made.set_defaults(command=name.replace("-", "_"))
        for path, meaning in paths.items():
            made.add_argument(path, type=Path, metavar=path.upper(), help=meaning)
        return made

    data, corpora, run = "the prepared data, a .jsonl file", "the folder of corpora", "the run's folder"

    source = command("prepare", "read corpora, a table or both", data=data)
    source.add_argument("--corpora", type=Path, metavar="FOLDER", help=corpora)
    source.add_argument("--table", type=Path, metavar="FILE", help="your own table: speaker, text, code and session")

    train = command("train", "train, or carry on with an interrupted run", data=data, run=run)
    start = train.add_mutually_exclusive_group()
    start.add_argument("--start-from", type=Path, metavar="CODER", help="default: the shipped coder")
    start.add_argument(
        "--backbone", metavar="NAME", help="start afresh from a BERT-like model: on the hub, or a folder"
    )
    train.add_argument("--preset", choices=["thesis", "gru", "joint"], help="a paper's own settings")
    train.add_argument("--passes", type=_passes, nargs="+", metavar="CORPUS=N", help="default: 1 each, and own=3")
    _add_parts(train)

    evaluate = command("evaluate", "print a coder's agreement with people, as JSON", data=data)
    subject = evaluate.add_mutually_exclusive_group()
    subject.add_argument("--coder", type=Path, default=SHIPPED, metavar="FOLDER", help="default: the shipped coder")
    subject.add_argument("--tfidf", action="store_true", help="measure the TF-IDF baseline")
    evaluate.add_argument("--split", choices=["dev", "test"], default="dev")
    view = evaluate.add_mutually_exclusive_group()
    view.add_argument("--no-punctuation", action="store_true", help="remove punctuation and case first")
    view.add_argument("--sessions", action="store_true", help="measure whole sessions' scores and their ranges")
    view.add_argument("--all", action="store_true", help="measure lines, whole sessions, contrasts and speed")
    view.add_argument("--forecast", action="store_true", help="measure the forecast against tables of counts")
    view.add_argument("--explain", type=_positive(int), metavar="LINES", help="run the deletion test on so many lines")
    view.add_argument("--fold", type=int, choices=range(FOLDS), help="measure on the fifth that training held out")
    evaluate.add_argument(
        "--methods", nargs="+", choices=METHODS, default=METHODS, metavar="NAME", help="for --explain"
    )

    study = command("study", "run a paper's grid, or carry on with it", data=data, folder="for runs, tables and plots")
    study.add_argument(
        "studies", nargs="+", choices=[*STUDIES, "all"], metavar="STUDY", help=", ".join(STUDIES) + ", all"
    )
    study.add_argument(
        "--size", choices=["small", "full"], default="small", help="for a laptop (default), or for a GPU"
    )
    study.add_argument("--backbone", metavar="NAME", help="in place of the size's own")
    study.add_argument("--split", choices=["dev", "test"], default="test", help="what to measure on (default test)")
    instead = study.add_mutually_exclusive_group()
    instead.add_argument("--plan", action="store_true", help="only list what is still to be trained, in tokens")
    instead.add_argument("--tables", action="store_true", help="only write the tables, from the runs finished so far")

    pictures = command("pictures", "draw saliency, input reduction and attention for a line", folder="for the pictures")
    pictures.add_argument("lines", nargs="+", type=_said, metavar="LINE", help="such as 'C: Rough.'; the last is coded")
    pictures.add_argument("--coder", type=Path, default=SHIPPED, metavar="FOLDER", help="default: the shipped coder")
    pictures.add_argument("--head", type=int, nargs=2, metavar=("LAYER", "HEAD"), help="the one to draw large")

    command("export", "calibrate a run on dev and write a coder", data=data, run=run, folder="for `observer --coder`")

    rebuild = command(
        "rebuild", "make a coder to ship, or carry on with it", corpora=corpora, work="a folder for the runs"
    )
    rebuild.add_argument("--assets", type=Path, default=assets.FOLDER, metavar="FOLDER", help="where to put the result")
    rebuild.add_argument("--start-from", type=Path, metavar="CODER", help="a coder to build on, which halves the time")
    rebuild.add_argument("--large", action="store_true", help="then train roberta-large, and distil it: for a GPU")
    for each in (train, study, rebuild):
        each.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")

    sheets = command("write-sheets", "write sheets for a language model to label", corpora=corpora, folder="for them")
    sheets.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth session")
    for each in (sheets, command("collect-labels", "check and store a labeller's answers", folder="the sheets")):
        each.add_argument("--corpus", choices=list(RECIPES), required=True)
    return parser
