import random
from dataclasses import replace

import numpy as np
import pytest

from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.coding.outputs import Coding, decide
from mi_observer.training.benchmark.contrasts import contrast_report
from mi_observer.training.benchmark.experts import against_experts
from mi_observer.training.benchmark.reading import Reader, icc, uncoded
from mi_observer.training.benchmark.reviewing import error_after_review
from mi_observer.training.calibration import fit_codes
from mi_observer.training.corpora.made_up import sessions_in
from mi_observer.training.labelling.labels import labelled_line
from mi_observer.training.sessions import CorpusSession
from mi_observer.training.shipped import CODER


def test_icc_by_hand():
    # Mean squares: 2 for the rows, 1.5 for the raters, and none left over.
    assert icc([(1, 2), (2, 3), (3, 4)]) == 0.67
    assert icc([(1, 1), (2, 2), (5, 5)]) == 1
    assert icc([(1, 1), (2, 2)]) is None


def coded(codes):
    rows = [row for code in codes for row in (("therapist", code), ("client", "FN"))]
    return [replace(line, code=line.text) for line in uncoded(rows)]


def test_good_and_poor_sessions_are_reported_apart():
    counts = ({"reflection": 1, "question": 4}, {"reflection": 3, "question": 4})
    poor, good = (CorpusSession("annomi:1", "dev", (), quality, expert_counts=counts) for quality in ("low", "high"))
    report = against_experts([(poor, coded(["RES"] * 6 + ["QUO"] * 2)), (good, coded(["REC", "QUC"]))])
    assert [report[part]["reflections"]["ratio"] for part in ("poor", "good")] == [3, 0.5]
    assert report["poor"]["reflection_to_question"]["bias"] == pytest.approx(75 - (20 + 300 / 7) / 2, abs=0.1)


def test_checks_order_finds_the_errors_that_the_least_sure_lines_do_not():
    stated = [{"RES": 0.6, "QUO": 0.4}] * 2 + [{"GI": 0.51, "FA": 0.49}] * 4 + [{"QUO": 1.0}] * 4
    lines = coded(max(each, key=each.get) for each in stated)
    chances = [each for therapists in stated for each in (therapists, {"FN": 1.0})]
    lines = [replace(line, probabilities=each) for line, each in zip(lines, chances, strict=True)]
    labels = tuple(labelled_line(line.code.replace("RES", "QUO"), "") for line in lines)
    report = error_after_review([(CorpusSession("own:1", "dev", labels), lines)])
    assert report["in Check's order"] == 0 < report["least sure first"] == report["unreviewed"]


def test_contrasts_catch_a_coder_that_goes_by_the_wording():
    class ByWording:
        def code_session(self, lines, target=""):
            return [Coding("REC", {"REC": 1.0}, None, False, follows=len(text)) for _, text in lines]

    block = "@ target: x\nFN I cannot sleep.\n+ RES You cannot sleep.\n+ CONF You are lazy.\n+ MISS You nap."
    report = contrast_report(list(sessions_in(block, "made_up_checks:1", "dev")), Reader(ByWording()))
    assert report["coded as reflections"]["made-up hostile lines"] == {"lines": 1, "percent": 100}
    assert report["AUC of follows"]["made-up, true against mistaken"] == 1


def test_calibration_undoes_a_leaning():
    chance = random.Random(0)

    def logits(truth):
        lead = {truth: 1.5, "MIN": 1.5 * (truth == "MIN") + 1.2}
        return np.array([chance.gauss(lead.get(code, 0), 1) - 9 * (code not in ("GI", "MIN")) for code in CODES] + [0])

    labelled = [(labelled_line(truth, ""), logits(truth)) for truth in ["GI"] * 800 + ["MIN"] * 200]
    temperature, offsets = fit_codes(labelled)
    before = CODER
    after = replace(before, temperature=temperature, offsets=offsets)
    counted = [sum(decide(each, "therapist", s).code == "MIN" for _, each in labelled) for s in (before, after)]
    assert counted[0] > 450
    assert counted[1] == pytest.approx(200, abs=30)
