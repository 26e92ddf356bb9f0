"""The report as a PDF. Lengths are millimetres on A4."""

from mi_observer.observer_core.dialogue import Analysis
from mi_observer.observer_core.formats.details import Details
from mi_observer.observer_core.formats.printing import FAMILY, AnyScriptPdf
from mi_observer.observer_core.formats.report import content
from mi_observer.observer_core.formats.report.content import Report, ReportLine
from mi_observer.observer_core.formats.report.feedback import PrintedQuote, Section
from mi_observer.observer_core.formats.report.gauges import Gauge
from mi_observer.observer_core.formats.report.timeline import NOT_UNDERSTOOD_COLOUR, Lanes

_TEXT, _MUTED, _ACCENT, _PALE, _TRACK, _NOTICE = "#1c2430", "#586273", "#1d6a8a", "#b9d7e5", "#eceef1", "#fdf3d7"
_LEFT, _WIDTH, _LEADING = 16, 178, 0.48  # leading is millimetres for each point of type


def report_pdf(analysis: Analysis, details: Details) -> bytes:
    report, pdf = content.report(analysis, details), _Pages()
    pdf.first_page(report)
    pdf.figures(report)
    pdf.later_pages(report)
    return bytes(pdf.output())


class _Pages(AnyScriptPdf):
    def __init__(self) -> None:
        super().__init__(content.TITLE)
        self.set_margins(_LEFT, 14)
        self.set_auto_page_break(True, 15)
        self.c_margin = 0

    def footer(self) -> None:
        self._put(
            _LEFT, self.h - 11, _WIDTH, f"Confidential  ·  MI Observer  ·  page {self.page_no()}", 7, _MUTED, align="C"
        )

    def first_page(self, report: Report) -> None:
        self.add_page()
        self._write(content.TITLE, 16, bold=True)
        facts = ("".join(fact).replace(" ", "\N{NO-BREAK SPACE}", 4) for fact in report.facts)
        self._write("  ·  ".join(facts), 8, _MUTED)
        self.ln(2)
        self._font(8.5, _TEXT)
        self.set_fill_color(_NOTICE)
        self.multi_cell(_WIDTH, 4.2, report.review, fill=True, padding=2, align="L", new_x="LMARGIN", new_y="NEXT")
        said = report.feedback
        if said.earlier_goal:
            self._heading("Your goal for this session")
            self._write(said.earlier_goal, 10, bold=True)
            self._write(said.outcome, 9)
        self._heading("What went well")
        self._write(said.written_strengths or said.no_strength, 9)
        for section in said.strengths:
            self._section(section, 10)
        self._heading("Your next step", said.no_step)
        if said.step:
            self._section(said.step, 13)
        self.ln(2)
        self._write(said.goal, 9, bold=True)

    def figures(self, report: Report) -> None:
        self._room(20 + 14 * len(report.scores))
        self._heading(report.scores_title, content.SCORE_KEY)
        for gauge in report.scores:
            self._gauge(gauge)
        if report.globals or not report.estimates:
            self._room(36)
            self._heading(report.globals_title, "" if report.globals else content.NO_GLOBALS)
        for gauge in report.globals:
            self._gauge(gauge)
        if report.estimates:
            self._room(50)
            self._heading(content.ESTIMATES_TITLE, content.ESTIMATES_KEY)
        for estimate in report.estimates:
            self._room(30)
            self._gauge(estimate.gauge)
            self._quotes(estimate.passages, 19)
            self.ln(1)
        self._timeline(report.timeline)
        self._write(report.small_print, 6.5, _MUTED)

    def later_pages(self, report: Report) -> None:
        self._room(60)
        for title, text in (("Notices", "\n".join(report.warnings)), ("Supervisor's notes", report.notes)):
            if text:
                self._heading(title)
                self._write(text, 9)
        self._heading("Moments worth a second look", "" if report.moments else "None stood out.")
        for moment in report.moments:
            self._room(8 + 6 * len(moment.lines))
            self.ln(2)
            self._write(moment.title, 8.5, bold=True)
            for line in moment.lines:
                self._line(line)
        self._heading("Coded transcript", content.TRANSCRIPT_KEY)
        for line in report.lines:
            self._line(line)
        self.ln(3)
        self._write(f"Coder: {report.coder}", 6.5, _MUTED)

    def _section(self, section: Section, size: float) -> None:
        self._room(24)
        self.ln(1.5)
        self._write(section.title, size, bold=True)
        self._write(section.finding, 9)
        for example in section.examples:
            self._quotes(example, 14)
        self.ln(1.5 * bool(section.advice))
        self._write(section.advice, 9.5)
        self._write(section.figure, 8, _MUTED)

    def _quotes(self, quotes: list[PrintedQuote], who_width: float) -> None:
        self.ln(1.2)
        for quote in quotes:
            self._room(16)
            top, colour = self.y, _MUTED if quote.who == "Client" else _TEXT
            self._put(_LEFT + 3, top + 0.3, 14, quote.place, 7.5, _MUTED)
            self._put(_LEFT + 17, top + 0.3, who_width, quote.who, 7.5, colour, bold=quote.who == "You")
            self.set_y(top)
            self._write(quote.text, 8.5, colour, indent=17 + who_width, width=_WIDTH - 17 - who_width)
            self._box(_LEFT, top, 0.7, self.y - top, _PALE)

    def _gauge(self, gauge: Gauge) -> None:
        self._room(14)
        top, left, width = self.y + 1, _LEFT + 92, 46
        self._put(_LEFT, top, 72, gauge.name, 9, bold=True)
        self._put(_LEFT, top + 4, 90, gauge.meaning, 7.5)
        self._put(_LEFT, top + 8, _WIDTH, gauge.detail, 7, _MUTED)
        self._put(left - 20, top, 16, gauge.value, 11, bold=True, align="R")
        self.set_y(top + 0.4)
        self._write(gauge.verdict, 8, indent=left + width + 5 - _LEFT, width=35)
        if gauge.has_scale:
            self._box(left, top + 1.2, width, 2.6, _TRACK)
        if gauge.likely:
            self._box(
                left + gauge.likely[0] * width, top + 1.2, (gauge.likely[1] - gauge.likely[0]) * width, 2.6, _PALE
            )
        for index, (place, text) in enumerate(gauge.levels):  # fair reads up to its mark, and good from its mark
            self._box(left + place * width - 0.12, top + 0.4, 0.24, 4.2, _TEXT)
            self._put(left + place * width - (1 if index else 19), top + 4.6, 20, text, 6, _MUTED, align="RL"[index])
        if gauge.place is not None:
            self.set_fill_color(_ACCENT)
            self.ellipse(left + gauge.place * width - 1.7, top + 0.8, 3.4, 3.4, "F")
        self.set_xy(_LEFT, top + (13.6 if gauge.detail else 9))

    def _timeline(self, timeline: Lanes) -> None:
        self._room(17 + 3.9 * len(timeline.lanes))
        self._heading("Timeline")
        top, left, width, step = self.y + 0.5, _LEFT + 32, _WIDTH - 32, 3.9
        for index, lane in enumerate(timeline.lanes):
            y = top + index * step
            self._put(_LEFT + 2 * (not lane.is_speaker), y - 0.2, 30, lane.name, 7, bold=lane.is_speaker)
            self._box(left, y, width, step - 0.9, _TRACK)
            for place, size, _ in lane.marks:
                self._box(left + place * width, y, max(size * width, 0.3), step - 0.9, lane.colour)
        bottom = top + len(timeline.lanes) * step
        self.set_draw_color(_MUTED)
        self.set_line_width(0.1)
        for place, size in timeline.left_out:
            with self.rect_clip(left + place * width, top, size * width, bottom - top - 0.9):
                for x in range(int(left) - 40, int(left + width), 2):
                    self.line(x, top + 40, x + 40, top)
        for place, text in timeline.ticks:
            self._put(left + place * width - 7, bottom, 14, text, 6.5, _MUTED, align="C")
        self.set_xy(_LEFT, bottom + 5)

    def _line(self, line: ReportLine) -> None:
        self._room(9)
        top, page = self.y + 1.2, self.page_no()
        self._put(_LEFT, top + 0.2, 12, line.place, 7.5, _MUTED)
        self._put(_LEFT + 13, top + 0.2, 17, line.role, 7.5, bold=line.role == "Therapist")
        self._put(_LEFT + 135, top + 0.2, 28, line.code, 7.5, line.colour)
        self._put(_LEFT + 162, top + 0.4, 16, line.status, 6.5, _MUTED, align="R")
        self.set_y(top)
        self._write(
            " ".join(line.text.split()), 8.5, _TEXT if line.number else NOT_UNDERSTOOD_COLOUR, indent=31, width=101
        )
        for note in line.notes:
            self._write(note, 8, _ACCENT, indent=34, width=98)
        self.set_y((max(self.y, top + 4) if self.page_no() == page else self.y) + 0.6)
        self._box(_LEFT, self.y, _WIDTH, 0.15, _TRACK)

    def _heading(self, title: str, note: str = "") -> None:
        self._room(18)
        self.ln(3)
        self._write(title, 10.5, _ACCENT, bold=True)
        self._write(note, 7.5, _MUTED)

    def _write(
        self,
        text: str,
        size: float,
        colour: str = _TEXT,
        *,
        bold: bool = False,
        indent: float = 0,
        width: float = _WIDTH,
    ) -> None:
        """Wrapped text, which moves down the page."""
        if text:
            self._font(size, colour, bold)
            self.set_x(_LEFT + indent)
            self.multi_cell(width, size * _LEADING, text, align="L", new_x="LMARGIN", new_y="NEXT")

    def _put(
        self,
        x: float,
        y: float,
        width: float,
        text: str,
        size: float,
        colour: str = _TEXT,
        *,
        bold: bool = False,
        align: str = "L",
    ) -> None:
        """One line of our own words, at a given place."""
        self._font(size, colour, bold)
        spare = width - self.get_string_width(text)
        self.text(x + spare * {"L": 0, "C": 0.5, "R": 1}[align], y + size * 0.35, text)

    def _font(self, size: float, colour: str, bold: bool = False) -> None:
        self.set_font(FAMILY, "B" * bold, size)
        self.set_text_color(colour)

    def _box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self.set_fill_color(colour)
        self.rect(x, y, width, height, "F")

    def _room(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page()
