import json

import pytest
from across.worked_on import ANN, BEN, OUTPUTS, code_formally, everything_out, holding, modelled, run
from library.made_up import PASSPHRASE
from PySide6.QtWidgets import QLineEdit
from week.stand_ins import form

from mi_observer.app.review.analyses_form import AnalysesForm
from mi_observer.observer_core.api import ObserverError
from mi_observer.observer_core.library import trends
from mi_observer.observer_core.library.editor import Editor


@pytest.fixture
def session(library):
    session = modelled(library, 4, proposed="smoking")
    ann = code_formally(session, ANN)
    ann.comment(9, "Lecturing here.")
    ann.set_goal("Stop lecturing")
    code_formally(session, BEN, "SR")
    assert library.cards("lecturing") and library.cards()[0].figures and library.cards()[0].step
    Editor(session, library.me).blind = True
    return session


def test_no_command_gives_away_a_code_a_score_or_the_proposed_target(session, observer, tmp_path):
    outputs = everything_out(observer, session, tmp_path / "out")
    outputs["rescore"] = " ".join(run(observer, "rescore ID --scheme miti", session)[1:])
    assert "Saved" in outputs["rescore"]
    for secret in ("smoking", "ecturing", "Persuade", "complex reflection"):
        assert not holding(secret, outputs)
    assert '"figures": []' in outputs["agreement --with-model --disagreements --json"]
    written = {path.name for path in (tmp_path / "out").rglob("*") if path.is_file()}
    assert written == {name for name in OUTPUTS if name.startswith("cohort")}
    (row,) = json.loads(outputs["cohort --json --trainee Tess"].rpartition("]")[0] + "]")
    assert {name for name, value in row.items() if value is not None} == {
        *("trainee", "date", "session", "review", "percent_of_lines_reviewed")
    }


def test_nor_do_the_search_the_goal_the_trends_or_the_api(session, library, api):
    cards = library.cards()
    assert library.cards("marmalade") and not library.cards("lecturing")
    assert trends.standing_goal(cards, "Tess") is None
    assert [point.figure for point in trends.trend(cards, "Tess", "real", "reflection_to_question")] == [None]
    for call in (api.read, api.miti_codings, api.judgements, lambda each: api.settle(each, 0, "Q")):
        with pytest.raises(ObserverError, match="blind"):
            call(session.id)
    assert not api.agreement(model=True).sessions


def test_nor_do_the_reviews_dialogs(desk, session, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    (window := desk.open("home")).workspace.unlock_unasked(create=True)
    window.open_review(session.id)
    window.review.analyse_again()
    assert not any("smoking" in each.placeholderText() for each in form(window).findChildren(QLineEdit))
    listed = AnalysesForm(window, window.review.review, print).list
    assert "a proposed target" in listed.item(1).text() and "smoking" not in listed.item(1).text()
