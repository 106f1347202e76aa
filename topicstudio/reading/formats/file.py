"""What a format's reader is given, and what it returns beside tables."""

from dataclasses import dataclass, field
from functools import cached_property

from topicstudio.reading.archives import open_zip
from topicstudio.reading.decoding import decode
from topicstudio.reading.entries import Entry
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.options import ReadingOptions

ZIP = b"PK\x03\x04"
COMPOUND = b"\xd0\xcf\x11\xe0"  # Old Office formats and files with a password begin so.


@dataclass(frozen=True)
class Prose:
    text: str
    title: str = ""
    is_plain: bool = False  # Only in plain text are the lines and paragraphs the author's own.
    kind: str = ""  # This is a key of `kinds.KINDS`, if the file was taken for more than a text.
    cells: dict[str, str] = field(default_factory=dict)  # These are the file's own metadata, such as a mail's date.


class File:
    def __init__(self, entry: Entry, options: ReadingOptions) -> None:
        self.entry = entry
        self.options = options
        self.suffix = entry.path.suffix.lower()
        self.notes: list[Reason] = []
        self.companions: list[str] = []  # These other files were read as part of this one.

    @cached_property
    def data(self) -> bytes:
        return self.entry.load()

    @cached_property
    def lines(self) -> list[str]:
        named = not self.options.encoding_for or self.entry.name in self.options.encoding_for
        decoded = decode(self.data, self.options.encoding if named else None)
        self.notes += decoded.notes
        return decoded.lines

    def release(self) -> None:
        """Forget the content, so that a folder of PDFs is not held in memory."""
        for cached in ("data", "lines"):
            vars(self).pop(cached, None)


def check_office_file(file: File) -> None:
    if file.data.startswith(ZIP):
        open_zip(file.data, file.suffix)
    elif file.data.startswith(COMPOUND) and "EncryptedPackage".encode("utf-16-le") in file.data:
        raise Unreadable("password")
