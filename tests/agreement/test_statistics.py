"""The expected figures are Shrout and Fleiss's (1979), with more decimals from R's irr and psych."""

import pytest

from mi_observer.observer_core.agreement.statistics import Coefficient, cohens_kappa, fleiss_kappa, icc
from mi_observer.observer_core.errors import ObserverError

PUBLISHED = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


def test_the_published_table():
    found = icc(PUBLISHED)
    assert (found.value, *found.interval) == pytest.approx((0.289764, 0.018787, 0.761084), abs=1e-6)
    assert str(found) == "0.290 (95% CI 0.019 to 0.761), poor" and found.band_text == "poor (poor to excellent)"


def test_a_session_with_a_figure_missing_is_left_out_and_never_taken_for_zero():
    assert icc([*PUBLISHED, [3, None, 9, 9], [float("inf"), 1, 1, 1]]) == icc(PUBLISHED)


@pytest.mark.parametrize(
    ("table", "because"),
    [
        ([], "two coders"),
        ([[1], [2]], "two coders"),
        ([[1, 2]], "there is one"),
        ([[1, None], [None, 2]], "there is none"),
        ([[0, 0]] * 5, "every coder has 0 in every session"),
        ([[0.1, 0.3]] * 5, "the same figure"),
        ([[0, 1], [0, 4], [0, 2]], "the same figure"),
        ([[1, 2], [2, 1]], "mean is the same"),
    ],
)
def test_what_has_no_icc_says_why(table, because):
    found = icc(table)
    assert (found.value, found.interval, found.band) == (None, None, None)
    assert found.remark.startswith("Cannot be computed, because") and because in found.remark


def test_full_agreement_has_no_interval_and_a_steady_difference_counts_against_it():
    assert icc([[0.1, 0.1], [0.7, 0.7], [3, 3]]) == Coefficient(1.0, None, 3, "the coders never differ")
    shifted = icc([[1, 3], [2, 4], [3, 5]])
    assert shifted.value == pytest.approx(1 / 3) and shifted.interval[0] < 1 / 3 < shifted.interval[1]


def test_a_ragged_table_is_refused():
    with pytest.raises(ObserverError, match="table of numbers"):
        icc([[1, 2], [3]])


def test_bands_go_by_the_printed_figure():
    bands = [Coefficient(value).band for value in (-0.2, 0.3994, 0.4, 0.5996, 0.7494, 0.7496)]
    assert bands == ["poor", "poor", "fair", "good", "good", "excellent"]


def test_kappa():
    found = cohens_kappa({("a", "a"): 20, ("a", "b"): 5, ("b", "a"): 10, ("b", "b"): 15})
    assert (found.value, *found.interval) == pytest.approx((0.4, 0.151092, 0.648908), abs=1e-6)
    assert fleiss_kappa(["aaa", "aab", "bbb", "abb"]).value == pytest.approx(1 / 3)
    assert cohens_kappa({("a", "a"): 2, ("b", "b"): 1}).remark == "No interval, because they never differ."
    for cells in ({}, {("a", "b"): 1}, {("a", "a"): 9}, {("a", "a"): 9, ("a", "b"): 3}):
        assert cohens_kappa(cells).value is None
    assert fleiss_kappa(["aaa"] * 3).value is None
