"""Turn rows of cells into a table, by finding its header if it has one."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, partial

from topicstudio.reading.formats.headers import TYPED, column_names, header_height, kind_of, stands_out
from topicstudio.reading.formats.surplus import Realigner
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.options import ReadingOptions
from topicstudio.reading.tables import ROLE_NAMES, Row, Table, name_keys, unique_names

SAMPLE_ROWS = 200
MOST_TITLE_ROWS = 20
# With the names of the roles, these tell a header from a first row of data.
OTHER_NAMES = ["name", "author", "comment", "comments", "content", "body", "review", "message", "response"]
OTHER_NAMES += ["file", "filename", "姓名", "作者", "内容", "评论", "意见", "文件名"]
ROLE_WORDS = [spelling for names in ROLE_NAMES.values() for name in names for spelling in (name, name.title())]
_NUMBER = re.compile(r"[-+]?\d[\d.,:/ -]*")
_SENTENCE = re.compile(r"(?s).{60,}|.{12,}[.!]|.*[。！，].*")
_PHRASE = re.compile(r"\S\s+\S+\s+\S|[\u3400-\u9fff]{6}")
QUESTION_ENDS = ("?", "？", ":", "：")  # A survey's question may be a header.

Record = tuple[int, list[str]]  # This is a line's number and the cells of a row that is not empty.


@dataclass(frozen=True)
class Layout:
    title_rows: int
    width: int
    header_rows: int
    is_named: bool  # The header holds a known name.
    steadiness: float  # This share of the rows has the width of the header.


def filled(cells: list[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def find_layout(sample: list[list[str]], options: ReadingOptions) -> Layout:
    """`sample` is the first rows that are not empty."""
    if not sample:
        raise Unreadable("empty")
    rows = [[cell.strip() for cell in cells] for cells in sample[:SAMPLE_ROWS]]
    if options.read_as in ("table", "rows"):
        return _layout(rows, 0, int(options.read_as == "table"), is_named=False)
    wanted = options.roles
    chosen = (*wanted.text, wanted.label, wanted.date, wanted.id)
    known = {name.casefold() for names in (*ROLE_NAMES.values(), OTHER_NAMES, chosen) for name in names if name}
    asked = {name.strip().casefold() for name in chosen if name}
    top = range(min(MOST_TITLE_ROWS, len(rows)))
    named = [row for row in top if _names_columns(rows, row, known) or asked & set(map(str.casefold, rows[row]))]
    if len(rows[0]) > 2 and 2 * filled(rows[0]) > len(rows[0]) and (height := header_height(rows)) > 1:
        return _layout(rows, 0, height, is_named=True)
    if named:
        first = max(named, key=lambda row: filled(rows[row]))
    else:  # Spreadsheets pad a title to the table's width, so only filled cells count.
        usual = max(Counter(map(len, rows)).items(), key=lambda item: item[::-1])[0]
        counts = [filled(cells) if len(cells) == usual else 0 for cells in rows]
        first = next(row for row, cells in enumerate(counts) if cells >= min(2, max(counts)))
    width = len(rows[first])
    # A lone phrase is no header: taking it for one would lose a document.
    phrase = width == 1 and _PHRASE.search(rows[first][0]) and not rows[first][0].endswith(QUESTION_ENDS)
    has_header = bool(named) or not (phrase or any(_is_data(rows, first, column) for column in range(width)))
    has_header = has_header or _heads_questions(rows[first], rows[first + 1 :])
    return _layout(rows, first, header_height(rows[first:]) if has_header else 0, bool(named))


def _layout(rows: list[list[str]], first: int, header_rows: int, is_named: bool) -> Layout:
    width = len(rows[first])
    return Layout(first, width, header_rows, is_named, sum(len(cells) == width for cells in rows[first:]) / len(rows))


def _heads_questions(row: list[str], below: list[list[str]]) -> bool:
    """A header of whole sentences shows by the numbers, the dates or the few repeated answers below it."""
    if len(below) < 2 or any(map(TYPED.fullmatch, row)):
        return False
    answers = [Counter(cells[column] for cells in below if len(cells) > column) for column in range(len(row))]
    has_choices = any(
        len(below) >= 3 * len(own) and name not in own and len(name) > 2 * max(map(len, own), default=100)
        for name, own in zip(row, answers, strict=True)
    )
    return has_choices or stands_out(row, below)


def _names_columns(rows: list[list[str]], row: int, known: set[str]) -> bool:
    """Tell whether this row holds a known column name, with nothing but titles above it."""
    cells = rows[row]
    names = sum(bool(name_keys(cell) & known) and not _is_data(rows, row, column) for column, cell in enumerate(cells))
    return names > 1 or (names == 1 and all(filled(above) < max(2, filled(cells)) for above in rows[:row]))


def _is_data(rows: list[list[str]], row: int, column: int) -> bool:
    """A column's name is no number and no sentence, and does not come again further down."""
    cell = rows[row][column]
    repeated = cell and any(below[column : column + 1] == [cell] and below != rows[row] for below in rows[row + 1 :])
    return bool(repeated or _NUMBER.fullmatch(cell) or (_SENTENCE.fullmatch(cell) and not cell.endswith(QUESTION_ENDS)))


