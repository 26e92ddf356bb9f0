"""`observer miti`: code a session formally, compare people's work, and write the MITI form."""

import argparse
import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from mi_observer.app.commands.model_flags import Commands
from mi_observer.app.terminal import printable
from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.times import clock, parse_time
from mi_observer.observer_core.review.coders import CAPACITIES
from mi_observer.observer_core.schemes import MITI

if TYPE_CHECKING:
    from mi_observer.observer_core.application.formal import Formal
    from mi_observer.observer_core.public.formal import FormalCoding

MitiAction = Callable[[argparse.Namespace, "Formal", "FormalCoding"], object]
_KEYS = {key.lower(): key for key in MITI.keys} | {"emphasise": "EMPHASIZE"}


def register(commands: Commands) -> None:
    parser = commands.add_parser("miti", help="code a session formally, compare coders, and write the MITI form")
    actions = parser.add_subparsers(title="actions", required=True)

    def action(name: str, purpose: str, act: MitiAction) -> argparse.ArgumentParser:
        made = actions.add_parser(name, help=purpose, description=purpose)
        made.add_argument("id", metavar="ID")
        made.set_defaults(run=run, act=act)
        return made

    begin = action("begin", "choose the sample, a random 20 minutes unless told otherwise, and the target", _begin)
    begin.add_argument("--target", metavar="BEHAVIOUR", help='"" for none; without it, the session\'s own')
    begin.add_argument("--as", dest="capacity", choices=CAPACITIES, help="who you are to this session")
    method = begin.add_mutually_exclusive_group(required=True)
    method.add_argument("--blind", action="store_true", help="see no other codes or scores until you finish")
    method.add_argument("--correcting", action="store_true", help="see the model's code for each line")
    sample = begin.add_mutually_exclusive_group()
    sample.add_argument("--seed", type=int, metavar="N", help="repeat a random draw")
    sample.add_argument("--from", dest="start", metavar="MM:SS", help="20 minutes from there")
    sample.add_argument("--same-as", metavar="NAME", help="another coder's sample and target")
    sample.add_argument("--whole", action="store_true", help="the whole session")
    action("show", "print the sample's numbered lines, with your codes and counts", _show)
    code = action("code", "code lines", _code)
    code.add_argument("pairs", nargs="+", metavar="LINE=CODE", help=f"with a code of {', '.join(MITI.keys)}")
    volley = action("volley", "say that a line ends a volley, or take that back", _volley)
    volley.add_argument("line", type=int, metavar="LINE")
    rate = action("rate", "rate globals from 1 to 5, or 0 to take a rating back", _rate)
    rate.add_argument("pairs", nargs="+", metavar="GLOBAL=N", help=f"of {', '.join(MITI.ratings)}")
    comment = action("comment", "comment on a line, or write your strengths or notes", _comment)
    comment.add_argument("on", metavar="LINE|strengths|notes")
    comment.add_argument("paragraphs", nargs="+", metavar="PARAGRAPH")
    finish = action("finish", "finish your coding", lambda flags, _, coding: coding.finish(flags.rest))
    finish.add_argument("--rest", choices=("none", "model"), help="the lines left get no code, or the model's")
    action("reopen", "change your finished coding", lambda _flags, _, coding: coding.reopen())
    compare = action("compare", "print each person's ratings, scores, codes and comments", _compare)
    compare.add_argument("--json", action="store_true", help='as an object with "codings" and "judgements"')
    form = action("form", "write one coder's MITI form", _form)
    form.add_argument("file", metavar="FILE", type=Path, help="ending in .pdf or .docx")
    form.add_argument("--by", metavar="NAME", help='whose, or "model"; without it, the finished coding that counts')
    form.add_argument("--overwrite", action="store_true", help="replace FILE if it is an earlier form")


def run(flags: argparse.Namespace) -> int:
    from mi_observer.app.commands.unlocking import unlocked
    from mi_observer.observer_core.application.formal import Formal
    from mi_observer.observer_core.public.formal import FormalCoding

    with unlocked() as workspace:
        flags.act(flags, formal := Formal.open(workspace, flags.id), FormalCoding(formal))
    return 0


def _begin(flags: argparse.Namespace, formal: "Formal", coding: "FormalCoding") -> None:
    if flags.start is not None and (":" not in flags.start or parse_time(flags.start) is None):
        raise ObserverError("Give --from as minutes and seconds, such as 12:30.")
    if (target := flags.target) is None:
        target = formal.sample_like(flags.same_as)[1] if flags.same_as else formal.session.facts.details.target
        if not (target or flags.same_as):
            raise ObserverError('Name the target behaviour with --target, or pass --target "" if there is none.')
    start = None if flags.start is None else parse_time(flags.start)
    how = {"seed": flags.seed, "same_as": flags.same_as, "whole": flags.whole, "capacity": flags.capacity}
    coding.begin(target, blind=flags.blind, start=start, **how)
    _show(flags, formal, coding)


