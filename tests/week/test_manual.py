"""The manual is true to the program, and can be read and searched inside it."""

import re
from pathlib import Path

import pytest
from library.made_up import PASSPHRASE, record
from PySide6.QtCore import QEvent, QPoint, Qt, QUrl
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip
from week.stand_ins import named, page, press, settle, type_and_enter

from mi_observer import assets
from mi_observer.app.manual.glossary import terms, terms_in
from mi_observer.app.manual.reader import ManualReader, anchor_of, chapters
from mi_observer.app.manual.terms import Explained, explained
from mi_observer.observer_core.codes import CODES
from mi_observer.observer_core.review.measures import MEASURES
from mi_observer.observer_core.schemes import SCHEMES

ROOT = Path(__file__).parents[2]
TEXTS = {path: path.read_text(encoding="utf-8") for path in chapters().values()}


@pytest.fixture
def window(desk, monkeypatch):
    monkeypatch.setenv("OBSERVER_PASSPHRASE", PASSPHRASE)
    window = desk.open("tess")
    window.workspace.unlock_unasked(create=True)
    window.open_review(record(window.workspace.library).id)
    settle(window)
    return window


def test_every_link_here_and_in_the_docs_leads_somewhere():
    for each in (*TEXTS, *ROOT.glob("docs/*.md"), ROOT / "README.md"):
        for name, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", each.read_text(encoding="utf-8")):
            target = each.parent / name if name else each
            assert target.exists(), f"{each.name}: {name}"
            if anchor:
                headings = re.findall(r"^#+ (.+)", target.read_text(encoding="utf-8"), re.MULTILINE)
                assert anchor in map(anchor_of, headings), f"{each.name}: {name}#{anchor}"
            assert each not in TEXTS or ".." not in name, "the program has only the manual"


def test_every_chapter_is_listed_and_every_picture_is_used_and_small():
    pictures = set(assets.MANUAL.glob("pictures/*"))
    assert set(TEXTS) == set(assets.MANUAL.glob("*.md"))
    assert {assets.MANUAL / name for name in re.findall(r"\]\((pictures/.+?)\)", "".join(TEXTS.values()))} == pictures
    assert max(path.stat().st_size for path in pictures) < 70_000


def test_every_name_in_bold_is_on_the_screen_somewhere():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("app/**/*.py"))
    bold = {" ".join(name.split()) for name in re.findall(r"\*\*(.+?)\*\*", "".join(TEXTS.values()), re.DOTALL)}
    assert not {name for name in bold if f'"{name}' not in source and f'{name}"' not in source}


def test_the_table_of_keys_has_every_key_of_the_transcript(window):
    table = " ".join(row.split("|")[1] for row in TEXTS[assets.MANUAL / "correcting.md"].splitlines() if "|" in row)
    keys = {action.shortcut().toString().replace("Return", "Enter") for action in window.review.transcript.actions()}
    assert keys - set("2345678") <= set(table.replace(",", " ").split())


def test_every_code_score_and_rating_has_an_entry():
    names = {*CODES, *(measure.label for measure in MEASURES.values()), "volley"}
    for scheme in SCHEMES.values():
        names |= {scheme.title, *scheme.ratings.values(), *scheme.rating_means}
        names |= {each.name for each in scheme.behaviours.values()} | {each.label for each in scheme.formulas.values()}
    assert not {name for name in names if not list(terms_in(name))}
    assert [term.name.lower() for term in terms()] == sorted(term.name.lower() for term in terms())


def test_a_term_on_the_screen_and_f1_on_a_line_open_its_entry(window):
    press(window, 7, "F1")
    reader = window.findChild(ManualReader)
    assert reader.isVisible() and reader.text.textCursor().selectedText() == "Complex reflection"
    assert reader.text.viewport().rect().contains(reader.text.cursorRect())
    shown = next(each for each in window.live.findChildren(Explained) if "utterance" in each.text())
    shown.linkActivated.emit("Utterance")
    assert reader.text.textCursor().selectedText() == "Utterance"


def test_a_heading_or_a_choice_with_no_tooltip_of_its_own_explains_its_term(window):
    def tip_at(widget, point):
        QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, point, widget.mapToGlobal(point)))
        return QToolTip.text()

    header = page(window, "Sessions").table.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(4) + 5, 5)
    assert tip_at(header.viewport(), place).startswith("Target behaviour: The change that")
    assert tip_at(named(page(window, "Settings"), "Score new sessions in"), QPoint(5, 5)).startswith("MISC: ")


def test_text_with_terms_in_it_stays_text(qtbot):
    qtbot.addWidget(made := explained('<img src="x"> a <b>volley</b>'))
    assert made.text() == '<img src="x"> a <b>volley</b>'
    assert (
        re.sub("<.*?>", "", super(Explained, made).text())
        == "&lt;img src=&quot;x&quot;&gt; a &lt;b&gt;volley&lt;/b&gt;"
    )


def test_it_is_read_by_its_links_and_searched(window, qtbot):
    window.open_manual()
    reader = window.findChild(ManualReader)
    qtbot.waitUntil(reader.text.hasFocus)
    reader.text.anchorClicked.emit(QUrl("correcting.md#missed-speech"))
    assert reader.text.textCursor().selectedText() == "Missed speech"
    picture = reader.text.loadResource(0, "pictures/check.png")
    assert 0 < picture.deviceIndependentSize().width() < reader.text.viewport().width()
    type_and_enter(reader.search, "blackhole")
    assert reader.chapter.name == "recording.md" and reader.text.textCursor().selectedText() == "BlackHole"
    type_and_enter(reader.search, "marmalade")
    assert reader.outcome.isVisible()
    QTest.keyClick(reader, Qt.Key.Key_Escape)
    assert not reader.isVisible()
