from io import BytesIO

import numpy as np
import pypdfium2
from pypdf import PdfReader

from mi_observer.observer_core.formats.printing import AnyScriptPdf


def printed(*texts):
    pdf = AnyScriptPdf("Names")
    pdf.set_font_size(30)
    for text in texts:
        pdf.add_page()
        pdf.text(20, 30, text)
    return bytes(pdf.output())


def letters_from_the_left(page):
    text = page.get_textpage()
    places = sorted(range(text.count_chars()), key=lambda place: text.get_charbox(place)[0])
    return "".join(text.get_text_range(place, 1) for place in places).replace(" ", "")


def test_names_keep_their_letters_in_fonts_that_the_file_carries():
    names = ["王小明", "김민준", "さくら", "สมชาย", "ኃይሌ", "Zoë Łęcka", "Жанна"]
    content = printed(*names)
    assert [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(content)] == names
    for font in PdfReader(BytesIO(content)).pages[0]["/Resources"]["/Font"].values():
        assert any(key.startswith("/FontFile") for key in font["/DescendantFonts"][0]["/FontDescriptor"])


def test_arabic_is_joined_and_hebrew_runs_from_the_right_inside_an_english_line():
    document = pypdfium2.PdfDocument(printed("Client: דוד כהן ok", "سمسم", "س\u200cم\u200cس\u200cم"))
    assert letters_from_the_left(document[0]) == "Client:" + "דודכהן"[::-1] + "ok"
    joined, apart = (np.ptp(np.nonzero(document[n].render().to_numpy().min(-1) < 128)[1]) for n in (1, 2))
    assert joined < 0.9 * apart


def test_what_no_font_has_leaves_a_mark():
    pages = PdfReader(BytesIO(printed("a\x07b", "བ", "a\tb"))).pages
    assert [page.extract_text() for page in pages] == ["a\ufffdb", "\ufffd", "a b"]


def test_the_line_after_one_that_begins_in_another_font_is_readable():
    (pdf := AnyScriptPdf("Notes")).add_page()
    pdf.set_text_color("#1c2430")
    for style, text in (("B", "Notes"), ("", "王小明 agreed.\nAsk leave next time.")):
        pdf.set_font(style=style)
        pdf.multi_cell(100, text=text, new_x="LMARGIN", new_y="NEXT")
    assert (
        pypdfium2.PdfDocument(bytes(pdf.output()))[0].get_textpage().get_text_range().endswith("Ask leave next time.")
    )
