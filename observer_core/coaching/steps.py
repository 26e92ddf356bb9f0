"""Every next step that a report can give, the one that matters most first."""

from collections.abc import Callable
from dataclasses import dataclass

from mi_observer.observer_core.coaching import habits
from mi_observer.observer_core.coaching.habits import HabitSeen
from mi_observer.observer_core.coaching.hearing import REFLECTED, TALK_SHARE, Hearing


@dataclass(frozen=True)
class Step:
    title: str  # it is also the goal of the next session
    advice: str
    cue: str  # short enough for a glance during a session
    measure: str  # the figure that moves when the habit does
    find: Callable[[Hearing], HabitSeen]
    needs_pattern: bool = False  # too grave to say of one line, on a model's word


STEPS = {
    "arguing": Step(
        "Listen where you would argue",
        "People who are argued with defend their side, and believe it more. When you disagree, say their view back "
        "so that they could answer “yes, that's it”: “As you see it, this isn't a problem.”",
        "“As you see it…”",
        "percent_adherent",
        habits.arguing,
        needs_pattern=True,
    ),
    "persuading": Step(
        "Ask for their reasons before you give yours",
        "People are moved most by reasons that they say aloud themselves. Ask “What would be better if you changed?” "
        "If you have advice, first ask “May I suggest something?”, and then what they make of it.",
        "“What would be better if you changed?”",
        "percent_adherent",
        habits.persuading,
        needs_pattern=True,
    ),
    "questions": Step(
        "Reflect before you ask again",
        "A run of questions teaches the client to answer and wait. After an answer, say back what you heard as a "
        "statement, “So evenings are the hard part”, and leave a silence.",
        "Say back what you heard. Then wait.",
        "reflection_to_question",
        habits.questions,
    ),
    "reflecting": Step(
        "Say back what you hear",
        "A client who feels heard says more. Before you inform or ask, put what they told you in one sentence of "
        "your own, “It's been a lot to carry”, and leave a silence.",
        "Say back what you heard. Then wait.",
        "reflection_to_question",
        habits.reflecting,
    ),
    "change_talk": Step(
        "Catch the client's change talk",
        "Change talk grows when it is noticed. When you hear a wish, a reason or a plan, reflect just that part, "
        "“You want to be there for her”, or ask for more: “What makes that matter?”",
        "A wish, a reason, a plan? Say it back.",
        REFLECTED,
        habits.change_talk,
    ),
    "following": Step(
        "Keep your reflections to the client's meaning",
        "“It sounds like” does not make your own view theirs. Before you speak, ask yourself whether the client "
        "could answer “yes, that's it”.",
        "Could they answer “yes, that's it”?",
        "",
        habits.following,
        needs_pattern=True,
    ),
    "deepen": Step(
        "Go one step beyond the client's words",
        "Repeating shows that you heard, and a guess moves things on. Name the feeling or the meaning that they "
        "have not said yet. To “I've tried twice”, you might answer “You're afraid of failing again.”",
        "What do they feel, or mean?",
        "percent_complex_reflections",
        habits.deepen,
    ),
    "talk_share": Step(
        "Leave the client more of the talking",
        "Clients talk themselves into change, and need the time to. Say one thing, in a sentence or two. Then ask "
        "“What do you make of that?”, and wait.",
        "One thing at a time. Then wait.",
        TALK_SHARE,
        habits.talk_share,
    ),
    "closed_questions": Step(
        "Open up your questions",
        "A closed question gets one fact, and an open one gets the story. Begin with “what” or “how”: for “Do you "
        "drink every evening?”, try “What is a usual evening like?”",
        "“What…?” “How…?”",
        "percent_open_questions",
        habits.closed_questions,
    ),
    "affirm": Step(
        "Name a strength that you see",
        "People change more readily when they see what they have to do it with. Name one particular effort or "
        "quality, and begin with “you”: “You kept going through a bad week.”",
        "“You…”, and a particular strength",
        "",
        habits.affirm,
    ),
}
