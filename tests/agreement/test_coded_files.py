"""MITI-coded tables, CACTI and ELAN. The dialogue and the coders are made up."""

import sqlite3
from contextlib import closing

import pympi
import pytest
from agreement.coded import ANN, BEN, code, exchanges
from library.made_up import STEP, add_text, new_library, texts

from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.export import export
from mi_observer.observer_core.formats.preparing import Choices, prepare
from mi_observer.observer_core.formats.reading import read_transcript, transcript_of
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.exporting import as_coded, for_export
from mi_observer.observer_core.review.entries import Entry
from mi_observer.observer_core.schemes import MISC, MITI, SCHEMES
from mi_observer.observer_core.scores.summary import summarise

TEN = "GI PERSUADE PWP Q SR CR AF SEEK EMPHASIZE CONFRONT"


def table(codes, heading="Code"):
    rows = (
        f'Therapist,Here is my thought number {n}. Shall we go on?,"{each}"\nClient,I see it that way too.,'
        for n, each in enumerate(codes)
    )
    return "\n".join([f"Speaker,Text,{heading}", *rows])


def read(text, **choices):
    return prepare(transcript_of(text.encode(), "a.csv"), Choices(**choices))


def counts(session):
    found = summarise(session.reviewed.scored(), timed=session.reviewed.timed, scheme=MITI)["volley"].counts
    return {key: count for key, count in found.items() if count}


def everyones_work(session):
    works = (work for scheme in SCHEMES.values() for work in as_coded(session).works(scheme).values())
    return {(w.coder.name, w.scheme.name): (w.keys, w.target, w.figures(w.sample)) for w in works if not w.is_model}


@pytest.mark.parametrize(
    "typed",
    [
        TEN.split(),
        ["Giving Information", "Persuade", "Persuade with Permission", "Question", "Simple Reflection",
         "Complex Reflection", "Affirm", "Seeking Collaboration", "Emphasizing Autonomy", "Confront"],
        ["gi", " persuade ", "Persuade w/ permission", "q", "sr", "cr", "af", "SC", "EA", "Conf."],
    ],
)  # fmt: skip
def test_all_ten_codes_come_in_and_are_scored(library, tmp_path, typed):
    session = add_text(library, tmp_path / "a.csv", table(["", *typed], "Sam's MITI 4.2.1 code")).session
    assert counts(session) == dict.fromkeys(TEN.split(), 1) and MITI.can_score(session.reviewed.scored())


def test_a_column_is_in_the_scheme_that_its_codes_or_else_its_heading_show():
    assert not read(table(["SR", "CR", "AF"])).miti and not read(table(["OQ", "CQ", "Q"])).miti
    assert [*read(table(["SR", "CR", "AF"], "MITI")).miti[""].codes.values()] == ["SR", "CR", "AF"]
    both = read("Speaker,Text,Sam MISC,Sam MITI\nTherapist,How are you?,OQ,Q\nClient,I want to stop.,D+,")
    assert (both.codings, both.miti["Sam"].codes) == ({"Sam": {0: ("QUO", None), 1: ("CHANGE", None)}}, {0: "Q"})


@pytest.mark.parametrize("cell", ["Q, CR", "CR/Q", "CR + Q", "CR Q", "Complex reflection and question"])
def test_a_volley_with_several_codes_keeps_them_all(cell):
    dialogue = read(table([cell, "Seek"]))
    coded = [(dialogue.utterances[line].text, key) for line, key in dialogue.miti[""].codes.items()]
    assert coded[:2] == [("Here is my thought number 0.", "CR"), ("Shall we go on?", "Q")]


@pytest.mark.parametrize("order", [("Sam", "Kim"), ("Kim", "Sam")])
def test_a_coder_who_cut_a_volley_less_finely_costs_nobody_a_code(library, tmp_path, order):
    typed = {"Sam": ["SR, Q", "Seek"], "Kim": ["Q", "Q"]}
    for name in order:
        session = add_text(library, tmp_path / f"{name}.csv", table(typed[name], name + " MITI")).session
    figures = {name: found for (name, _), (*_, found) in everyones_work(session).items()}
    assert {name: (found["SR"], found["Q"]) for name, found in figures.items()} == {"Sam": (1, 1), "Kim": (0, 2)}


