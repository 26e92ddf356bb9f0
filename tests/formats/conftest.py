"""Every dialogue in these tests is made up."""

from itertools import groupby

import pytest

from mi_observer.observer_core.application import analyser
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.outputs import Coding
from mi_observer.observer_core.formats.preparing import Choices, prepare
from mi_observer.observer_core.formats.reading import read_transcript

TALK = [
    ("therapist", "Thanks for coming in. What brings you here?"),
    ("client", "My wife says I smoke too much, but it's only ten a day."),
    ("therapist", "You feel she is making too much of it."),
    ("client", "Look: I have my first one at 6:15, outside the café, and I love it."),
    ("therapist", "What would you miss most, if you stopped?"),
    ("client", "The quiet. But I want to be there for my daughter."),
]


class FakeCoder:
    name = "fake"

    def __init__(self, *_):
        pass

    def code(self, context):
        role, text = context[-1]
        code = ("QUO" if text.endswith("?") else "REC") if role == "therapist" else "CHANGE" if "want" in text else "FN"
        others = [other for other in ROLE_CODES[role] if other != code]
        return Coding(code, {code: 0.86, **dict.fromkeys(others, round(0.14 / len(others), 5))}, None, False)


@pytest.fixture
def fake_coder(monkeypatch):
    monkeypatch.setattr(analyser, "Coder", FakeCoder)


@pytest.fixture
def talk():
    return TALK


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def typed(write):
    return write("typed.txt", "".join(f"{role[0].upper()}: {text}\n" for role, text in TALK))


@pytest.fixture
def turns():
    """Read a file as (role, text), with one person's consecutive utterances joined."""

    def turns(path, **choices):
        lines = prepare(read_transcript(path), Choices(**choices)).utterances
        return [(role, " ".join(line.text for line in run)) for role, run in groupby(lines, lambda line: line.role)]

    return turns
