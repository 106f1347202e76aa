"""Rows of any table to documents: which column plays which role."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

from topicstudio.corpus.documents import Columns, Document
from topicstudio.corpus.ledger import Reason, Unreadable

Row = dict[str, str]

# Header names that claim a role, best first.
ROLE_NAMES = {
    "text": ("text", "正文", "文本"),
    "label": ("label", "labels", "category", "class", "标签", "类别", "分类"),
    "date": ("date", "year", "published", "created_at", "timestamp", "日期", "年份", "发表时间", "时间"),
    "id": ("id", "doc_id", "document_id", "编号", "序号"),
    "title": ("title", "headline", "subject", "标题", "题名", "题目"),
}
SAMPLE_ROWS = 1000
TITLE_LENGTH = 50
_PROSE = re.compile(r"[\u3400-\u9fff]|(?<=[^\W\d_])[,.;]? +[^\W\d_]")  # a Chinese character, or one word after another
_URL = re.compile(r"\S+://\S+")


@dataclass(frozen=True)
class Table:
    """A row that could not be parsed is the reason why."""

    header: tuple[str, ...]
    rows: list[Row | Reason]
    skipped_lines: int = 0


def unique_names(names: list[str]) -> list[str]:
    """The names, with repeats numbered: a, a_2, a_3."""
    taken, numbers = set(names), dict[str, Iterator[int]]()
    unique = []
    for name in names:
        if name in numbers:
            name = next(new for number in numbers[name] if (new := f"{name}_{number}") not in taken)
            taken.add(name)
        else:
            numbers[name] = count(2)
        unique.append(name)
    return unique


def choose_columns(table: Table, wanted: Columns) -> Columns:
    """Every role settled: by the user's choice, else by the header's name, else (the text) by content."""
    by_name = {name.casefold(): name for name in reversed(table.header)}

    def named(name: str) -> str:
        if name and name.strip().casefold() not in by_name:
            raise Unreadable("missing_column", column=name, columns=", ".join(table.header))
        return name if not name or name in table.header else by_name[name.strip().casefold()]

    def guessed(role: str) -> str:
        return next((by_name[name] for name in ROLE_NAMES[role] if name in by_name), "")

    roles = {
        role: guessed(role) if (choice := getattr(wanted, role)) is None else named(choice)
        for role in ("label", "date", "id", "title")
    }
    text = tuple(map(named, wanted.text)) or (guessed("text") or _wordiest_column(table),)
    return Columns(text, **roles)


def _wordiest_column(table: Table) -> str:
    sample = [row for row in table.rows[:: len(table.rows) // SAMPLE_ROWS + 1] if isinstance(row, dict)]

    def wordiness(name: str) -> tuple[int, int]:
        # Distinct cells only: a long label repeated on every row is not the text.
        cells = {row.get(name, "")[:2000] for row in sample}
        return sum(len(_PROSE.findall(_URL.sub("", cell))) for cell in cells), sum(map(str.isalpha, cells))

    best = max(table.header, key=wordiness)
    if wordiness(best) < (0, len(sample) / 2):  # single words will do, unless they repeat as labels do
        raise Unreadable("no_text_column", columns=", ".join(table.header))
    return best


def table_documents(table: Table, columns: Columns, id_prefix: str) -> Iterator[tuple[Document, str]]:
    """One document and its text per row. Rows with no id of their own are numbered from 1."""
    not_metadata = {*columns.text, columns.id, columns.title}
    for number, row in enumerate(table.rows, 1):
        fallback = f"{id_prefix}{'row ' if columns.id else ''}{number}"  # which must not pass for another row's id
        if isinstance(row, Reason):
            yield Document(fallback, fallback, set_aside=row), ""
            continue
        text = "\n\n".join(cell for name in columns.text if (cell := row.get(name, "").strip()))
        identifier = row.get(columns.id or "", "").strip() or fallback
        document = Document(
            id=identifier,
            title=" ".join(row.get(columns.title or "", "").split()) or _title(identifier, text, bool(columns.id)),
            labels=_labels(row.get(columns.label or "", "")),
            date=row.get(columns.date or "", "").strip(),
            metadata={name: cell.strip() for name, cell in row.items() if name not in not_metadata},
            set_aside=None if text else Reason("empty"),
        )
        yield document, text


def _title(identifier: str, text: str, has_own_id: bool) -> str:
    """For a row without one: its id, unless that is only a number, and else its opening words."""
    if not text or (has_own_id and not identifier.isdigit()):
        return identifier
    opening = " ".join(text[:TITLE_LENGTH].split())
    return opening if len(text) <= TITLE_LENGTH else f"{opening}…"


def _labels(cell: str) -> tuple[str, ...]:
    """Several labels are a JSON list, or are separated by semicolons."""
    try:
        labels = json.loads(cell) if cell.lstrip().startswith("[") else re.split("[;；]", cell)
    except ValueError:
        labels = [cell]
    return tuple(dict.fromkeys(name for label in labels if (name := str(label).strip())))
