"""What reading produces."""

from dataclasses import dataclass, field

from topicstudio.corpus.ledger import Reason


@dataclass(frozen=True)
class Columns:
    """Which columns of a table play which role. None asks for a guess, and "" for no column."""

    text: tuple[str, ...] = ()
    label: str | None = None
    date: str | None = None
    id: str | None = None
    title: str | None = None

    def name(self, role: str) -> str:
        return " + ".join(self.text) if role == "text" else getattr(self, role) or ""


@dataclass(frozen=True)
class ReadingOptions:
    columns: Columns = Columns()
    encoding: str | None = None
    usual_text: tuple[str, ...] = ()  # columns that are the text where a table has them, and none is named


@dataclass(frozen=True, slots=True)
class Document:
    """One file or row, without its text. Those set aside stay in the list, so that nothing shifts."""

    id: str
    title: str
    labels: tuple[str, ...] = ()
    date: str = ""
    metadata: dict[str, str] = field(default_factory=dict)
    set_aside: Reason | None = None


@dataclass(frozen=True)
class Source:
    """How one file was read. Only tables have a header and columns."""

    name: str
    encoding: str
    damaged_characters: int = 0
    header: tuple[str, ...] = ()
    columns: Columns = Columns()
    skipped_lines: int = 0  # a title above the header


@dataclass(frozen=True)
class Collection:
    """Documents in input order; `texts[i]` belongs to `documents[i]`."""

    name: str
    documents: list[Document]
    texts: list[str]
    sources: list[Source]
