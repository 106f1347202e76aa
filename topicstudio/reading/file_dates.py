"""Dates in the names of files."""

import re
from collections.abc import Sequence

from topicstudio.reading.dates import read_dates

_DATE = re.compile(
    r"(?<![0-9A-Za-z:])((?:1[5-9]|20)\d\d)(?:([-_.]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01]))?(?![0-9A-Za-z]|\.\d{4})"
    r".*\.[a-zA-Z]\w{1,4}(?::\d+)?$"
)


def dates_in_names(names: Sequence[str]) -> list[str]:
    """Return the dates in names such as "1790-Washington.pdf" or "2019-03-05 minutes.txt", if most names have one."""
    found = [
        "-".join(filter(None, date.group(1, 3, 4))) if "." in name and (date := _DATE.search(name)) else ""
        for name in names
    ]
    if 3 * sum(map(bool, found)) < 2 * len(found):
        return [""] * len(found)
    readable = read_dates(found)[0]
    return [readable.get(date, date[:4]) for date in found]
