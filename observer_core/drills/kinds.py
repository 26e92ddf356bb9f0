"""The seven drills: what each asks for, and which statements suit it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from mi_observer.observer_core.drills.statements import Statement

Skill = Literal["reflection", "complex reflection", "open question", "permission", "affirmation", "autonomy"]


@dataclass(frozen=True)
class Drill:
    key: str
    title: str
    summary: str
    task: str
    hint: str  # how to go about it
    skills: tuple[Skill, ...]  # any of them will do; with none, the answer is a choice
    suits: Callable[[Statement], object]
    examples: Callable[[Statement], tuple[str, ...]]
    given_as: str = ""
    given: Callable[[Statement], str] = lambda _: ""  # what the trainee starts from


REFLECT = Drill(
    "reflect",
    "Reflect a statement",
    "Say back what the client means.",
    "Reflect it: say what they mean, in your own words.",
    "Make it a statement, not a question. Try beginning with “You…”, and guess at what they mean or feel.",
    ("reflection",),
    lambda _: True,
    lambda said: (said.simple, said.deeper),
)
DEEPEN = Drill(
    "deepen",
    "Deepen a reflection",
    "Add the feeling or meaning beneath the words.",
    "Go deeper than that: add a feeling or a meaning that they did not put into words.",
    "Ask yourself what it is like to be this person, or what matters to them here, and say that as a statement.",
    ("complex reflection",),
    lambda said: said.simple,
    lambda said: (said.deeper,),
    "A simple reflection",
    lambda said: said.simple,
)
OPEN = Drill(
    "open",
    "Open a closed question",
    "Ask so that the answer is a story.",
    "Ask about the same thing with an open question.",
    "Try beginning with “What”, “How” or “Tell me about”.",
    ("open question",),
    lambda said: said.closed,
    lambda said: (said.opened,),
    "A closed question",
    lambda said: said.closed,
)
SUSTAIN = Drill(
    "sustain",
    "Answer sustain talk",
    "Meet reasons not to change without arguing.",
    "Answer without arguing: reflect their view, or leave the choice with them.",
    "Show that you have understood their side. You can do that without agreeing with it.",
    ("reflection", "autonomy", "affirmation", "open question"),
    lambda said: said.talk == "sustain",
    lambda said: (said.rolling or said.deeper,),
)
PERMISSION = Drill(
    "permission",
    "Ask permission",
    "Ask before you advise.",
    "Ask permission to share it. Keep the advice itself until they have said yes.",
    "Try “Would it be okay if I…?” or “Would you like to hear…?”, and stop there.",
    ("permission",),
    lambda said: said.advice,
    lambda said: (said.asking,),
    "Your advice",
    lambda said: said.advice,
)
AFFIRM = Drill(
    "affirm",
    "Affirm",
    "Name a strength or an effort.",
    "Affirm them: name a strength or an effort that you see in this.",
    "Say what they did, and what it shows about them. “Well done” alone names nothing.",
    ("affirmation",),
    lambda said: said.affirming,
    lambda said: (said.affirming,),
)
SPOT = Drill(
    "spot",
    "Spot change talk",
    "Hear which way the client leans. No typing.",
    "What do you hear?",
    "Change talk is a wish, ability, reason, need, plan or step toward the change. Sustain talk leans the other way.",
    (),
    lambda said: said.talk and said.target,
    lambda _: (),
)
DRILLS = {drill.key: drill for drill in (REFLECT, DEEPEN, OPEN, SUSTAIN, PERMISSION, AFFIRM, SPOT)}

# Not offered as a drill: another try at a moment of a real session, where any skill is welcome.
MOMENT = Drill(
    "moment",
    "Try it again",
    "",
    "What would you say now?",
    "Try a reflection of what the client has just said, an open question or an affirmation.",
    ("reflection", "open question", "affirmation", "permission", "autonomy"),
    lambda _: False,
    lambda _: (),
)
_FOR_STEPS = {
    "arguing": SUSTAIN,
    "persuading": PERMISSION,
    "change_talk": SPOT,
    "closed_questions": OPEN,
    "keep_going": DEEPEN,
}


def drill_for(key: str) -> Drill:
    """By its own key, or by that of a report's next step."""
    return DRILLS.get(key) or _FOR_STEPS.get(key, REFLECT)
