import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mi_observer.observer_core.coding.cutting import LONGEST_UNPUNCTUATED, cut_utterances
from mi_observer.observer_core.coding.ledger import Ledger
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.dialogue import Turn, Word, text_of, words_by_turn
from mi_observer.observer_core.events import apply_events


def cut(*turns):
    words = [word for row in words_by_turn(Turn(turn[0], turn[2:]) for turn in turns) for word in row]
    return [f"{piece[0].speaker} {text_of(piece)}" for piece in cut_utterances(words, timed=False)]


@pytest.mark.parametrize(
    ("turns", "utterances"),
    [
        (["T That took effort. What helped?"], ["T That took effort.", "T What helped?"]),
        (["T Okay. So what now?"], ["T Okay. So what now?"]),
        (["T Dr. Lee sent you... last week."], ["T Dr. Lee sent you... last week."]),
        (["C I was going", "T Mm-hmm.", "C to quit. Really."], ["C I was going to quit.", "T Mm-hmm.", "C Really."]),
        (["C I quit.", "T Yeah.", "C Twice."], ["C I quit.", "T Yeah.", "C Twice."]),
        (["C I was going", "T Where to?", "C home."], ["C I was going", "T Where to?", "C home."]),
    ],
)
def test_an_utterance_is_one_complete_thought(turns, utterances):
    assert cut(*turns) == utterances


def test_a_run_on_without_punctuation_is_cut_where_a_thought_begins():
    thought = "but then I went to the shop near the station for a few things on my way back to work"
    pieces = cut("C " + " ".join([thought] * 3))
    assert pieces == [f"C {thought}"] * 3
    assert len(thought.split()) < LONGEST_UNPUNCTUATED


class EchoCoder:
    """Its coding shows the whole context, so a stale history cannot go unseen."""

    calls = 0

    def code(self, context):
        self.calls += 1
        return Coding("FN", {"FN": context}, None, False)


ROLES = {"A": "therapist", "B": "client"}
spoken = st.lists(
    st.tuples(st.sampled_from("AAAB"), st.sampled_from(["yeah", "Okay.", "so", "no.", "it", "why?"])), max_size=90
)


def timed_words(pairs):
    return [Word(text, speaker, 100 * index, 100 * index + 90) for index, (speaker, text) in enumerate(pairs)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(spoken, st.integers(1, 7), st.integers(0, 89))
def test_word_by_word_with_revisions_ends_as_all_at_once(pairs, step, revised):
    words, ledger, shown = timed_words(pairs), Ledger(EchoCoder()), {}
    guessed = [Word(w.text, "B", w.start, w.end) if index == revised else w for index, w in enumerate(words)]
    for heard in range(0, len(words) + 1, step):
        apply_events(ledger.update(guessed[:heard], ROLES), shown)
    apply_events(ledger.update([*words, Word("um", "A", 9000, 9090)], ROLES), shown)  # later dropped
    apply_events(ledger.update(words, ROLES), shown)
    at_once = Ledger(EchoCoder())
    at_once.update(words, ROLES)
    assert [shown[number] for number in sorted(shown)] == at_once.utterances
    assert sorted((word for line in at_once.utterances for word in line.words), key=lambda word: word.start) == words


def test_a_new_sentence_costs_one_run_of_the_coder():
    words, coder = timed_words([("AB"[index % 2], "no.") for index in range(40)]), EchoCoder()
    ledger = Ledger(coder)
    for heard in range(1, 41):
        ledger.update(words[:heard], ROLES)
    assert coder.calls == 40
