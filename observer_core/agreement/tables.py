"""A comparison as tables: for a person to read, and for a paper's appendix."""

from collections.abc import Iterator, Sequence

from mi_observer.observer_core.agreement.calibration import Calibration
from mi_observer.observer_core.agreement.comparison import Comparison, Judged, LineAgreement
from mi_observer.observer_core.agreement.statistics import Coefficient
from mi_observer.observer_core.agreement.work import code_names

Texts = list[list[str]]  # the headings, and then the rows
AgreementRow = dict[str, str | float | None]


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def heading(comparison: Comparison) -> str:
    counts = count_of(len(comparison.coders), "coder"), count_of(len(comparison.shared), "session")
    return f"{comparison.scheme.title}: {counts[0]} on {counts[1]}"


def method(comparison: Comparison) -> str:
    """What a paper must say of the figures."""
    return (
        "ICC(2,1): two-way random effects, absolute agreement, single measure, with a 95% interval (Shrout and Fleiss "
        f"1979), on the sessions that every coder has a figure for. Counts are by {comparison.scheme.rules[0]}. "
        "Bands are Cicchetti's (1994): poor below 0.40, fair below 0.60, good below 0.75, and then excellent. "
        "In brackets are the bands that the interval reaches."
    )


def measure_table(comparison: Comparison) -> Texts:
    names = list(comparison.names.values())
    rows = [["Measure", "Kind", "Sessions", "ICC", "95% interval", "Band", *(f"Mean, {name}" for name in names)]]
    for each in comparison.measures.values():
        found, measure = each.icc, each.measure
        figures = [str(found.n), found.value_text, found.interval_text, found.band_text]
        rows.append([measure.label, measure.kind.title(), *figures, *(measure.text(each.means.get(n)) for n in names)])
    return rows


def lines_words(lines: LineAgreement) -> str:
    if not lines.lines:
        return f"No line of the {lines.role}'s was coded by {'both' if len(lines.coders) == 2 else 'all'} of them."
    share = f"{lines.same:,} of {count_of(lines.lines, 'line')} ({lines.same / lines.lines:.0%})"
    who = "The same code" if len(lines.coders) == 2 else "The same code from everyone"
    return f"{lines.statistic} {lines.kappa}. {who} on {share}; {lines.blind:,} coded blind."


def confusion_table(comparison: Comparison, lines: LineAgreement) -> Texts:
    """The first coder is in the rows."""
    codes, counts = list(code_names(comparison.scheme, lines.role)), lines.confusion
    return [["", *codes], *([one, *(str(counts.get((one, other), "")) for other in codes)] for one in codes)]


def class_table(members: Sequence[Calibration]) -> Texts:
    headings = ["Coder", "Sessions", "Lines", "The same", "Kappa", "95% interval", "Band", "Globals within 1"]
    rows = [[*headings, "Commonest difference"]]
    for each in members:
        lines, (near, rated) = each.lines, each.ratings_within_one
        counts = str(len(each.comparison.shared)), str(lines.lines)
        same = f"{lines.same / lines.lines:.0%}" if lines.lines else "–"
        kappa = lines.kappa.value_text, lines.kappa.interval_text, lines.kappa.band or ""
        rows.append(
            [each.coder.name, *counts, same, *kappa, f"{near} of {rated}" if rated else "–", each.commonest_slip]
        )
    is_rated = any(each.comparison.scheme.ratings for each in members)
    return rows if is_rated else [[*row[:-2], row[-1]] for row in rows]


def votes_words(judged: Judged, most_names: int = 2) -> str:
    named = {code: ", ".join(names) if len(names) <= most_names else len(names) for code, names in judged.votes.items()}
    return "; ".join(f"{code} ({who})" for code, who in named.items())


def records(comparison: Comparison) -> Iterator[AgreementRow]:
    """One for each coefficient."""

    def record(kind: str, measure: str, statistic: str, found: Coefficient, of: str) -> AgreementRow:
        low, high = found.interval or (None, None)
        about: AgreementRow = {"scheme": comparison.scheme.name, "coders": "; ".join(comparison.names.values())}
        about |= {"kind": kind, "measure": measure, "statistic": statistic, "value": found.value}
        return about | {"low": low, "high": high, "band": found.band, "n": found.n, "unit": of, "remark": found.remark}

    for each in comparison.measures.values():
        yield record(each.measure.kind, each.measure.key, "ICC(2,1)", each.icc, "sessions")
    for role, lines in comparison.lines.items():
        yield record("lines", role, lines.statistic, lines.kappa, "lines")


def figure_records(comparison: Comparison) -> Iterator[AgreementRow]:
    """What the ICCs were taken on, so that anyone can work them out again."""
    for key, each in comparison.measures.items():
        for session, figures in each.figures.items():
            for name, value in zip(comparison.names.values(), figures, strict=True):
                yield {"measure": key, "session": session, "coder": name, "value": value}


def confusion_records(comparison: Comparison) -> Iterator[AgreementRow]:
    """Of two coders."""
    for role, lines in comparison.lines.items():
        for (one, other), count in sorted(lines.confusion.items()):
            who: AgreementRow = {"role": role, "first_coder": lines.coders[0], "second_coder": lines.coders[1]}
            yield who | {"first_code": one, "second_code": other, "lines": count}
