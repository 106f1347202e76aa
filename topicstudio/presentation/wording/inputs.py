"""What the files were taken for, in one line."""

from collections import defaultdict

import numpy as np

from topicstudio.messages import N_, _, listed, ngettext
from topicstudio.reading.documents import Documents, Source, TextColumns
from topicstudio.reading.kinds import KINDS

SPLIT_NAMES = {
    "file": N_("Each file"),
    "paragraph": N_("Each paragraph"),
    "line": N_("Each line"),
    "divider": N_("Each part between dividers"),
}
MOST_LABELS = 50
LISTED_COLUMNS = 4


def describe_input(documents: Documents, text_columns: TextColumns) -> str:
    """Return a line such as "Qualtrics export: 6 responses, text from Q2.", with a sentence for each kind of file."""
    counts = dict(zip(documents.files.values, documents.files.counts.tolist(), strict=True))
    kinds: dict[str, list[Source]] = defaultdict(list)
    for source in documents.sources:
        if source.kind not in ("metadata", "unreadable"):
            kinds[source.taken_for or ("table" if source.header else "")].append(source)
    sentences = []
    for kind, sources in kinds.items():
        name, unit = KINDS.get(kind, (N_("Text files"), "documents"))
        size = _counted(unit, sum(counts.get(source.name, 0) for source in sources))
        columns = listed(dict.fromkeys(" + ".join(source.text_columns(text_columns)) for source in sources))
        template = N_("{kind}: {size}, text from “{columns}”.") if sources[0].header else N_("{kind}: {size}.")
        sentences.append(_(template, kind=_(name), size=size, columns=columns))
    if not documents.labels.codes.any() and (names := label_like_columns(documents, text_columns)):
        sentences.append(_("These could be the label: {columns}.", columns=listed(names[:LISTED_COLUMNS])))
    return " ".join(sentences)


def _counted(unit: str, count: int) -> str:
    return {
        "rows": ngettext("{n} row", "{n} rows", count),
        "responses": ngettext("{n} response", "{n} responses", count),
        "records": ngettext("{n} record", "{n} records", count),
        "articles": ngettext("{n} article", "{n} articles", count),
        "documents": ngettext("{n} document", "{n} documents", count),
    }[unit]


def label_like_columns(documents: Documents, text_columns: TextColumns) -> list[str]:
    """Return the columns that sort most documents into a few classes, whatever they are called."""
    return [
        name
        for name, column in documents.metadata(text_columns).items()
        if column.type in ("category", "number")
        and 2
        < len(column.cells.values)
        <= min(MOST_LABELS if column.type == "category" else 10, len(documents) / 2) + 1
        and 2 * np.count_nonzero(column.cells.codes) > len(documents)
    ]
