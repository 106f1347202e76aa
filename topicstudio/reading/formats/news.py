"""Many articles in one file, as Nexis and Factiva deliver them in plain text, Word, RTF, PDF or HTML."""

import re
from collections.abc import Callable, Sequence

from topicstudio.reading.dates import read_dates
from topicstudio.reading.ledger import Reason
from topicstudio.reading.tables import Row, Table

COLUMNS = ("title", "date", "source", "author", "section", "text")
HEAD_LINES = 12  # An article's date stands among this many of its first lines.
_NUMBERED = re.compile(
    r"\n[ \t]*(?:\d+ (?:of|von|de|sur|van) \d+ DO[CK]UMENT\w*"
    r"|Do[ck]ument\w* \d+ (?:von|de|sur|van|di) \d+)[ \t]*(?=\n)"
)
_ENDED = re.compile(r"\n[ \t]*(?:End of Document|Ende des Dokuments|Fin du document|Fin del documento)[ \t]*(?=\n)")
_ACCESSION = re.compile(r"\n(?:AN\s+)?[ \t]*(?:Do[ck]umento?|文件|文書) [A-Za-z\d]{25}[ \t]*(?=\n)")
_FIELD = re.compile(
    r"((?-i:[A-Z][A-Z-]{3,24})|section|length|byline|dateline|highlight|load-date|language|publication-type)"
    r":\s(.*)",
    re.IGNORECASE | re.DOTALL,
)
_TRAILERS = {
    "load-date",
    "language",
    "publication-type",
    "journal-code",
    "document-type",
    "update",
    "sprache",
    "langue",
}
_LEADERS = {"section", "length", "byline", "dateline", "highlight", "rubrik", "länge", "autor", "rubrique", "longueur"}
_COPYRIGHT = re.compile(r"copyright\b|©|\(c\)|all rights reserved", re.IGNORECASE)
_WORD_COUNT = re.compile(r"[\d,. ]+ (?:words|mots|Wörter|palabras|parole|字)")
_FACTIVA_CODE = re.compile(
    r"(HD|BY|CR|WC|PD|ET|SN|SC|NGC|GC|ED|PG|VOL|LA|CY|LP|TD|CT|RF|CO|IN|NS|RE|IPC|IPD|PUB|AN|SE|CLM|ART)(?:\s+(.*))?"
)
_FACTIVA_COLUMNS = {
    "HD": "title",
    "PD": "date",
    "SN": "source",
    "BY": "author",
    "SE": "section",
    "LP": "text",
    "TD": "text",
}


def recognise(text: str) -> Table | None:
    # Looking for these is much quicker than for the patterns, and rules out nearly every other text.
    if not any(mark in text for mark in ("ocument", "okument", "CUMENT", "KUMENT", "文件 ", "文書 ")):
        return None
    text = f"\n{text}\n".replace("\xa0", " ")
    if _NUMBERED.search(text):
        return _table(_NUMBERED.split(text)[1:], _classic_article, "nexis")
    if _ENDED.search(text) and "\nBody\n" in text:
        return _table(_pieces(_ENDED, text), _newer_article, "nexis")
    if _ACCESSION.search(text):
        return _table(_pieces(_ACCESSION, text), _factiva_article, "factiva")
    return None


def _pieces(ending: re.Pattern[str], text: str) -> list[str]:
    """What follows the last article is a summary of the search, unless it is as long as an article that was cut off."""
    *pieces, rest = ending.split(text)
    return [*pieces, rest] if "\nBody\n" in rest else pieces


def _table(pieces: Sequence[str], read: Callable[[str], Row], kind: str) -> Table:
    rows: list[Row | Reason] = list(map(read, pieces))
    return Table(COLUMNS, rows, text_columns=("title", "text"), kind=kind)


def _lines(piece: str) -> list[str]:
    return list(filter(None, map(str.strip, piece.split("\n"))))


def _date_among(lines: Sequence[str], places: Sequence[int]) -> tuple[int, str]:
    """Return the first of these places that holds a day, and that day."""
    for place in places:
        dates = read_dates([lines[place]])[0] if len(lines[place]) < 60 else {}
        if len(date := dates.get(lines[place], "")) == 10:
            return place, date
    return -1, ""


