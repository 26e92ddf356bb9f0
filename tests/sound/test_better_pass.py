import random

import pytest

from mi_observer.observer_core.dialogue import Analysis, Unheard, Utterance, Word
from mi_observer.observer_core.speech.better_pass import merged

SECOND = 16000
TALK = [
    "What brings you in today?",
    "My wife says that I drink too much.",
    "She is worried about you.",
    "Yes.",
    "How do you see it yourself?",
    "I could do without the mornings after.",
]


def line(place, text, *, flipped=False, code=None):
    therapist = place % 2 == 0
    speaker, start = f"Voice {1 + (therapist == flipped)}", place * 10 * SECOND
    words = tuple(Word(w, speaker, start + n * 6000, start + (n + 1) * 6000) for n, w in enumerate(text.split()))
    role = "therapist" if therapist else "client"
    return Utterance(place, speaker, role, text, start, words[-1].end, words, code or ("GI" if therapist else "FN"))


def analysis(texts, gaps=(), **options):
    lines = tuple(line(place, text, **options) for place, text in enumerate(texts) if text)
    return Analysis(lines, 600 * SECOND, {}, (), tuple(gaps))


def texts(result):
    return [each.text for each in result.utterances]


def test_a_pass_that_hears_the_same_speech_replaces_all_of_it():
    live = analysis(["What bring you in today?", "My wife says that I I drink, you know, too much.", *TALK[2:], "Um."])
    assert merged(live, analysis(TALK)) == analysis(TALK)


def test_lines_that_shrank_to_a_word_stay_as_heard_live_and_the_rest_improve():
    live = analysis(["What bring you in today?", *TALK[1:]])
    better = analysis([TALK[0], "Yeah.", "", "", "No.", TALK[5]], [Unheard(20 * SECOND, 22 * SECOND)])
    result = merged(live, better)
    assert texts(result) == TALK
    assert [each.id for each in result.utterances] == list(range(6))
    assert result.not_understood == ()
    assert "4 of the lines" in result.warnings[0]


def test_an_empty_pass_keeps_everything():
    assert merged(analysis(TALK), analysis([])).utterances == analysis(TALK).utterances


def test_speech_that_only_the_better_pass_understood_is_gained():
    gaps = [Unheard(20 * SECOND, 22 * SECOND), Unheard(90 * SECOND, 92 * SECOND)]
    result = merged(analysis([*TALK[:2], "", *TALK[3:]], gaps), analysis(TALK))
    assert (texts(result), result.not_understood) == (TALK, (gaps[1],))


def test_a_kept_line_takes_the_better_passs_name_for_its_voice():
    result = merged(analysis(TALK, flipped=True), analysis([*TALK[:2], "", *TALK[3:]]))
    assert result.utterances[2] == line(2, TALK[2])


def test_a_kept_line_whose_role_changes_loses_the_other_roles_code():
    better = analysis([*TALK[:2], "", *TALK[3:]])
    swapped = {"therapist": ("client", "FN"), "client": ("therapist", "GI")}
    lines = tuple(
        Utterance(u.id, u.speaker, swapped[u.role][0], u.text, u.start, u.end, u.words, swapped[u.role][1])
        for u in analysis(TALK).utterances
    )
    kept = merged(Analysis(lines, 600 * SECOND, {}), better).utterances[2]
    assert (kept.text, kept.role, kept.code) == (TALK[2], "therapist", None)


@pytest.mark.parametrize("seed", range(20))
def test_whatever_passages_a_pass_drops_no_word_is_lost_or_doubled(seed):
    rng = random.Random(seed)
    talk = [" ".join(f"w{place}x{n}" for n in range(rng.randint(1, 20))) for place in range(30)]
    spoiled = [rng.choice([text, text, "", text.split()[0] if text.count(" ") > 2 else text]) for text in talk]
    assert texts(merged(analysis(talk), analysis(spoiled))) == talk
