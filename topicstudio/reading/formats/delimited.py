"""CSV and TSV, as people save them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from topicstudio.reading.formats.file import File
from topicstudio.reading.formats.grid import (
    MOST_TITLE_ROWS,
    SAMPLE_ROWS,
    Layout,
    Record,
    build_table,
    filled,
    find_layout,
)
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.options import ReadingOptions
from topicstudio.reading.tables import Row, Table, unique_names

SEPARATORS = ",\t;|"
LEAST_LINES = 4
LONGEST_LABEL = 40
_FASTTEXT_LABEL = re.compile(r"__label__([^\s,]+)[\s,]*")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)

csv.field_size_limit(2**31 - 1)


def read(file: File) -> list[Table]:
    return [read_delimited(file.lines, file.options)]


def recognise(file: File) -> Table | None:
    """Recognise a text file that is plainly a table with tabs, as Excel's "Unicode Text" is, or labelled lines."""
    lines = file.lines
    if file.options.split in ("file", "line") and lines[0].startswith("__label__"):
        return _fasttext_table(lines)
    if file.options.split not in ("file", "line") or not any("\t" in line.strip() for line in lines[:MOST_TITLE_ROWS]):
        return None
    layout, _fit = _try(lines, "\t", file.options)
    if not layout.is_named:
        return _labelled_lines(lines)
    is_table = file.options.split == "file" and layout.width > 1 and layout.steadiness > 0.8 and len(lines) > 2
    return read_delimited(lines, file.options, "\t") if is_table else None


def _labelled_lines(lines: list[str]) -> Table | None:
    """Read lines that each have a text, and an id or a label or both beside it, as MALLET's input has."""
    sample = [line.rstrip("\n").split("\t") for line in lines[:: len(lines) // SAMPLE_ROWS + 1] if line.strip()]
    width = len(sample[0])
    fitting = [cells for cells in sample if len(cells) == width and all(map(str.strip, cells))]
    if width not in (2, 3) or len(fitting) < max(LEAST_LINES, 0.9 * len(sample)):
        return None
    columns = list(zip(*fitting, strict=True))
    lengths = [sum(len(cell.encode()) for cell in column) / len(fitting) for column in columns]
    text = lengths.index(max(lengths))
    if sorted(lengths)[-2] > min(LONGEST_LABEL, lengths[text] / 2):
        return None
    names = ["label" if len(set(column)) < len(column) else "id" for column in columns]
    names[text] = "text"
    header = unique_names(names)
    splits = (line.rstrip("\n").split("\t", width - 1) for line in lines if line.strip())
    rows: list[Row | Reason] = [
        dict(zip(header, cells, strict=True)) if len(cells) == width else {"text": " ".join(cells)} for cells in splits
    ]
    return Table(tuple(header), rows, kind="lines")


def _fasttext_table(lines: list[str]) -> Table:
    rows: list[Row | Reason] = [
        {"label": ";".join(_FASTTEXT_LABEL.findall(line)), "text": _FASTTEXT_LABEL.sub("", line)}
        for line in lines
        if line.strip()
    ]
    return Table(("label", "text"), rows, kind="lines")


def read_delimited(lines: list[str], options: ReadingOptions, separators: str = SEPARATORS) -> Table:
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        separators = hint[1]
        lines = ["\n", *lines[1:]]
    tried = {separator: _try(lines, separator, options) for separator in separators}
    separator = max(tried, key=lambda separator: tried[separator][1])
    layout = tried[separator][0]
    notes: list[Reason] = []
    table = build_table(list(_records(lines, separator, layout.width, notes)), layout)
    return replace(table, notes=(*table.notes, *{note.code: note for note in reversed(notes)}.values()))


def _try(lines: list[str], separator: str, options: ReadingOptions) -> tuple[Layout, tuple[bool, float, int]]:
    """Lay the table out with one separator, and score it. The right one gives a known header and rows of one width."""
    rows = list(islice(filter(filled, csv.reader(lines, delimiter=separator, skipinitialspace=True)), SAMPLE_ROWS))
    layout = find_layout(rows, options)
    fit = layout.steadiness
    if layout.width == 1:
        fit *= 0.6  # Any absent separator gives one column, so that reading may only win over a poor fit.
    elif (
        not layout.is_named
        and fit < 1
        and f"{rows[layout.title_rows][0]}{separator} " in "".join(lines[: 2 * MOST_TITLE_ROWS])
    ):
        fit = 0  # With a space after it and no header to match, the separator is only punctuation.
    return layout, (layout.is_named, fit, layout.width)


def _records(lines: list[str], separator: str, width: int, notes: list[Reason]) -> Iterator[Record]:
    """Read the rows that are not empty, each with the number of its first line."""
    start = 0
    while start < len(lines):
        rest = map(lines.__getitem__, range(start, len(lines)))
        reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
        line = start
        try:
            for cells in reader:
                end = start + reader.line_num
                if end > line + 1 and (rows := _swallowed_rows(lines[line:end], separator, width)):
                    is_sure = _are_surely_rows(rows, separator)
                    notes.append(
                        Reason("stray_quotes" if is_sure else "joined_lines", {"first": line + 1, "last": end})
                    )
                    yield from ((line + 1, row) for row in (rows if is_sure else [cells]))
                elif filled(cells):
                    yield line + 1, cells
                line = end
            return
        except csv.Error:
            yield line + 1, _stray_quotes(lines[line], line + 1, separator)
            start = line + 1


def _swallowed_rows(lines: list[str], separator: str, width: int) -> list[list[str]] | None:
    """Return the lines of one quoted row as rows of their own, if each would be a whole row."""
    if lines[-1].count(separator) != width - 1:
        return None
    rows = [line.rstrip("\n").split(separator) for line in lines if line.strip()]
    is_punctuation = separator != "\t" and any(cell.startswith(" ") for row in rows for cell in row[1:])
    return rows if all(len(row) == width for row in rows) and not is_punctuation else None


def _are_surely_rows(rows: list[list[str]], separator: str) -> bool:
    """Some column must have one pattern on every line. Texts hardly hold tabs, but with commas it must have numbers."""
    patterns = ({_pattern(cell) for cell in column} for column in zip(*rows, strict=True))
    return len(rows[0]) > 1 and any(len(own) == 1 and (separator == "\t" or "0" in min(own)) for own in patterns)


def _pattern(cell: str) -> str:
    return re.sub(r"(?:[^\W\d]| )+", "a", re.sub(r"\d+", "0", cell))


def _stray_quotes(line: str, number: int, separator: str) -> list[str]:
    """Read a line that breaks the quoting rules, unless it is unclear where its row ends."""
    if separator == "\t":  # Programs that write tabs often do not quote at all.
        return line.rstrip("\n").split("\t")
    cells = next(csv.reader([line.rstrip("\n") + "\n"], delimiter=separator, skipinitialspace=True))
    if cells[-1].endswith("\n"):
        raise Unreadable("open_quote", line=number)
    return cells
