"""Made-up sessions, with the codes that a confident coder would give them."""

from dataclasses import replace

from library.made_up import MODELS, SECOND, details

from mi_observer.observer_core.codes import CLIENT_CODES, ROLE_CODES
from mi_observer.observer_core.dialogue import Analysis, Utterance
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.schemes import MITI

FACT = "FN", "It is mostly in the evenings, once the children are in bed."
WISH = "CHANGE", "I want to be awake for my daughter's breakfast."
OPEN = "QUO", "What would you like to be different?"
CLOSED = "QUC", "Do you drink every evening?"
SIMPLE = "RES", "It is mostly in the evenings."
COMPLEX = "REC", "Breakfast with your daughter is what you miss."
ADVICE = "MIN", "You have to stop drinking during the week."
BLAME = "MIN", "A good father would not behave like that.", "CONFRONT"
LECTURE = "GI", " ".join(["Alcohol breaks up sleep in the second half of the night."] * 5)

GOOD = [OPEN, WISH, COMPLEX, FACT, COMPLEX, WISH, COMPLEX, OPEN, FACT, SIMPLE, FACT, CLOSED, FACT]
QUIZ = [CLOSED, FACT] * 6
PUSHY = [OPEN, FACT, ADVICE, FACT, COMPLEX, FACT, ADVICE, *QUIZ[1:], ADVICE]


def lines(script, *, sure=0.97, miti=False):
    made = []
    for row, (code, text, *key) in enumerate(script):
        role = "client" if code in CLIENT_CODES else "therapist"
        chances = {
            each: sure if each == code else (1 - sure) / (len(ROLE_CODES[role]) - 1) for each in ROLE_CODES[role]
        }
        line = Utterance(row, role, role, text, 0, 0, code=code, probabilities=chances)
        if miti and role == "therapist":
            key = key[0] if key else MITI.choices_for(code)[0]
            impressions = dict.fromkeys(MITI.ratings, ({"MIN": 1.5, "REC": 4.5}.get(code, 3.0), 0.5))
            line = replace(line, by_scheme={"miti": {key: sure, "GI": 1 - sure}}, follows=0.9, impressions=impressions)
        start = made[-1].end if made else 0
        made.append(replace(line, start=start, end=start + len(text.split()) * SECOND // 3))
    return made


def analysed(script, **choices):
    made = lines(script, **choices)
    return Analysis(tuple(made), made[-1].end, MODELS)


def save(library, script, *, miti=False, **about):
    return library.create(new_facts(details(**about)), lambda new: new.save_analysis(analysed(script, miti=miti)))