def _show(_flags: argparse.Namespace, formal: "Formal", _coding: "FormalCoding") -> None:
    from mi_observer.observer_core.application.formal import sample_words

    if not (own := formal.coding).begun:
        raise ObserverError("You have not begun to code this session. Run observer miti begin.")
    print(printable(f"Sample: {sample_words(own)}. Target: {own.target or 'none'}.{' Blind.' * formal.editor.blind}"))
    for line in formal.sheet:
        said, suggested = line.utterance, "/".join(line.suggested) + "?" * line.to_code
        code = f"({line.code})" if line.repeats else line.code or suggested
        time, volley = clock(said.start) * own.reviewed.timed, f"v{line.volley}" * bool(line.volley)
        words = "(words expired)" if formal.session.facts.words_expired else printable(said.text)
        print(f"{line.index + 1:>4} {time:>7} {volley:>4}  {said.role.title():<9}  {code:<11}  {words}")
    print("? marks a line left to code, and brackets a code that its volley does not count.")
    _print_counts(formal)


def _print_counts(formal: "Formal") -> None:
    counts = ", ".join(f"{code} {count}" for code, count in formal.tally.items())
    print(f"{formal.coding.coded} of {formal.coding.lines} lines coded. By volley: {counts}")


def _code(flags: argparse.Namespace, formal: "Formal", coding: "FormalCoding") -> None:
    pairs = _pairs(flags.pairs, "12=CR")
    coding.code({_number(line, "line") - 1: _KEYS.get(code.lower(), code) for line, code in pairs})
    _print_counts(formal)


def _volley(flags: argparse.Namespace, formal: "Formal", coding: "FormalCoding") -> None:
    coding.toggle_volley(flags.line - 1)
    _print_counts(formal)


def _rate(flags: argparse.Namespace, formal: "Formal", coding: "FormalCoding") -> None:
    ratings = {name.lower(): _number(rating, "rating") for name, rating in _pairs(flags.pairs, "empathy=4")}
    with formal.session.changing():  # so that if one is refused, none is saved
        for name, rating in ratings.items():
            coding.rate(name, rating or None)


def _comment(flags: argparse.Namespace, _formal: "Formal", coding: "FormalCoding") -> None:
    text = "\n\n".join(flags.paragraphs)
    if flags.on in ("strengths", "notes"):
        coding.feedback(**{flags.on: text})
    else:
        coding.comment(_number(flags.on, "line") - 1, text)


def _compare(flags: argparse.Namespace, formal: "Formal", _coding: "FormalCoding") -> None:
    from mi_observer.observer_core.public.formal import judgements_in, miti_coding

    if flags.json:
        codings = [asdict(miti_coding(each)) for each in formal.every_coding()]
        for coding in codings:
            scale = SAMPLE_RATE if formal.session.reviewed.timed else 1
            coding["sample"] = coding["sample"] and [edge / scale for edge in coding["sample"]]
            coding["finished"] = coding["finished"] and coding["finished"].isoformat()
        judgements = [asdict(each) for each in judgements_in(formal.session.reviewed)]
        print(json.dumps({"codings": codings, "judgements": judgements}, indent=2))
        return
    authors, overview, lines = formal.side_by_side()
    for row in overview + lines:
        print(printable(row.title) + " (people differ)" * row.differs)
        for person, cell in zip(authors, row.cells, strict=True):
            if cell:
                print(f"    {printable(person.name)}: {printable(cell)}")


def _form(flags: argparse.Namespace, formal: "Formal", _coding: "FormalCoding") -> None:
    from mi_observer.app.commands.unlocking import tell
    from mi_observer.observer_core.application.sharing import Sharing

    coder = formal.save_form(flags.by, flags.file, overwrite=flags.overwrite)
    tell(f"Saved the form of {coder.name}. {Sharing.NOT_ENCRYPTED}")


def _pairs(typed: list[str], example: str) -> list[tuple[str, str]]:
    if wrong := [each for each in typed if "=" not in each]:
        raise ObserverError(f"{wrong[0]} has no equals sign. Write it as in {example}.")
    return [(name.strip(), value.strip()) for name, _, value in (each.partition("=") for each in typed)]


def _number(typed: str, what: str) -> int:
    if not (typed.isascii() and typed.isdigit() and len(typed) < 10):
        raise ObserverError(f"{typed or 'Nothing'} is not a {what}'s number.")
    return int(typed)
