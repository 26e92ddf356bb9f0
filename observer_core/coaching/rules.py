"""The rule for each code, and what tells it from its neighbours, in words that need no manual."""

from typing import NamedTuple

from mi_observer.observer_core.schemes.scheme import NO_CODE


class Wording(NamedTuple):
    rule: str
    would_be: str  # ends "It would be this code if it…"


_SIMPLE = Wording(
    "A simple reflection gives back what the client said, and adds little.",
    "gave back the client's own view, with little added",
)
_COMPLEX = Wording(
    "A complex reflection gives back more than the client said: a feeling, a meaning, or both sides at once.",
    "put into words something that the client meant but did not say",
)
_ADHERENT = Wording(
    "An MI-adherent line affirms, supports, asks permission, or leaves the choice with the client.",
    "named a strength, offered support, asked permission or left the choice with the client",
)
# By the key of a behaviour. MISC and MITI share only GI, which means the same in both.
WORDINGS = {
    "RES": _SIMPLE,
    "SR": _SIMPLE,
    "REC": _COMPLEX,
    "CR": _COMPLEX,
    "MIA": _ADHERENT,
    "substantive": _ADHERENT,
    "QUC": Wording(
        "A closed question can be answered with yes, no, a number or a fact.",
        "asked for a yes, a no, a number or a fact",
    ),
    "QUO": Wording(
        "An open question leaves the client room to choose what to tell.",
        "invited the client to tell more, in their own way",
    ),
    "Q": Wording("A question asks the client for something, whether it is open or closed.", "simply asked something"),
    "GI": Wording(
        "Giving information is stating facts or feedback, with no push to act on them.",
        "stated facts and left the client to draw the conclusion",
    ),
    "FA": Wording("To facilitate is only to say “go on”, with a sound or a word.", "only said “go on”"),
    "procedural": Wording(
        "A procedural line greets, makes small talk, or says what will happen next.",
        "only greeted the client or arranged the session",
    ),
    "MIN": Wording(
        "A non-adherent line argues, warns, orders, or advises without permission.",
        "pushed the client: by arguing, warning, or advice that was not asked for",
    ),
    "PERSUADE": Wording(
        "To persuade is to try to move the client with advice, reasons or warnings, without permission.",
        "pushed your own advice or reasons, without permission",
    ),
    "PWP": Wording(
        "Persuading with permission is advice that the client asked for, agreed to hear, or is plainly free to refuse.",
        "gave advice after asking, or left the client free to refuse it",
    ),
    "AF": Wording(
        "An affirmation names a particular strength, effort or good intention of the client's.",
        "named a particular strength or effort",
    ),
    "SEEK": Wording(
        "Seeking collaboration shares power: it asks permission, or the client's view of what you offered.",
        "asked permission, or the client's view of something that you offered",
    ),
    "EMPHASIZE": Wording(
        "Emphasising autonomy says plainly that the decision is the client's.",
        "said that the decision is the client's",
    ),
    "CONFRONT": Wording(
        "To confront is to argue, correct, blame, shame or label, however it is worded.",
        "disagreed with the client, or judged them",
    ),
    NO_CODE: Wording(
        "MITI gives no code to greetings, “mm-hm”, arrangements, sympathy, bare praise or the lead-in to a question.",
        "only kept the talk going, offered sympathy or led in to a question",
    ),
    "CHANGE": Wording(
        "Change talk is the client's own wish, ability, reason, need or plan to make the change.",
        "gave a wish, a reason or a plan to change",
    ),
    "SUSTAIN": Wording(
        "Sustain talk is the client's own case for staying as things are.",
        "gave a reason to stay as things are, or an obstacle to changing",
    ),
    "FN": Wording(
        "Neutral talk leans neither toward the change nor away from it: facts, questions, other topics.",
        "only reported facts, or was about something else",
    ),
}

_ADDS = "added a feeling or a meaning that the client had not put into words"
_STAYS = "stayed with what the client had already said"
_ASKS = "were said as a question, with the voice rising at the end"
_TELLS = "were said as a statement, with the voice falling at the end"
_TURNS = "turned the client's words against them, or put your view in their mouth"
# (the code that the line has, the other): where the difference can be put more exactly than by `would_be`.
DIFFERENCES = {
    ("RES", "REC"): _ADDS,
    ("SR", "CR"): _ADDS,
    ("REC", "RES"): _STAYS,
    ("CR", "SR"): _STAYS,
    **dict.fromkeys([("RES", "QUC"), ("REC", "QUC"), ("SR", "Q"), ("CR", "Q")], _ASKS),
    **dict.fromkeys([("QUC", "RES"), ("Q", "SR")], f"gave back the client's words, and {_TELLS}"),
    **dict.fromkeys([("RES", "MIN"), ("REC", "MIN"), ("SR", "CONFRONT"), ("CR", "CONFRONT")], _TURNS),
    **dict.fromkeys(
        [("MIN", "RES"), ("MIN", "REC"), ("CONFRONT", "SR"), ("CONFRONT", "CR")],
        "gave the client's own view, so that they could answer “yes, that's it”",
    ),
    ("QUC", "QUO"): "could not be answered in a word. Try beginning with “what” or “how”",
    ("QUO", "QUC"): "could be fully answered in a word or two",
    ("MIN", "substantive"): "came after the client's permission, or left them free to say no",
    ("CONFRONT", "PERSUADE"): "pushed for change without disapproval",
    ("PERSUADE", "CONFRONT"): "also carried blame or disapproval",
    ("PWP", "PERSUADE"): "had come with no permission and no room to refuse",
}
