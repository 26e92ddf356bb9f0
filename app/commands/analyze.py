"""`observer analyze`: files in, coded transcripts and scores out. Nothing is saved unless asked for."""

import argparse
import json
import re
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from mi_observer.app import terminal
from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.progress import TerminalProgress
from mi_observer.observer_core.schemes import MITI, SCHEMES

if TYPE_CHECKING:
    from mi_observer.observer_core.application.file_results import FileAnalysis
    from mi_observer.observer_core.application.importing import Choices, Found, Import

_MOST_SKIPPED = 10


def register(commands: Commands) -> None:
    parser = commands.add_parser("analyze", help="code recordings or transcripts, without saving them")
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="a recording, a transcript or a folder")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", metavar="FILE", help="write the one result here; - is standard output")
    output.add_argument(
        "--out", metavar="DIR", type=Path, help="write DIR/<stem>.json for each file; for a folder, also two tables"
    )
    parser.add_argument("--share", metavar="K/N", type=_share, help="with --out, do only the K-th of N shares")
    parser.add_argument("--live", action="store_true", help="feed audio at real-time pace through the live path")
    parser.add_argument("--recording", metavar="FILE", type=Path, help="the recording that goes with one transcript")
    parser.add_argument("--forecast", action="store_true", help="after each line, what therapists tend to do next")
    parser.add_argument("--explain", action="store_true", help="the words that each code rests on; this is slow")
    parser.add_argument("--scheme", choices=SCHEMES, default="", help="the codes and scores to show; misc by default")
    parser.add_argument("--target", metavar="TEXT", default="", help='the behaviour to change, such as "drinking less"')
    add_transcript_flags(parser)
    add_model_flags(parser)
    parser.set_defaults(run=run)


def add_transcript_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("transcripts")
    group.add_argument("--keep-rows", action="store_true", help="a table's rows are the utterances, as they stand")
    group.add_argument("--therapist", metavar="NAME", help="which named speaker is the therapist")
    group.add_argument("--scored-client", metavar="NAME", help="which of several clients is scored")
    group.add_argument("--columns", metavar="CHOICE", help="a table's columns, such as speaker=Who,text=3")
    group.add_argument(
        "--first-speaker", choices=["therapist", "client"], help="who begins, where unnamed lines take turns"
    )


def transcript_choices(flags: argparse.Namespace) -> "Choices":
    from mi_observer.observer_core.application.importing import Choices

    return Choices(flags.therapist, None, flags.first_speaker, flags.keep_rows, flags.scored_client)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.observer_core.application.analyser import ModelsUnavailable
    from mi_observer.observer_core.application.file_results import FileAnalysis, Wanted
    from mi_observer.observer_core.application.importing import find_each

    wanted = Wanted(
        model_options(flags),
        transcript_choices(flags),
        flags.columns,
        flags.live,
        flags.forecast,
        flags.explain,
        flags.scheme,
        " ".join(flags.target.split()),
    )
    analysis = FileAnalysis(wanted, TerminalProgress())
    if flags.share and not flags.out:
        raise ObserverError("--share goes with --out DIR, the folder where all the shares put their results.")
    if flags.out and not flags.recording and (flags.share or any(map(Path.is_dir, flags.files))):
        return _run_batch(flags, analysis)
    found = find_each(flags.files, flags.recording)
    _print_unused(found)
    failed = bool(found.problems)
    for item, target in zip(found.imports, _targets(found.imports, flags), strict=True):
        try:
            analyse_one(item, analysis, target)
        except (ModelsUnavailable, BrokenPipeError):
            raise
        except (ObserverError, OSError) as error:
            _tell(str(error) if isinstance(error, ObserverError) else f"Cannot finish {item.name}: {error}")
            failed = True
    return int(failed)


