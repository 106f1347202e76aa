"""Choose which column of a table plays which role, by the user's word, by the columns' names, or by their content."""

import re
from os.path import commonprefix

from topicstudio.reading.columns import ID_NAME
from topicstudio.reading.dates import read_timestamps
from topicstudio.reading.ledger import Unreadable
from topicstudio.reading.numbers import is_missing
from topicstudio.reading.options import Roles
from topicstudio.reading.tables import ROLE_NAMES, TEXT_NAMES, Row, Table, name_keys, prose_words
from topicstudio.reading.texts import PLACEHOLDERS

SAMPLE_ROWS = 1000
DATE_SAMPLE = 40
MOSTLY = 0.9
UNTEXTED = 0.1  # If this share of the rows has a title and no text, the title is part of the text.
YEARS = range(1500, 2051)
_OPTION_SEPARATOR = re.compile(r"[┋;；|,，、\n]")
_APPARATUS = re.compile(r"referenc|affiliation|funding|address|citation|参考文献", re.IGNORECASE)
_ABOUT_TIME = re.compile(
    r"date|time|year|creat|publi|post|sent|utc|datum|jahr|fecha|año|ann[ée]|日期|时间|時間|年", re.IGNORECASE
)
# Such a date is that of a person or of a database's entry, and not of the text.
_OTHER_DATE = re.compile(
    r"birth|born|\bdob\b|^(?:user|author|account)[._ ]|join|updat|modif|access|retriev|crawl|scrap|出生|注册|更新|采集",
    re.IGNORECASE,
)


def choose_roles(table: Table, wanted: Roles) -> Roles:
    if not table.rows or not table.header:
        raise Unreadable("no_rows")
    by_name = _by_name(table.header)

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
    if wanted.date is None and not _is_dated(_cells(_sample(table), roles["date"]), is_hinted=True):
        roles["date"] = next(iter(date_columns(table)), roles["date"])
    text = tuple(map(named, wanted.text)) or tuple(filter(None, [guessed("text") or guessed("abstract")]))
    if not text and {"TI", "AB"} <= set(table.header):  # These are the tags of Web of Science.
        return Roles(("TI", "AB"), **roles | {"title": roles["title"] or "TI"})
    return Roles(text or _text_by_content(table, roles["title"]), **roles)


def _by_name(header: tuple[str, ...]) -> dict[str, str]:
    """If every column lies inside one JSON object, as in "tweet.id", they are known without its name too."""
    wrapper = commonprefix(header).rpartition(".")[0]  # noqa: RUF071  These are no paths.
    short = {name.removeprefix(f"{wrapper}.").casefold(): name for name in header if wrapper}
    return short | {key: name for name in reversed(header) for key in name_keys(name)}


def _sample(table: Table) -> list[Row]:
    return [row for row in table.rows[:: len(table.rows) // SAMPLE_ROWS + 1] if isinstance(row, dict)]


def _cells(sample: list[Row], name: str) -> list[str]:
    cells = (row.get(name, "").strip() for row in sample)
    return [cell for cell in cells if len(cell) > 25 or not (is_missing(cell) or cell in PLACEHOLDERS)]


def _text_by_content(table: Table, title: str) -> tuple[str, ...]:
    sample = _sample(table)
    columns = {name: {cell[:2000] for cell in _cells(sample, name)} for name in table.header}
    scores = {name: (_wordiness(name, cells), sum(map(str.isalpha, cells))) for name, cells in columns.items()}
    best = max(scores, key=scores.__getitem__)
    if scores[best] < (0, len(sample) / 2):  # Single words count as text, unless they repeat as labels do.
        raise Unreadable("no_text_column", columns=", ".join(table.header))
    if best == title:
        bodies = [name for name in table.header if name.rpartition(".")[2].casefold() in TEXT_NAMES and scores[name][0]]
        return (title, *bodies[:1])
    has_bare_titles = len(_cells(sample, title)) - len(_cells(sample, best)) >= UNTEXTED * len(sample)
    return (title, best) if title and has_bare_titles else (best,)


def _wordiness(name: str, cells: set[str]) -> float:
    """Only distinct phrases count, since the options of tick boxes and long labels recur from row to row."""
    phrases = "\n".join({phrase.strip() for cell in cells for phrase in _OPTION_SEPARATOR.split(cell)})
    # Capitalised words count a little, so that a text in capitals still wins over a column of codes.
    others = len(re.findall(r"[^\W\d_] [^\W\d_]|[\u3400-\u9fff]", phrases[:50_000]))
    words = sum(map(prose_words, phrases.split("\n"))) + others / 50
    return words / 100 if _APPARATUS.search(name) and len(name) < 30 else words


def date_columns(table: Table) -> tuple[str, ...]:
    """Return the columns that may date the texts, the likeliest first."""
    sample = _sample(table)
    sample = sample[:: len(sample) // (5 * DATE_SAMPLE) + 1]
    found = {}
    for name in table.header:
        is_hinted = bool(_ABOUT_TIME.search(name))
        cells = _cells(sample, name)
        if not _OTHER_DATE.search(name) and not ID_NAME.search(name) and _is_dated(cells, is_hinted):
            is_mostly_filled = 2 * len(cells) > len(sample)
            found[name] = (not is_mostly_filled, not is_hinted and cells[0].isdecimal(), name.count("."))
    return tuple(sorted(found, key=found.__getitem__))


def _is_dated(cells: list[str], is_hinted: bool) -> bool:
    """Many numbers could be dates. Unless the column's name speaks of time, only the plainest of them count."""
    cells = cells[:: len(cells) // DATE_SAMPLE + 1]
    if not cells or sum(len(cell) < 60 and (not cell.isascii() or not cell.isalpha()) for cell in cells) < MOSTLY * len(
        cells
    ):
        return False
    if not is_hinted and not all(map(_is_plain_date, cells[:3])):
        return False
    timestamps, notes = read_timestamps(cells)
    if any(note.code.startswith("ambiguous") for note in notes):
        return all(note.code != "bad_dates" for note in notes)
    return sum(int(timestamps.get(cell, "0")[:4]) in YEARS for cell in cells) >= MOSTLY * len(cells)


def _is_plain_date(cell: str) -> bool:
    """Prices, versions, postcodes and phone numbers must not pass for Excel's days or other numeric dates."""
    return not re.fullmatch(r"\d{5}(?:\.\d+)?|\d{4}\.\d+|\d\d?\.\d\d?\.\d\d?|1[3-9]\d{9}", cell)
