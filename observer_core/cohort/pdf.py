"""The cohort as a PDF: the window's table, on A4 laid on its side. Lengths are millimetres."""

from datetime import date
from typing import cast

from fpdf.enums import MethodReturnValue

from mi_observer.observer_core.cohort.overview import KEY, Cohort, Trainee
from mi_observer.observer_core.cohort.small_plot import PLOT_KEY, small_plot
from mi_observer.observer_core.cohort.standing import ARROWS, LEVEL_HUES, Standing, day_words
from mi_observer.observer_core.formats.colours import INKS
from mi_observer.observer_core.formats.own import COHORT_TITLE
from mi_observer.observer_core.formats.printing import FAMILY, AnyScriptPdf
from mi_observer.observer_core.schemes import SCHEMES

_TEXT, _MUTED, _ACCENT, _GREY, _PALE, _RULE = "#1c2430", "#586273", "#1d6a8a", "#8b93a0", "#c9e0eb", "#d5d9df"
_LEFT, _WIDTH, _ATTENTION, _AWAITING, _SCORE, _TOTAL = 12, 273, 17, 15, 41, 16
_LEADING, _LOWEST_ROW, _LONGEST_NAME = 0.46, 11.2, 120  # leading is millimetres for each point of type


def cohort_pdf(cohort: Cohort) -> bytes:
    pdf = _Pages(cohort)
    pdf.add_page()
    for trainee in cohort.trainees:
        pdf.trainee(trainee)
    return bytes(pdf.output())


class _Pages(AnyScriptPdf):
    def __init__(self, cohort: Cohort) -> None:
        super().__init__(COHORT_TITLE, "landscape")
        self._cohort = cohort
        self._widths = [_SCORE if column.levels else _TOTAL for column in cohort.columns]
        self._name = _WIDTH - _ATTENTION - _AWAITING - sum(self._widths)
        self.set_margins(_LEFT, 10)
        self.set_auto_page_break(False, 20)
        self.c_margin = 0

    def header(self) -> None:
        cohort, y = self._cohort, 10.0
        if self.page_no() == 1:
            y = self._put(_LEFT, y, _WIDTH, COHORT_TITLE, 15, bold=True)
            facts = [f"{day_words(date.today())}.", f"{SCHEMES[cohort.scheme].title}.", cohort.about, *cohort.notes]
            y = self._put(_LEFT, y, _WIDTH, " ".join(facts), 8, _MUTED) + 3
        headings = [("Trainee", "", self._name), ("Attention", "", _ATTENTION), ("Await review", "", _AWAITING)]
        for column, width in zip(cohort.columns, self._widths, strict=True):
            headings.append((column.heading if column.levels else column.two_lines, column.levels_text, width))
        x, ends = float(_LEFT), []
        for title, levels, width in headings:
            ends.append(self._put(x, self._put(x, y, width - 1, title, 6.8, bold=True), width, levels, 6.5, _MUTED))
            x += width
        self._rule(max(ends) + 1, _TEXT)

    def footer(self) -> None:
        y = self._put(_LEFT, self.h - 18, _WIDTH, f"{KEY} {PLOT_KEY}", 6.3, _MUTED)
        self._put(_LEFT, y + 1, _WIDTH, f"Confidential  ·  MI Observer  ·  page {self.page_no()}", 6.3, _MUTED)

    def trainee(self, trainee: Trainee) -> None:
        name, why = trainee.name[:_LONGEST_NAME], " ".join(f"{reason}." for reason in trainee.reasons)
        upper = max(self._height(name, self._name - 2, 8.5, bold=True) + 5.5, _LOWEST_ROW)
        height = upper + (self._height(why, _WIDTH - self._name, 7) + 1 if why else 0)
        if self.y + height > self.h - 20:
            self.add_page()
        top, x = self.y + 1.3, _LEFT + self._name
        below = self._put(_LEFT, top, self._name - 2, name, 8.5, bold=True)
        self._put(_LEFT, below, self._name, trainee.summary, 6.5, _MUTED)
        colour = INKS["red" if trainee.attention == "first" else "orange"].on_light
        self._put(x, top, _ATTENTION, trainee.attention.title(), 8.5, colour, bold=True)
        self._put(x, top + upper - 1.3, _WIDTH - self._name, why, 7)
        self._put(x + _ATTENTION, top, _AWAITING, str(len(trainee.awaiting_review) or "–"), 9)
        x += _ATTENTION + _AWAITING
        for standing, width in zip(trainee.scores.values(), self._widths, strict=True):
            self._score(standing, x, top)
            x += width
        self._rule(top - 1.3 + height, _RULE)

    def _score(self, standing: Standing, x: float, top: float) -> None:
        latest = standing.latest
        value = f"{latest.value_text} {ARROWS.get(standing.change, '')}" if latest else "–"
        y = self._put(x, top, 19, value.strip(), 9, bold=bool(latest))
        self._put(x, y, 19, standing.level, 6.8, INKS[LEVEL_HUES.get(standing.level, "grey")].on_light)
        if not (plot := small_plot(standing)):
            return
        left, width, bottom, height = x + 17, _SCORE - 21, top + 8.6, 8.4
        colour = _ACCENT if plot.moved else _GREY
        self.set_line_width(0.7)
        self.set_draw_color(_PALE if plot.moved else _RULE)
        for dot in plot.dots:
            self.line(left + dot.x * width, bottom - dot.low * height, left + dot.x * width, bottom - dot.high * height)
        self.set_line_width(0.08)
        self.set_draw_color(_MUTED)
        for level in plot.levels:
            self.line(left, bottom - level * height, left + width, bottom - level * height)
        self.set_line_width(0.35 if plot.moved else 0.18)
        self.set_draw_color(colour)
        for one, other in plot.lines:
            self.line(left + one.x * width, bottom - one.y * height, left + other.x * width, bottom - other.y * height)
        for dot in plot.dots:
            self.set_fill_color("#ffffff" if dot.hollow else colour)
            self.ellipse(left + dot.x * width - 0.5, bottom - dot.y * height - 0.5, 1, 1, "DF")

    def _put(
        self, x: float, y: float, width: float, text: str, size: float, colour: str = _TEXT, *, bold: bool = False
    ) -> float:
        """Returns where it ends."""
        if not text:
            return y
        self.set_font(FAMILY, "B" * bold, size)
        self.set_text_color(colour)
        self.set_xy(x, y)
        self.multi_cell(width, size * _LEADING, text, align="L", new_y="NEXT")
        return float(self.y)

    def _height(self, text: str, width: float, size: float, *, bold: bool = False) -> float:
        self.set_font(FAMILY, "B" * bold, size)
        height = self.multi_cell(width, size * _LEADING, text, dry_run=True, output=MethodReturnValue.HEIGHT)
        return cast(float, height)

    def _rule(self, y: float, colour: str) -> None:
        self.set_draw_color(colour)
        self.set_line_width(0.15)
        self.line(_LEFT, y, _LEFT + _WIDTH, y)
        self.set_y(y)
