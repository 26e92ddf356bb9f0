import csv
import random
from datetime import timedelta

import pytest
from cohort.trainees import FIRST_DAY, keep, session_of, skill
from library.made_up import PASSPHRASE, new_library
from msgspec import structs
from pypdf import PdfReader
from python_calamine import CalamineWorkbook

from mi_observer.observer_core.api import ObserverError, open_library
from mi_observer.observer_core.cohort.overview import cohort_of
from mi_observer.observer_core.cohort.standing import _wilson
from mi_observer.observer_core.library.editor import Editor
from mi_observer.observer_core.library.library import new_facts
from mi_observer.observer_core.library.records import Card, Loan, SessionDetails
from mi_observer.observer_core.library.vault import library_folder
from mi_observer.observer_core.review.entries import Person
from mi_observer.observer_core.review.measures import Figure

DEEP = "percent_complex_reflections"


def card(name, week, value, counted=40, spread=0, key=DEEP, kind="real", **more):
    facts = new_facts(SessionDetails("", name, FIRST_DAY + timedelta(weeks=week), kind), analysed=True)
    return Card(
        facts, figures={key: Figure(value, "", counted < 10, (value - spread, value + spread), counted)}, **more
    )


def standing(*cards, name=DEEP, scheme="misc"):
    return cohort_of(cards, scheme).trainees[0].scores[name]


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ({"value": 20}, {"value": 70}, "up"),
        ({"value": 70}, {"value": 20}, "down"),
        ({"value": 40}, {"value": 55}, "within error"),
        ({"value": 20, "spread": 25}, {"value": 70, "spread": 25}, "within error"),
        ({"value": 30, "counted": 10}, {"value": 70, "counted": 10}, "within error"),
        ({"value": 0, "counted": 9}, {"value": 100}, ""),
        ({"value": 20}, {"value": 70, "models": "another"}, ""),
        ({"value": 20, "reviewed_share": 1}, {"value": 70, "models": "another", "reviewed_share": 1}, "up"),
    ],
)
def test_only_a_change_beyond_the_range_of_error_is_one(before, after, change):
    assert standing(card("Ann", 0, **before), card("Ann", 1, **after)).change == change


def test_a_trainee_who_does_not_change_is_rarely_said_to():
    chance, moved = random.Random(0), 0
    for _ in range(400):
        counted = chance.randint(10, 60)
        values = (100 * sum(chance.random() < 0.45 for _ in range(counted)) / counted for _ in range(4))
        moved += standing(*(card("Ann", week, each, counted) for week, each in enumerate(values))).change == "up"
    assert moved <= 8


def test_the_interval_is_wilsons():
    assert [round(_wilson(81 / 263, 263, z), 4) for z in (-1.96, 1.96)] == [0.2553, 0.3662]


def test_a_fall_is_not_hidden_by_an_earlier_rise():
    found = standing(card("Ann", 0, 5, 200), card("Ann", 1, 90, 200), card("Ann", 2, 45, 200))
    assert (found.change, found.since) == ("down", FIRST_DAY + timedelta(weeks=1))


def test_a_rating_is_never_compared_with_an_estimate():
    def change(first_key, last):
        cards = card("Ann", 0, 2.0, key=first_key), card("Ann", 1, last, key="Technical")
        return standing(*cards, name="technical", scheme="miti").change

    assert [change("estimated Technical", 5), change("Technical", 3), change("Technical", 3.5)] == [
        "",
        "within error",
        "up",
    ]


def test_whoever_needs_attention_comes_first_with_the_reason():
    cards = [
        *(card("Fine", week, 70) for week in (8, 9)),
        *(card("Unsure", week, 35, spread=10) for week in (8, 9)),
        *(card("Few", week, 0, counted=3) for week in (8, 9)),
        card("Absent", 1, 70),
        card("Argues", 9, 70, step="arguing"),
        card("Low", 9, 30),
        card("Lower", 9, 10),
        *(card("Stuck", week, 30) for week in (7, 8, 9)),
        *(card("Fell", week, value) for week, value in ((8, 80), (9, 30))),
        card("Fine", 10, 0, kind="role-play"),
    ]
    cohort = cohort_of(cards)
    assert [(each.name, each.attention, *each.reasons) for each in cohort.trainees] == [
        ("Argues", "first", "Argues with the client in the latest session"),
        ("Fell", "first", "Complex reflections 30%: down since 11 Mar 2024"),
        ("Stuck", "first", "Complex reflections 30%: below fair 3 sessions running"),
        ("Lower", "soon", "Complex reflections 10%: below fair"),
        ("Low", "soon", "Complex reflections 30%: below fair"),
        ("Absent", "soon", "No session since 22 Jan 2024"),
        *[(name, "") for name in ("Few", "Fine", "Unsure")],
    ]
    assert cohort.notes == ["Role-plays, which are shown apart: 1."]
    assert "Absent" not in [each.name for each in cohort_of(cards, since=FIRST_DAY + timedelta(weeks=2)).trainees]


