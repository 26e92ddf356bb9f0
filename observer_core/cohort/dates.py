"""The dates that a file's or a folder's name can be read as. Choosing among them is for `filing.py`."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from typing import Literal, get_args

from babel import Locale

DateOrder = Literal["day", "month", "year"]  # what is written first
CUT = "|"  # stands in a name for what has been taken out of it

_EARLIEST = 1980
_LANGUAGES = "ar bg ca cs cy da de el es fi fr ga he hi hr hu id it lt ms nb nl pl pt ro ru sk sl sv sw tr uk ur"
_GAP = r"[\s._,/-]{0,3}"
_TIME = r"(?:(?:[\sT_,-]{1,3}|\sat\s)[0-2]?\d[.:_h-][0-5]\d(?:[.:_-][0-5]\d)?(?!\d))?"
_MONTH = r"(?P<name>[^\d\s._,/()|-]{3,15})"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|º|o)?"
_OF = rf"{_GAP}(?:(?:of|del?)[\s_-])?"
_COUNTER = re.compile(r"(?:session|sess|week|wk|part|visit|tape|take|no|play|\b[sw#])[\s._-]*$", re.IGNORECASE)


def _shapes(*patterns: str) -> list[re.Pattern[str]]:
    # Looking ahead, so that shapes which overlap are all found: 05_03_2024_10_12 has two.
    return [re.compile(rf"(?=(?<!\d)(?P<all>{each})(?!\d))", re.IGNORECASE) for each in patterns]


# The surest first. Where `a` and `b` stand, either may be the day. With `c`, the year may be at either end.
_WHOLE = _shapes(
    r"(?P<y>\d{4})(?P<s>[\s._:/-]|[.,]\s)(?P<m>\d\d?)(?P=s)(?P<d>\d\d?)",
    r"(?P<y>\d{4})\s?[年년]\s?(?P<m>\d\d?)\s?[月월]\s?(?P<d>\d\d?)[日일号]?",
    r"(?P<y>\d{4})(?P<m>\d\d)(?P<d>\d\d)(?:\d{4}|\d{6})?",
    r"(?P<a>\d\d?)(?P<s>[\s._:-]|\.\s)(?P<b>\d\d?)(?P=s)(?P<y>\d{4})",
    r"(?P<a>\d\d)(?P<b>\d\d)(?P<y>\d{4})",
    rf"{_DAY}{_OF}{_MONTH}{_OF}(?P<y>\d{{4}})",
    rf"(?<![^\W_]){_MONTH}{_GAP}{_DAY}[\s._,-]{{1,3}}(?P<y>\d{{4}})",
    rf"(?P<y>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
)
_SHORT_YEAR = _shapes(
    rf"(?P<a>\d\d?)(?P<s>[._:-])(?P<b>\d\d?)(?P=s)(?P<c>\d\d?){_TIME}",
    rf"{_DAY}{_GAP}{_MONTH}{_GAP}'?(?P<y>\d\d)",
)
_NO_YEAR = _shapes(
    rf"{_DAY}{_OF}{_MONTH}(?![^\W_])(?!{_GAP}\d{{4}})",
    rf"(?<![^\W_]){_MONTH}{_GAP}{_DAY}",
    r"(?P<m>\d\d?)\s?[月월]\s?(?P<d>\d\d?)[日일号]",
)
_SIX_DIGITS = _shapes(r"(?P<a>\d\d)(?P<b>\d\d)(?P<c>\d\d)")
_NO_DAY = _shapes(rf"(?<![^\W_]){_MONTH}{_GAP}(?P<y>\d{{4}})", r"(?P<y>\d{4})-(?P<m>\d\d)(?![._-]\d)")

Lack = Literal["", "century", "year", "separators", "a sure day", "day"]
_TIERS: dict[Lack, list[re.Pattern[str]]] = {
    "": _WHOLE,
    "century": _SHORT_YEAR,
    "year": _NO_YEAR,
    "separators": _SIX_DIGITS,
    "day": _NO_DAY,
}
LACKS = get_args(Lack)


@dataclass(frozen=True)
class Written:
    """What a name says of a date."""

    text: str
    readings: tuple[tuple[DateOrder | None, date], ...]  # each with the order that it needs, if it needs one
    lacks: Lack
    rest: str  # the name without it

    @property
    def days(self) -> list[date]:
        return list(dict.fromkeys(day for _, day in self.readings))

    def read_as(self, order: DateOrder | None) -> list[date]:
        """The days that are left, if this is how dates are written. One that cannot be so written keeps them all."""
        return list(dict.fromkeys(day for needs, day in self.readings if needs in (None, order))) or self.days


def date_in(name: str, today: date, year: int | None = None) -> Written | None:
    """Only days that exist and have come. Without a `year`, a day and a month are the last such before `today`."""
    name = unicodedata.normalize("NFKC", name)
    for lacks, shapes in _TIERS.items():
        found = [(match, [*_readings(match, today, year)]) for shape in shapes for match in shape.finditer(name)]
        found = sorted((each for each in found if each[1]), key=lambda each: each[0].start())
        if lacks:  # a time of day follows its date, and may look like another
            found = [each for each in found if each is found[0] or each[0].start() >= found[0][0].end("all")]
        if found:
            start, end = found[0][0].start(), max(match.end("all") for match, _ in found)
            counted = "name" in found[0][0].groupdict() and name[start].isdigit() and _COUNTER.search(name[:start])
            readings = tuple(reading for _, each in found for reading in each)
            return Written(
                name[start:end], readings, "a sure day" if counted else lacks, name[:start] + CUT + name[end:]
            )
    return None


def year_in(name: str, today: date) -> int | None:
    years = {int(each) for each in re.findall(r"(?<![\d-])\d{4}(?![\d-])", name)}
    return years.pop() if len(years) == 1 and _EARLIEST <= min(years) <= today.year else None


def is_month(word: str) -> bool:
    """In English, since another language's month may well be someone's name."""
    return word.casefold() in _month_names("en")


def _readings(match: re.Match[str], today: date, year: int | None) -> Iterator[tuple[DateOrder | None, date]]:
    parts, latest = match.groupdict(), today + timedelta(1)  # another time zone may be a day ahead
    number = {key: int(text) for key, text in parts.items() if key in "ymdabc"}
    if "c" in number and len(parts["c"]) == 2:
        number["y"] = number["c"]
    years = [number["y"] + 2000 * (number["y"] < 100)] if "y" in number else []
    options: list[tuple[DateOrder | None, int, int, int]] = []
    if "a" in number:
        a, b = number["a"], number["b"]
        options += [("day", each, b, a) for each in years]
        options += [("month", each, a, b) for each in years]
        if "c" in number and len(parts["a"]) == 2:
            options.append(("year", 2000 + a, b, number["c"]))
    else:
        day = number.get("d", 1)
        for month in _months_called(parts["name"], sure=bool(years) and "d" in number) if "name" in parts else [0]:
            month = month or number["m"]
            last = latest.year - ((month, day) > (latest.month, latest.day))
            options.append((None, next(iter(years), year or last), month, day))
    for order, *ymd in options:
        with suppress(ValueError):
            if ymd[0] >= _EARLIEST and (read := date(*ymd)) <= latest:
                yield order, read


def _months_called(word: str, *, sure: bool) -> list[int]:
    """In other languages only between a day and a year. One word can be two months: listopad is, in two of them."""
    word = word.casefold()
    if word in _month_names("en"):
        return [_month_names("en")[word]]
    languages = _LANGUAGES.split() if sure else []
    return sorted({_month_names(each)[word] for each in languages if word in _month_names(each)})


@cache
def _month_names(language: str) -> dict[str, int]:
    months = Locale(language).months
    names = {
        unicodedata.normalize("NFKC", str(name)).casefold().removeprefix("de ").rstrip("."): int(number)
        for context in ("format", "stand-alone")
        for width in ("abbreviated", "wide")
        for number, name in months[context][width].items()
    }
    return names | {"sept": 9} if language == "en" else names
