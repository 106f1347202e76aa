"""One reader for each format. A reader imports its library when it is first used."""

from collections.abc import Callable, Sequence

from topicstudio.reading.archives import is_archive
from topicstudio.reading.formats import (
    bibliography,
    counts,
    data_files,
    delimited,
    json_records,
    mail,
    news,
    pdf,
    transcripts,
    web,
    word,
    workbooks,
    xml_files,
)
from topicstudio.reading.formats.file import File, Prose
from topicstudio.reading.ledger import Unreadable
from topicstudio.reading.tables import Table

Reader = Callable[[File], Sequence[Prose | Table]]
# These formats are text, so the user can have them read as plain text or as a table instead.
TEXT_READERS: dict[str, Reader] = {
    **dict.fromkeys((".csv", ".tsv"), delimited.read),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), json_records.read),
    **dict.fromkeys((".xml", ".rss", ".atom", ".tei", ".nxml"), xml_files.read),
    **dict.fromkeys((".mbox", ".mbx"), mail.read_mailbox),
    ".eml": mail.read_message,
    ".bib": bibliography.read_bibtex,
}
READERS: dict[str, Reader] = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), workbooks.read),
    **dict.fromkeys((".docx", ".docm", ".doc", ".odt", ".rtf", ".pptx", ".ppt", ".odp"), word.read),
    **dict.fromkeys((".html", ".htm", ".xhtml"), web.read_page),
    **dict.fromkeys(data_files.STATISTICS, data_files.read_statistics),
    ".parquet": data_files.read_parquet,
    ".epub": web.read_epub,
    ".pdf": pdf.read,
}
# These suffixes are listed by their remedy. A file with any other may be plain text, such as "51123" or "notes.old".
OTHER_FORMATS = {
    "picture": ".jpg .jpeg .png .gif .tif .tiff .bmp .webp .heic .djvu",
    "recording": ".mp3 .mp4 .m4a .wav .mov .avi .mkv .flac .ogg .wma",
    "other_archive": ".rar .7z .zst",
    "caj": ".caj .kdh .nh",
    "outlook": ".msg .pst .ost",
    "other_data": ".rds .rdata .rda .pkl .feather .sqlite .db .mdb .accdb .numbers .sas7bdat .por .enl .et",
    "format": ".pages .key .wps .wpd .mobi .azw3 .xps .ofd .one .hwp .nvp .mx24",
}
_REMEDIES = {suffix: code for code, suffixes in OTHER_FORMATS.items() for suffix in suffixes.split()}
SUFFIXES = (
    *(".txt", ".md", ".ris", ".ciw", ".nbib", ".enw", ".net", ".js", ".vtt", ".srt", ".dat", ".ldac"),
    *(".zip", ".tar", ".tgz", ".gz", ".xz", ".bz2"),
    *TEXT_READERS,
    *READERS,
)


def parse(file: File) -> Sequence[Prose | Table]:
    """Raises Unreadable, and nothing else, whatever is wrong with the file."""
    if file.suffix in _REMEDIES:
        raise Unreadable(_REMEDIES[file.suffix], suffix=file.suffix)
    if not file.data or is_archive(file.entry.name):
        raise Unreadable("nested_archive" if file.data else "empty")
    try:
        parts = _reader(file)(file)
        is_guessed = not file.options.read_as
        return [
            _reconsidered(part) if is_guessed and isinstance(part, Prose) and not part.kind else part for part in parts
        ]
    except Unreadable, MemoryError, ImportError:
        raise
    except Exception as error:  # Each library has its own ways to fail on a damaged file.
        raise Unreadable("damaged", suffix=file.suffix) from error


def _reader(file: File) -> Reader:
    if file.suffix in READERS:
        return READERS[file.suffix]
    if file.options.read_as:
        return _read_plain_text if file.options.read_as == "text" else delimited.read
    return TEXT_READERS.get(file.suffix, _read_by_content)


def _read_plain_text(file: File) -> Sequence[Prose]:
    return [Prose("".join(file.lines), is_plain=True)]


def _read_by_content(file: File) -> Sequence[Prose | Table]:
    """Exports, mail, counts and tables are often named .txt or .dat, or have no suffix."""
    if found := mail.recognise(file):
        return found
    if not file.lines:
        raise Unreadable("empty")
    if file.lines[0].startswith("<?xml"):
        return xml_files.read(file)
    recognisers = (bibliography.recognise, json_records.recognise_script, counts.recognise, delimited.recognise)
    table = next(filter(None, (recognise(file) for recognise in recognisers)), None)
    return [table] if table else _read_plain_text(file)


def _reconsidered(prose: Prose) -> Prose | Table:
    """Archives of news and transcripts come in every format that holds text."""
    return news.recognise(prose.text) or transcripts.recognise(prose.text) or prose
