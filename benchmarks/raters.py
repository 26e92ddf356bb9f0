"""The example of agreement: the AnnoMI sessions that all ten of its experts coded, through `observer agreement`.

    python benchmarks/raters.py AnnoMI-full.csv [--coder FOLDER] [--keep FOLDER] [flags of `observer agreement`]

It works in a library of its own, and leaves yours alone. AnnoMI labels whole turns, so each takes the code of its main
behaviour. Advice, options and negotiation stand as MIA, and "other" as FA, since AnnoMI has neither code.
"""

import argparse
import csv
import os
import sys
import tempfile
from collections import defaultdict
from contextlib import redirect_stdout
from pathlib import Path

from mi_observer.app import cli

PASSPHRASE = "public data, so no secret"
_SUBTYPES = {
    "question": "question_subtype",
    "reflection": "reflection_subtype",
    "therapist_input": "therapist_input_subtype",
}
_CODES = {
    **{"open": "QUO", "closed": "QUC", "simple": "RES", "complex": "REC", "information": "GI", "other": "FA"},
    **dict.fromkeys(("advice", "options", "negotiation"), "MIA"),
    **{"change": "CHANGE", "sustain": "SUSTAIN", "neutral": "FN"},
}


def code_of(row: dict[str, str]) -> str:
    main = row["main_therapist_behaviour"]
    label = (
        row["client_talk_type"]
        if row["interlocutor"] == "client"
        else row[_SUBTYPES[main]]
        if main in _SUBTYPES
        else main
    )
    return _CODES.get(label, "")


def write_tables(corpus: Path, folder: Path) -> list[Path]:
    """One for each session with several experts, with a row for each turn and expert."""
    sessions = defaultdict(list)
    with corpus.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            said = int(row["utterance_id"]), row["interlocutor"], row["utterance_text"]
            sessions[row["transcript_id"]].append((*said, f"Expert {row['annotator_id']}", code_of(row)))
    paths = []
    for name, rows in sessions.items():
        if len({expert for *_, expert, _ in rows}) > 1:
            paths.append(folder / f"AnnoMI {name}.csv")
            with paths[-1].open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([("Line", "Speaker", "Text", "Coder", "Code"), *sorted(rows)])
    return paths


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--coder", metavar="FOLDER", help="the model that --with-model adds")
    parser.add_argument("--keep", metavar="FOLDER", type=Path, help="make the library here, to open it afterwards")
    flags, passed_on = parser.parse_known_args(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        if not (tables := write_tables(flags.corpus, Path(scratch))):
            print(f"No session in {flags.corpus} has several experts. Use AnnoMI's whole file.", file=sys.stderr)
            return 1
        os.environ.update(OBSERVER_HOME=str(flags.keep or Path(scratch, "home")), OBSERVER_PASSPHRASE=PASSPHRASE)
        for table in tables:
            about = ["--client", table.stem, "--kind", "role-play", *["--coder", flags.coder] * bool(flags.coder)]
            with redirect_stdout(sys.stderr):
                if failed := cli.main(["add", str(table), "--keep-rows", *about]):
                    return failed
        if flags.keep:
            print(
                f'To open it, set OBSERVER_HOME={flags.keep} and OBSERVER_PASSPHRASE="{PASSPHRASE}".', file=sys.stderr
            )
        return cli.main(["agreement", *passed_on])


if __name__ == "__main__":
    sys.exit(main())
