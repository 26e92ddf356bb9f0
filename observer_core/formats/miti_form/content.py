"""What the form says, apart from how it is laid out."""

from collections.abc import Iterator
from dataclasses import dataclass

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.miti_form import wording
from mi_observer.observer_core.formats.miti_form.wording import NOTHING
from mi_observer.observer_core.formats.not_understood import length_words
from mi_observer.observer_core.review.coders import MODEL
from mi_observer.observer_core.review.codings import PersonsCoding, codings
from mi_observer.observer_core.review.goals import goal_words
from mi_observer.observer_core.review.reviewed import Reviewed
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.miti_guide import ANCHORS
from mi_observer.observer_core.scores.summary import FEWEST_FOR_A_BAND

SMALL_PRINT = (
    "Behaviours are counted by the rules of the MITI 4.2.1 (Moyers, Manuel and Ernst): each at most once in a volley. "
    "Its thresholds are expert opinion, and one sample is not a test of competence. "
    "The descriptions of the ratings are our own."
)
_ESTIMATE = "Model's estimate"
_FORMULAS = {
    "reflection_to_question": "(SR + CR) / Q",
    "percent_complex_reflections": "CR / (SR + CR)",
    "total_adherent": "Seek + AF + Emphasise",
    "total_non_adherent": "Persuade + Confront",
}
_SHORT_NAMES = {"GI": "GI", "PWP": "PwP", "Q": "Q", "SR": "SR", "CR": "CR", "AF": "AF"}
_SHAKY, _COUNTS_ONLY = 10 * 60, 5 * 60  # seconds
_QUOTED = 160  # characters


@dataclass(frozen=True)
class FormTable:
    title: str
    headings: tuple[str, ...]
    widths: tuple[int, ...]  # hundredths of the page's
    rows: list[tuple[str, ...]]  # a name, its figure, and what goes with it


@dataclass(frozen=True)
class FormContent:
    facts: list[tuple[str, str]]
    source: str  # whose figures they are
    cautions: list[str]
    tables: list[FormTable]
    comments_title: str
    comments: list[tuple[str, str]]  # a heading, and paragraphs


def form_of(coding: PersonsCoding, now: Reviewed, details: Details, *, had_sound: bool, wordless: bool) -> FormContent:
    """It quotes the session as it is `now`: a finished coding's lines may hold a name that has been edited out."""
    others = [each.coder.name for each in codings(now) if each.coder.id != coding.coder.id]
    target = coding.target if coding.begun else details.target_behaviour
    facts = {
        "Clinician": details.clinician,
        "Coder": wording.coder_words(coding),
        "Session": f"{details.session_id}, {details.kind}" + f", client {details.client}" * bool(details.client),
        "Method": wording.method_words(coding),
        "Session date": details.date and wording.day_words(details.date),
        "Coded on": wording.state_words(coding),
        "Sample": wording.sample_words(coding),
        "Target": target or "None named" + ", or no longer kept" * wordless,
    }
    cautions = [*rating_cautions(coding, bool(target) or wordless), *_gaps(coding)]
    cautions += ["The session has no sound, so it was coded from the words alone."] * (not had_sound)
    cautions += ["The session's words have expired, and the comments with them."] * wordless
    cautions += [f"Also coded or rated by {', '.join(others)}. None of that is on this form."] * bool(others)
    return FormContent(
        [(name, text or NOTHING) for name, text in facts.items()],
        _source(coding),
        cautions,
        [_globals(coding), _counts(coding), _scores(coding)],
        f"Comments by {coding.coder.name}",
        [] if wordless else list(_comments(coding, now)),
    )


def rating_cautions(coding: PersonsCoding, has_target: bool) -> Iterator[str]:
    if not has_target:
        yield "With no target behaviour, Cultivating change talk and Softening sustain talk do not apply."
    if coding.reviewed.timed and (lines := coding.reviewed.scored()):
        seconds = (max(line.end for line in lines) - lines[0].start) / SAMPLE_RATE
        if seconds < _SHAKY:
            use = "go by the counts alone" if seconds < _COUNTS_ONLY else "treat the global ratings with caution"
            yield f"The sample is only {length_words(seconds)} long, so {use}."


def _source(coding: PersonsCoding) -> str:
    name, draft = coding.coder.name, "DRAFT: this coding is not finished. " * (coding.begun and not coding.finished)
    done = f"{name} coded {coding.coded} of the clinician's {coding.lines} lines"
    if coding.coder == MODEL:
        return "Every figure here is a model's estimate. No person coded or rated any of it."
    if coding.basis == "coded":
        return f"{draft}{name} coded all {coding.lines} of the clinician's lines. No figure here is an estimate."
    if coding.basis == "incomplete":
        return f"{draft}{done}. The counts lack the rest, so no score is worked out from them."
    return f"{draft}{done}, and a model the rest. So the counts, and the scores made from them, are estimates."


