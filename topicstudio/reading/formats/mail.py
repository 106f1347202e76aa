"""E-mail, as single messages and as mailboxes. Attachments are not read."""

import re
from contextlib import suppress
from email import message_from_bytes, policy
from email.header import decode_header
from email.message import EmailMessage
from email.utils import parsedate_to_datetime

from topicstudio.reading.decoding import decode
from topicstudio.reading.formats import web
from topicstudio.reading.formats.file import File, Prose
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.tables import Row, Table

HEADER_BYTES = 20_000
# Mail programs name the narrower of these encodings, and use the wider.
WIDER_ENCODINGS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "big5hkscs", "ks_c_5601-1987": "cp949"}
_SEPARATOR = re.compile(rb"(?m)^From \S+ .*\d\d:\d\d.*\r?\n(?=[\w-]+:)")
_HEADERS = re.compile(rb"(?:[A-Za-z][\w-]*:.*\n(?:[ \t].*\n)*){2,}")
_ENCODED = re.compile(
    rb"(?im)^content-transfer-encoding: *(?:base64|quoted-p)|^content-type: *multipart/|=\?[\w-]+\?[bq]\?"
)


def recognise(file: File) -> list[Prose] | list[Table] | None:
    """Recognise a mailbox or an encoded message, whatever the file is called. Any other message is plain text."""
    start = file.data[:HEADER_BYTES]
    if _SEPARATOR.match(start) and (_SEPARATOR.search(file.data, 1) or _ENCODED.search(start)):
        return read_mailbox(file)
    headers = _HEADERS.match(start)
    return read_message(file) if headers and _ENCODED.search(headers[0]) else None


def read_message(file: File) -> list[Prose]:
    row = _row(file.data.removeprefix(b"\xef\xbb\xbf").lstrip(), file)
    return [Prose(row["text"], row["subject"], kind="mail", cells={"date": row["date"], "from": row["from"]})]


def read_mailbox(file: File) -> list[Table]:
    messages = [re.sub(rb"(?m)^>(>*From )", rb"\1", each) for each in _SEPARATOR.split(file.data) if each.strip()]
    rows: list[Row | Reason] = [_row(message, file) for message in messages]
    return [Table(("subject", "date", "from", "to", "text"), rows, kind="mail")]


def _row(data: bytes, file: File) -> Row:
    """The text keeps the usual headers, which the recipe knows how to pass over."""
    message = message_from_bytes(data, policy=policy.default)
    raw = {name.casefold(): value for name, value in reversed(list(message.raw_items()))}
    row = {
        name: _header(raw.get(name, ""), message.get_content_charset()) for name in ("from", "to", "subject", "date")
    }
    headers = "".join(f"{name.title()}: {value}\n" for name, value in row.items() if value or name != "to")
    with suppress(ValueError):
        row["date"] = parsedate_to_datetime(row["date"]).replace(tzinfo=None).isoformat()
    if any(part.get_content_disposition() == "attachment" for part in message.walk()) and not file.notes:
        file.notes.append(Reason("attachments"))
    return row | {"text": f"{headers}\n{_body(message)}"}


def _body(message: EmailMessage) -> str:
    for kind in ("plain", "html"):
        part = message.get_body((kind,))
        data = part.get_payload(decode=True) if part is not None else None
        if part is not None and isinstance(data, bytes) and data.strip():
            text = _decoded(data, part.get_content_charset()).replace("\r\n", "\n")
            return web.page_text(text) if kind == "html" else text
    return ""


def _header(value: str, charset: str | None) -> str:
    if not value.isascii():  # It has bytes that should have been encoded.
        return " ".join(_decoded(value.encode(errors="surrogateescape"), charset).split())
    parts = (part if isinstance(part, str) else _decoded(part, own) for part, own in decode_header(value))
    return " ".join("".join(parts).split())


def _decoded(data: bytes, charset: str | None) -> str:
    """An encoding that is missing or wrong is detected, as a file's would be."""
    with suppress(LookupError, UnicodeError):
        return data.decode(WIDER_ENCODINGS.get(charset or "", charset or "utf-8"))
    with suppress(Unreadable):
        return decode(data).text
    return data.decode(errors="replace")