def analyse_one(item: "Import", analysis: "FileAnalysis", target: str | Path | None) -> None:
    from mi_observer.observer_core.application.file_results import write_result

    wanted = analysis.wanted
    result = (
        analysis.of(item, partial(terminal.print_live, scheme=wanted.scheme)) if target != "-" else analysis.of(item)
    )
    if target == "-":
        print(json.dumps(result.document, indent=1))
    elif target:
        verb = "Replaced" if Path(target).exists() else "Wrote"
        write_result(Path(target), result.document)
        _tell(f"{verb} {target}. It is not encrypted.")
    terminal.print_warnings(result.analysis)
    if target != "-":
        print(f"\n{terminal.printable(item.files[0].name if len(item.files) == 1 else item.name)}")
        if not wanted.live or wanted.forecast or wanted.explain:
            terminal.print_dialogue(result.analysis, result.forecasts, result.evidence)
        terminal.print_scores(result.analysis)
        for coder, coding in result.codings.items():
            terminal.print_agreement(result.analysis, {line: code for line, (code, _) in coding.items()}, coder)
        for coder, miti in result.miti.items():
            terminal.print_agreement(result.analysis, miti.codes, coder, MITI)


def _run_batch(flags: argparse.Namespace, analysis: "FileAnalysis") -> int:
    from mi_observer.observer_core.application.batch import REFUSALS, SCORES, Batch

    batch, share = Batch(flags.files, flags.out, analysis), flags.share or (1, 1)
    _print_unused(batch.found)
    size, earlier, failed = batch.size(*share), 0, bool(batch.found.problems)
    for number, outcome in enumerate(batch.run(*share), 1):
        earlier += outcome.is_earlier
        failed |= bool(outcome.refusal)
        if not outcome.is_earlier:
            warned = f", with {outcome.warnings} warning{'s' * (outcome.warnings > 1)}" * bool(outcome.warnings)
            _tell(f"[{number}/{size}] {outcome.refusal or f'{outcome.file} is scored{warned}.'}")
    totals = batch.write_tables()
    _tell(
        f"Finished earlier, and not done again: {earlier}. " * bool(earlier)
        + f"Scored: {totals.scored}, in {flags.out / SCORES}. Refused: {totals.refused}, in {flags.out / REFUSALS}. "
        + f"Waiting for other shares: {totals.waiting}. " * bool(totals.waiting)
        + "The results are not encrypted."
    )
    return int(failed)


def _share(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,6})/([0-9]{1,6})", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError("write it as 3/10, counting from 1")
    return int(found[1]), int(found[2])


def _print_unused(found: "Found") -> None:
    for problem in found.problems:
        _tell(problem)
    if skipped := [path.name for path in found.skipped]:
        more = f" and {len(skipped) - _MOST_SKIPPED} more" * (len(skipped) > _MOST_SKIPPED)
        _tell(f"Skipped: {', '.join(skipped[:_MOST_SKIPPED])}{more}")


def _targets(items: list["Import"], flags: argparse.Namespace) -> list[str | Path | None]:
    from mi_observer.observer_core.application.batch import result_paths
    from mi_observer.observer_core.application.file_results import check_result_path

    if flags.out:
        flags.out.mkdir(parents=True, exist_ok=True)
        paths = result_paths(items, flags.out)
        for item, path in zip(items, paths, strict=True):
            if path.stem != item.name:
                _tell(f"The result for {item.files[0]} goes to {path.name}, as its own name is taken.")
        return list(paths)
    if flags.json and (len(flags.files) > 1 or len(items) > 1):
        raise ObserverError("--json takes one file's result. For several files, use --out DIR.")
    if flags.json and flags.json != "-":
        inputs = [path for item in items for path in item.files if path.exists()]
        if Path(flags.json).exists() and any(path.samefile(flags.json) for path in inputs):
            raise ObserverError(f"--json would overwrite the input, {flags.json}. Name another file.")
        check_result_path(Path(flags.json))
    return [flags.json] * len(items)


def _tell(message: str) -> None:
    print(terminal.printable(message), file=sys.stderr, flush=True)
