"""`observer analyze`: files in, coded transcripts and scores out. Nothing is saved unless asked for."""

import argparse
import sys
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from mi_observer.app import terminal
from mi_observer.app.commands.model_flags import Commands, add_model_flags, model_options
from mi_observer.observer_core.coding.folder import CoderSettings
from mi_observer.observer_core.coding.opinions import NO_FORECAST, Evidence, Forecast
from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.finding import Found, Import, find_imports
from mi_observer.observer_core.formats.preparing import Choices
from mi_observer.observer_core.formats.saved import saved_document
from mi_observer.observer_core.progress import TerminalProgress
from mi_observer.observer_core.result import with_opinions

if TYPE_CHECKING:
    from mi_observer.observer_core.application.analyser import Analyser


class Extras(NamedTuple):
    forecast: bool = False
    explain: bool = False


_NO_EXTRAS = Extras()


def register(commands: Commands) -> None:
    parser = commands.add_parser("analyze", help="code recordings or transcripts, without saving them")
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help="a recording, a transcript or a folder")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", metavar="FILE", help="write the one result here; - is standard output")
    output.add_argument("--out", metavar="DIR", type=Path, help="write DIR/<stem>.json for each file")
    parser.add_argument("--live", action="store_true", help="feed audio at real-time pace through the live path")
    parser.add_argument("--recording", metavar="FILE", type=Path, help="the recording that goes with one transcript")
    parser.add_argument("--forecast", action="store_true", help="after each line, what therapists tend to do next")
    parser.add_argument("--explain", action="store_true", help="the words that each code rests on; this is slow")
    add_transcript_flags(parser)
    add_model_flags(parser)
    parser.set_defaults(run=run)


def add_transcript_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("transcripts")
    group.add_argument("--keep-rows", action="store_true", help="a table's rows are the utterances, as they stand")
    group.add_argument("--therapist", metavar="NAME", help="which named speaker is the therapist")
    group.add_argument("--columns", metavar="CHOICE", help="a table's columns, such as speaker=Who,text=3")
    group.add_argument(
        "--first-speaker", choices=["therapist", "client"], help="who begins, where unnamed lines take turns"
    )


def transcript_choices(flags: argparse.Namespace) -> Choices:
    return Choices(therapist=flags.therapist, first_speaker=flags.first_speaker, keep_rows=flags.keep_rows)


def run(flags: argparse.Namespace) -> int:
    from mi_observer.observer_core.application.analyser import Analyser, ModelsUnavailable

    options, extras = model_options(flags), Extras(flags.forecast, flags.explain)
    if extras.forecast and not CoderSettings.load(options.coder).forecasts:
        raise ObserverError(NO_FORECAST)
    found = _find(flags)
    for problem in found.problems:
        print(problem, file=sys.stderr)
    if found.skipped:
        print(f"Skipped: {', '.join(terminal.printable(path.name) for path in found.skipped)}", file=sys.stderr)
    analyser, failed = Analyser(options, TerminalProgress()), bool(found.problems)
    choices = transcript_choices(flags)
    for item, target in zip(found.imports, _targets(found.imports, flags), strict=True):
        try:
            if flags.live and (item.transcript or not item.recording):
                raise ObserverError(
                    f"--live takes a single recording, which {item.files[0].name} is not. Leave it out."
                )
            if flags.live:
                analyse_live(item.sounds[0], analyser, target, extras)
            else:
                _analyse_session(item, analyser, target, choices, flags.columns, extras)
        except (ModelsUnavailable, BrokenPipeError):
            raise
        except (ObserverError, OSError) as error:
            print(error if isinstance(error, ObserverError) else f"Cannot finish {item.name}: {error}", file=sys.stderr)
            failed = True
    return int(failed)


