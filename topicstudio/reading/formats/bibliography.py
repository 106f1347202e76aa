"""Exports of literature databases and reference managers. The text is the title and the abstract."""

import csv
import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from topicstudio.reading.formats.file import File
from topicstudio.reading.formats.tagged import Dialect, Fields, dialect_of, read_records
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.tables import Row, Table, name_keys

# Each column takes the first of these fields that a record has.
FIELDS = {
    "title": "title ti t1 %t articletitle booktitle 题名 篇名 标题 题目",
    "abstract": "abstract ab n2 %x summary abstracttext 摘要 中文摘要 正文 内容 text body content",
    "keywords": "keywords keyword author_keywords kw k1 de ot mh %k 关键词 关键字",
    "year": "year py yr y1 dp %d 年 年份 pubdate medlinedate date da pubtime fd ea %8 dep 发表时间 出版日期 日期 y2",
    "authors": "authors author fau au a1 %a lastname 作者",
    "source": "journal jf jt t2 jo ja so %j %b source 刊名 文献来源 来源 期刊 pb",
    "doi": "doi do di %r",
}
_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d")


def recognise(file: File) -> Table | None:
    lines = file.lines
    if lines[0].startswith("PT\tAU\t"):
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return as_table(({tag.casefold(): [cell] for tag, cell in row.items() if tag and cell} for row in rows), "wos")
    if re.search(r"(?m)^@[A-Za-z]+\s*\{[^\n{}]*,\s*\w+\s*=", "".join(line[:300] for line in lines[:20])):
        return read_bibtex(file)[0]
    dialect = dialect_of(lines)
    return _tagged_table(file, dialect) if dialect else None


def _tagged_table(file: File, dialect: Dialect) -> Table | None:
    records = list(read_records(file.lines, dialect))
    table = as_table(records, dialect.kind)
    if dialect.kind in ("records", "cnki"):  # Mails, interviews and forms have such lines too.
        needed = ("title",) if dialect.kind == "cnki" else ("title", "abstract")
        whole = sum(isinstance(row, dict) and all(map(row.get, needed)) for row in table.rows)
        if whole < max(len(needed), len(records) / 2):
            return None
    if dialect.last_tag and (unclosed := sum(dialect.last_tag not in record for record in records)):
        file.notes.append(Reason("unclosed_records", {"count": unclosed}))
    return table


def read_bibtex(file: File) -> list[Table]:
    from bibtexparser import entrypoint, model

    blocks = entrypoint.parse_string("".join(file.lines)).blocks
    rows: list[Row | Reason] = []
    for block in blocks:
        # An entry whose key or one of whose fields is repeated is whole, and some databases give none a key.
        entry = getattr(block, "ignore_error_block", block)
        if isinstance(entry, model.Entry):
            rows.append(_row({each.key.casefold(): [each.value] for each in entry.fields}, _without_latex))
        elif isinstance(block, model.ParsingFailedBlock):
            rows.append(Reason("bad_record", {"line": (block.start_line or 0) + 1}))
    if not rows:
        raise Unreadable("damaged", suffix=file.suffix)
    return [Table(tuple(FIELDS), rows, text_columns=("title", "abstract"), kind="bibtex")]


def _without_latex(value: str) -> str:
    value = " ".join(value.strip().removeprefix('"').removesuffix('"').split())
    if "\\" in value:
        # Exports leave these signs unescaped, where LaTeX would take them for a comment, a table or a formula.
        return _latex_reader().latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", value))
    return value.replace("{", "").replace("}", "")


@cache
def _latex_reader() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()


def as_table(records: Iterable[Fields], kind: str) -> Table:
    return Table(tuple(FIELDS), list(map(_row, records)), text_columns=("title", "abstract"), kind=kind)


def _row(record: Fields, plain: Callable[[str], str] = str) -> Row:
    record = {key: values for tag, values in record.items() for key in _keys(tag)}
    row = {}
    for column, tags in FIELDS.items():
        joint = " " if column in ("title", "abstract") else "; "
        cells = (joint.join(filter(None, (value.strip("; ") for value in record.get(tag, ())))) for tag in tags.split())
        if column == "year":
            row[column] = next((year[0] for cell in cells if (year := _YEAR.search(cell))), "")
        else:
            row[column] = plain(next(filter(None, cells), ""))
    return row


_keys = cache(name_keys)