def _fields(lines: Sequence[str]) -> dict[str, str]:
    fields = {found[1].casefold(): found[2].strip() for line in lines if (found := _FIELD.fullmatch(line))}
    return {"author": fields.get("byline", ""), "section": fields.get("section", "")}


def _field_name(line: str) -> str:
    return found[1].casefold() if (found := _FIELD.fullmatch(line)) else ""


def _body(paragraphs: Sequence[str]) -> str:
    """The body ends where the fields or the copyright after it begin."""
    end = next((place for place, each in enumerate(paragraphs) if _field_name(each) in _TRAILERS), len(paragraphs))
    kept = list(paragraphs[:end])
    while kept and (kept[-1] == "Classification" or (_COPYRIGHT.match(kept[-1]) and len(kept[-1]) < 200)):
        kept.pop()
    return "\n\n".join(kept)


def _classic_article(piece: str) -> Row:
    """The source and the date come first, and then the headline, some fields and the body."""
    paragraphs = [" ".join(lines) for block in re.split(r"\n\s*\n", piece) if (lines := _lines(block))]
    first_lines = [lines[0] for block in re.split(r"\n\s*\n", piece) if (lines := _lines(block))]
    dated, date = _date_among(first_lines, range(min(HEAD_LINES, len(paragraphs))))
    fielded = [place for place, each in enumerate(paragraphs[:HEAD_LINES]) if _field_name(each) in _LEADERS]
    fields_start, body_start = (fielded[0], fielded[-1] + 1) if fielded else (dated + 2, dated + 2)
    head = {"title": " ".join(paragraphs[dated + 1 : fields_start]), "source": " ".join(paragraphs[: max(dated, 0)])}
    return head | _fields(paragraphs[:body_start]) | {"date": date, "text": _body(paragraphs[body_start:])}


def _newer_article(piece: str) -> Row:
    """The headline and the source stand above the date. The first article may follow a cover and a list of contents."""
    head, _marker, body = piece.partition("\nBody\n") if "\nBody\n" in piece else ("", "", piece)
    lines = _lines(head)
    dated, date = _date_among(lines, range(len(lines) - 1, 1, -1))
    title, source = lines[dated - 2 : dated] if date else [*lines, "", ""][:2]
    return {"title": title, "source": source, "date": date, "text": _body(_lines(body))} | _fields(lines)


def _factiva_article(piece: str) -> Row:
    lines = _lines(piece)
    if any(line.partition("\t")[0].strip() == "HD" or line.startswith("HD ") for line in lines):
        return _coded_article(lines)
    counted = next((place for place, line in enumerate(lines) if _WORD_COUNT.fullmatch(line)), 0)
    dated, date = _date_among(lines, range(counted, min(counted + 3, len(lines))))
    after = range(dated + 1, min(dated + HEAD_LINES, len(lines)))
    body_start = next((place + 1 for place in after if _COPYRIGHT.search(lines[place])), dated + 1)
    source = next((line for line in lines[dated + 1 : body_start] if not line[0].isdigit()), "")
    return {
        "title": " ".join(lines[max(counted - 3, 0) : counted]),
        "date": date,
        "source": source,
        "text": _body(lines[body_start:]),
    }


def _coded_article(lines: Sequence[str]) -> Row:
    """With its fields shown, Factiva puts a code such as HD before each."""
    values: dict[str, list[str]] = {}
    column = ""
    for line in lines:
        found = _FACTIVA_CODE.fullmatch(line)
        # Within the text, a paragraph that opens with "IN" or "BY" is no field.
        if found and not (column == "text" and found[2] and line[len(found[1])] == " " and found[1] != "TD"):
            column = _FACTIVA_COLUMNS.get(found[1], "")
            line = found[2] or ""
        if column and line:
            values.setdefault(column, []).append(line)
    return {name: ("\n\n" if name == "text" else " ").join(own) for name, own in values.items()}
