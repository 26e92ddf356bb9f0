"""A PDF that prints any script, shaped and in its own direction, whatever fonts the computer has."""

import logging
import unicodedata
from collections import Counter
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

from fontTools.unicodedata import script, script_name
from fpdf import FPDF

FAMILY = "sans"
_MISSING = "\N{REPLACEMENT CHARACTER}"
_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
_SET_LETTER_BY_LETTER = {"Latin", "Greek", "Cyrillic", "Common"}
_EAST_ASIAN = {"Han", "Hiragana", "Katakana", "Hangul", "Bopomofo", "Common"}  # the last for full-width punctuation
_SIMPLIFIED_CHINESE = 2  # the face in the collection; every face has all the characters
# DejaVu has only some of Hebrew, Arabic and Lao, and a word that is shared between two fonts comes apart.
_FROM_DEJAVU = [(0, 0x58F), (0x700, 0xE7F), (0xF00, 0x200B), (0x200E, 0xFB1C), (0xFF00, 0xFFFF), (0x1F000, 0x1F6FF)]


class AnyScriptPdf(FPDF):
    """A4, in millimetres, with `FAMILY` in regular and bold. Other fonts are loaded when a text needs them."""

    def __init__(self, title: str, orientation: str = "portrait") -> None:
        logging.getLogger("fpdf").setLevel(logging.ERROR)  # it would log the characters that a font lacks
        super().__init__(orientation, format="A4")
        folder = Path(str(distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")))
        self.add_font(FAMILY, "", folder / "DejaVuSans.ttf", unicode_range=_FROM_DEJAVU)
        self.add_font(FAMILY, "B", folder / "DejaVuSans-Bold.ttf", unicode_range=_FROM_DEJAVU)
        self.set_font(FAMILY)
        self.alias_nb_pages("")  # or "{nb}" in someone's words would become the number of pages
        self.set_title(title)
        self.set_lang("en")
        self._further: list[str] = []
        self._latest: str | None = None

    def normalize_text(self, text: str) -> str:
        """fpdf passes every text through this before it measures or draws it."""
        if text.isascii() and text.replace("\n", "").isprintable():
            self.set_text_shaping(False)  # it is several times slower
            return text
        text = "".join(map(self._drawable, unicodedata.normalize("NFC", text)))
        sides = Counter(map(unicodedata.bidirectional, text))
        self.set_text_shaping(
            any(_script_of(each) not in _SET_LETTER_BY_LETTER or each in _JOINERS for each in text),
            direction="rtl" if sides["R"] + sides["AL"] > sides["L"] else "ltr",
        )
        return text

    def text(self, x: float, y: float, text: str = "") -> Any:
        """fpdf's own neither shapes nor changes font."""
        kept = self.x, self.y, self.c_margin, self.auto_page_break
        self.x, self.y, self.c_margin, self.auto_page_break = x, y - 0.8 * self.font_size, 0, False
        if text:
            self.cell(text=" ".join(text.splitlines()))
        self.x, self.y, self.c_margin, self.auto_page_break = kept

    def get_fallback_font(self, char: str, style: str = "") -> str | None:
        """A joiner or a mark stays in the font of the letter before it."""
        if not (self._latest and _script_of(char) == "Inherited" and ord(char) in self._letters(self._latest)):
            own = _family_for(char)
            found = (each for each in sorted(self._further, key=own.__ne__) if ord(char) in self._letters(each))
            self._latest = next(found, None)
        return self._latest

    def _render_styled_text_line(self, *arguments: Any, **keywords: Any) -> bool:
        """After a line that began in another font, fpdf would print the next one's letters in the wrong font."""
        broke_page = super()._render_styled_text_line(*arguments, **keywords)
        self.current_font_is_set_on_page &= not self._further
        return broke_page

    def _drawable(self, char: str) -> str:
        """Show that a character is missing, where the font would leave no trace of it."""
        if char == "\n" or ord(char) in self._letters(self.font_family + self.font_style):
            return char
        if (family := _family_for(char)) not in self._further:
            self._load(family)
        if any(ord(char) in self._letters(each) for each in self._further):
            return char
        return " " if char.isspace() else "" if unicodedata.category(char) == "Cf" else _MISSING

    def _load(self, family: str) -> None:
        if family == "cjk":
            path = files("noto_cjk_sans_otc") / "NotoSansCJK-Regular.ttc"
            self.add_font(family, "", str(path), collection_font_number=_SIMPLIFIED_CHINESE)
        elif (path := files("manimgx_fonts") / f"NotoSans{family.title()}[wght].ttf").is_file():
            self.add_font(family, "", str(path))
        else:
            return
        self._further.append(family)
        self.set_fallback_fonts(self._further, exact_match=False)

    def _letters(self, font: str) -> dict[int, str]:
        return getattr(self.fonts[font], "cmap", {})


def _script_of(char: str) -> str:
    return str(script_name(script(char)))


def _family_for(char: str) -> str:
    name = "Arabic" if "\u0600" <= char <= "\u06ff" else _script_of(char)  # its marks and commas have no script
    return "cjk" if name in _EAST_ASIAN else name.lower()
