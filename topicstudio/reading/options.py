"""The user's choices about how files are read."""

from dataclasses import dataclass, field

from topicstudio.reading.dates import DateChoices

SPLITS = ("file", "paragraph", "line", "divider")
READ_AS = ("text", "table", "rows")  # A table's first row is its header, and rows have none.
SINGLE_ROLES = ("label", "date", "id", "title")


@dataclass(frozen=True)
class Roles:
    """Which columns of a table play which role. None asks for a guess, and "" means that no column does."""

    text: tuple[str, ...] = ()
    label: str | None = None
    date: str | None = None
    id: str | None = None
    title: str | None = None

    def name(self, role: str) -> str:
        return " + ".join(self.text) if role == "text" else getattr(self, role) or ""


@dataclass(frozen=True)
class ReadingOptions:
    roles: Roles = Roles()
    roles_for: dict[str, Roles] = field(default_factory=dict)  # These replace `roles` for single tables, by name.
    encoding: str | None = None
    encoding_for: frozenset[str] = frozenset()  # If any files are named here, the encoding applies to them alone.
    split: str = "file"  # This says what one document of a text file is.
    read_as: str = ""  # One of READ_AS overrules what files would be taken for.
    join_by: str = ""  # The rows of a table that have the same value in this column become one document.
    dates: DateChoices = field(default_factory=DateChoices)
    usual_text: tuple[str, ...] = ()  # These are the text of any table that has them, unless others are named.


@dataclass(frozen=True)
class ImportBatch:
    """How the files that were given at one time were read. Their paths are never kept."""

    paths: int
    options: ReadingOptions
    sample: str | None = None  # This is the language of a sample that was read in place of files.
