import os
import threading

import pytest
from fpdf import FPDF

from mi_observer.observer_core.application import importing, reading_apart
from mi_observer.observer_core.formats.errors import NotATranscript, OverLimit
from mi_observer.observer_core.formats.reading import read_transcript


def crash(*_):
    os._exit(139)


def hang(*_):
    threading.Event().wait()


@pytest.fixture
def pdf(talk, write, monkeypatch):
    (ours := threading.Event()).set()
    monkeypatch.setattr(importing, "IS_THE_PROGRAM", ours)
    (pdf := FPDF()).add_page()
    pdf.set_font("helvetica")
    pdf.multi_cell(0, 8, "\n".join(f"{role}: {text}" for role, text in talk))
    return write("misnamed.txt", bytes(pdf.output()))


def test_a_pdf_and_its_refusal_come_back_whole_from_the_other_process(pdf, write):
    assert importing.Preview(pdf).transcript == read_transcript(pdf)
    with pytest.raises(
        OverLimit, match=r"^big\.pdf is over the limit of 20 MB for a transcript\. Split it into \w+\.$"
    ):
        importing.Preview(write("big.pdf", b"%PDF-" + bytes(21 * 2**20)))


@pytest.mark.parametrize(
    ("fault", "seconds", "cause"), [(crash, 120, "stopped the PDF"), (hang, 0.1, "still not read")]
)
def test_a_crash_or_a_hang_is_a_refusal(fault, seconds, cause, pdf, typed, monkeypatch):
    monkeypatch.setattr(reading_apart, "_read", fault)
    monkeypatch.setattr(reading_apart, "_LONGEST", seconds)
    with pytest.raises(NotATranscript, match=cause):
        importing.Preview(pdf)
    assert importing.Preview(typed).dialogue
