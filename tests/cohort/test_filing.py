"""Every name here is made up."""

from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mi_observer.observer_core.cohort.filing import Named, Rules, file_all

TODAY, SAVED, MARCH_25 = date(2025, 6, 1), date(2025, 5, 20), date(2024, 3, 25)


def filed(*paths, known=(), top="MI course", **rules):
    root = Path("/made-up", top)
    sessions = [Named((root / path).parent, path.rpartition("/")[2], SAVED) for path in paths]
    return file_all(sessions, [root / "file"], known, "Sam", TODAY, Rules(**rules))


def trainees(*paths, **more):
    return [each.trainee + "?" * bool(each.trainee_doubt) for each in filed(*paths, **more)]


@pytest.mark.parametrize(
    "name",
    [
        *("2024-03-25", "2024_3_25 session 2", "s1_2024.03.25", "20240325", "rec20240325143000", "25032024"),
        *("GMT20240325-143000_Recording", "25.03.2024", "25. 3. 2024", "03-25-2024", "3_25_2024", "25 03 2024"),
        *("25 March 2024", "25th of March, 2024", "March 25, 2024", "mar_25_2024", "25MAR2024", "25-Mar-24"),
        *("2024 Mar 25", "25. März 2024", "25 de marzo de 2024", "25 mars 2024", "25 марта 2024", "25 مارس 2024"),
        *("2024年3月25日", "2024년 3월 25일", "٢٠٢٤-٠٣-٢٥", "２０２４－０３－２５", "25 मार्च 2024", "3-25-24"),
        *("2024-03-25 10.03.12 Zoom Meeting/audio1234567890", "3.25.24 10.03.12", "session 1 25-03-2024"),
        *("2024/03/25/audio", "2024/March/25", "2024/25 March", "Spring 2024/Mar 25", "2024-03-25/120315"),
        *("2024-03-25T14:30", "25-03-2024_10-12", "2024-01-08/2024-03-25"),
    ],
)
def test_a_date_is_read_however_it_is_written(name):
    first, _ = filed(f"Ann Lee/{name}", "Bo Ek/2024-01-02")
    assert (first.day, first.date_doubt, first.trainee, first.trainee_doubt) == (MARCH_25, "", "Ann Lee", "")


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("03-04-2024", "3 Apr 2024 or 4 Mar 2024"),
        ("24-03-05", "24 Mar 2005 or 5 Mar 2024"),
        ("05_03_2024_10_12", "12 Oct 2024"),
        ("2024-03-25 exported 2024-04-02", "25 Mar 2024 or 2 Apr 2024"),
        ("3 listopad 2024", "3 Oct 2024 or 3 Nov 2024"),
        ("25 March", "has no year"),
        ("March 2024", "only the month"),
        ("Session 3 March 2024", "only the month"),
        ("991224", "No date"),
        ("123124", "may be a number"),
        ("2024-13-45", "No date"),
        ("2031-03-25", "No date"),
        ("session 2", "last saved"),
    ],
)
def test_a_date_that_could_be_another_is_doubtful(name, said):
    assert said in filed(f"Ann Lee/{name}", "Bo Ek/25-01-2024")[0].date_doubt


def test_an_order_is_settled_by_the_same_trainees_dates_or_by_a_person():
    paths = "Ann Lee/03-04-2024", "Ann Lee/03-25-2024", "Bo Ek/03-04-2024", "Cy Oz/240305"
    assert [(each.day.month, bool(each.date_doubt)) for each in filed(*paths)[:3]] == [(3, False)] * 2 + [(3, True)]
    assert [(each.day.month, each.date_doubt) for each in filed(*paths, date_order="day")[1:3]] == [(3, ""), (4, "")]
    assert [(each.day, each.date_doubt) for each in filed(*paths, date_order="year")[3:]] == [(date(2024, 3, 5), "")]


def test_a_folders_date_is_not_taken_for_every_session_in_it():
    assert not any(each.date_doubt for each in filed("2024-03-25/Ann Lee", "2024-03-25/Bo Ek", "2024-04-25/Bo Ek"))
    assert all(each.date_doubt for each in filed("Ann Lee/one", "Bo Ek/one", top="Export 2024-06-01"))
    assert all(each.date_doubt for each in filed("Ann Lee 2024-01-08/1", "Ann Lee 2024-01-08/2", "Bo Ek/1"))


