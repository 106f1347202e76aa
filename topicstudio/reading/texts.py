"""Put a document's text together from the columns that are its text."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np
import orjson

from topicstudio.reading.documents import Collection, Documents, TextColumns
from topicstudio.reading.ledger import Reason

NO_TEXT = ("", "[No abstract available]")  # The second is how Scopus writes it.
TITLE_LENGTH = 50
FINGERPRINT_VERSION = 2
ROWS_AT_ONCE = 2000
_NO_ANSWER = "removed|deleted|empty|blank|skipped|no answer|no response|no text|null|none|n/a|removed by reddit"
_NO_ANSWER += "|空|跳过|跳過|未填写|未填|未作答|未回答|已删除|无"
PLACEHOLDERS = frozenset(
    f"{left}{spelling}{right}"
    for words in _NO_ANSWER.split("|")
    for spelling in (words, words.capitalize(), words.title(), words.upper())
    for left, right in ("[]", "()", "<>", "（）", "【】", ("[ ", " ]"))
) | {"[ Removed by Reddit ]", "此用户没有填写评论!", "此用户未填写评价内容", "此用户没有填写评价。"}


def blank_placeholders(columns: Iterable[list[str]]) -> list[Reason]:
    """Empty the cells that a program has filled in place of an answer, and return a note if there were any."""
    found = []
    for cells in columns:
        if not PLACEHOLDERS.isdisjoint(cell for cell in cells if len(cell) < 25):
            found += [cell for cell in cells if cell in PLACEHOLDERS]
            cells[:] = ["" if cell in PLACEHOLDERS else cell for cell in cells]
    return [Reason("placeholders", {"count": len(found), "example": found[0]})] if found else []


def compose_text(documents: Documents, position: int, stored_text: str, chosen: TextColumns) -> str:
    source = documents.sources_by_name[documents.files[position]]
    if not source.header:
        return stored_text
    cells = (
        stored_text if name == source.stored_column else documents.cells[name][position]
        for name in source.text_columns(chosen)
    )
    return "\n\n".join([cell for cell in cells if cell not in NO_TEXT])


def compose_texts(documents: Documents, stored_texts: Sequence[str], chosen: TextColumns) -> list[str]:
    texts = list(stored_texts)
    for table in documents.tables:
        if table.kind == "metadata":
            continue
        positions = np.flatnonzero(documents.described_by(table)).tolist()
        if table.text_columns(chosen) == (table.stored_column,):
            positions = [position for position in positions if texts[position] in NO_TEXT]
        for position in positions:
            texts[position] = compose_text(documents, position, texts[position], chosen)
    return texts


def opening(text: str) -> str:
    words = " ".join(text[:TITLE_LENGTH].split())
    return words if len(text) <= TITLE_LENGTH else f"{words}…"


def fingerprint(collection: Collection, version: int = FINGERPRINT_VERSION) -> str:
    """Return a hash that is equal for the same input, such as "2:9f…", whose first part is its version.

    Version 2 covers every cell, whatever its role. Version 1 covers only the texts, since projects of earlier formats
    did not keep the other cells as they were written.
    """
    documents = collection.documents
    digest = hashlib.sha256()

    def add(items: Sequence[str]) -> None:
        for first in range(0, len(items), ROWS_AT_ONCE):
            digest.update(orjson.dumps(items[first : first + ROWS_AT_ONCE]))

    if version == 1:
        add(compose_texts(documents, collection.stored_texts, {}))
        return f"1:{digest.hexdigest()}"
    stored_columns = documents.files.mapped(lambda name: name and documents.sources_by_name[name].stored_column)
    add(list(documents.folders))
    add(list(documents.files.where(stored_columns.codes == 0)))
    for name in sorted({"", *documents.cells, *stored_columns.values}):
        cells = list(documents.cells[name]) if name in documents.cells else [""] * len(documents)
        for position in np.flatnonzero(stored_columns.matches(name.__eq__)).tolist():
            cells[position] = collection.stored_texts[position]
        if any(cells):
            add([name])
            add(cells)
    return f"2:{digest.hexdigest()}"


def version_of(known_fingerprint: str) -> int:
    return int(known_fingerprint.partition(":")[0])