def test_a_plain_pattern_is_named_on_few_counts():
    ratio = "reflection_to_question"
    found = [standing(card("Ann", 0, value, 7, key=ratio), name=ratio).level for value in (0, 0.4, 6)]
    assert found == ["below fair", "too few", "too few"]


def test_two_senders_with_one_name_stay_two():
    cards = [card("Ann Lee", 0, 50), card("ann  lee", 1, 50)]
    assert len(cohort_of(cards).trainees) == 1
    loans = (Loan(owner, FIRST_DAY) for owner in ("3f2a00", "9b1c00"))
    lent = [structs.replace(each, facts=structs.replace(each.facts, loan=next(loans))) for each in cards]
    assert [each.name for each in cohort_of(lent).trainees] == ["ann lee (3F2A)", "ann lee (9B1C)"]


def test_miti_sessions_and_what_awaits_review(tmp_path):
    library = new_library(tmp_path / "sam", "Sam")
    counts = {"REC": 9, "RES": 3, "QUO": 4, "QUC": 2, "MIA": 3, "MIN": 1}
    first, second = (
        keep(library, "Ann", n, session_of(counts, sure=1, miti=True, rating=3), scheme="miti") for n in (0, 1)
    )
    keep(library, "Bo", 0, session_of(counts), scheme="miti")
    Editor(second, Person("ann", "Ann")).confirm([0])
    for part, rating in {"partnership": 2, "empathy": 3}.items():
        Editor(first, library.me).rate(part, rating)
    cohort = cohort_of(library.cards())
    ann, bo = sorted(cohort.trainees, key=lambda each: each.name)
    assert cohort.scheme == "miti" and [each.value for each in ann.scores.values()] == [3, 3, 2, 75, 3, 1]
    assert [mark.value_text for mark in ann.scores["relational"].marks] == ["2.5", "≈3.0"]
    assert ann.awaiting_review == [second.id]
    assert bo.scores[DEEP].value is None and "With no MITI codes" in cohort.notes[0]
    assert cohort_of(library.cards(), "misc").only("Bo").trainees[0].scores[DEEP].value


def test_the_exports_hold_the_table_and_nothing_of_the_clients(tmp_path):
    kept, names = new_library(library_folder(), "Sam"), ["=cmd|x", "Ольга <b>Ли</b>"]
    for week, level in enumerate((0.1, 0.95)):
        keep(kept, names[0], week, session_of(skill(level), sure=1))
    keep(kept, names[1], 1, session_of(skill(0), sure=1))
    with open_library(PASSPHRASE) as library:
        for suffix in ("csv", "xlsx", "pdf"):
            library.export_cohort(path := tmp_path / f"cohort.{suffix}")
            with pytest.raises(ObserverError, match="already exists"):
                library.export_cohort(path)
            library.export_cohort(path, overwrite=True)
        (other := tmp_path / "other.csv").write_text("someone's work")
        with pytest.raises(ObserverError, match="left alone"):
            library.export_cohort(other, overwrite=True)
    low, risen = csv.DictReader((tmp_path / "cohort.csv").read_text("utf-8-sig").splitlines())
    assert (low["trainee"], low["attention"], low["reflection_to_question_level"]) == (names[1], "first", "below fair")
    assert low["why"].startswith(("Argues", "Persuades"))  # it has five warnings
    assert (risen["trainee"], risen["reflection_to_question"], risen["reflection_to_question_change"]) == (
        "'=cmd|x",
        "3.0",
        "up",
    )
    book = CalamineWorkbook.from_path(tmp_path / "cohort.xlsx")
    sheets = [book.get_sheet_by_name(name).to_python() for name in book.sheet_names]
    assert [[row[0] for row in sheet[1:]] for sheet in sheets] == [names[::-1], [names[1], names[0], names[0]]]
    printed = PdfReader(tmp_path / "cohort.pdf").pages[0].extract_text()
    assert all(part in printed for part in (*names, "3.0 ▲", "below fair", "fair 1, good 2"))
    assert "C1" not in f"{printed}{sheets}{low}"