@pytest.mark.parametrize(
    "layout",
    [
        "{first} {last}/session {n}",
        "{first} {last}/Smoking Cessation {n}",
        "{first} {last}/Alcohol/take {n}",
        "{last}, {first}/2024-03-0{n}",
        "{lower}/{n}",
        "{first}{last}/{n}",
        "0{id} - {first} {last}/Week {n}/audio",
        "Group A/{first} {last}/Client KX/{n}",
        "Week {n}/{first} {last}",
        "Spring 2024/Role plays/{first} {last} ({n})",
        "2024-03-0{n}/{first} {last} - final",
        "{first}_{last}_2024-03-0{n}_smoking",
        "{first}-{last}-2024-03-0{n}",
        "2024-03-0{n} {first} {last} drinking less",
        "{lower}_session{n}",
        "{first}{last}Session{n}",
        "Interview {n} - {first} {last} with client KX",
        "{first} {last}_40{id}_assignsubmission_file_/roleplay {n}",
        "2024-03-0{n} 10.30.15 {first} {last}'s Personal Meeting Room/audio1234567890",
    ],
)
def test_trainees_are_found_however_the_tree_is_laid_out(layout):
    people = ["Ann Lee", "José Núñez", "Summer Day", "Ольга Иванова"]
    paths = [
        layout.format(first=first, last=last, lower=f"{first}_{last}".lower(), n=n, id=place)
        for place, (first, last) in enumerate(map(str.split, people))
        for n in (1, 2)
    ]
    assert trainees(*paths) == [name for name in people for _ in (1, 2)]


def test_names_in_any_script_and_codes_are_kept_as_they_are():
    names = ["王芳", "محمد علي", "प्रिया शर्मा", "สมชาย", "Anne-Marie O'Neil", "Piet van der Berg", "Wati", "Ian McKay"]
    names += ["Trainee 07", "T12", "AB123", "AB124"]
    assert trainees(*(f"{name}/2024-03-25" for name in names)) == names
    assert trainees("王芳_2024年3月25日", "T01_2024-03-25", "T02 session 1") == ["王芳", "T01", "T02"]
    assert trainees("Jose\N{COMBINING ACUTE ACCENT}/1", "Bo/REC001") == ["José", "Bo"]


def test_one_trainees_folder_can_be_dropped_alone():
    assert trainees("smoking 1", "Week 2/alcohol", top="Ann Lee") == ["Ann Lee"] * 2


def test_the_librarys_spelling_is_used_and_a_near_one_is_asked_about():
    known = ["Ann Lee", "Katherine Oduya", "Bo Ek", "June"]
    paths = "ann_lee/1", "Katharine Oduya/1", "Ek Bo/1", "Anna Lee/1", "June/1"
    assert trainees(*paths, known=known) == ["Ann Lee", "Katharine Oduya?", "Ek Bo?", "Anna Lee", "June"]


def test_a_trainee_who_could_be_another_is_doubtful():
    assert trainees("Ann Lee/1", "Ann Lee/Bo Ek 2", "Bo Ek/1") == ["Ann Lee", "Ann Lee?", "Bo Ek"]
    assert trainees("Ann Lee (1)/1", "Ann Lee (2)/1", "Bo Ek/1") == ["Ann Lee?", "Ann Lee?", "Bo Ek"]
    assert trainees("Ann Lee/1", "Bo Ek/1", "June/1", "loose") == ["Ann Lee", "Bo Ek", "June?", "Sam?"]
    assert trainees("London/Ann Lee/1", "Leeds/Bo Ek/1") == ["Ann Lee?", "Bo Ek?"]
    assert trainees("1042/1", "1043/1") == ["1042?", "1043?"]
    assert trainees("one", "two") == ["Sam?"] * 2
    assert trainees("ann/Sam feedback", "bo/Sam feedback", known=["Sam"])[0].endswith("?")


def test_a_person_can_say_which_level_names_the_trainees():
    paths = "ann/Jane Doe", "bo/John Roe"
    assert trainees(*paths) == ["Jane Doe?", "John Roe?"]
    assert trainees(*paths, trainee_from=1) == ["Ann", "Bo"]
    assert trainees(*paths, trainee_from="file") == ["Jane Doe", "John Roe"]


_PIECES = st.sampled_from([*"0123459-_., '|年²٣\udcff", "2024", "Mar", "Ann", "week", "T", "王"])


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.lists(_PIECES, max_size=9).map("".join), min_size=1, max_size=3), min_size=1, max_size=3))
def test_any_names_give_a_trainee_and_a_day_that_has_come(paths):
    for each in filed(*("/".join(f"x{part}" if not part.strip(".") else part for part in path) for path in paths)):
        assert each.trainee.encode() and each.day <= date(2025, 6, 2)
