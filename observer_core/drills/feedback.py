"""A judgement in words for the trainee."""

from dataclasses import dataclass
from typing import Literal

from mi_observer.observer_core.coaching.reasons import quoted, reason_for
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.drills.judge import MOST_SENTENCES, Exercise, ReplyFinding, ReplyJudgement
from mi_observer.observer_core.drills.kinds import MOMENT, Skill
from mi_observer.observer_core.drills.statements import TALK, Statement, Talk
from mi_observer.observer_core.schemes import MISC
from mi_observer.observer_core.schemes.misc import SIMPLE_REFLECTION

ReplyVerdict = Literal["good", "nearly", "unsure", "missed", "unchecked"]
VERDICTS: dict[ReplyVerdict, str] = {
    "good": "Good",
    "nearly": "Nearly",
    "unsure": "Unsure",
    "missed": "Not yet",
    "unchecked": "Not checked",
}
_BEYOND_THE_CODES: tuple[ReplyFinding, ...] = ("hidden push", "may push", "unrelated", "parroted")
_YOUR_EAR = "The real test: would they answer “yes, that's it”?"
_PRAISE: dict[Skill, tuple[str, str]] = {
    "reflection": ("That is a reflection", ""),
    "complex reflection": ("That goes deeper", ""),
    "open question": ("That is an open question", "It leaves the client room to choose what to tell."),
    "permission": ("That asks permission", "The client can say no, and is more likely to listen if they say yes."),
    "affirmation": ("That is an affirmation", "It names something of value in the client."),
    "autonomy": ("That leaves the choice with them", "With nothing to push against, they need not defend their side."),
}
# The verdict, the headline and the detail. {line} is the sentence in question, and {rule} that of its code.
_FINDINGS: dict[ReplyFinding, tuple[ReplyVerdict, str, str]] = {
    "empty": ("missed", "There is nothing to go on", "Say a whole sentence, in English."),
    "too long": (
        "missed",
        "That is too long to check",
        f"Keep to {MOST_SENTENCES} sentences. One is often best.",
    ),
    "parroted": ("missed", "That repeats the words", "Repeating shows that you heard, not that you understood."),
    "repeated": ("missed", "You said that to another client", "Find what is particular to this one."),
    "pushes": ("missed", "That pushes", "The model hears advice, an argument or a judgement in {line}"),
    "hidden push": (
        "missed",
        "There is a push inside that",
        "Taken by itself, the model hears advice or a judgement in {line}",
    ),
    "may push": (
        "unsure",
        "That might come across as a push",
        "The model cannot rule out advice or a judgement in {line} Is it the client's view, or yours?",
    ),
    "unrelated": (
        "unsure",
        "That may not fit what they said",
        "The model cannot tie {line} to this client. Bring in something that is particular to them.",
    ),
    "only simple": ("nearly", "That is still a simple reflection", "It stays with what they said. What lies under it?"),
    "only reflected": (
        "nearly",
        "The model hears a reflection",
        "To make it an affirmation, say outright what is admirable in it, as in “That took…” or “You are…”.",
    ),
    "asked": (
        "nearly",
        "That is a question",
        "A reflection is a statement, and the voice falls at its end. If you meant one, take off the question mark.",
    ),
    "adds more": ("nearly", "Stop a little sooner", "The rest works, and {line} takes the client away from it."),
    "other skill": ("missed", "That is a different move", "{rule}"),
    "unsure": ("unsure", "The model cannot tell", "It may be right, but the model is not sure of {line}"),
    "unchecked": (
        "unchecked",
        "Judge this one yourself",
        "Feedback needs the models, and they are not on this computer yet.",
    ),
}


@dataclass(frozen=True)
class Feedback:
    verdict: ReplyVerdict
    headline: str
    detail: str
    lines: tuple[Utterance, ...] = ()  # the reply, if it was coded
    trusts_the_codes: bool = True  # false where other evidence speaks against them


def feedback_on(task: Exercise, judgement: ReplyJudgement) -> Feedback:
    line, skill = judgement.about, judgement.skill
    reason = reason_for([*task.cue.history, line]) if line else None
    if judgement.finding != "skilful":
        verdict, headline, detail = _FINDINGS[judgement.finding]
        words = {"line": quoted(line.text) if line else "", "rule": reason.rule if reason else ""}
        detail = detail.format(**words)
        return Feedback(verdict, headline, detail, judgement.lines, judgement.finding not in _BEYOND_THE_CODES)
    assert line and skill and reason
    headline, detail = _PRAISE[skill]
    if not detail:
        kind = "The model is unsure whether it is simple or complex." if line.unsure else reason.rule
        further = " To go further, add a feeling or a meaning." * (line.code == SIMPLE_REFLECTION)
        detail = _YOUR_EAR if task.drill is MOMENT else f"{kind} {_YOUR_EAR}{further}"  # a moment shows the rule itself
    elif skill in ("affirmation", "autonomy") and not line.by_scheme and len(task.drill.skills) > 1:
        headline, detail = "That supports the client", reason_for([line], MISC).rule  # the coder cannot say in what way
    return Feedback("good", headline, detail, judgement.lines)


def feedback_on_choice(statement: Statement, chosen: Talk) -> Feedback:
    assert statement.talk
    answer = {"both": "change talk and sustain talk", "neutral": "neither"}.get(statement.talk, TALK[statement.talk])
    half = "both" in (chosen, statement.talk) and "neutral" not in (chosen, statement.talk)
    verdict: ReplyVerdict = "good" if chosen == statement.talk else "nearly" if half else "missed"
    return Feedback(verdict, f"It is {answer.lower()}", statement.why)
