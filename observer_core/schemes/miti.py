"""MITI 4.2.1 (Moyers, Manuel and Ernst): ten behaviours of the clinician, counted by volley, and four ratings."""

from dataclasses import replace

from mi_observer.observer_core.schemes.misc import MISC
from mi_observer.observer_core.schemes.scheme import NO_CODE, Behaviour, Formula, RatingMean, Refinement

_REFLECTIONS = ("CR", "SR")
_ADHERENT = ("SEEK", "AF", "EMPHASIZE")
_NON_ADHERENT = ("PERSUADE", "CONFRONT")
_QUESTION = ("Q", "SEEK", "PERSUADE")  # one that shares power, or that plants advice, is not also a question
_SUBSTANTIVE = (NO_CODE, "AF", "SEEK", "EMPHASIZE", "PWP")  # sympathy and bare praise have no code

MITI = Refinement(
    name="miti",
    title="MITI 4.2.1",
    base=MISC,
    choices={
        "GI": ("GI", NO_CODE),
        "RES": ("SR", NO_CODE),  # a lead-in to a question earns nothing
        "REC": ("CR",),
        "QUC": _QUESTION,
        "QUO": _QUESTION,
        "MIA": _SUBSTANTIVE,
        "substantive": _SUBSTANTIVE,
        "MIN": _NON_ADHERENT,
    },
    usual={
        **{"GI": "GI", "SR": "RES", "CR": "REC", "Q": "QUC", NO_CODE: "procedural"},
        **dict.fromkeys((*_ADHERENT, "PWP"), "substantive"),
        **dict.fromkeys(_NON_ADHERENT, "MIN"),
    },
    behaviours={
        "GI": Behaviour("GI", "Giving information", "Info", "brown"),
        "PERSUADE": Behaviour("PERSUADE", "Persuade", "Persuade", "orange"),
        "PWP": Behaviour("PWP", "Persuade with permission", "With permission", "indigo"),
        "Q": Behaviour("Q", "Question", "Question", "blue"),
        "SR": Behaviour("SR", "Simple reflection", "Simple", "green"),
        "CR": Behaviour("CR", "Complex reflection", "Complex", "teal"),
        "AF": Behaviour("AF", "Affirm", "Affirm", "purple"),
        "SEEK": Behaviour("SEEK", "Seeking collaboration", "Seek", "purple"),
        "EMPHASIZE": Behaviour("EMPHASIZE", "Emphasising autonomy", "Emphasise", "purple"),
        "CONFRONT": Behaviour("CONFRONT", "Confront", "Confront", "red"),
    },
    rules=("volley",),
    # The manual lets permission win within an utterance. That it also wins across a volley is our reading.
    slots=(_REFLECTIONS, ("PWP", "PERSUADE")),
    formulas={
        "reflection_to_question": replace(MISC.formulas["reflection_to_question"], top=_REFLECTIONS, rest=("Q",)),
        "percent_complex_reflections": replace(MISC.formulas["percent_complex_reflections"], top=("CR",), rest=("SR",)),
        "total_adherent": Formula(
            "Total MI-adherent",
            "Affirming, seeking collaboration and emphasising autonomy",
            "total",
            _ADHERENT,
            (),
            ("adherent behaviour",),
            levels_rule="volley",
        ),
        "total_non_adherent": Formula(
            "Total non-adherent",
            "Persuading and confronting",
            "total",
            _NON_ADHERENT,
            (),
            ("non-adherent behaviour",),
            levels_rule="volley",
        ),
    },
    groups={"Reflections": _REFLECTIONS, "Questions": ("Q",), "MI-adherent": _ADHERENT, "Non-adherent": _NON_ADHERENT},
    non_adherent=_NON_ADHERENT,
    ratings={
        "cultivating": "Cultivating change talk",
        "softening": "Softening sustain talk",
        "partnership": "Partnership",
        "empathy": "Empathy",
    },
    rating_means={
        "Technical": RatingMean(("cultivating", "softening"), (3.0, 4.0)),
        "Relational": RatingMean(("partnership", "empathy"), (3.5, 4.0)),
    },
)