def analyse_live(path: Path, analyser: "Analyser", target: str | Path | None, extras: Extras = _NO_EXTRAS) -> None:
    """The extras are worked out once the sound has ended, so that they delay no code."""
    from mi_observer.observer_core.audio.files import AudioFile

    paced = analyser.paced(AudioFile(path), terminal.print_live if target != "-" else lambda _: None)
    opinions = _opinions(paced.analysis, analyser, extras)
    if target:
        terminal.write_json(with_opinions(saved_document(paced.analysis, paced.document()), *opinions), target)
    terminal.print_warnings(paced.analysis)
    if target != "-":
        print(f"\n{terminal.printable(path.name)}")
        if any(extras):
            terminal.print_dialogue(paced.analysis, *opinions)
        terminal.print_scores(paced.analysis)


def _analyse_session(
    item: Import, analyser: "Analyser", target: str | Path | None, choices: Choices, columns: str | None, extras: Extras
) -> None:
    analysis, coding = analyser.session(item, choices, columns)
    if any(extras) and analysis.models.get("coder") != analyser.coder_name:
        analysis = analysis.warned(f"The codes came with the file. What was added is from {analyser.coder_name}.")
    opinions = _opinions(analysis, analyser, extras)
    if target:
        terminal.write_json(with_opinions(saved_document(analysis, coding=coding), *opinions), target)
    terminal.print_warnings(analysis)
    if target != "-":
        print(f"\n{terminal.printable(item.files[0].name if len(item.files) == 1 else item.name)}")
        terminal.print_dialogue(analysis, *opinions)
        terminal.print_scores(analysis)
        terminal.print_agreement(analysis, coding)


def _opinions(analysis: Analysis, analyser: "Analyser", extras: Extras) -> tuple[list[Forecast], list[list[Evidence]]]:
    progress, evidence = TerminalProgress(), []
    for row in range(len(analysis.utterances)) if extras.explain else ():
        progress("Explaining the codes", row / len(analysis.utterances))
        evidence.append(analyser.evidence(analysis, row))
    return analyser.forecasts(analysis) if extras.forecast else [], evidence


def _find(flags: argparse.Namespace) -> Found:
    """Each argument has a result of its own, so only a folder's files are paired up by their names."""
    each = [find_imports([path]) for path in flags.files]
    found = Found(
        [item for one in each for item in one.imports],
        [problem for one in each for problem in one.problems],
        [path for one in each for path in one.skipped],
    )
    if flags.recording and found.imports:
        if len(found.imports) > 1 or not found.imports[0].transcript:
            raise ObserverError("--recording goes with one transcript: observer analyze TRANSCRIPT --recording FILE.")
        found.imports[0] = Import(found.imports[0].name, found.imports[0].transcript, flags.recording)
    return found


def _targets(items: list[Import], flags: argparse.Namespace) -> list[str | Path | None]:
    inputs = [path for item in items for path in item.files]
    if flags.json:
        if len(flags.files) > 1 or len(items) > 1:
            raise ObserverError("--json takes one file's result. For several files, use --out DIR.")
        terminal.check_writable(flags.json)
        if Path(flags.json).exists() and any(path.exists() and path.samefile(flags.json) for path in inputs):
            raise ObserverError(f"--json would overwrite the input, {flags.json}. Name another file.")
    if not flags.out:
        return [flags.json] * len(items)
    flags.out.mkdir(parents=True, exist_ok=True)
    taken = {path.name.casefold() for path in inputs if path.resolve().parent == flags.out.resolve()}
    stems = {f"{item.name}.json".casefold() for item in items}
    targets: list[str | Path | None] = []
    for item in items:
        name = f"{item.name}.json"
        if name.casefold() in taken:
            numbered = (f"{item.name}-{number}.json" for number in count(2))
            name = next(name for name in numbered if name.casefold() not in taken | stems)
            print(f"The result for {item.files[0]} goes to {name}, as its own name is taken.", file=sys.stderr)
        taken.add(name.casefold())
        targets.append(flags.out / name)
    return targets
