"""Records whose lines begin with a field's tag, as literature databases and reference managers export them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

Fields = dict[str, list[str]]  # The keys are tags in lower case. A tag that is repeated has several values.
OPENING_LINES = 40


@dataclass(frozen=True)
class Dialect:
    kind: str
    opening: str  # This is found in the first lines of such a file.
    line: str  # This matches a line with a tag, and captures the tag and its value.
    first_tag: str = ""  # A record begins with this tag, or else with the one that the file begins with.
    last_tag: str = ""


_CODE = r"([A-Z][A-Za-z\d]|vo|do)(?:[ \t]+(.*))?"
_NAME = r"[^\W\d][\w /()-]{0,30}"
DIALECTS = (
    Dialect("ris", r"(?m)^TY {1,3}- +\w", r"([A-Z][A-Z\d]) {1,3}-(?: +(.*))?", "ty", "er"),
    Dialect("pubmed", r"(?m)^PMID- *\d", r"([A-Z]{2,4}) {0,2}-(?: (.*))?", "pmid"),
    Dialect("wos", r"\A\s*FN[ \t].*\nVR[ \t]|\A\s*PT [A-Z]\n[A-Z]{2} ", _CODE, "pt", "er"),
    Dialect("refworks", r"\A\s*RT [A-Z][\w/ ]+\n[A-Z][A-Z\d] ", _CODE, "rt"),
    Dialect("endnote", r"\A\s*%0 \w.*\n%\S ", r"(%\S)(?: +(.*))?", "%0"),
    Dialect("noteexpress", r"\A\s*\{[^{}\"\n]+\}[:：]", r"\{([^{}]{1,40})\}[:：]\s*(.*)"),
    Dialect("cnki", r"(?m)^(?:[A-Za-z]+-[\u3400-\u9fff]+)[:：]", rf"({_NAME})[:：]\s*(.*)"),
    Dialect("records", r"\A\s*【[^】\n]{1,10}】", r"【([^】]{1,10})】[:：]?\s*(.*)"),
    Dialect("records", rf"\A\s*{_NAME}[:：].*\n{_NAME}[:：]", rf"({_NAME})[:：]\s*(.*)"),
)


def dialect_of(lines: list[str]) -> Dialect | None:
    start = "".join(f"{line[:200].rstrip()}\n" for line in lines[:OPENING_LINES])
    return next((dialect for dialect in DIALECTS if re.search(dialect.opening, start)), None)


def read_records(lines: Iterable[str], dialect: Dialect) -> Iterator[Fields]:
    """A line without a tag goes on with the field before it. Whatever stands between two records is passed over."""
    pattern = re.compile(dialect.line)
    first_tag = dialect.first_tag
    record: Fields = {}
    values: list[str] = []
    for line in filter(None, map(str.rstrip, lines)):
        found = pattern.fullmatch(line)
        if not found:
            if values:
                # Web of Science gives each further author a line of its own, and CNKI its translated keywords.
                is_list = values is record.get("au" if dialect.kind == "wos" else "k1")
                values[-1] += f"{'; ' if is_list else ' '}{line.strip()}"
            continue
        tag = found[1].strip().casefold()
        first_tag = first_tag or tag
        if tag == first_tag and record:
            yield record
            record = {}
        if tag == first_tag or record:
            values = record.setdefault(tag, [])
            values.append((found[2] or "").strip())
        if tag == dialect.last_tag:
            values = []
    if record:
        yield record
