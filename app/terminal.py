"""Results on the terminal."""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from mi_observer.app.wording import ROLE_NAMES, code_words, forecast_words, levels_words, unheard_words
from mi_observer.observer_core.agreement.statistics import cohens_kappa
from mi_observer.observer_core.codes import Role
from mi_observer.observer_core.coding.opinions import Evidence, Forecast, telling
from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance
from mi_observer.observer_core.formats.not_understood import how_much_not_understood, lines_and_gaps
from mi_observer.observer_core.formats.times import clock
from mi_observer.observer_core.schemes import MISC, SCHEMES
from mi_observer.observer_core.schemes.scheme import Scheme
from mi_observer.observer_core.scores.following import DOES_NOT_FOLLOW, does_not_follow
from mi_observer.observer_core.scores.ratings import estimated_ratings
from mi_observer.observer_core.scores.summary import summarise

_MOST_TIMES = 12


def printable(text: str) -> str:
    """A transcript must not steer the terminal, nor stop one that lacks its letters."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    return "".join(filter(str.isprintable, " ".join(text.split()))).encode(encoding, "replace").decode(encoding)


def utterance_line(utterance: Utterance, *, timed: bool = True, live: bool = False, scheme: Scheme = MISC) -> str:
    text = printable(utterance.text)
    time = f"{clock(utterance.start):>7}  " if timed else ""
    return f"{time}{ROLE_NAMES[utterance.role]:<9}  {code_words(utterance, live=live, scheme=scheme):<27}  {text}"


def print_live(utterance: Utterance, scheme: str = "") -> None:
    print(utterance_line(utterance, live=True, scheme=SCHEMES.get(scheme, MISC)), flush=True)


def print_dialogue(analysis: Analysis, forecasts: Sequence[Forecast], evidence: Sequence[Sequence[Evidence]]) -> None:
    margin = " " * (20 if analysis.timed else 11)
    if evidence:
        print("After 'why' are the words that mattered, each with the points that the code loses without it.")
    rows = count()
    for line in lines_and_gaps(analysis):
        if isinstance(line, Unheard):
            print(f"{clock(line.start):>7}{'':42}[{unheard_words(line)}]")
            continue
        row = next(rows)
        print(utterance_line(line, timed=analysis.timed, scheme=SCHEMES[analysis.scheme]))
        if does_not_follow(line):
            print(f"{margin}{DOES_NOT_FOLLOW}")
        if evidence and line.code:
            words = ", ".join(_weighed(word, row) for word in telling(evidence[row]))
            print(f"{margin}why: {printable(words) or 'no one word'}")
        if forecasts:
            print(f"{margin}therapists tend to go on with: {forecast_words(forecasts[row])}")


def _weighed(word: Evidence, row: int) -> str:
    back = row - word.utterance
    where = f", {back} line{'s' * (back > 1)} up" if back else ""
    return f'"{word.word}" ({100 * word.weight:.0f}{where})'


def print_scores(analysis: Analysis) -> None:
    scheme = SCHEMES[analysis.scheme]
    summaries = summarise(analysis.utterances, timed=analysis.timed, scheme=scheme)
    reviewed = sum(line.reviewed for line in analysis.utterances)
    print(f"\nScores (lines reviewed by a person: {reviewed})" if reviewed else "\nScores (unreviewed estimates)")
    if analysis.target:
        whence = ", proposed from the session's words; --target gives another" * analysis.target_proposed
        print(f"  Target: {printable(analysis.target)}{whence}")
    first, *others = summaries.values()
    for name, main in first.scores.items():
        for score in [main, *(other.scores[name] for other in others if other.scores[name].levels)]:
            notes = filter(None, [score.counts_text, score.range_text, levels_words(score)])
            title, value = f"{score.formula.label}, by {score.rule}", printable(score.value_text)
            print(f"  {title:<39}{value:>5}  {'; '.join(notes)}")
    for name, rating in estimated_ratings(scheme, analysis.utterances).items():
        title, (low, high) = f"{scheme.ratings[name]}, estimated", rating.range
        print(f"  {title:<39}{rating.value:>5.1f}  likely {low:.1f} to {high:.1f}; no person's rating")
    if (share := first.therapist_talk_share) is not None:
        print(f"  {'Therapist talk share':<39}{share:>5.0%}  of {'speaking time' if analysis.timed else 'words'}")
    if stretches := analysis.not_understood:
        times = ", ".join(clock(stretch.start) for stretch in stretches[:_MOST_TIMES])
        print(f"\n{how_much_not_understood(analysis)} At {times}{' and later' * (len(stretches) > _MOST_TIMES)}.")


def print_agreement(analysis: Analysis, codes: Mapping[int, str], coder: str, scheme: Scheme = MISC) -> None:
    """Compare the model with a person's codes that came in the file."""
    tables: dict[Role, Counter[tuple[str, str]]] = {}
    for line in analysis.utterances:
        if line.id in codes and line.code and not (line.reviewed or line.chosen) and scheme.can_score([line]):
            modelled = line.code if scheme is MISC else scheme.key_of(line)
            tables.setdefault(line.role, Counter())[codes[line.id], modelled] += 1
    if tables:
        whose = f" ({printable(coder)})" * bool(coder)
        print(f"\nThe model against the file's own {f'{scheme.title} ' * (scheme is not MISC)}codes{whose}")
    for role, table in tables.items():
        same, kappa = sum(lines for (one, other), lines in table.items() if one == other), cohens_kappa(table).value
        ending = "" if kappa is None else f"; kappa {kappa:.2f}"
        print(f"  {ROLE_NAMES[role]:<11}the same on {same} of {table.total()} lines{ending}")


def print_warnings(analysis: Analysis) -> None:
    for warning in analysis.warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)
