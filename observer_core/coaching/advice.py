"""Two strengths and one next step, each with the trainee's own lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from mi_observer.observer_core.coaching.habits import HabitSeen
from mi_observer.observer_core.coaching.hearing import Hearing
from mi_observer.observer_core.coaching.points import CoachingPoint, Example
from mi_observer.observer_core.coaching.steps import STEPS
from mi_observer.observer_core.coaching.strengths import STRENGTHS, strengths
from mi_observer.observer_core.dialogue import Unheard, Utterance
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.scheme import Scheme

NO_STRENGTH = "The codes show no strength clearly enough to quote. A person who listens may well hear some."
NO_STEP = "The codes show nothing clear to work on. Choose a goal of your own, or ask your supervisor for one."
_STRENGTHS = 2
_EXAMPLES_OF_A_STRENGTH, _EXAMPLES_OF_A_STEP = 2, 3
_LAST_RESORT = "reflecting"  # nobody should reflect at every turn
_NO_PATTERN = "It may be no habit, but it is a moment to learn from."


@dataclass(frozen=True)
class Coaching:
    strengths: tuple[CoachingPoint, ...]
    step: CoachingPoint | None
    mended: dict[str, bool]  # by step: False for a habit that shows, True for one that is clearly absent
    figures: dict[str, str]  # by step: the whole session's figure, in words

    @property
    def points(self) -> tuple[CoachingPoint, ...]:
        return (*self.strengths, *filter(None, [self.step]))


def coach(
    lines: Mapping[int, Utterance],
    *,
    timed: bool,
    scheme: Scheme = MISC,
    target: str = "",
    gaps: Sequence[Unheard] = (),
) -> Coaching:
    """`lines` are those that are scored, by row. Nothing is said to be missing across one of the `gaps`."""
    heard = Hearing(lines, timed, scheme, target, gaps)
    found = {key: step.find(heard) for key, step in STEPS.items()}
    mended = {key: not each.is_pattern for key, each in found.items() if each.is_pattern or each.is_mended}
    by_measure = {measure: heard.figure(measure) for measure in {step.measure for step in STEPS.values()}}
    figures = {key: by_measure[step.measure] for key, step in STEPS.items()}
    step = _step(heard, found, figures)
    pushes = found["arguing"].is_pattern or found["persuading"].is_pattern
    return Coaching(_strengths(heard, step, pushes), step, mended, figures)


def next_goal_words(given: str, by: str, step: CoachingPoint | None) -> str:
    """A goal that a person has `given` comes before the step."""
    if given:
        return "Goal for next time" + f", from {by}" * bool(by) + f": {given}"
    return "This step is your goal for the next session." if step else ""


def _step(heard: Hearing, found: Mapping[str, HabitSeen], figures: Mapping[str, str]) -> CoachingPoint | None:
    """The first habit that shows. Where none does, a single moment, of a skill that is not yet plainly there."""
    patterns = [key for key, each in found.items() if each.is_pattern]
    moments = [key for key, each in found.items() if each.examples and not STEPS[key].needs_pattern]
    moments.sort(key=lambda key: (key == _LAST_RESORT, found[key].is_mended))
    if not (key := next(iter(patterns or moments), None)):
        return None
    finding = found[key].finding + f" {_NO_PATTERN}" * (not patterns)
    examples = _apart(found[key].examples, set())[:_EXAMPLES_OF_A_STEP]
    by_turn = (score := heard.scores.get(STEPS[key].measure)) and score.rule == "volley"
    figure = figures[key] and f"In all: {figures[key]}{', counting each once a turn' if by_turn else ''}."
    return CoachingPoint(key, STEPS[key].title, finding, examples, STEPS[key].advice, figure)


def _strengths(heard: Hearing, step: CoachingPoint | None, pushes: bool) -> tuple[CoachingPoint, ...]:
    """No line is both praised and faulted, nor praised twice."""
    used = {row for example in (step.examples if step else ()) for row in example.own}
    found = list(strengths(heard, pushes=pushes, step=step.key if step else ""))
    chosen: list[CoachingPoint] = []
    while len(chosen) < _STRENGTHS:
        families = {STRENGTHS[point.key].family for point in chosen}
        left = [point for point in found if _apart(point.examples, used)]
        if not (best := min(left, key=lambda point: STRENGTHS[point.key].family in families, default=None)):
            break
        found.remove(best)
        chosen.append(replace(best, examples=_apart(best.examples, used)[:_EXAMPLES_OF_A_STRENGTH]))
        used.update(row for example in chosen[-1].examples for row in example.own)
    return tuple(chosen)


def _apart(examples: Sequence[Example], used: set[int]) -> tuple[Example, ...]:
    """Those that share no line with one before them, nor with `used`."""
    kept, used = [], set(used)
    for example in examples:
        if used.isdisjoint(example.rows):
            kept.append(example)
            used.update(example.rows)
    return tuple(kept)
