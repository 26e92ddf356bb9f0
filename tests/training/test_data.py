import csv
import random
import shutil
from collections import Counter

import pytest

from mi_observer.observer_core.errors import ObserverError
from mi_observer.training import manifest, shipped
from mi_observer.training.augment import augmented
from mi_observer.training.corpora import annomi
from mi_observer.training.corpora.made_up import sessions_in
from mi_observer.training.labelling.labels import ModelLabel, labelled_line, read_labels
from mi_observer.training.labelling.reconcile import reconcile, relabelled
from mi_observer.training.labelling.sheets import read_answers, write_sheets
from mi_observer.training.mismatches import Mismatches
from mi_observer.training.sessions import CorpusLine, CorpusSession, read_rows, split_of


@pytest.fixture(scope="module")
def prepared(test_data):
    return list(manifest.prepare(test_data / "corpora"))


def test_our_splits_are_the_published_ones(test_data):
    for row in read_rows(test_data / "corpora/splits.csv"):
        assert split_of(row["session"]) == (None if row["split"] == "reserved" else row["split"])


def test_every_recipe_gives_sessions_and_they_survive_the_manifest(prepared, tmp_path):
    corpora = {session.corpus for session in prepared}
    assert set(manifest.RECIPES) <= corpora
    assert all({name.partition("/")[0] for name in run.passes} <= corpora for run in shipped.STAGES.values())
    manifest.write_manifest(prepared, tmp_path / "data.jsonl")
    assert manifest.read_manifest(tmp_path / "data.jsonl") == prepared


def test_model_labels_cover_the_training_split_and_what_is_held_out_stays_so(prepared):
    labels = read_labels()
    for session in prepared:
        source = session.id.replace("_cut:", ":").removeprefix("reference:").removeprefix("reference_again:")
        if source.startswith(("annomi", "hlqc")):
            assert session.split == split_of(source)
            assert source in labels or session.split != "train"
        assert session.split != "train" or session.corpus not in ("made_up_checks", "reference", "reference_again")
    assert not any(session.split == "train" for session in prepared if session.corpus == "forum")


def test_the_corpus_that_people_coded_in_misc_keeps_its_rare_code(prepared):
    lines = [line for s in prepared if (s.corpus, s.split) == ("automisc", "train") for line in s.lines]
    assert Counter(line.codes for line in lines)[("MIN",)] == 45


def test_a_reserved_session_in_the_full_file_is_left_out(test_data, tmp_path):
    path = shutil.copytree(test_data / "corpora/annomi", tmp_path / "annomi", copy_function=shutil.copyfile)
    row = read_rows(path / "AnnoMI-full.csv")[0] | {"transcript_id": "0"}
    with (path / "AnnoMI-full.csv").open("a", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(row.values())
    assert "annomi:0" not in {session.id for session in annomi.read(tmp_path)}


def turn(*behaviours, role="therapist"):
    return CorpusLine(
        role, "", tuple(code for each in behaviours for code in each), by_people=True, behaviours=behaviours
    )


@pytest.mark.parametrize(
    ("people", "model", "agreed"),
    [
        (turn(("REC",)), ["RES"], ["REC"]),
        (turn(("QUO",), ("RES",)), ["MIP", "REC", "QUC"], ["MIA", "RES", "QUO"]),
        (turn(("FA", "MIA", "MIN")), ["MIS"], ["MIA"]),
        (turn(("MIA", "MIN")), ["GI"], ["MIA/MIN"]),
        (turn(("FN",), role="client"), ["CHANGE", "FN"], ["FN", "FN"]),
        (turn(("CHANGE",), role="client"), ["FN", "SUSTAIN"], ["FN", "CHANGE"]),
    ],
)
def test_peoples_labels_win(people, model, agreed):
    assert ["/".join(line.codes) for line in reconcile(people, [labelled_line(m, m) for m in model])] == agreed


def test_a_sheets_answers_come_back_as_ranges_and_then_as_lines(tmp_path):
    lines = (
        CorpusLine("client", "I was going"),
        CorpusLine("therapist", "Mm-hmm."),
        CorpusLine("client", "to quit. It rained."),
    )
    session = CorpusSession("made:1", "train", lines)
    write_sheets([session], tmp_path, "made")
    assert (tmp_path / "made-01.txt").read_text() == "# S1\n1 C I was going to quit.\n2 T Mm-hmm.\n3 C It rained.\n"
    (answers := tmp_path / "made-01.answers").write_text("1 CHANGE 2 FN")
    with pytest.raises(ObserverError, match="lines 2 3"):
        read_answers(answers)
    answers.write_text("1 CHANGE 2 FA 3 X")
    with pytest.raises(ObserverError, match="no ratings and target for S1"):
        read_answers(answers)
    answers.write_text("1 CHANGE 2 FA 3 X\nS1 1 2 3 4 none")
    labels, (rating,) = read_answers(answers)
    assert labels[0] == ModelLabel("made:1", "client", 0, 28, "CHANGE")
    assert rating.as_taught() == ("", {"partnership": 3, "empathy": 4})
    assert [(line.text, line.codes) for line in relabelled(session, labels).lines] == [
        ("I was going to quit.", ("CHANGE",)),
        ("Mm-hmm.", ("FA",)),
    ]


def test_a_made_up_block_gives_a_session_for_each_target_and_each_reply():
    aimed = list(sessions_in("@ target: a | b\nQUO Well?\nCHANGE|FN I walk.", "made:1", "train"))
    assert [(each.target, each.lines[1].codes) for each in aimed] == [("a", ("CHANGE",)), ("b", ("FN",))]
    replies = list(sessions_in("@ target: none\nFN It rained.\n+ RES Rain.\n+ CONF Excuses.", "made:2", "train"))
    assert [(s.lines[0].codes, s.lines[1].follows) for s in replies] == [(("FN",), None), ((), False)]


def test_a_reflection_is_taught_to_follow_only_while_it_stands_after_its_own_clients_words():
    rows = [row for n in range(20) for row in (("CHANGE", f"I say thing {n}"), ("RES", f"You said thing {n}"))]
    session = CorpusSession("made:1", "train", tuple(labelled_line(*row) for row in rows))
    mismatches, seen = Mismatches([session]), set()
    for seed in range(100):
        said, reply = mismatches.taught(session.lines[:2], session, 0, random.Random(seed))
        seen.add((said.text.endswith(" 0"), reply.text.endswith(" 0"), reply.follows, said.codes, reply.codes))
    assert seen == {
        (True, True, True, ("CHANGE",), ("RES",)),
        (True, False, False, ("CHANGE",), ()),
        (False, True, False, (), ()),
    }
    assert mismatches.taught(session.lines[1:2], session, 1, random.Random(0))[0].follows is None


def test_no_long_held_out_line_is_also_trained_on(prepared):
    def long_lines(held_out):
        chosen = (s for s in prepared if s.corpus.startswith(("made_up", "pair")) and (s.split != "train") == held_out)
        return {line.text for session in chosen for line in session.lines if len(line.text.split()) > 12}

    assert len(long_lines(True)) > 500
    assert not long_lines(True) & long_lines(False)


def test_punctuation_is_both_lost_and_gained_and_labels_never_change():
    lines = [labelled_line("QUO", "What helps, then?"), labelled_line("MIN", "you must stop")]
    seen = [augmented(lines, random.Random(seed)) for seed in range(60)]
    assert {"what helps then", "You must stop."} <= {line.text for each in seen for line in each}
    assert all([line.codes for line in each] == [("QUO",), ("MIN",)] for each in seen)