def test_blanks_are_no_code_only_where_someone_was_coding(library, tmp_path):
    assert read(table(["Q", *[""] * 20, "Seek"])).miti[""].codes == {0: "Q", 42: "SEEK"}
    slip = read(table(["Q", "Qq", "", "Seek"]))
    assert slip.miti[""].codes == {0: "Q", 4: "none", 6: "SEEK"} and "Left out the code in row 4" in slip.warnings[0]
    session = add_text(library, tmp_path / "a.csv", table([*[""] * 8, *["Q", "", "CR"] * 5, *[""] * 8])).session
    assert counts(session) == {"Q": 5, "CR": 5} and len(session.reviewed.counted) == 29


def test_a_table_with_a_coder_column_loses_no_line():
    shared_out = "Speaker,Text,Coder,Code\nTherapist,Go on.,Ann,Q\nClient,I am tired.,Ann,\nTherapist,Go on.,Ben,Seek"
    assert {name: own.codes for name, own in read(shared_out).miti.items()} == {"Ann": {0: "Q"}, "Ben": {2: "SEEK"}}
    said = [
        "Therapist,Go on then.,Ann,Seek",
        "therapist,Go  on then ,BEN,Q",
        "Client,I am so tired.,Ann,",
        "Client,I am so tired,Ben,",
    ]
    retyped = read("\n".join(["Speaker,Text,Coder,Code", *said]))
    assert len(retyped.utterances) == 2 and retyped.code_columns == {"Ann MITI": {0: "SEEK"}, "BEN MITI": {0: "Q"}}


@pytest.fixture
def coded(library):
    session = exchanges(library, 12, roles="TTC")
    code(session, ANN, f"{TEN} none Q " * 2, empathy=4, cultivating=2).set_text(2, "<b>Tom & Jerry</b> say so.")
    code(session, BEN, "CR Q " * 4, first=4, partnership=5)
    session.add_step(
        [
            Entry("coding", BEN, 0, 6 * STEP, 18 * STEP, choice="random", text="sleep: more"),
            Entry("finished", BEN, 0, number=1.0),
        ]
    )
    code(session, BEN, "substantive procedural QUO REC " * 6, MISC).set_key([5, 8], MISC, "CHANGE")
    return session


def test_elan_keeps_turns_codes_authors_and_scores(coded, api, tmp_path):
    Editor(coded, ANN).set_text(11, "Mm-hm.")
    mark = coded.reviewed.lines[11].said
    coded.add_step([Entry("floor", ANN, 0, mark.start, mark.end, mark.speaker, number=1.0)])
    api.export_codes(coded.id, path := tmp_path / "a.eaf")
    back = add_text(new_library(tmp_path / "other"), tmp_path / "b.eaf", path.read_text()).session
    said = [
        [(u.role, u.text, u.start, u.end) for u in (line.said for line in each.reviewed.lines)]
        for each in (coded, back)
    ]
    assert said[0] == said[1] and everyones_work(back) == everyones_work(coded) and counts(back) == counts(coded)
    assert api.add_codes(coded.id, path) == ["The session already has all of these codes."]
    theirs = pympi.Eaf(str(path))
    assert [each[2] for each in theirs.get_annotation_data_for_tier("Ann, MITI (Therapist)")][:11] == [
        *TEN.split(),
        "NC",
    ]
    assert theirs.get_annotation_data_for_tier("Client")[0] == (4000, 5750, "<b>Tom & Jerry</b> say so.")


