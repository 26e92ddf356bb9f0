import re
from dataclasses import replace

import pytest
from bs4 import BeautifulSoup
from coaching.sessions import ADVICE, COMPLEX, GOOD, PUSHY, QUIZ, analysed
from pypdfium2 import PdfDocument

from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.export import export


@pytest.fixture
def page(tmp_path):
    def page(analysis, **details):
        export(tmp_path / "a.html", analysis, Details(**details), overwrite=True)
        return BeautifulSoup((tmp_path / "a.html").read_bytes(), "lxml")

    return page


def test_the_first_page_coaches_even_with_the_longest_lines(tmp_path):
    wordy = [(code, f"{text} " * 9) for code, text in PUSHY]
    details = Details(clinician="王小明", earlier_goal="Slow down", earlier_goal_outcome="Reached.")
    export(tmp_path / "a.pdf", analysed(wordy, miti=True), details)
    first = " ".join(PdfDocument((tmp_path / "a.pdf").read_bytes())[0].get_textpage().get_text_range().split())
    order = ["王小明", "Slow down", "What went well", COMPLEX[1], "Your next step", ADVICE[1], "goal for the next"]
    assert [first.index(each) for each in order] == sorted(first.index(each) for each in order)


def test_six_questions_and_no_reflection_are_named(page):
    shown = page(analysed(QUIZ))
    assert "Reflect before you ask again" in shown.select_one("#step").text
    assert re.fullmatch("(Only|Mostly) questions", shown.select_one(".verdict").text)


@pytest.mark.parametrize("scheme", ["misc", "miti"])
def test_the_step_and_the_scores_give_one_figure(page, scheme):
    shown = page(replace(analysed(PUSHY, sure=0.75, miti=True), scheme=scheme))
    (figure,) = re.findall(r"In all: (?:about )?(.*?)\.", shown.select_one("#step").text)
    assert "non-adherent" in figure and figure in shown.select_one("#figures").text
    assert f"Scheme: {scheme.upper()}" in shown.select_one(".facts").text


def test_a_scheme_that_the_coder_lacks_is_not_claimed(page):
    assert "Scheme: MISC" in page(replace(analysed(GOOD), scheme="miti")).text


def test_the_target_says_where_it_came_from(page):
    proposed = replace(analysed(GOOD), target="drinking less", target_proposed=True)
    assert "Target: drinking less (proposed by the model)" in page(proposed).text
    assert "proposed" not in page(replace(proposed, target_proposed=False)).text
    assert "read no target" in page(analysed(GOOD), target_behaviour="smoking").text


def test_estimates_are_marked_with_range_and_passages_and_give_way_to_a_person(page):
    analysis = analysed(PUSHY, miti=True)
    estimates = page(analysis).select_one("#estimates")
    assert [each.text for each in estimates.select(".verdict")] == ["Estimate"] * 4
    assert re.search(r"Likely \d\.\d to \d\.\d", estimates.text)
    assert f"Raised by “{COMPLEX[1]}" in estimates.text and f"Lowered by “{ADVICE[1]}" in estimates.text
    rated = page(analysis, globals={"empathy": 2, "partnership": 3}, rated_by="Tess", clinician="tess")
    assert "Ratings by Tess, the clinician" in rated.text and "Empathy" not in rated.select_one("#estimates").text


def test_expired_words_are_not_quoted_and_a_name_keeps_its_direction_to_itself(page):
    shown = page(analysed(PUSHY, miti=True), words_expired=True, client="محمد")
    assert not shown.select("blockquote a") and shown.select_one(".facts bdi").text == "محمد"
