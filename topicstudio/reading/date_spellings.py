"""Read one date whose spelling leaves no doubt about the order of its parts."""

import re
from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache
from itertools import product

from dateutil import parser

EXCEL_EPOCH = datetime(1899, 12, 30)
UNIX_EPOCH = datetime(1970, 1, 1)
_YEAR_FIRST = re.compile(r"(\d{4})(?:\s*[-/.年년]\s*(\d\d?)(?:\s*[-/.月월]\s*(\d\d?))?)?[年月日号년월일/.]*")
_SHORT_CHINESE = re.compile(r"(\d\d)年\s*(\d\d?)月(?:\s*(\d\d?)[日号]?)?")
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)Z?)?")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_SERIAL = re.compile(r"([1-7]\d{4})(\.\d+)?")  # Excel counts days, and these are the years 1927 to 2119.
_UNIX = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_RIS = re.compile(r"([12]\d{3})/(\d\d?)?/(\d\d?)?/.*")
_CHINESE_NUMERALS = re.compile(
    r"([〇○零Oo一二三四五六七八九]{4})年(?:([一二三四五六七八九十]{1,2})月(?:([一二三四五六七八九十]{1,3})[日号]?)?)?"
)
_DIGITS = str.maketrans("〇○零Oo一二三四五六七八九", "00000123456789")
_WORDED = re.compile(
    r"(?:[^\W\d]+[-\w]*,? +(?:den |le )?(?=\d))?(?:(?P<day>\d\d?)(?:\.|er|º|°)? *(?:de )?)?"
    r"(?P<month>[^\W\d_]{3,})\.?,? +(?:del? )?(?P<year>[12]\d{3})(?: ?г\.?| ?r\.?|,? [^\W\d]+)?"
)
LANGUAGES = ("de", "de_AT", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "pl", "ru", "tr", "id", "ca", "ro", "el")
_STAND_IN_CENTURY = 400  # It has the leap years of the 2000s, and no text is dated in it.

# The year, month, day, hour, minute and second, as far as they are given. A year below 100 lacks its century.
Parts = tuple[int, ...]


def read_parts(text: str) -> Parts:
    """Return the parts of the date, which may not exist in the calendar, or none if the text is no date."""
    if found := _YEAR_FIRST.fullmatch(text) or _PACKED.fullmatch(text):
        return _numbers(found) if int(found[1]) >= 100 else ()
    if found := _SHORT_CHINESE.fullmatch(text):
        return _numbers(found)
    if found := _MONTH_YEAR.fullmatch(text):
        return _numbers(found)[::-1] if int(found[2]) >= 100 else ()
    if found := _SERIAL.fullmatch(text):
        seconds = round(float(found[2] or 0) * 86_400)
        return (EXCEL_EPOCH + timedelta(int(found[1]), seconds)).timetuple()[: 6 if seconds else 3]
    if found := _UNIX.fullmatch(text):
        return (UNIX_EPOCH + timedelta(seconds=int(found[1]))).timetuple()[:6]
    if found := _RIS.fullmatch(text):
        return _numbers(found)
    if found := _CHINESE_NUMERALS.fullmatch(text):
        return tuple(_from_numerals(part) for part in found.groups() if part)
    return (_read_words(text) if _MONTH_NAME.search(text) else ()) or _read_foreign_words(text)


def _from_numerals(numeral: str) -> int:
    tens, ten, units = numeral.translate(_DIGITS).partition("十")
    if not ten:
        return int(tens)
    return 10 * int(tens or 1) + int(units.replace("十", "") or 0)


@cache
def _foreign_months() -> dict[str, int]:
    """Return the months' names in some languages. A name that means different months in two of them is left out."""
    from babel.dates import get_month_names

    meanings = defaultdict(set)
    for locale, width, context in product(LANGUAGES, ("wide", "abbreviated"), ("format", "stand-alone")):
        for month, name in get_month_names(width, context, locale).items():  # type: ignore[arg-type]
            meanings[name.casefold().rstrip(".")].add(month)
    return {name: min(months) for name, months in meanings.items() if len(months) == 1}


def _read_foreign_words(text: str) -> Parts:
    """Read a date such as "Montag, 5. März 2016" or "5 de marzo de 2018"."""
    found = _WORDED.fullmatch(text)
    month = found and _foreign_months().get(found["month"].casefold())
    if not (found and month):
        return ()
    return (int(found["year"]), month, int(found["day"])) if found["day"] else (int(found["year"]), month)


def _numbers(found: re.Match[str]) -> Parts:
    return tuple([int(part) for part in found.groups() if part])


class _WithoutCentury(parser.parserinfo):
    """dateutil would choose the century of a two-digit year by today's date."""

    def convertyear(self, year: int, century_specified: bool = False) -> int:
        return year + _STAND_IN_CENTURY if year < 100 else year


_PARSER = parser.parser(_WithoutCentury())


def _read_words(text: str) -> Parts:
    """Read the text against two different defaults. The parts that come out alike are those that it gives."""
    try:
        one, other = (_PARSER.parse(text, datetime(2000 + 4 * n, n, n), ignoretz=True) for n in (1, 3))
    except ValueError, ArithmeticError:
        return ()
    if one.year != other.year:
        return ()
    year = one.year % 100 if one.year // 100 == _STAND_IN_CENTURY // 100 else one.year
    return (year, one.month, one.day)[: 1 if one.month != other.month else 2 if one.day != other.day else 3]
