"""Tell the rows of a header from those of data, by how they stand out from the columns below them."""

import re
from collections.abc import Sequence

from topicstudio.reading.numbers import is_missing

MOST_HEADER_ROWS = 3
MOSTLY = 0.9
# This matches numbers, dates and times.
TYPED = re.compile(r"[-+]?\d[\d.,:/ -]*(?:T[\d:.]+Z?|[AaPp][Mm].{0,10}|[+-]\d+|[上下]午.{0,16})?|\d+年\d+月.{0,16}")
_CODE = re.compile(r"[A-Za-z]{1,4}\d+(?:[_.#]\w+)*")
_ANY_RESPONSE = re.compile(r"(?:open-ended )?response", re.IGNORECASE)

Rows = Sequence[Sequence[str]]


def typed_columns(rows: Rows, width: int) -> list[int]:
    """Return the columns in which nearly every row has a number or a date."""
    return [
        column
        for column in range(width)
        if rows and sum(len(row) > column and bool(TYPED.fullmatch(row[column])) for row in rows) >= MOSTLY * len(rows)
    ]


def stands_out(row: Sequence[str], below: Rows, least: int = 1) -> bool:
    """Tell whether a row has names above at least so many columns of numbers or dates, and no value above any."""
    cells = [row[column] for column in typed_columns(below, len(row))]
    names = {cell for cell in cells if not is_missing(cell)}
    return len(names) >= least and not any(map(TYPED.fullmatch, cells))


def header_height(rows: Rows) -> int:
    """Return how many of the first rows are the header, given that the first one is."""
    for height in range(min(MOST_HEADER_ROWS, len(rows)), 1, -1):
        last = rows[height - 1]
        if _is_machine_row(last):
            return height
        below = rows[height:]
        if all(stands_out(row, below, 2) for row in rows[1:height]) or (
            height == 2 and _has_subheadings(rows[0], rows[1], below)
        ):
            return height
    return 1


def _is_machine_row(row: Sequence[str]) -> bool:
    """Qualtrics describes each column in JSON."""
    return len(row) > 1 and all(cell.startswith("{") and cell.endswith("}") for cell in row if cell)


def _has_subheadings(first: Sequence[str], second: Sequence[str], below: Rows) -> bool:
    """A question may span several columns, whose options stand in a second row that is blank under ids and dates."""
    pairs = list(zip(first, second, strict=False))
    is_blank = [not second[column] for column in typed_columns(below, len(second))]
    has_options = any((sub and not name) or _ANY_RESPONSE.fullmatch(sub) for name, sub in pairs)
    repeats_names = sum(bool(name) and _squeezed(name) == _squeezed(sub) for name, sub in pairs) >= 2
    return repeats_names or (has_options and not second[0] and is_blank[:1] == [True])


def _squeezed(name: str) -> str:
    return re.sub(r"\W", "", name).casefold()


def column_names(header: Rows) -> list[str]:
    """Give each column one name from a header of one or more rows."""
    first, *others = (row for place, row in enumerate(header) if not (place and _is_machine_row(row)))
    if not others:
        return list(first)
    second = [*others[0], *[""] * len(first)]
    if second[0] and first[0]:
        return list(map(joined_name, first, second, strict=False))
    names = []
    question = ""
    for name, option in zip(first, second, strict=False):
        question = name or question
        names.append(name if not option or _ANY_RESPONSE.fullmatch(option) else f"{question}: {option}".strip(": "))
    return names


def joined_name(name: str, label: str) -> str:
    """A name that is only a code, or whose label is a question, is followed by the label."""
    label = " ".join(label.split())
    is_telling = _CODE.fullmatch(name) or label.endswith(("?", "？", ".", "。"))
    return f"{name}: {label}" if name and is_telling and label not in ("", name) else name or label


def kind_of(header: Rows) -> str:
    """Name the program that wrote a header, where that shows."""
    first = header[0]
    if len(header) > 1:
        is_qualtrics = any("ImportId" in cell for cell in header[-1]) or first[0] in ("StartDate", "V1")
        return "qualtrics" if is_qualtrics else "surveymonkey" if "Collector ID" in first else "survey"
    if "提交答卷时间" in first:
        return "wenjuanxing"
    return "survey" if any(name.endswith(("?", "？")) for name in first) else "table"
