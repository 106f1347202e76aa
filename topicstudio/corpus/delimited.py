"""CSV and TSV, as people save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from topicstudio.corpus.documents import Columns
from topicstudio.corpus.ledger import Reason, Unreadable
from topicstudio.corpus.tables import ROLE_NAMES, Row, Table, unique_names

SEPARATORS = ",\t;|"
SAMPLE_ROWS = 200
MOST_TITLE_ROWS = 20
# With the names of the roles, these tell a header from a first row of data.
OTHER_NAMES = ["name", "author", "comment", "comments", "content", "body", "review", "abstract", "message", "response"]
OTHER_NAMES += ["姓名", "作者", "内容", "评论", "摘要", "意见"]
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_SENTENCE = re.compile(r"(?s).{60,}(?<![?？])|.{12,}[.!]|.*[。！，].*(?<![?？])")  # a survey's question may be a header
_PHRASE = re.compile(r"(?s)(?:\S+\s+\S+\s.*|.*[\u3400-\u9fff]{6}.*)(?<![?？:：])")

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class _Layout:
    """One way to read the file, and how well it fits."""

    separator: str
    width: int
    title_rows: int
    has_header: bool
    fit: tuple[bool, float, int]


def read_delimited(lines: list[str], wanted: Columns) -> Table:
    separators = SEPARATORS
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        separators, lines = hint[1], ["\n", *lines[1:]]
    chosen = (*wanted.text, wanted.label, wanted.date, wanted.id)
    known = {name.casefold() for names in (*ROLE_NAMES.values(), OTHER_NAMES, chosen) for name in names if name}
    layout = max((_layout(lines, separator, known) for separator in separators), key=lambda layout: layout.fit)
    return _table(list(_records(lines, layout.separator))[layout.title_rows :], layout)


def _records(lines: list[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its first line."""
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        line = start
        try:
            for cells in reader:
                if _filled(cells):
                    yield line + 1, cells
                line = start + reader.line_num
            return
        except csv.Error:
            yield line + 1, _stray_quotes(lines[line], line + 1, separator)
            start = line + 1


def _stray_quotes(line: str, number: int, separator: str) -> list[str]:
    """Read a line that breaks the quoting rules, unless it is unclear where its row ends."""
    if separator == "\t":  # programs that write tabs often do not quote at all
        return line.rstrip("\n").split("\t")
    cells = next(csv.reader([line.rstrip("\n") + "\n"], delimiter=separator, skipinitialspace=True))
    if cells[-1].endswith("\n"):
        raise Unreadable("open_quote", line=number)
    return cells


def _filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _layout(lines: list[str], separator: str, known: set[str]) -> _Layout:
    """The right separator finds a known column name and gives steady column counts."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [[cell.strip() for cell in cells] for cells in islice(filter(_filled, reader), SAMPLE_ROWS)]
    if not rows:
        raise Unreadable("empty")
    usual = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])[0]
    named = [row for row in range(min(MOST_TITLE_ROWS, len(rows))) if _names_columns(rows, row, known)]
    if named:
        first = max(named, key=lambda row: _filled(rows[row]))
    else:  # spreadsheets pad a title to the table's width, so count the cells that are filled
        filled = [_filled(cells) if len(cells) == usual else 0 for cells in rows]
        first = next(row for row, cells in enumerate(filled) if cells >= min(2, max(filled)))
    width = len(rows[first])
    steadiness = sum(len(cells) == width for cells in rows[first:]) / len(rows)
    if (
        not named
        and (first or steadiness < 1)
        and f"{rows[first][0]}{separator} " in "".join(lines[: 2 * MOST_TITLE_ROWS])
    ):
        steadiness = 0  # a separator with a space after it, and no steady header: the punctuation of one column
    # One column is steady under any separator that does not occur, so it wins only over a poor fit.
    fit = (bool(named), steadiness if width > 1 else steadiness * 0.6, width)
    phrase = width == 1 and _PHRASE.fullmatch(rows[first][0])  # taking it for a header would lose a document
    has_header = bool(named) or not (phrase or any(_is_data(rows, first, column) for column in range(width)))
    return _Layout(separator, width, first, has_header, fit)


def _names_columns(rows: list[list[str]], row: int, known: set[str]) -> bool:
    """Whether this row holds a known column name, with nothing but titles above it."""
    cells = rows[row]
    names = sum(cell.casefold() in known and not _is_data(rows, row, column) for column, cell in enumerate(cells))
    return names > 1 or (names == 1 and all(_filled(above) < max(2, _filled(cells)) for above in rows[:row]))


def _is_data(rows: list[list[str]], row: int, column: int) -> bool:
    """A column's name is no number and no sentence, and does not come again further down."""
    cell = rows[row][column]
    repeated = cell and any(below[column : column + 1] == [cell] and below != rows[row] for below in rows[row + 1 :])
    return bool(repeated or _NUMBER.fullmatch(cell) or _SENTENCE.fullmatch(cell))


def _table(records: list[tuple[int, list[str]]], layout: _Layout) -> Table:
    names = [cell.strip() for cell in records[0][1]] if layout.has_header else [""] * layout.width
    while layout.has_header and not names[-1] and not any(_filled(row[len(names) - 1 :]) for _, row in records):
        names.pop()  # a separator at the end of every line
    header = unique_names([name or f"column_{position}" for position, name in enumerate(names, 1)])
    rows: list[Row | Reason] = [
        Reason("extra_cells", {"line": line})
        if _filled(cells[len(header) :])
        else dict(zip(header, cells, strict=False))
        for line, cells in records[layout.has_header :]
    ]
    return Table(tuple(header), rows, layout.title_rows)
