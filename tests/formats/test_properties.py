import json
import random
import runpy
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mi_observer.observer_core.api import Observer, export, summarise
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.preparing import Choices, prepare
from mi_observer.observer_core.formats.reading import read_transcript, transcript_of
from mi_observer.observer_core.result import to_document

seeded = settings(
    derandomize=True, deadline=None, max_examples=100, database=None, suppress_health_check=list(HealthCheck)
)
PIECES = [
    *(
        "T:",
        "C:",
        "Client",
        "Therapist: ",
        "Ann Lee",
        "speaker",
        "text",
        "code",
        "time",
        "session",
        "OQ",
        "D+",
        "Date:",
    ),
    *(
        "\n",
        "\n",
        "\n\n",
        " ",
        "  ",
        "\t",
        ",",
        ";",
        '"',
        ":",
        "[",
        "]",
        "(",
        ")",
        "-",
        "**",
        ".",
        "?",
        "<v A>",
        "</v>",
    ),
    *("0:02", "14:00:02", "99:99:99", "2 PM", "00:00:01.000 --> 00:00:02.000\n", "-->", "WEBVTT\n\n", "1", "²", "٣"),
    *("speaker,text\n", "time;speaker;text;code\n", "I want to stop", "What do you think", "[Ann] 14:00:02\n"),
]
soup = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join)
values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4), st.lists, max_leaves=3
)


@pytest.mark.parametrize("name", ["a.txt", "a.csv"])
@seeded
@given(content=soup.map(str.encode) | st.binary(max_size=80), keep_rows=st.booleans())
def test_any_file_gives_a_sound_dialogue_or_a_message(name, content, keep_rows, write):
    with suppress(ObserverError):
        dialogue = prepare(read_transcript(write(name, content)), Choices(first_speaker="client", keep_rows=keep_rows))
        assert dialogue.utterances
        assert all(0 <= line.start <= line.end for line in dialogue.utterances)


@seeded
@given(value=values, data=st.data())
def test_a_damaged_result_gives_scores_or_a_message(value, data, talk, write, fake_coder):
    document = to_document(Observer().code(talk))
    part = data.draw(st.sampled_from([document, document["utterances"][0], document["utterances"][0]["probabilities"]]))
    part[data.draw(st.sampled_from(sorted(part)))] = value
    with suppress(ObserverError):
        analysis = Observer().analyse(write("a.json", json.dumps(document)))
        assert sum(summarise(analysis).counts.values()) <= len(analysis.utterances)


@pytest.mark.parametrize("name", ["a.csv", "a.json"])
@settings(seeded, max_examples=80)
@given(texts=st.lists(soup | st.text("'=+-@ \ta"), min_size=1, max_size=4))
def test_any_words_come_back_from_our_own_exports(name, texts, tmp_path, fake_coder):
    texts = ["Hello.", *(text.replace("\0", "").replace("\r", "") for text in texts)]
    analysis = Observer().code([("client", text) for text in texts], keep_rows=True)
    export(tmp_path / name, analysis, overwrite=True)
    assert [line.text for line in Observer().analyse(tmp_path / name).utterances] == texts


@pytest.mark.parametrize("piece", [" ", "a", "a ", "1", "0:", "[", "(", "<v ", "<b ", '"', "'", ",", "*", "A:\n", "\t"])
def test_a_long_run_of_one_thing_does_not_hang(piece, write):
    for name, opening in [
        ("a.txt", "x"),
        ("a.csv", "speaker,text\nClient,x"),
        ("a.vtt", "00:01.0 --> 00:02.0\nClient: x"),
    ]:
        with suppress(ObserverError):
            assert prepare(read_transcript(write(name, opening + piece * 20_000 + "x"))).utterances


FUZZING = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fuzzing.py"))


@pytest.mark.parametrize("parser", FUZZING["PARSERS"])
def test_damaged_files_give_a_dialogue_or_a_refusal(parser):
    chance, seeds, read = random.Random(parser), FUZZING["seeds"](parser), 0
    for _ in range(40):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randrange(3)):
            place, other = chance.randrange(len(data)), chance.choice(seeds)
            start = chance.randrange(len(other))
            data[place : place + chance.randrange(9)] = other[start : start + chance.randrange(12)]
        read += FUZZING["check"](parser, bytes(data))
    assert read


@pytest.mark.parametrize(
    ("parser", "data", "is_read"),
    [
        ("typed", b"1000:01-0:0e:", True),
        ("typed", b"Rob:\ne:\n0100:1.0Rob", False),
        ("pdf", b"Tf " + b"4" * 39 + b" Td(3)Tj", False),
    ],
)
def test_what_fuzzing_found_loses_no_word_and_crashes_nothing(parser, data, is_read):
    assert FUZZING["check"](parser, data) == is_read


WORDS = ["I", "you", "want", "to", "stop", "drinking", "20", "page", "Ann", "session", "no", "the", "3:30", "T", "time"]
sentences = st.lists(st.sampled_from(WORDS), max_size=8).map(lambda words: " ".join(["We", *words, "here."]))
extras = st.sampled_from(["", "", "(laughs)", "[00:01:02]", "[Looks away.]", "{door}"])


@seeded
@given(
    said=st.lists(st.tuples(sentences, extras, sentences), min_size=4, max_size=8),
    shape=st.sampled_from(
        [
            "{who}: {text}\n",
            "{who}  0:{n:02}\n{text}\n\n",
            "{n}. [00:00:{n:02}] {who} - {text}\n",
            "{n}\n00:00:{n:02}.000 --> 00:00:{n:02}.400\n{who}: {text}\n\n",
            "{who}:\n{text}\nPage {n} of 9\n",
        ]
    ),
    title=st.sampled_from(["", "Week 3\n\n", "Date: 3 March\nPractice tape\n\n"]),
)
def test_every_word_is_in_its_turn_or_is_accounted_for(said, shape, title):
    rows = [{"n": n, "who": ("Ann Lee", "Rob")[n % 2], "text": " ".join(parts)} for n, parts in enumerate(said, 1)]
    text = title + "".join(shape.format(**row) for row in rows)
    transcript = transcript_of(text.encode(), "a.txt")
    assert [(turn.speaker, turn.text) for turn in transcript.turns] == [
        (row["who"], f"{first} {last}") for row, (first, _, last) in zip(rows, said, strict=True)
    ]
    kept = Counter(word for turn in transcript.turns for word in turn.text.split())
    rest = Counter(word for word in text.split() if any(map(str.isalnum, word))) - kept
    assert sum(transcript.set_aside.words.values()) == rest.total()