def _gaps(coding: PersonsCoding) -> Iterator[str]:
    reviewed = coding.reviewed
    if unheard := sum(each.end - each.start for each in reviewed.not_understood if reviewed.in_sample(each)):
        yield f"Speech in the sample that was not understood, and not coded: {length_words(unheard / SAMPLE_RATE)}."
    if left_out := sum(line.not_mi for line in reviewed.lines if reviewed.in_sample(line.said)):
        yield f"Lines of the sample that were left out as not MI: {left_out}."
    if erased := sum(not coding.sample or each.overlaps(*coding.sample) for each in reviewed.of("erase")):
        yield f"Passages of the sample that have been erased, and are in no count: {erased}."


def _globals(coding: PersonsCoding) -> FormTable:
    estimates = wording.estimates_in(coding)
    rows: list[tuple[str, ...]] = []
    for name, title in MITI.ratings.items():
        if rating := coding.ratings.get(name):
            rows.append((title, f"{rating} of 5", ANCHORS[name][rating - 1], "Rated by a person"))
        elif estimate := estimates.get(name):
            likely = "Likely {:.1f} to {:.1f}. This is no person's rating.".format(*estimate.range)
            rows.append((title, f"about {estimate.value:.1f}", likely, _ESTIMATE))
        else:
            rows.append((title, NOTHING, "Not rated", ""))
    return FormTable("Global ratings", ("Global", "Rating", "Which means", "Source"), (24, 12, 44, 20), rows)


def _counted_by(coding: PersonsCoding) -> str:
    estimate = "Partly estimated" if coding.coded else _ESTIMATE
    return {"coded": "Coded by a person", "estimated": estimate, "incomplete": "Incomplete"}[coding.basis]


def _counts(coding: PersonsCoding) -> FormTable:
    rows: list[tuple[str, ...]] = [
        (name + f" ({_SHORT_NAMES.get(code)})" * (code in _SHORT_NAMES), wording.count_words(coding, code), source)
        for code, name in MITI.names.items()
        for source in [_counted_by(coding)]
    ]
    return FormTable("Behaviour counts", ("Behaviour", "Count", "Source"), (36, 44, 20), rows)


def _scores(coding: PersonsCoding) -> FormTable:
    rows: list[tuple[str, ...]] = []
    for name, mean in MITI.rating_means.items():
        value, (fair, good) = coding.reviewed.global_means.get(name), mean.levels
        verdict = "" if value is None else "Good" if value >= good else "Fair" if value >= fair else "Below fair"
        title = f"{name} global\nMean of {' and '.join(map(str.title, mean.ratings))}"
        source = "Rated by a person" * (value is not None)
        rows.append((title, wording.mean_words(coding, name), f"{fair:.1f}", f"{good:.1f}", verdict, source))
    for name, formula in MITI.formulas.items():
        levels = map(formula.text, formula.levels) if formula.levels else (NOTHING, NOTHING)
        title, figure = f"{formula.label}\n{_FORMULAS[name]}", wording.score_words(coding, name, "\n")
        rows.append((title, figure, *levels, _verdict(coding, name), _counted_by(coding)))
    headings = ("Score", "Result", "Fair", "Good", "Threshold met", "Source")
    return FormTable("Summary scores", headings, (31, 16, 8, 8, 17, 20), rows)


def _verdict(coding: PersonsCoding, name: str) -> str:
    score = coding.summary.scores[name]
    if not score.levels or coding.basis == "incomplete":
        return ""
    if score.value is None:
        return f"No {'reflections' if score.formula.is_percent else 'questions'}"
    if score.band:
        return score.band.capitalize()
    return "Too few to judge" if score.top + score.rest < FEWEST_FOR_A_BAND else "Uncertain"


def _comments(coding: PersonsCoding, now: Reviewed) -> Iterator[tuple[str, str]]:
    reviewed = coding.reviewed
    for part in ("strengths", "notes"):
        yield from ((part.title(), entry.text) for entry in reviewed.feedback(part))
    yield from (("Goal", goal_words(goal)) for goal in reviewed.goals)
    for thread in reviewed.threads if now.lines else ():
        said = now.lines[now.row_at(thread[0].start)].said
        quote = said.text if len(said.text) <= _QUOTED else said.text[:_QUOTED].rstrip() + "…"
        where = wording.place_words(now, said.start) + ", outside the sample" * (not reviewed.in_sample(said))
        for entry in (each for each in thread if each.author.id == coding.coder.id):
            reply = f", in reply to {thread[0].author.name}" * (thread[0].author.id != entry.author.id)
            yield f"{where}{reply}: “{quote}”", entry.text