def build_table(records: list[Record], layout: Layout) -> Table:
    header_rows = [
        [cell.strip() for cell in cells] for _line, cells in records[layout.title_rows :][: layout.header_rows]
    ]
    records = records[layout.title_rows + layout.header_rows :]
    names = column_names(header_rows) if header_rows else [""] * layout.width
    while header_rows and not names[-1] and not any(filled(row[len(names) - 1 :]) for _, row in records):
        names.pop()  # Every line ends in a separator.
    header = _unique(names)
    columns = dict.fromkeys(header)
    known = {name for name in (*(header_rows[0] if header_rows else ()), *(ROLE_WORDS if header_rows else ())) if name}
    realigner = cache(partial(_realigner, records, header))
    rows: list[Row | Reason] = []
    notes = Counter[str]()
    for line, cells in records:
        if not known.isdisjoint(cells[:2]) or header_rows[1:]:
            stripped = [cell.strip() for cell in cells]
            if stripped in header_rows:  # Exports in batches repeat their header.
                header = _unique(names)
                continue
            if sum(cell in known for cell in set(stripped)) > max(2, filled(cells) / 2) or set(stripped) == set(names):
                header = _unique(stripped)
                columns |= dict.fromkeys(name for name, cell in zip(header, stripped, strict=True) if cell)
                notes["sections"] += 1
                continue
        if len(cells) > len(header) and filled(cells[len(header) :]):
            fitted = realigner().fitted(cells) if header_rows and not notes["sections"] else None
            if not fitted:
                rows.append(Reason("extra_cells", {"line": line}))
                continue
            cells = fitted
            notes["realigned_rows"] += 1
        rows.append(dict(zip(header, cells, strict=False)))
    notes.update({"title_lines": layout.title_rows, "header_rows": layout.header_rows * (layout.header_rows > 1)})
    reasons = tuple(Reason(code, {"count": count}) for code, count in notes.items() if count)
    return Table(tuple(columns), rows, reasons, kind=kind_of(header_rows) if header_rows else "table")


def _unique(names: list[str]) -> list[str]:
    return unique_names([name or f"column_{position}" for position, name in enumerate(names, 1)])


def _realigner(records: list[Record], header: list[str]) -> Realigner:
    sample = [cells for _line, cells in records[:: len(records) // SAMPLE_ROWS + 1] if len(cells) >= len(header)]
    names = {*ROLE_NAMES["text"], *ROLE_NAMES["abstract"]}
    text = max(
        range(len(header)),
        key=lambda column: (bool(name_keys(header[column]) & names), sum(len(cells[column]) for cells in sample)),
    )
    return Realigner(sample, len(header), text)


def grid_table(grid: list[list[str]], options: ReadingOptions) -> Table:
    records = [(line, cells) for line, cells in enumerate(grid, 1) if filled(cells)]
    return build_table(records, find_layout([cells for _line, cells in records[:SAMPLE_ROWS]], options))
