"""Do reading and exporting grow at most linearly? Compares a usual transcript with one ten times as long.

    python benchmarks/formats.py [--turns 300] [--only read]

The dialogue is made up, and no model runs. Exits with 1 if anything grows more than the allowance.
"""

import argparse
import sys
import tempfile
import time
import timeit
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import docx
from fpdf import FPDF

from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.formats.export import FORMATS, export
from mi_observer.observer_core.formats.preparing import Dialogue, prepare
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.formats.with_sound import aligned

ALLOWANCE = 12  # ten times, and room for noise
SAID = (
    ("Ann Lee", "You have thought about this on {n} days. What would you like to be different, if you could choose?"),
    ("Rob Hay", "I want to stop, but I had {n} last month. It's how I get through my shift, and I hate that."),
)
SHAPES = {
    "typed.txt": ("", "{name}: {text}\n"),
    "otter.txt": ("", "{name}  {start}\n{text}\n\n"),
    "teams.vtt": ("WEBVTT\n\n", "{start}.000 --> {start}.900\n<v {name}>{text}</v>\n\n"),
    "page.html": ("<html>", "<p><b>{name}:</b> {text}</p>\n"),
    "rich.rtf": ("{\\rtf1 ", "{name}: {text}\\par\n"),
    "lines.jsonl": ("", '{{"speaker": "{name}", "start": "{start}", "text": "{text}"}}\n'),
    "table.csv": ("time,speaker,text\n", '{start},{name},"{text}"\n'),
}


def read(path: Path) -> Dialogue:
    return prepare(read_transcript(path))


def jobs(folder: Path, turns: int) -> dict[str, Callable[[], object]]:
    rows = [
        {
            "name": SAID[n % 2][0],
            "text": SAID[n % 2][1].format(n=n),
            "start": f"{n // 360}:{n // 6 % 60:02}:{n % 6}0",
        }
        for n in range(turns)
    ]
    for name, (top, each) in SHAPES.items():
        (folder / name).write_text(top + "".join(each.format(**row) for row in rows), encoding="utf-8")
    document = docx.Document()
    for row in rows:
        document.add_paragraph("{name}  {start}\n{text}".format(**row))
    document.save(str(folder / "teams.docx"))
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("helvetica", size=8)
    for row in rows:
        pdf.cell(0, 5, "{name}: {text}".format(**row), new_x="LMARGIN", new_y="NEXT")
    pdf.output(str(folder / "pages.pdf"))
    timed = read(folder / "table.csv")
    lines = tuple(replace(line, code="QUO" if line.role == "therapist" else "CHANGE") for line in timed.utterances)
    analysis = Analysis(lines, timed.duration, {"speech": "none"})
    for kind in (".xlsx", ".json"):
        export(folder / f"own{kind}", analysis)
    return {
        **{f"write {kind}": partial(export, folder / f"own{kind}", analysis, overwrite=True) for kind in FORMATS},
        **{
            f"read {name}": partial(read, folder / name)
            for name in (*SHAPES, "teams.docx", "pages.pdf", "own.xlsx", "own.json")
        },
        "align": partial(
            aligned,
            read(folder / "typed.txt"),
            replace(analysis, utterances=tuple(line for line in lines if line.id % 9)),
        ),
    }


def seconds(usual: Callable[[], object], long: Callable[[], object]) -> tuple[float, float]:
    """The least CPU time of each. They take turns, for equally long, so that a busy spell falls on both."""
    usual()  # pays for imports
    timer = partial(timeit.timeit, timer=time.process_time)
    times, began = list[tuple[float, float]](), time.monotonic()
    while len(times) < 3 or time.monotonic() < began + 3:
        times.append((timer(usual, number=10) / 10, timer(long, number=1)))
    return min(each for each, _ in times), min(each for _, each in times)


def megabytes(job: Callable[[], object]) -> float:
    """The peak of Python's memory."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=300, help="in the usual transcript, of about 50 minutes")
    parser.add_argument("--only", default="", help="the jobs whose names begin with this")
    flags = parser.parse_args()
    turns, worst = flags.turns, 0.0
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        usual, long = jobs(Path(first), turns), jobs(Path(second), 10 * turns)
        for name in (name for name in usual if name.startswith(flags.only)):
            (before, after), size = seconds(usual[name], long[name]), megabytes(long[name])
            slower, larger = after / before, size / megabytes(usual[name])
            print(f"{name:<16}{after:7.2f} s, {slower:4.1f} times{size:9.1f} MB, {larger:4.1f} times", flush=True)
            worst = max(worst, slower, larger)
    return int(worst > ALLOWANCE)


if __name__ == "__main__":
    sys.exit(main())
