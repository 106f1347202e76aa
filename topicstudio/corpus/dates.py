"""Dates as people write them, to 2019, 2019-03 or 2019-03-05."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, timedelta

from topicstudio.corpus.ledger import Reason

EXCEL_EPOCH = date(1899, 12, 30)
_TIME = r"(?:[ T,]+(?:[上下]午)?\d{1,2}:\d\d.*)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})(?:\s*[-/.年]\s*(\d\d?)(?:\s*[-/.月]\s*(\d\d?))?)?[年月日号/.]*{_TIME}")
_PACKED = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(rf"(\d\d?)\s*[-/.]\s*(\d\d?)\s*[-/.]\s*(\d{{4}}|\d\d){_TIME}")
_MONTH_YEAR = re.compile(r"(\d\d?)[-/.](\d{4})")
_SERIAL = re.compile(r"([1-7]\d{4})(?:\.\d+)?")  # days as Excel counts them, from 1927 to 2119
_UNIX = re.compile(r"(1\d{9})(?:\d{3}|\.\d+)?")


def read_dates(cells: Iterable[str], day_first: bool | None) -> tuple[dict[str, str], list[Reason]]:
    """Each cell that could be read, and notes on the rest. One order of day and month holds for the whole column."""
    counts = Counter(cell for cell in cells if cell)
    plain = {cell: unicodedata.normalize("NFKC", cell).strip() for cell in counts}
    pairs = [(int(found[1]), int(found[2])) for text in plain.values() if (found := _YEAR_LAST.fullmatch(text))]
    evidence = {first > 12 for first, second in pairs if (first > 12) != (second > 12)}
    if day_first is None and len(evidence) == 1:
        day_first = evidence.pop()
    dates, ambiguous = {}, []
    for cell, text in plain.items():
        readings = {_read(text, order) for order in ((True, False) if day_first is None else (day_first,))} - {""}
        if len(readings) > 1:
            ambiguous.append(cell)
        elif readings:
            dates[cell] = readings.pop()
    notes = [Reason("ambiguous_dates", {"example": cell}) for cell in ambiguous[:1]]
    if bad := sorted(counts.keys() - dates.keys() - set(ambiguous)):
        notes.append(Reason("bad_dates", {"count": sum(map(counts.__getitem__, bad)), "example": bad[0][:40]}))
    return dates, notes


def _read(text: str, day_first: bool) -> str:
    try:
        if found := _YEAR_FIRST.fullmatch(text) or _PACKED.fullmatch(text):
            return _iso(*(int(part) for part in found.groups() if part))
        if found := _YEAR_LAST.fullmatch(text):
            year = int(found[3]) if len(found[3]) == 4 else datetime.strptime(found[3], "%y").year
            return _iso(year, *(int(found[group]) for group in ((2, 1) if day_first else (1, 2))))
        if found := _MONTH_YEAR.fullmatch(text):
            return _iso(int(found[2]), int(found[1]))
        if found := re.fullmatch(r"(\d{4})\.0", text):
            return _iso(int(found[1]))
        if found := _SERIAL.fullmatch(text):
            return (EXCEL_EPOCH + timedelta(int(found[1]))).isoformat()
        if found := _UNIX.fullmatch(text):
            return (date(1970, 1, 1) + timedelta(seconds=int(found[1]))).isoformat()
        return _read_words(text) if re.search("[A-Za-z]{3}", text) and len(text) < 60 else ""
    except (ValueError, OverflowError):
        return ""


def _read_words(text: str) -> str:
    """Read against two defaults, which shows what the text itself gives."""
    from dateutil import parser

    one, other = (parser.parse(text, default=datetime(2000 + 4 * n, n, n), ignoretz=True) for n in (1, 3))
    given = [
        getattr(one, part) if getattr(one, part) == getattr(other, part) else 0 for part in ("year", "month", "day")
    ]
    return _iso(*given[: [*given, 0].index(0)]) if given[0] else ""


def _iso(*parts: int) -> str:
    return date(*(*parts, 1, 1)[:3]).isoformat()[: 1 + 3 * len(parts)]
