import pytest
from formats.brought import everyday, mended  # noqa: F401
from formats.brought.kit import FILES, dialogue, pdf, script, spoken

from mi_observer.observer_core.formats.errors import SpeechWouldBeLost
from mi_observer.observer_core.formats.preparing import Choices, settle_roles
from mi_observer.observer_core.formats.reading import read_transcript

# Nothing but their meaning tells these from speech.
WARNED = {"between-tables.docx": "paragraph 12,", "plain-commentary.html": "paragraph 15,"}
REFUSED = {"personal-introduction.docx": "Paragraph 2 .* reads as speech"}
TYPED = script(dialogue(0), "T", "C")


@pytest.mark.parametrize("name", [name for name in FILES if name not in WARNED | REFUSED])
def test_each_file_gives_its_dialogue(name, write):
    make, right = FILES[name]
    transcript = read_transcript(write(name, make()))
    roles = settle_roles(transcript, Choices())[0] if transcript.speakers else {"": ""}
    assert spoken((roles[turn.speaker], turn.text) for turn in transcript.turns) == spoken(right)


@pytest.mark.parametrize("name", WARNED)
def test_commentary_that_reads_as_speech_is_pointed_out(name, write):
    warnings = read_transcript(write(name, FILES[name][0]())).warnings
    assert any(f"No speaker is named in {WARNED[name]}" in warning for warning in warnings)


@pytest.mark.parametrize("name", REFUSED)
def test_an_introduction_that_reads_as_speech_stops_the_reading(name, write):
    with pytest.raises(SpeechWouldBeLost, match=REFUSED[name]):
        read_transcript(write(name, FILES[name][0]()))


def test_a_turn_that_is_cut_short_in_a_pdf_does_not_swallow_the_next_label(write):
    rows = ["T: How was your week?", "C: It was fine until my-", "T: Your sister rang.", "C: She did."]
    turns = read_transcript(write("a.pdf", pdf(rows))).turns
    assert [f"{turn.speaker}: {turn.text}" for turn in turns] == rows


def test_a_first_turn_that_ends_at_a_title_is_speech(write):
    text = "(speaker 0) Come in, Mr.\n(speaker 0) Okafor.\n" + TYPED.replace("T:", "(speaker 0)")
    assert read_transcript(write("a.txt", text.replace("C:", "(speaker 1)"))).turns[0].text == "Come in, Mr."


def test_a_title_alone_in_a_caption_is_no_speaker(write):
    text = "14:00:03 Come in.\n14:00:04 Dr.\n14:00:05 Lee asked me to have a word.\n14:00:09 If you must.\n"
    assert not read_transcript(write("a.txt", text)).speakers


@pytest.mark.parametrize(
    "more",
    [
        "\nI mean it",
        "\n\nSee you on Tuesday then",
        "\nThe doctor said the same.",
        " Good question",
        " - not that it helps",
        " (I mean it.)",
        "\n2019: That was the worst year.",
    ],
)
def test_speech_that_resembles_a_heading_or_a_mark_is_kept(more, write):
    last = read_transcript(write("a.txt", TYPED.rstrip() + more)).turns[-1]
    assert spoken([(last.speaker, last.text)]) == spoken([("C", "Thank you." + more)])


def test_words_with_no_time_below_the_last_caption_are_pointed_out(write):
    text = FILES["zoom-devices.vtt"][0]() + "\nI thought that this went well.\n"
    assert any("went to the last caption" in warning for warning in read_transcript(write("a.vtt", text)).warnings)


def test_na_in_a_column_of_codes_is_no_code(write):
    transcript = read_transcript(write("a.csv", FILES["from-r.csv"][0]()))
    assert set(transcript.codes[""].values()) == {"QUO", "REC"}
