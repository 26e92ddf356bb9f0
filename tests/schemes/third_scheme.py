"""Adds a made-up scheme as `schemes/__init__.py` would, and then uses it as a person would. Run it in a new folder."""

import json
import sys
from pathlib import Path

from mi_observer.observer_core import schemes
from mi_observer.observer_core.schemes.scheme import NO_CODE, Behaviour, Formula, Refinement

PLAIN = Refinement(
    name="plain",
    title="Plain",
    base=schemes.MISC,
    choices={"QUO": ("ASK",), "QUC": ("ASK",), "GI": ("TELL",), "MIN": ("TELL",)},
    usual={"ASK": "QUO", "TELL": "GI", NO_CODE: "FA"},
    behaviours={"ASK": Behaviour("ASK", "Asking", "Ask", "blue"), "TELL": Behaviour("TELL", "Telling", "Tell", "red")},
    rules=("utterance",),
    slots=(),
    formulas={"asking": Formula("Share of asking", "Not telling", "percent", ("ASK",), ("TELL",), ("ask", "tell"))},
    groups={"Asking": ("ASK",), "Telling": ("TELL",)},
)


def use_it():
    from library.made_up import new_library, record
    from PySide6.QtWidgets import QApplication

    from mi_observer.app.live.score_panel import ScorePanel
    from mi_observer.app.review.score_cards import ScoreCards
    from mi_observer.observer_core.application.scoreboard import Scoreboard
    from mi_observer.observer_core.coaching.reasons import reason_for
    from mi_observer.observer_core.formats.export import export
    from mi_observer.observer_core.formats.reading import read_transcript
    from mi_observer.observer_core.library.editor import Editor
    from mi_observer.observer_core.library.exporting import for_export
    from mi_observer.observer_core.review.check_first import check_first

    _app, library = QApplication([]), new_library(Path("library"))
    session = record(library, scheme=PLAIN.name)
    editor = Editor(session, library.me)
    editor.set_key([2], PLAIN, "TELL")
    editor.confirm([doubt.row for doubt in check_first(session.reviewed, PLAIN)], PLAIN)
    analysis, details = for_export(session)
    for name in ("out.json", "out.csv", "out.html"):
        export(Path(name), analysis, details)
    live, cards = ScorePanel(), ScoreCards(PLAIN, print)
    live.show_scores(analysis.utterances, PLAIN.name)
    cards.show_board(Scoreboard(session.reviewed, scheme=PLAIN), None, timed=True)
    return {
        "window": [each.cards["asking"].figure.text() for each in (live, cards)],
        "read back": [read_transcript(Path(name)).saved.utterances[2].chosen for name in ("out.json", "out.csv")],
        "reason": reason_for(analysis.utterances[:1], PLAIN).name,
    }


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1]))
    schemes.REFINEMENTS += (PLAIN,)
    schemes.SCHEMES[PLAIN.name] = PLAIN
    print(json.dumps(use_it()))
