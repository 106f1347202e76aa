"""Files and folders to a collection of documents."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

from topicstudio.corpus.decoding import check_encoding, decode_file
from topicstudio.corpus.delimited import read_delimited
from topicstudio.corpus.documents import Collection, Columns, Document, ReadingOptions, Source
from topicstudio.corpus.jsonlines import read_json_lines
from topicstudio.corpus.ledger import Reason, Unreadable
from topicstudio.corpus.tables import Table, choose_columns, table_documents, unique_names
from topicstudio.messages import InputError, _
from topicstudio.steps import Stage, Steps

TABLE_READERS: dict[str, Callable[[list[str], Columns], Table]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".jsonl": read_json_lines,
    ".ndjson": read_json_lines,
}
# These are no plain text under any encoding. Any other name may be a text's, such as "51123" or "notes.old".
OTHER_FORMATS = {".pdf", ".doc", ".docx", ".rtf", ".odt", ".xls", ".xlsx", ".ods", ".epub", ".zip", ".json"}
OTHER_FORMATS |= {".ppt", ".pptx", ".jpg", ".jpeg", ".png", ".gif", ".mp3", ".mp4", ".gz", ".xz", ".rar", ".topics"}
_LITTER = re.compile(r"\..*|~\$.*|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)


@dataclass(frozen=True)
class _File:
    path: Path
    name: str  # relative to what was dropped, so that no folder of the user's reaches a report
    label: str = ""


def read_collection(paths: Sequence[Path], options: ReadingOptions) -> Steps[Collection]:
    """Read everything under `paths`. One bad file never stops the rest."""
    check_encoding(options.encoding)
    files = list({file.path: file for path in paths for file in _files(path, among_others=len(paths) > 1)}.values())
    entries: list[tuple[Document, str]] = []
    sources = []
    for done, file in enumerate(files):
        yield Stage(_("Reading files"), done, len(files) if len(files) > 1 else 0)
        try:
            source, found = _read_file(file, options, alone=len(files) == 1)
            sources.append(source)
            entries += found
        except Unreadable as error:
            entries.append((_file_document(file, error.reason), ""))
    ids = unique_names([document.id for document, _text in entries])
    documents = [old if old.id == id_ else replace(old, id=id_) for (old, _text), id_ in zip(entries, ids, strict=True)]
    name = _printable((paths[0] if len(paths) == 1 else paths[0].parent).resolve().stem)
    _require_text(documents, files, paths)
    return Collection(name, documents, [text for _document, text in entries], sources)


def _files(root: Path, among_others: bool) -> Iterator[_File]:
    """Subfolders become labels, and so do folders that are dropped together."""
    if not os.path.exists(root):  # noqa: PTH110 (Path.exists raises where it may not look)
        raise InputError(_("There is no file or folder named {path}.", path=_printable(root)))
    root = root.absolute()
    if not root.is_dir():
        yield _File(root, _printable(root.name))
        return
    found = [path.relative_to(root.parent if among_others else root) for path in _walk(root, set())]
    # A folder that only wraps the others, as in an unpacked archive, tells no documents apart.
    levels = zip(*(path.parts[:-2] for path in found), strict=False)
    wrappers = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    for path in found:
        label = "/".join(path.parts[wrappers:-1])
        yield _File((root.parent if among_others else root) / path, _printable(path.as_posix()), _printable(label))


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Files in one order on every system. A folder that cannot be listed is yielded, to be set aside."""
    seen.add(folder.resolve())
    try:
        paths = sorted((path for path in folder.iterdir() if not _LITTER.fullmatch(path.name)), key=_natural_order)
    except OSError:
        yield folder
        return
    for path in paths:
        if not os.path.isdir(path):  # noqa: PTH112
            yield path
        elif path.resolve() not in seen:
            yield from _walk(path, seen)


def _natural_order(path: Path) -> tuple[str, str]:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold()), path.name


def _printable(name: str | Path) -> str:
    """File names need not be valid Unicode, but what is stored must be."""
    return str(name).encode(errors="replace").decode()


def _read_file(file: _File, options: ReadingOptions, alone: bool) -> tuple[Source, list[tuple[Document, str]]]:
    suffix = file.path.suffix.lower()
    if suffix in OTHER_FORMATS:
        raise Unreadable("format", suffix=suffix)
    decoded = decode_file(file.path, options.encoding)
    source = Source(file.name, decoded.encoding, decoded.damaged_characters)
    if suffix not in TABLE_READERS:
        text = "".join(decoded.lines)
        return source, [(_file_document(file, None if text.strip() else Reason("empty")), text)]
    table = TABLE_READERS[suffix](decoded.lines, options.columns)
    if not table.rows:
        raise Unreadable("no_rows")
    usual = options.usual_text if set(options.usual_text) <= set(table.header) else ()
    columns = choose_columns(table, replace(options.columns, text=options.columns.text or usual))
    entries = list(table_documents(table, columns, id_prefix="" if alone else f"{file.name}:"))
    if file.label and not columns.label:
        entries = [(_labelled(document, file.label), text) for document, text in entries]
    return replace(source, header=table.header, columns=columns, skipped_lines=table.skipped_lines), entries


def _file_document(file: _File, set_aside: Reason | None) -> Document:
    title = re.sub(r"\.[a-zA-Z]\w{0,4}$", "", _printable(file.path.name))
    document = Document(file.name, title, set_aside=set_aside)
    return _labelled(document, file.label) if file.label else document


def _labelled(document: Document, label: str) -> Document:
    return replace(document, labels=(label,), metadata={"label": label, **document.metadata})


def _require_text(documents: list[Document], files: list[_File], paths: Sequence[Path]) -> None:
    where = _printable(", ".join(path.resolve().name for path in paths[:3]))
    if not documents:
        raise InputError(_("The folder {name} is empty. Choose one that holds text files.", name=where))
    if all(document.set_aside for document in documents):
        reason = documents[0].set_aside
        if len(files) == 1:
            raise InputError(_("Cannot use {name}: {reason}.", name=files[0].name, reason=reason))
        raise InputError(
            _(
                "No file in {name} can be used. For example, {id}: {reason}.",
                name=where,
                id=documents[0].id,
                reason=reason,
            )
        )
