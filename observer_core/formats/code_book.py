"""The columns of a study's tables, and what each means."""

from collections.abc import Iterator
from typing import NamedTuple

from mi_observer.observer_core.agreement.measures import SessionMeasure, measures_of, roles_of
from mi_observer.observer_core.agreement.work import ENOUGH_CODED, code_names
from mi_observer.observer_core.review.coders import CAPACITIES
from mi_observer.observer_core.schemes import MISC, MITI, SCHEMES
from mi_observer.observer_core.schemes.scheme import Scheme


class Column(NamedTuple):
    column: str
    type: str
    meaning: str
    values: str = ""
    missing: str = ""  # what NA means there


_YES_OR_NO = "1 = yes; 0 = no"
_UNTIMED = "The session has no times"
_SESSION = Column("session", "text", "The letter s, and then the session's id in the library")
_CODER = (
    Column(
        "coder", "text", "Who coded. People are numbered anew in each export", "model; consensus; coder_1 and so on"
    ),
    Column(
        "coder_kind", "text", "Their part in this session", "; ".join(("model", "consensus", *CAPACITIES, "person"))
    ),
)
_CODER_NAME = Column("coder_name", "text", "The coder's name")


def line_columns(words: bool, identified: bool) -> list[Column]:
    text = "What was said. An apostrophe is put before a first =, +, - or @, so that no spreadsheet runs it"
    return [
        _SESSION,
        Column("line", "integer", "The line's place in the session, from 1"),
        *_CODER,
        *[_CODER_NAME] * identified,
        Column("role", "text", "Who spoke", "therapist; client; other"),
        Column("start", "number", "Seconds from the start of the recording", missing=_UNTIMED),
        Column("end", "number", "Seconds from the start of the recording", missing=_UNTIMED),
        Column("words", "integer", "How many words the line has"),
        *[Column("text", "text", text, missing="The session's words have expired")] * words,
        *(column for scheme in SCHEMES.values() for column in _of_a_line(scheme)),
    ]


def session_columns(identified: bool) -> list[Column]:
    named = [
        _CODER_NAME,
        Column("clinician_name", "text", "The clinician's name", missing="Not given"),
        Column("client_code", "text", "The code under which the client is filed", missing="Not given"),
        Column("date", "date", "The day of the session", "YYYY-MM-DD"),
        Column("target", "text", "The target behaviour: this coder's, or else the session's", missing="Not given"),
    ]
    return [
        _SESSION,
        *_CODER,
        Column("clinician", "text", "Numbered anew in each export", "clinician_1 and so on", "Not given"),
        Column("client", "text", "Numbered anew in each export", "client_1 and so on", "Not given"),
        *named * identified,
        Column("kind", "text", "What kind of session it was", "real; role-play"),
        Column("minutes", "number", "The whole session's length", missing=_UNTIMED),
        Column("model", "text", "The model that coded the session", missing="Not known"),
        *(column for scheme in SCHEMES.values() for column in _of_a_session(scheme)),
    ]


def _of_a_line(scheme: Scheme) -> Iterator[Column]:
    name, title = scheme.name, scheme.title
    codes = "; ".join(
        f"{code} = {said}" for role in roles_of(scheme) for code, said in code_names(scheme, role).items()
    )
    uncoded, absent = "This coder did not code the line in this scheme", f"This coder did not use {title} here"
    yield Column(f"{name}_code", "text", f"This coder's own {title} code", codes, uncoded)
    if scheme is MISC:
        kinds = "substantive = affirming, supporting and the like; procedural = greetings and housekeeping"
        yield Column(f"{name}_kind", "text", "The kind of MIA", kinds, "Another code, or the coder did not say")
    if scheme is MITI:
        meaning = (
            "The volley's place among both people's, from 1. A code counts once in it; CR beats SR, and PWP PERSUADE"
        )
        yield Column(f"{name}_volley", "integer", meaning, missing=f"In no volley, or not counted. Or: {absent}")
    meaning = "Whether the line is in this coder's sample, and not left out of the scores"
    yield Column(f"{name}_counted", "integer", meaning, _YES_OR_NO, absent)
    meaning = "Whether the app hid all other codes while this one was given. An imported code has 0"
    yield Column(f"{name}_blind", "integer", meaning, _YES_OR_NO, "The model's row, or no code")
    yield Column(f"{name}_probability", "number", "The model's, for its code", "0 to 1", "A person's row, or no code")


def _of_a_session(scheme: Scheme) -> Iterator[Column]:
    name, absent = scheme.name, f"This coder did not use {scheme.title} here"
    for side in ("start", "end"):
        meaning = f"The {side} of the part that the figures cover, in seconds"
        yield Column(
            f"{name}_sample_{side}", "number", meaning, missing=f"The whole session, or no times. Or: {absent}"
        )
    yield Column(f"{name}_lines_coded", "integer", "How many lines of that part they coded", missing=absent)
    yield Column(
        f"{name}_lines_blind", "integer", "How many of those they coded blind", missing=f"The model. Or: {absent}"
    )
    for measure in measures_of(scheme):
        yield _of_a_measure(scheme, measure)._replace(column=f"{name}_{measure.key}")


def _of_a_measure(scheme: Scheme, measure: SessionMeasure) -> Column:
    partly = f"Unfinished, or under {ENOUGH_CODED:.0%} of the {measure.role}'s turns coded in {scheme.title}"
    if measure.kind == "count":
        doubt = "The model's allows for its doubt, so it may differ from a tally of its lines"
        return Column("", "integer", f"{measure.label}, counted by {scheme.rules[0]}. {doubt}", missing=partly)
    if measure.kind == "global":
        means = {f"{name} global": mean.ratings for name, mean in scheme.rating_means.items()}
        parts = f", the mean of {' and '.join(means[measure.label])}" if measure.label in means else ""
        return Column("", "number", f"{measure.label}{parts}. The model's is an estimate", "1 to 5", "Not rated")
    formula = scheme.formulas[measure.key]
    top, rest = (
        " + ".join(f"{key} MIA" if key.islower() else key for key in keys) for keys in (formula.top, formula.rest)
    )
    worked = {"percent": f"100 * ({top}) / ({top} + {rest})", "ratio": f"({top}) / ({rest})", "total": top}[
        formula.form
    ]
    meaning = f"{measure.label}: {worked}"
    return Column("", "number", meaning, "0 to 100" if measure.is_percent else "", f"{partly}; or nothing to divide by")
