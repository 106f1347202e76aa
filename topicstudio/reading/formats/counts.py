"""Ready counts: LDA-C, UCI docword and GibbsLDA++. Each document becomes its words, repeated, with spaces between."""

import re
from collections.abc import Iterator
from contextlib import suppress

from topicstudio.reading.archives import MAX_GIGABYTES
from topicstudio.reading.decoding import decode
from topicstudio.reading.formats.file import File
from topicstudio.reading.ledger import Unreadable
from topicstudio.reading.tables import Table

MOST_DOCUMENTS = 20_000_000
_LDA_C = re.compile(r"\d+(?:[ \t]+\d+:\d+)+\s*|0\s*")
Entry = tuple[int, int, int, int]  # These are the line, document, word and count. Only lines start from 1.


def recognise(file: File) -> Table | None:
    start = [line.strip() for line in file.lines[:5] if line.strip()]
    if not start or not start[0][0].isdigit():
        return None
    if all(map(_LDA_C.fullmatch, start)) and ":" in "".join(start):
        documents = sum(bool(line.strip()) for line in file.lines)
        return _table(_texts(file, documents, _lda_c(file.lines)), _titles(file, documents))
    if len(start) > 3 and all(map(str.isdecimal, start[:3])) and re.fullmatch(r"\d+\s+\d+\s+\d+", start[3]):
        return _table(_texts(file, int(start[0]), _uci(file.lines)))
    if start[0].isdecimal():
        texts = [line.strip() for line in file.lines if line.strip()][1:]
        if len(texts) == int(start[0]) > 1 and (file.suffix == ".dat" or not re.search(r"[.,，。]", "".join(start))):
            return _table(texts)
    return None


def _table(texts: list[str], titles: list[str] | None = None) -> Table:
    if not titles:
        return Table(("text",), [{"text": text} for text in texts], kind="counts")
    rows = ({"title": title, "text": text} for title, text in zip(titles, texts, strict=True))
    return Table(("title", "text"), list(rows), kind="counts")


def _lda_c(lines: list[str]) -> Iterator[Entry]:
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    for document, (number, line) in enumerate(filled):
        size, *pairs = line.split()
        if not _LDA_C.fullmatch(line.strip()) or int(size) != len(pairs):
            raise Unreadable("bad_counts", line=number)
        for pair in pairs:
            word, count = pair.split(":")
            yield number, document, int(word), int(count)


def _uci(lines: list[str]) -> Iterator[Entry]:
    filled = [(number, line.split()) for number, line in enumerate(lines, 1) if line.strip()]
    if len(filled) - 3 != int(filled[2][1][0]):
        raise Unreadable("bad_counts", line=filled[2][0])
    for number, cells in filled[3:]:
        if len(cells) != 3 or not all(map(str.isdecimal, cells)):
            raise Unreadable("bad_counts", line=number)
        yield number, int(cells[0]) - 1, int(cells[1]) - 1, int(cells[2])


def _texts(file: File, documents: int, entries: Iterator[Entry]) -> list[str]:
    stem = file.entry.path.stem
    usual = f"{stem.replace('docword', 'vocab')}.txt" if "docword" in stem else "vocab.txt"
    vocabulary = _companion(file, [f"{stem}.vocab", f"{stem}.tokens", usual, "vocab.txt", "vocab.dat"])
    if not vocabulary:
        raise Unreadable("no_vocabulary", name=usual)
    if documents > MOST_DOCUMENTS:
        raise Unreadable("bad_counts", line=1)
    words = ["_".join(word.split()) + " " for word in vocabulary]
    size = 0
    pieces: list[list[str]] = [[] for _document in range(documents)]
    for line, document, word, count in entries:
        if not (0 <= word < len(words) and 0 <= document < documents):
            raise Unreadable("bad_counts", line=line)
        size += len(words[word]) * count
        if size > MAX_GIGABYTES * 10**9:
            raise Unreadable("too_large", gigabytes=MAX_GIGABYTES)
        pieces[document].append(words[word] * count)
    return ["".join(document) for document in pieces]


def _titles(file: File, documents: int) -> list[str] | None:
    titles = _companion(file, [f"{file.entry.path.stem}.titles"])
    if titles and len(titles) != documents:
        file.companions.pop()  # That file is no part of these counts, so it is read by itself.
        return None
    return titles


def _companion(file: File, names: list[str]) -> list[str]:
    """Return the lines of the first of these files that exists."""
    for name in names:
        with suppress(Unreadable):
            lines = decode(file.entry.load_beside(name)).text.rstrip().split("\n")
            file.companions.append(str(file.entry.path.with_name(name)))
            return lines
    return []
