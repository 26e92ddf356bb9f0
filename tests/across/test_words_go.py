from across.worked_on import ANN, BEN, code_formally, everything_out, holding, modelled
from library.made_up import everything_inside, expire_on, send

from mi_observer.observer_core.library.backup import back_up
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.restore import restore
from mi_observer.observer_core.review.codings import coding_of


def counts(session, person):
    return {code: count for code, count in coding_of(session.reviewed, person).summary.counts.items() if count}


def test_a_name_edited_out_or_erased_after_a_coding_is_in_no_output(library, observer, tmp_path):
    session = modelled(library)
    ann = code_formally(session, ANN, target="less after the marmalade factory")
    code_formally(session, BEN, "SR")
    for row, text in {1: "A hard start.", 3: "Where?", 6: "Ask about the marmalade factory."}.items():
        ann.comment(row, text)
    back_up(library, backup := tmp_path / "before.mibackup")
    own = Editor(session, library.me)
    own.set_text(1, "My brother says I drink too much, but it helps me unwind.")
    own.erase([3])
    restore(library, backup)

    outputs = everything_out(observer, session, tmp_path / "out")
    assert holding("My brother says", outputs) >= {"form.pdf", "form.docx", "session.eaf", "study"}
    assert holding("Bartholomew", outputs) == holding("marmalade", outputs) == set()
    assert "marmalade" not in everything_inside(session.database) and not library.cards("marmalade")


def test_expiry_leaves_a_finished_codings_counts_and_none_of_its_words(library, observer, tmp_path):
    session = modelled(library)
    code_formally(session, ANN).comment(1, "Bartholomew again.")
    code_formally(session, BEN, "SR")
    own = Editor(session, library.me)
    own.set_role([3, 9], "therapist")
    own.set_role([7], "client")
    own.set_text(0, "Mm-hm.")
    assert (before := counts(session, ANN)) == {"Q": 3, "CR": 1, "PERSUADE": 1, "GI": 1}
    library.configure(words_days=30)
    expire_on(library, 31)

    assert session.facts.words_expired and counts(session, ANN) == before
    assert "bartholomew" not in everything_inside(session.database)
    outputs = everything_out(observer, session, tmp_path / "out")
    assert holding("Bartholomew", outputs) == holding("evening", outputs) == set()
    assert "Ann coded all 7" in outputs["form.docx"]
    own.erase([11])
    assert counts(session, ANN) == {"Q": 3, "CR": 1, "PERSUADE": 1}


def test_a_loan_that_expires_keeps_no_target_once_its_work_has_gone_back(library, sam, tmp_path):
    session = modelled(library, target="using heroin")
    code_formally(session, library.me, target="using heroin")
    lent = send(library, session, sam, tmp_path / "out.mihandover")
    code_formally(lent, sam.me, target="injecting")
    back_up(sam, backup := tmp_path / "sam.mibackup")
    expire_on(sam, 8)
    restore(sam, backup)
    assert "heroin" not in everything_inside(lent.database)

    send(sam, lent, library, tmp_path / "back.mihandover")
    assert "injecting" not in everything_inside(lent.database)
    assert [coding_of(session.reviewed, each.me).target for each in (library, sam)] == ["using heroin", "injecting"]
