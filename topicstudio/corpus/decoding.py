"""Bytes to text."""

import io
from dataclasses import dataclass
from pathlib import Path

from topicstudio.corpus.ledger import Unreadable
from topicstudio.messages import InputError, _

MAX_GIGABYTES = 2
MOST_DAMAGE = 0.15  # beyond this share of the characters, a named encoding is not the file's
MIN_CONFIDENCE = 0.02  # chardet answers below this for damaged files


@dataclass(frozen=True)
class Decoded:
    lines: list[str]  # ending in "\n", however they were saved
    encoding: str
    damaged_characters: int


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        message = _("“{encoding}” is not a text encoding. Try utf-8, gb18030, big5 or cp1252.", encoding=encoding)
        raise InputError(message) from None


def decode_file(path: Path, encoding: str | None = None) -> Decoded:
    """A named encoding also reads a file with some invalid bytes, which are counted."""
    try:
        if not path.is_file():  # reading a pipe or a device might never end
            path.stat()
            raise Unreadable("binary")
        if path.stat().st_size > MAX_GIGABYTES * 10**9:
            raise Unreadable("too_large", gigabytes=MAX_GIGABYTES)
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable("unreadable", cause=str(error.strerror)) from error
    used = encoding or _detect(data)
    try:
        # Line by line, since one long call would hold the GIL and so stall the window.
        lines = [line for line in io.TextIOWrapper(io.BytesIO(data), used, errors="replace")]  # noqa: C416
    except UnicodeError as error:  # such as UTF-16 named for a file without a byte order mark
        raise Unreadable("encoding") from error
    lines[:1] = [line.removeprefix("\ufeff") for line in lines[:1]]
    damaged = sum(line.count("\ufffd") + line.count("\0") for line in lines) if encoding else 0
    if damaged > MOST_DAMAGE * sum(map(len, lines)):
        raise Unreadable("encoding")
    return Decoded(lines, used, damaged)


def _detect(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
        no_match_encoding=None,
    )
    if found["encoding"] is None or found["confidence"] < MIN_CONFIDENCE:
        raise Unreadable("binary" if b"\0" in data else "encoding")
    return found["encoding"]
