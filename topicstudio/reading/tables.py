"""A table as it was read, and the names by which its columns are known."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Any

from topicstudio.reading.ledger import Reason

Row = dict[str, str]

# A column with one of these names gets the role. Earlier names are preferred.
ROLE_NAMES: dict[str, tuple[str, ...]] = {
    "text": ("text", "正文", "文本"),
    "abstract": ("abstract", "摘要"),  # This is the text if no column is named as such.
    "label": ("label", "labels", "category", "class", "标签", "类别", "分类"),
    "date": ("date", "year", "publication year", "published", "created_at", "timestamp"),
    "id": ("id", "doc_id", "document_id", "编号", "序号"),
    "title": ("title", "article title", "headline", "subject", "标题", "题名", "题目"),
}
ROLE_NAMES["date"] += ("日期", "发表时间", "年份", "时间")
# These do not give a column a role, but tell a list of texts from a list of other things.
TEXT_NAMES = {
    *ROLE_NAMES["text"],
    *ROLE_NAMES["abstract"],
    "full_text",
    "body",
    "content",
    "message",
    "selftext",
    "内容",
}
# This finds a word that follows another and is not capitalised, or four characters of a script without spaces.
_PROSE = re.compile(
    r"(?<=[^\W\d_]) (?![A-ZÀ-ÞΑ-ΩА-Я])[^\W\d_]|(?<=[\u0e00-\u0eff\u3040-\u9fff]{3})[\u0e00-\u0eff\u3040-\u9fff]"
)
_URL = re.compile(r"\S+://\S+")


@dataclass(frozen=True)
class Table:
    """In place of a row that could not be parsed, `rows` has the reason."""

    header: tuple[str, ...]
    rows: list[Row | Reason]
    notes: tuple[Reason, ...] = ()
    sheet: str = ""
    text_columns: tuple[str, ...] = ()  # Some formats say which columns are the text.
    kind: str = "table"  # This is a key of `kinds.KINDS`.


def name_keys(name: str) -> set[str]:
    """Return the forms by which a column's name is matched.

    CNKI writes it in two languages, as in "Title-题名", and a survey's has a code and a question, as in "Q2: Why?".
    """
    both = re.fullmatch(r"([a-z]+)-([\u3400-\u9fff]+)|([\w.#]+): (.+)", name.casefold())
    return {name.casefold(), *filter(None, both.groups() if both else ())}


def prose_words(cell: str) -> int:
    """Count the words that stand in running text. Lists of names have next to none."""
    return len(_PROSE.findall(_URL.sub("", cell[:2000])))


def cell_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # Years and ids must not end in ".0".
    return value.isoformat().removesuffix("T00:00:00") if isinstance(value, date) else str(value)


def unique_names(names: list[str]) -> list[str]:
    """Return the names with repeats numbered, as in a, a_2, a_3."""
    taken = set(names)
    numbers = dict[str, Iterator[int]]()
    if len(taken) == len(names):
        return names
    unique = []
    for name in names:
        if name in numbers:
            name = next(new for number in numbers[name] if (new := f"{name}_{number}") not in taken)
            taken.add(name)
        else:
            numbers[name] = count(2)
        unique.append(name)
    return unique
