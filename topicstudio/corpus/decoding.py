"""Bytes to text."""

import io
from dataclasses import dataclass
from pathlib import Path

from topicstudio.corpus.ledger import Unreadable
from topicstudio.messages import InputError, _

MAX_GIGABYTES = 2
MIN_CONFIDENCE = 0.02  # chardet answers below this for damaged files


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    damaged_characters: int = 0


def check_encoding(encoding: str | None) -> None:
    try:
        "a".encode(encoding or "utf-8")
    except (LookupError, UnicodeError):
        message = _("“{encoding}” is not a text encoding. Try utf-8, gb18030, big5 or cp1252.", encoding=encoding)
        raise InputError(message) from None


def decode_file(path: Path, encoding: str | None = None) -> Decoded:
    """A named encoding always succeeds, and the characters that it could not read are counted."""
    try:
        if not path.is_file():  # reading a pipe or a device might never end
            path.stat()
            raise Unreadable("binary")
        if path.stat().st_size > MAX_GIGABYTES * 10**9:
            raise Unreadable("too_large", gigabytes=MAX_GIGABYTES)
        data = path.read_bytes()
    except OSError as error:
        raise Unreadable("unreadable", cause=str(error.strerror)) from error
    if encoding:
        text = data.decode(encoding, errors="replace")
        return Decoded(text.removeprefix("\ufeff"), encoding, text.count("\ufffd"))
    encoding = _detect(data)
    return Decoded(data.decode(encoding, errors="replace").removeprefix("\ufeff"), encoding)


def split_lines(text: str) -> list[str]:
    """Lines with their ends as "\\n". Unlike `str.splitlines`, this leaves U+2028 and its kind in the text."""
    return list(io.StringIO(text, newline=None))


def _detect(data: bytes) -> str:
    import chardet

    found = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        compat_names=False,
        no_match_encoding=None,
    )
    if found["encoding"] is None and found["mime_type"] not in (None, "application/octet-stream", "text/plain"):
        raise Unreadable("binary")
    if found["encoding"] is None or found["confidence"] < MIN_CONFIDENCE:
        raise Unreadable("binary" if b"\0" in data else "encoding")
    return found["encoding"]
