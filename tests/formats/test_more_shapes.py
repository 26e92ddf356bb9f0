import pytest
from formats.more_shapes import INTERRUPTED, MADE, REFUSED, REPLIES, TALK, TEXTS, UNNAMED, typed

from mi_observer.observer_core.dialogue import SAMPLE_RATE
from mi_observer.observer_core.errors import ObserverError
from mi_observer.observer_core.formats.reading import read_transcript

OTHER_CLOCKS = ("stamp-chat-dash", "name-once", "voice-once", "lit-", "roll-", "word-each")


@pytest.mark.parametrize("name", [name for name in TEXTS | MADE if name not in REFUSED])
def test_each_shape_gives_the_dialogue(name, write, turns):
    path = write(name, TEXTS.get(name) or MADE[name]())
    assert turns(path) == TALK
    if (start := read_transcript(path).turns[-1].start) is not None and not name.startswith(OTHER_CLOCKS):
        assert 50 <= start / SAMPLE_RATE <= 60


@pytest.mark.parametrize("name", REFUSED)
def test_a_shape_that_cannot_be_read_is_refused(name, write, turns):
    with pytest.raises(ObserverError, match=REFUSED[name]):
        turns(write(name, TEXTS.get(name) or MADE[name]()))


@pytest.mark.parametrize("reply", REPLIES)
def test_a_reply_inside_a_turn_is_the_listeners(reply, write, turns):
    assert turns(write("a.txt", typed({"to her. We": f"to her. {reply} We"}))) == INTERRUPTED


@pytest.mark.parametrize("name", UNNAMED)
def test_unnamed_lines_take_turns(name, write, turns):
    assert turns(write(name, UNNAMED[name]()), first_speaker="therapist") == TALK


def test_letters_that_a_spreadsheet_garbled_are_put_back(write, turns):
    assert turns(write("a.txt", typed({"It does.": "Itâ€™s the cafÃ©."})))[3] == ("client", "It’s the café.")