def test_elan_keeps_what_was_left_out_and_two_others_who_speak_at_once(library, api, tmp_path):
    (editor := Editor(session := exchanges(library, 3), ANN)).toggle_not_mi([2, 3])
    editor.add_line(STEP // 2, 2 * STEP, "client", "Sorry to cut in.")
    api.export_codes(session.id, path := tmp_path / "a.eaf")
    assert {"Client", "Client 2"} <= set(pympi.Eaf(str(path)).get_tier_names())
    back = add_text(new_library(tmp_path / "other"), tmp_path / "b.eaf", path.read_text()).session
    assert texts(back) == texts(session) and list(back.reviewed.counted) == list(session.reviewed.counted)


def elan_file(path, *, words=True):
    """Written by an independent library, with a coder's own times, a tier of notes and a rating."""
    eaf = pympi.Eaf()
    for tier, who in (
        ("utterance@T", "Therapist"),
        ("utterance@C", "Client"),
        ("Notes", None),
        ("MITI", None),
        ("Empathy", None),
    ):
        eaf.add_tier(tier, part=who, ann=None if who else "Cy")
    said = [
        ("T", 0, 1750, "What would you like to be different?"),
        ("C", 2000, 3750, "I think about it on day 1."),
        ("T", 4000, 5750, "You miss your mornings."),
        ("C", 4500, 4800, "Yeah, I do."),
    ]
    for who, start, end, text in said * words:
        eaf.add_annotation(f"utterance@{who}", start, end, text)
    for tier, start, end, text in [
        ("MITI", 100, 1900, "Q"),
        ("MITI", 4200, 5500, "CR"),
        ("Notes", 0, 900, "The door is open here."),
        ("Empathy", 0, 6000, "3"),
    ]:
        eaf.add_annotation(tier, start, end, text)
    eaf.to_file(str(path))
    return path


def test_someone_elses_elan_file_with_words_or_without(library, api, tmp_path):
    dialogue = prepare(read_transcript(elan_file(tmp_path / "a.eaf")))
    assert [line.role for line in dialogue.utterances] == ["therapist", "client"] * 2
    assert (dialogue.miti["Cy"].codes, dialogue.miti["Cy"].ratings) == ({0: "Q", 2: "CR"}, {"empathy": 3})
    session, by_ear = exchanges(library, 2), elan_file(tmp_path / "b.eaf", words=False)
    with pytest.raises(ObserverError, match="no session of its own"):
        read_transcript(by_ear)
    assert api.add_codes(session.id, by_ear) == ["Added for Cy. Codes: 2. Global ratings: 1."]


def test_cacti_keeps_codes_authors_and_scores(coded, library, observer, tmp_path):
    same_sound = exchanges(library, 12, roles="TTC", day=2)
    assert "Ann in miti" in observer("export", coded.id, tmp_path / "a.casaa")[2]
    for name, scheme in everyones_work(coded):
        path = tmp_path / f"{name}-{scheme}.casaa"
        assert observer("export", coded.id, path, "--coded-by", name, "--scheme", scheme)[0] == 0
        assert observer("add-codes", same_sound.id, path)[0] == 0
    assert everyones_work(library.open(same_sound.id)) == everyones_work(coded)
    with closing(sqlite3.connect(tmp_path / "Ann-miti.casaa")) as database:
        listed = database.execute(
            "SELECT utterances.*, code_name, speaker_id FROM utterances JOIN codes USING (code_id) ORDER BY 2"
        )
        assert listed.fetchone() == ("00000171", "00:00:01.7", 1, "", "GI", 0)


def casaa(path, marks, ratings=()):
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(
            "CREATE TABLE codes (code_id, code_name); CREATE TABLE utterances (time_marker, code_id);"
            "CREATE TABLE ratings (rating_name, response_value); CREATE TABLE attributes (name, value);"
        )
        database.executemany("INSERT INTO codes VALUES (?, ?)", enumerate(code for _, code in marks))
        database.executemany("INSERT INTO utterances VALUES (?, ?)", [(time, n) for n, (time, _) in enumerate(marks)])
        database.executemany("INSERT INTO ratings VALUES (?, ?)", ratings)
    return path


def test_keys_pressed_late_in_each_of_cactis_three_formats(library, api, tmp_path):
    marks = [
        ("00:00:02.4", "OQ0"),
        ("00:00:04,3", "CR+/-"),
        ("00:00:06.5", "D+_m"),
        ("00:00:07.0", "SR-"),
        ("00:00:07.7", "CQ+"),
    ]
    (tabbed := tmp_path / "b.casaa").write_text(
        "Audio File:\tC:\\a.wav\n" + "".join(f"{t}\t1\t{c}\n" for t, c in marks)
    )
    spans = zip(["00", "02", "04", "06", "07"], ["02", "04", "06", "07", "08"], marks, strict=True)
    rows = "".join(f"{n}\t00:00:{start}\t00:00:{end}\t0\t0\t1\t{c}\r\n" for n, (start, end, (_, c)) in enumerate(spans))
    (oldest := tmp_path / "c.casaa").write_text(f"Audio File:\ta.wav\r\n{rows}5\t00:00:08\t00:00:09\t0\t0\r\n")
    for day, path in enumerate([casaa(tmp_path / "a.casaa", marks, [("EMPATHY", 4)]), tabbed, oldest], 1):
        session = exchanges(library, 2, roles="TTC", day=day)
        with pytest.raises(ObserverError, match="Name the coder"):
            api.add_codes(session.id, path)
        api.add_codes(session.id, path, coded_by="Cy")
        analysis, details = api.read(session.id)
        assert [u.code for u in analysis.utterances if u.coded_by] == ["QUO", "REC", "CHANGE", "RES", "QUC"]
        assert (
            " ".join(u.text for u in analysis.utterances).split() == " ".join(texts(session)).split()
            and not details.globals
        )


def test_a_wrong_or_damaged_file_is_refused_with_its_cause_and_adds_nothing(library, api, observer, tmp_path):
    session, good = exchanges(library, 2), casaa(tmp_path / "good.casaa", [("00:00:01.9", "Q")], [("PARTNERSHIP", 1)])
    whole = elan_file(tmp_path / "a.eaf").read_bytes()
    causes = {
        casaa(tmp_path / "later.casaa", [("00:40:00.0", "Q")]).read_bytes(): "do not fit this session",
        casaa(tmp_path / "other.casaa", [("00:00:01.0", "ZZ")]).read_bytes(): "holds no codes",
        good.read_bytes()[:5000]: "is damaged",
        b"Audio File:\ta.wav\n00:00:01.9\t1\tQ\nsoon\t1\tQ": "Line 3 of bad.casaa has a time",
        b"Dear Ann,": "not a file of CACTI's",
    }
    for content, cause in causes.items():
        (tmp_path / "bad.casaa").write_bytes(content)
        with pytest.raises(ObserverError, match=cause):
            api.add_codes(session.id, tmp_path / "bad.casaa", coded_by="Cy")
    for content in (whole[:-200], whole.replace(b"?>", b'?><!DOCTYPE a [<!ENTITY b "c">]>', 1)):
        with pytest.raises(ObserverError, match="not a whole ELAN file"):
            transcript_of(content, "bad.eaf")
    assert not library.open(session.id).log and "add-codes" in observer("add", good)[2]
    assert "where CACTI's sliders begin" in api.add_codes(session.id, good, coded_by="Cy")[1]


@pytest.mark.parametrize("suffix", [".json", ".csv", ".vtt"])
def test_our_own_exports_keep_a_persons_miti_codes(library, tmp_path, suffix):
    code(session := exchanges(library, 11), ANN, f"{TEN} none")
    export(path := tmp_path / f"a{suffix}", *for_export(session))
    back = add_text(new_library(tmp_path / "other"), tmp_path / f"b{suffix}", path.read_text()).session
    assert everyones_work(back) == everyones_work(session)
    assert not any(line.modelled.chosen for line in back.reviewed.lines)
