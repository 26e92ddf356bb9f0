"""The form as a PDF. Lengths are millimetres on A4."""

from collections.abc import Sequence

from mi_observer.observer_core.formats.miti_form.content import SMALL_PRINT, FormContent, FormTable
from mi_observer.observer_core.formats.own import FORM_TITLE
from mi_observer.observer_core.formats.printing import FAMILY, AnyScriptPdf

_TEXT, _MUTED, _ACCENT, _RULE, _NOTICE = "#1c2430", "#586273", "#1d6a8a", "#d5d9df", "#fdf3d7"
_LEFT, _WIDTH, _LEADING = 16, 178, 3.9
_FACT_WIDTHS = (13, 37, 11, 39)


def form_pdf(form: FormContent) -> bytes:
    pdf = _Pages()
    pdf.add_page()
    pdf.paragraph(FORM_TITLE, 16, bold=True)
    pdf.ln(1)
    for left, right in zip(form.facts[::2], form.facts[1::2], strict=True):
        pdf.cells((*left, *right), _FACT_WIDTHS, muted=(0, 2))
    pdf.notice("\n".join([form.source, *form.cautions]))
    for table in form.tables:
        pdf.figures(table)
    pdf.ln(2)
    pdf.paragraph(SMALL_PRINT, 6.5, _MUTED)
    if form.comments:
        pdf.heading(form.comments_title)
    for heading, text in form.comments:
        pdf.keep_together(14)
        pdf.ln(1.5)
        pdf.paragraph(heading, 8.5, bold=True)
        pdf.paragraph(text, 9)
    return bytes(pdf.output())


class _Pages(AnyScriptPdf):
    def __init__(self) -> None:
        super().__init__(FORM_TITLE)
        self.set_margins(_LEFT, 14)
        self.set_auto_page_break(True, 15)
        self.set_draw_color(_RULE)
        self.c_margin = 0

    def footer(self) -> None:
        self.set_y(-12)
        self._font(7, _MUTED)
        self.cell(_WIDTH, text=f"Confidential  ·  MI Observer  ·  page {self.page_no()}", align="C")

    def paragraph(self, text: str, size: float, colour: str = _TEXT, *, bold: bool = False) -> None:
        self._font(size, colour, bold)
        self.multi_cell(_WIDTH, 0.48 * size, text, align="L", new_x="LMARGIN", new_y="NEXT")

    def heading(self, title: str) -> None:
        self.keep_together(24)
        self.ln(3)
        self.paragraph(title, 10.5, _ACCENT, bold=True)

    def notice(self, text: str) -> None:
        self.ln(2)
        self._font(8.5, _TEXT)
        self.set_fill_color(_NOTICE)
        self.multi_cell(_WIDTH, 4.2, text, fill=True, padding=2, align="L", new_x="LMARGIN", new_y="NEXT")

    def figures(self, table: FormTable) -> None:
        self.heading(table.title)
        self.cells(table.headings, table.widths, muted=range(len(table.widths)))
        for row in table.rows:
            self.cells(row, table.widths, muted=[len(row) - 1], bold=1)

    def cells(self, texts: Sequence[str], widths: Sequence[int], muted: Sequence[int], bold: int = -1) -> None:
        """One ruled row. A cell's second paragraph explains its first."""
        self.keep_together(3 * _LEADING)
        left, top, page = float(_LEFT), self.y + 0.6, self.page
        end = page, top
        for place, (text, share) in enumerate(zip(texts, widths, strict=True)):
            self.page, self.y = page, top
            for later, part in enumerate(text.split("\n")):
                self._font(
                    7 if later else 8.2, _MUTED if later or place in muted else _TEXT, place == bold and not later
                )
                self.x = left
                self.multi_cell(_WIDTH * share / 100 - 1.5, _LEADING - 0.6 * later, part, align="L", new_y="NEXT")
            left, end = left + _WIDTH * share / 100, max(end, (self.page, self.y))
        self.page = end[0]
        self.set_xy(_LEFT, end[1] + 0.5)
        self.line(_LEFT, self.y, _LEFT + _WIDTH, self.y)

    def keep_together(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page()

    def _font(self, size: float, colour: str, bold: bool = False) -> None:
        self.set_font(FAMILY, "B" * bold, size)
        self.set_text_color(colour)
