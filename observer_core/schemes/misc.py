"""MISC 2.5, grouped into eleven codes (Xiao et al. 2016). Every utterance's own `code` is one of these."""

from collections.abc import Mapping

from mi_observer.observer_core.codes import Code
from mi_observer.observer_core.dialogue import Utterance
from mi_observer.observer_core.schemes.scheme import NO_CODE, Behaviour, Formula, Scheme

SIMPLE_REFLECTION: Code = "RES"
COMPLEX_REFLECTION: Code = "REC"
CLOSED_QUESTION: Code = "QUC"
REFLECTIONS = (COMPLEX_REFLECTION, SIMPLE_REFLECTION)
QUESTIONS = ("QUO", CLOSED_QUESTION)
CHANGE_TALK = ("CHANGE",)
ABOUT_THE_TARGET = ("CHANGE", "SUSTAIN")
KEEP_GOING = ("FA",)
NEUTRAL: Code = "FN"
ADHERENT: Code = "MIA"
NON_ADHERENT: Code = "MIN"
_KINDS_OF_ADHERENT = {True: "substantive", False: "procedural", None: ADHERENT}


def misc_key(code: str, substantive: bool | None) -> str:
    return _KINDS_OF_ADHERENT[substantive] if code == ADHERENT else code


class _Misc(Scheme):
    def key_of(self, line: Utterance) -> str:
        return misc_key(line.code or NO_CODE, line.substantive)

    def chances(self, line: Utterance) -> Mapping[str, float]:
        chances = self._stated_chances(line)
        if line.reviewed or not line.narrowed_to:
            return chances
        left = {key: chances.get(key, 0.0) if line.probabilities else 0.0 for key in line.narrowed_to}
        total = sum(left.values())
        return {key: chance / total if total else 1 / len(left) for key, chance in left.items()}

    def _stated_chances(self, line: Utterance) -> Mapping[str, float]:
        if line.reviewed or not line.code or not any(line.probabilities.values()):
            return {self.key_of(line): 1.0}
        chances: dict[str, float] = {code: chance for code, chance in line.probabilities.items() if code != ADHERENT}
        if adherent := line.probabilities.get(ADHERENT):
            # Its kind is known only for a line that was given that code. For the rest it is a toss-up.
            share = 0.5 if line.substantive is None else float(line.substantive)
            chances |= {"substantive": adherent * share, "procedural": adherent * (1 - share)}
        return chances


MISC: Scheme = _Misc(
    name="misc",
    title="MISC",
    behaviours={
        "RES": Behaviour("RES", "Simple reflection", "Simple", "green"),
        "REC": Behaviour("REC", "Complex reflection", "Complex", "teal"),
        "QUC": Behaviour("QUC", "Closed question", "Closed", "indigo"),
        "QUO": Behaviour("QUO", "Open question", "Open", "blue"),
        "GI": Behaviour("GI", "Giving information", "Info", "brown"),
        "FA": Behaviour("FA", "Facilitate", "Facilitate", "grey"),
        "MIA": Behaviour("MIA", "MI-adherent", "", "purple"),  # from a table that does not say which kind
        "substantive": Behaviour("MIA", "MI-adherent", "Adherent", "purple", substantive=True),
        "MIN": Behaviour("MIN", "MI non-adherent", "Non-adherent", "red"),
        "procedural": Behaviour("MIA", "Procedural", "Procedural", "grey", substantive=False),
        "CHANGE": Behaviour("CHANGE", "Change talk", "Change talk", "pink", "client"),
        "SUSTAIN": Behaviour("SUSTAIN", "Sustain talk", "Sustain talk", "orange", "client"),
        "FN": Behaviour("FN", "Neutral", "Neutral", "grey", "client"),
    },
    rules=("utterance", "volley"),
    slots=(REFLECTIONS, QUESTIONS, ("substantive", "procedural", "MIA")),
    formulas={
        "reflection_to_question": Formula(
            "Reflections to questions",
            "How often you reflected, for each question asked",
            "ratio",
            REFLECTIONS,
            QUESTIONS,
            ("reflection", "question"),
            (1, 2),
            "volley",
        ),
        "percent_open_questions": Formula(
            "Open questions",
            "Questions that invite more than a short answer",
            "percent",
            ("QUO",),
            ("QUC",),
            ("open question", "closed question"),
            (50, 70),
        ),
        "percent_complex_reflections": Formula(
            "Complex reflections",
            "Reflections that add meaning or feeling",
            "percent",
            ("REC",),
            ("RES",),
            ("complex reflection", "simple reflection"),
            (40, 50),
            "volley",
        ),
        "percent_adherent": Formula(
            "MI-adherent",
            "Affirming or supporting, not directing or warning",
            "percent",
            ("substantive",),
            ("MIN",),
            ("adherent line", "non-adherent line"),
            (90, 100),
        ),
        "percent_change_talk": Formula(
            "Change talk",
            "The client's talk for change, not for staying put",
            "percent",
            CHANGE_TALK,
            ("SUSTAIN",),
            ("change statement", "sustain statement"),
        ),
    },
    groups={
        "Reflections": REFLECTIONS,
        "Open questions": ("QUO",),
        "Closed questions": ("QUC",),
        "MI-adherent": ("substantive",),
        "Non-adherent": ("MIN",),
        "Change talk": CHANGE_TALK,
        "Sustain talk": ("SUSTAIN",),
    },
    non_adherent=(NON_ADHERENT,),
)
