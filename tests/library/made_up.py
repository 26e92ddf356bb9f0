"""A made-up session, and stand-ins for the models. No real person is described."""

from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import pytest

from mi_observer.observer_core.application.analysing import lines_to_recode, next_analysis, recoded
from mi_observer.observer_core.codes import ROLE_CODES
from mi_observer.observer_core.coding.coded import utterances_from_turns
from mi_observer.observer_core.dialogue import SAMPLE_RATE as SECOND
from mi_observer.observer_core.dialogue import Analysis, Turn
from mi_observer.observer_core.formats.finding import find_imports
from mi_observer.observer_core.formats.preparing import prepare
from mi_observer.observer_core.formats.reading import read_transcript
from mi_observer.observer_core.library import handover, pairing
from mi_observer.observer_core.library.adding import Addition, add
from mi_observer.observer_core.library.expiry import confirm_date, expire
from mi_observer.observer_core.library.library import Library
from mi_observer.observer_core.library.records import SessionDetails
from mi_observer.observer_core.review.entries import now

PASSPHRASE = "a made-up passphrase"
SCRIPT = [
    ("T", "QUO", "What would you like to talk about today?"),
    ("C", "SUSTAIN", "My brother Bartholomew says I drink too much, but it helps me unwind."),
    ("T", "QUC", "Do you drink every evening?"),
    ("C", "FN", "Most evenings, after the marmalade factory closes."),
    ("T", "QUC", "Is it mostly beer?"),
    ("T", "QUC", "Do you drink alone?"),
    ("C", "CHANGE", "Usually. I want to be awake for my daughter's breakfast."),
    ("T", "REC", "Being there for her matters more than anything."),
    ("C", "CHANGE", "I should mend the fence as well."),
    ("T", "MIN", "You have to stop during the week."),
    ("C", "CHANGE", "I could walk the dog instead."),
    ("T", "GI", "That took thought. Walking helps people sleep."),
]
MODELS = {"speech": "made up", "voices": "none", "coder": "made up 1", "device": "cpu"}
STEP = 2 * SECOND


def coded(line):
    """The script's code if it fits the line's role, or else the role's first."""
    codes = ROLE_CODES[line.role]
    if not codes:
        return line
    code = next((code for _, code, text in SCRIPT if text == line.text and code in codes), codes[0])
    return replace(line, code=code, probabilities={c: 0.7 if c == code else 0.3 / (len(codes) - 1) for c in codes})


def analysis(repeats=1, timed=True):
    rows = SCRIPT * repeats
    spans = [(n * STEP, (n + 1) * STEP - SECOND // 4) if timed else (None, None) for n in range(len(rows))]
    turns = [Turn(who, text, *span) for (who, _, text), span in zip(rows, spans, strict=True)]
    lines = utterances_from_turns(turns, {"T": "therapist", "C": "client"}, keep_rows=True)
    return Analysis(tuple(map(coded, lines)), len(rows) * STEP if timed else None, MODELS)


class FakeModels:
    def hear(self, recording, *_):
        recording.read(0, recording.length)
        heard = [line for line in analysis().utterances if line.end <= recording.length]
        return Analysis(tuple(heard), recording.length, MODELS)

    def code(self, utterances, duration, target=""):
        return Analysis(tuple(map(coded, utterances)), duration, MODELS, target=target)

    code_session = code


def finish(session, models, *, again=False):
    """The steps of the application's queue, with no queue."""
    if again or not session.facts.analysed:
        session.save_analysis(next_analysis(session, models))
    if lines := lines_to_recode(session):
        session.save_recodes(recoded(lines, models.code(lines, None)))


def tone(seconds, start=0):
    """Its pitch climbs, so that any stretch can be told from any other."""
    time = np.arange(start, start + int(seconds * SECOND)) / SECOND
    return (0.3 * np.sin(2 * np.pi * (200 + 2 * time) * time)).astype(np.float32)


def likeness(one, other):
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))


def new_library(folder, name="Tess"):
    library = Library(folder)
    library.set_up(PASSPHRASE, name)
    return library


def details(**changes):
    usual = {"client": "KX-417", "clinician": "Tess", "target": "drinking less"}
    return SessionDetails(**usual | {"consent_to_record": now(), "consent_to_share": now()} | changes)


def record(library, seconds=24, **changes):
    session = library.start_recording(details(**changes))
    session.sound.append(tone(seconds))
    session.sound.close()
    session.save_analysis(analysis())
    return session


def add_text(library, path, text, *, recording=None, **choices):
    path.write_text(text, encoding="utf-8")
    item = replace(find_imports([path]).imports[0], recording=recording)
    addition = Addition(item, prepare(read_transcript(path)), **{"details": details()} | choices)
    added = add(library, addition, FakeModels())
    finish(added.session, FakeModels())
    return added


def flip(path, place, bit=0):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    path.write_bytes(data)


def pair(one, other):
    pairing.pair(one, pairing.pairing_code(other))
    pairing.pair(other, pairing.pairing_code(one))


def send(sender, session, recipient, path, excerpt=None):
    handover.hand_over(sender, session, recipient.card, path, date.today() + timedelta(7), excerpt)
    return recipient.open(handover.receive(recipient, path).session_id)


def expire_on(library, days_from_now):
    """On a day that the user has said is the right one."""
    confirm_date(library, day := date.today() + timedelta(days_from_now))
    return expire(library, day)


def reopened(library):
    key = library.recovery_key
    library.close()
    again = Library(library.folder)
    again.recover(key, PASSPHRASE)
    return again


def texts(session):
    return [line.said.text for line in session.reviewed.lines]


def codes(session):
    return [line.said.code for line in session.reviewed.lines]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def everything_inside(database):
    """Decrypted, as someone with the key could read it."""
    tables = [name for (name,) in database.rows("SELECT name FROM sqlite_master WHERE type = 'table'")]
    assert database.rows("PRAGMA freelist_count") == [(0,)]
    return repr([database.rows(f"SELECT * FROM {table}") for table in tables]).lower()


@contextmanager
def no_room():
    """The system refuses to let any file grow, as on a full disk."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
