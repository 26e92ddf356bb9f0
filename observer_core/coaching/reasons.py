"""Why a line has its code: the rule, the client's words that it rests on, and how the nearest other code differs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from textwrap import shorten

from mi_observer.observer_core.coaching.rules import DIFFERENCES, WORDINGS, Wording
from mi_observer.observer_core.coding.cutting import plain
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import NO_CODE, Refinement, Scheme
from mi_observer.observer_core.scores.following import does_not_follow
from mi_observer.observer_core.scores.volleys import only_listens

_LONGEST_QUOTE = 200  # characters
_STEM = 5  # letters
_FILLING = {
    "about", "also", "been", "could", "does", "don't", "from", "going", "gonna", "have", "it's", "just", "kind", "know",
    "like", "maybe", "mean", "mm-hmm", "more", "okay", "really", "right", "some", "sort", "sounds", "that", "that's",
    "them", "then", "there", "they", "thing", "things", "think", "this", "well", "were", "what", "when", "with",
    "would", "yeah", "you're", "you've", "your",
}  # fmt: skip
_CLOSE_CALL = 0.5  # of the chance of the line's own code
_HOW_IT_RESTS = {
    **dict.fromkeys(("RES", "SR"), "It gives back the client's words:"),
    **dict.fromkeys(("REC", "CR"), "It goes beyond the client's words:"),
    **dict.fromkeys(("MIN", "PERSUADE", "CONFRONT"), "It puts your view, where the client had said:"),
    "AF": "It finds something to value in the client's words:",
}
_LEANS = {"CHANGE": "lean toward {}", "SUSTAIN": "lean away from {}", "FN": "take no side on {}"}


@dataclass(frozen=True)
class Reason:
    name: str  # of the code
    rule: str
    rests_on: str  # quotes the client
    nearest: str
    doubt: str

    @property
    def parts(self) -> list[str]:
        return list(filter(None, [self.rule, self.rests_on, self.nearest, self.doubt]))

    @property
    def text(self) -> str:
        return " ".join(self.parts)


def rule_of(scheme: Scheme, key: str) -> str:
    return _wording(scheme, key).rule if key in scheme.keys else ""


def reason_for(lines: Sequence[Utterance], scheme: Scheme = MISC, target: str = "") -> Reason:
    """Of the last line's code. A client's line is always read in MISC, as is any that `scheme` cannot code."""
    line = lines[-1]
    if line.role == "other":
        return Reason("No code", "Only the therapist's and the client's lines are coded.", "", "", "")
    if not line.code:
        return Reason("No code yet", "The model has not read this line yet.", "", "", "")
    if line.role != "therapist" or not scheme.can_score([line]):
        scheme = MISC
    key, chances = scheme.key_of(line), scheme.chances(line)
    others = [each for each in chances if _name(scheme, each) != _name(scheme, key)]
    usual = (other for one, other in DIFFERENCES if one == key and other in scheme.keys)
    rival = max(others, key=chances.__getitem__, default=next(usual, None))
    close = rival is not None and chances.get(rival, 0) >= _CLOSE_CALL * chances.get(key, 1)
    return Reason(
        _name(scheme, key),
        rule_of(scheme, key),
        _client_basis(lines, target) if line.role == "client" else _therapist_basis(lines, key),
        f"The nearest other code is {_name(scheme, rival)}. It would be that if it "
        f"{DIFFERENCES.get((key, rival), _wording(scheme, rival).would_be)}."
        if rival
        else "",
        "The model is unsure of this one, so trust your own ear."
        * (not scheme.is_persons(line) and (scheme.is_unsure(line) or close)),
    )


def words_answered(client_turn: Sequence[Utterance], reply: str) -> int:
    """The place of the line that shares most with the reply, or else of the last that says much."""

    def bearing(place: int) -> tuple[int, bool, int]:
        said = stems(client_turn[place].text)
        return len(said & stems(reply)), len(said) > 1, place

    return max(range(len(client_turn)), key=bearing)


def stems(text: str) -> set[str]:
    """Of the words that say something."""
    return {word[:_STEM] for word in plain(text).split() if len(word) >= _STEM - 1 and word not in _FILLING}


def quoted(text: str, longest: int = _LONGEST_QUOTE) -> str:
    short = shorten(text, longest, placeholder="…")
    return f"“{text[:longest] + '…' if short == '…' else short}”"


def _therapist_basis(lines: Sequence[Utterance], key: str) -> str:
    line = lines[-1]
    if not (turn := _turn_before(lines, "client")):
        return ""
    words = quoted(turn[words_answered(turn, line.text)].text)
    if key != NO_CODE and does_not_follow(line):
        return f"It is worded as one, but may not follow from the client's words: {words}"
    return _HOW_IT_RESTS.get(key, "It comes after the client's words:") + f" {words}"


def _client_basis(lines: Sequence[Utterance], target: str) -> str:
    line = lines[-1]
    leaning = _LEANS[str(line.code)].format(target or "the change")
    asked = _turn_before(lines, "therapist") if only_listens(line) else []
    after = f", in answer to {quoted(asked[-1].text)}," if asked else ""
    return f"The client's words {quoted(line.text)}{after} {leaning}."


def _turn_before(lines: Sequence[Utterance], role: str) -> list[Utterance]:
    back = (line for line in reversed(lines[:-1]) if line.role != "other" and not only_listens(line))
    return list(takewhile(lambda line: line.role == role, dropwhile(lambda line: line.role != role, back)))[::-1]


def _wording(scheme: Scheme, key: str) -> Wording:
    """A behaviour with none of its own borrows that of the one that it most often is."""
    return WORDINGS[scheme.usual[key] if key not in WORDINGS and isinstance(scheme, Refinement) else key]


def _name(scheme: Scheme, key: str) -> str:
    return behaviour.name if (behaviour := scheme.behaviours.get(key)) else "Not coded"
