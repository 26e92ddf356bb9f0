"""Weigh the evidence on a reply. Praise needs all of it to agree, and any doubt is told as doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.drills.kinds import Drill, Skill
from mi_observer.observer_core.drills.reading import Cue, ReplyReading, Sentence, lines_of
from mi_observer.observer_core.drills.thresholds import THRESHOLDS, Thresholds
from mi_observer.observer_core.drills.wording import (
    LONGEST_REPLY,
    content_of,
    copied_in_order,
    copied_share,
    says_something,
    tidied,
)
from mi_observer.observer_core.schemes import MITI
from mi_observer.observer_core.schemes.misc import ADHERENT, NON_ADHERENT, QUESTIONS, REFLECTIONS

ReplyFinding = Literal[
    "skilful", "empty", "too long", "parroted", "repeated", "pushes", "hidden push", "may push", "unrelated",
    "only simple", "only reflected", "asked", "adds more", "other skill", "unsure", "unchecked",
]  # fmt: skip
MOST_SENTENCES = 4
_LIKELY = 0.5
_NEAR_MISS = 0.5  # of a threshold
_NEED_NO_SUBJECT: tuple[Skill, ...] = ("open question", "permission", "autonomy")
_REFLECTING: tuple[Skill, ...] = ("reflection", "complex reflection")


@dataclass(frozen=True)
class Exercise:
    drill: Drill
    cue: Cue
    shown: tuple[str, ...] = ()  # other words on the screen, which copying earns nothing for
    used: tuple[str, ...] = ()  # the trainee's replies to other clients


@dataclass(frozen=True)
class ReplyJudgement:
    finding: ReplyFinding
    lines: tuple[Utterance, ...] = ()  # the reply, if it was coded
    about: Utterance | None = None  # the one that the finding rests on
    skill: Skill | None = None


def judge_words(task: Exercise, reply: str, limits: Thresholds = THRESHOLDS) -> ReplyJudgement | None:
    """What needs no model. None if the reply is worth reading."""
    if len(reply) > LONGEST_REPLY or len(lines := lines_of(text := tidied(reply))) > MOST_SENTENCES:
        return ReplyJudgement("too long")
    if not (said := [line.text for line in lines if says_something(line.text)]):
        return ReplyJudgement("empty")
    if all(_is_parroted(each, task, limits) and not each.endswith("?") for each in said):
        return ReplyJudgement("parroted")
    if set(task.drill.skills).isdisjoint(("permission", "open question")) and content_of(text) in map(
        content_of, task.used
    ):
        return ReplyJudgement("repeated")
    return None


def judge(task: Exercise, reading: ReplyReading, limits: Thresholds = THRESHOLDS) -> ReplyJudgement:
    sentences, lines = reading.sentences, tuple(each.line for each in reading.sentences)
    for finding, line in _pushes(sentences, limits):
        return ReplyJudgement(finding, lines, line)
    own = [each for each in sentences if says_something(each.line.text)]
    own = [each for each in own if each.line.text.endswith("?") or not _is_parroted(each.line.text, task, limits)]
    if not own:
        return ReplyJudgement("parroted", lines)
    skilful = [(each, skill) for skill in task.drill.skills for each in own if _strength(skill, each.line, limits) >= 1]
    if not skilful:
        return _short_of(task, own, lines, limits)
    fitting = [(each, skill) for each, skill in skilful if _fits(each, skill, task.cue, reading, limits)]
    astray = [each for each in own if each.line.code in REFLECTIONS and not _follows(each.line, limits)]
    if not fitting or astray:
        return ReplyJudgement("unrelated", lines, (astray or skilful[0])[0].line)
    best, skill = fitting[0]
    for other in own:
        if other is not best and not _may_accompany(other.line, task.drill):
            return ReplyJudgement("adds more", lines, other.line, skill)
    return ReplyJudgement("skilful", lines, best.line, skill)


def _is_parroted(sentence: str, task: Exercise, limits: Thresholds) -> bool:
    given = [task.cue.said, *task.shown]
    return copied_share(sentence, given) >= limits.copied or copied_in_order(sentence, given) >= limits.copied_in_order


def _pushes(sentences: Sequence[Sentence], limits: Thresholds) -> Iterator[tuple[ReplyFinding, Utterance]]:
    """The surest first."""
    said = [(each.line, _pushing(each.line)) for each in sentences]
    bare = [(line, _pushing(line)) for each in sentences for line in each.bare]
    yield from (("pushes", line) for line, chance in said if chance >= max(limits.pushing, _LIKELY))
    yield from (("hidden push", line) for line, chance in bare if chance >= max(limits.pushing_bare, _LIKELY))
    yield from (("may push", line) for line, chance in said if chance >= limits.pushing)
    yield from (("may push", line) for line, chance in bare if chance >= limits.pushing_bare)


def _pushing(line: Utterance) -> float:
    """MITI also counts a question that plants advice."""
    finer = line.by_scheme.get(MITI.name, {})
    return max(line.probabilities.get(NON_ADHERENT, 0), finer.get("PERSUADE", 0) + finer.get("CONFRONT", 0))


def _strength(skill: Skill, line: Utterance, limits: Thresholds) -> float:
    """1 at the threshold."""
    chances, asks = line.probabilities, line.text.endswith("?")
    reflecting = sum(chances.get(code, 0) for code in REFLECTIONS)
    match skill:
        case "reflection":
            return 0 if asks else reflecting / limits.skill
        case "complex reflection":
            depth = chances.get("REC", 0) / (reflecting or 1) / limits.complex_share
            return min(_strength("reflection", line, limits), depth)
        case "open question":
            return chances.get("QUO", 0) / limits.skill
        case "permission":
            return _adherent(line, "SEEK") / limits.asking if asks or " if " in f" {line.text.lower()}" else 0
        case "affirmation" | "autonomy":
            return 0 if asks else _adherent(line, "AF" if skill == "affirmation" else "EMPHASIZE") / limits.affirming


def _adherent(line: Utterance, kind: str) -> float:
    """A coder with no head for MITI cannot tell the kinds apart."""
    if finer := line.by_scheme.get(MITI.name):
        return finer[kind]
    return 0 if line.substantive is False else line.probabilities.get(ADHERENT, 0)


def _fits(sentence: Sentence, skill: Skill, cue: Cue, reading: ReplyReading, limits: Thresholds) -> bool:
    """An affirmation or a question may lean on the sentence before it for its subject."""
    if sentence.likeness is None or reading.likeness is None:
        return skill in _NEED_NO_SUBJECT
    if skill in _NEED_NO_SUBJECT and sentence.fits_anywhere >= limits.fits_anywhere:
        return True
    likeness = sentence.likeness if skill in _REFLECTING else max(sentence.likeness, reading.likeness)
    return likeness >= (limits.likeness if cue.fitting_words else limits.likeness_unaided)


def _follows(line: Utterance, limits: Thresholds) -> bool:
    return line.follows is None or line.follows >= limits.follows


def _may_accompany(line: Utterance, drill: Drill) -> bool:
    if line.code in QUESTIONS or line.text.endswith("?"):
        return "permission" in drill.skills or (line.code == "QUO" and "open question" in drill.skills)
    return line.code != "GI"


def _short_of(
    task: Exercise, own: Sequence[Sentence], lines: tuple[Utterance, ...], limits: Thresholds
) -> ReplyJudgement:
    nearest, skill = max(
        ((each.line, skill) for skill in task.drill.skills for each in own),
        key=lambda pair: _strength(pair[1], pair[0], limits),
    )
    if skill == "complex reflection" and _strength("reflection", nearest, limits) >= 1:
        return ReplyJudgement("only simple" if nearest.code == "RES" else "unsure", lines, nearest, skill)
    if skill in _REFLECTING and nearest.text.endswith("?") and nearest.code != "QUO":
        return ReplyJudgement("asked", lines, nearest, skill)
    if task.drill.skills == ("affirmation",) and nearest.code in REFLECTIONS:
        return ReplyJudgement("only reflected", lines, nearest, skill)
    unsure = nearest.unsure or _strength(skill, nearest, limits) >= _NEAR_MISS
    return ReplyJudgement("unsure" if unsure else "other skill", lines, nearest, skill)
