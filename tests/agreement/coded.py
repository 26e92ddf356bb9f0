"""Made-up sessions that made-up people have coded."""

from dataclasses import replace
from datetime import date

from library.made_up import MODELS, SECOND, STEP, details, tone

from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import Analysis, Turn
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.schemes import MITI

ANN, BEN, CY = Person("a1a1", "Ann"), Person("b2b2", "Ben"), Person("c3c3", "Cy")
SAID = ["What would you like to be different?", "You miss your mornings.", "It is costing you more than sleep."]


def exchanges(library, count, *, day=1, sound=False, roles="TC"):
    """The therapist has the even rows, which the model takes for open questions."""
    turns = [
        Turn(
            who,
            SAID[n // 2 % 3] if who == "T" else f"I think about it on day {n}.",
            n * STEP,
            (n + 1) * STEP - SECOND // 4,
        )
        for n, who in enumerate(roles * count)
    ]
    lines = utterances_from_turns(turns, {"T": "therapist", "C": "client"}, keep_rows=True)
    codes = {"therapist": "QUO", "client": "FN"}
    coded = tuple(replace(line, code=codes[line.role], probabilities={codes[line.role]: 1.0}) for line in lines)
    session = library.start_recording(details(client=f"KX-{day}", date=date(2026, 3, day)))
    session.sound.append(tone(len(turns) * 2 if sound else 0.1))
    session.sound.close()
    session.save_analysis(Analysis(coded, len(turns) * STEP, MODELS))
    return session


def code(session, person, keys, scheme=MITI, *, first=0, blind=False, **ratings):
    """One key for each of the therapist's lines, from the `first`."""
    editor = Editor(session, person)
    editor.blind = blind
    rows = [row for row, line in enumerate(session.reviewed.lines) if line.said.role == "therapist"][first:]
    keys = keys.split() if isinstance(keys, str) else keys
    for key in dict.fromkeys(keys):
        editor.set_key([row for row, given in zip(rows, keys, strict=False) if given == key], scheme, key)
    for name, rating in ratings.items():
        editor.rate(name, rating)
    editor.blind = False
    return editor
