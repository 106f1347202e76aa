"""XML, which holds either many records, as a feed or PubMed's export does, or one marked-up text, as TEI does."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from topicstudio.reading.formats import bibliography
from topicstudio.reading.formats.file import File, Prose
from topicstudio.reading.formats.tagged import Fields
from topicstudio.reading.ledger import Reason
from topicstudio.reading.tables import Row, Table

MOST_DEPTH = 4  # Records lie at most this far below the root.
PROSE_ROOTS = {"tei", "tei.2", "article", "book", "fictionbook", "html"}
PROSE_PARTS = {"p", "para", "div", "div1", "sec", "section", "chapter", "part", "sp", "lg", "l", "s", "u", "w", "line"}
# These tags may stand inside a word.
INLINE = {
    "hi",
    "i",
    "b",
    "u",
    "em",
    "emph",
    "strong",
    "italic",
    "bold",
    "sub",
    "sup",
    "sc",
    "span",
    "a",
    "c",
    "g",
    "seg",
}
INLINE |= {"choice", "corr", "reg", "expan", "ex", "add", "supplied", "unclear", "emphasis"}
UNREAD = {"teiheader", "speaker", "castlist", "note", "fw", "del", "rdg", "figdesc", "standoff", "facsimile", "binary"}
UNREAD |= {"journal-meta", "contrib-group", "permissions", "ref-list", "xref", "script", "style", "rt"}
SUPERSEDED = {"sic", "orig", "abbr"}  # Within TEI's "choice", these have a corrected form beside them.
_PROLOG = re.compile(r"<\?xml[^<>]*\?>|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>", re.DOTALL | re.IGNORECASE)
_DECLARED = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(["'])([^"'&<]{0,200})\2""")
_AMPERSAND = re.compile(r"<!\[CDATA\[.*?\]\]>|&(?!(?:amp|lt|gt|quot|apos|#\w+);)([\w.-]+;)?", re.DOTALL)


def read(file: File) -> list[Prose] | list[Table]:
    root = _parse(file)
    if _tag(root) == "teicorpus":
        texts = [each for each in root.iter() if _tag(each) == "tei"]
        return [Table(("title", "text"), [{"title": _title(each), "text": _prose(each)} for each in texts], kind="xml")]
    records = [] if _tag(root) in PROSE_ROOTS else _records(root)
    if not records:
        return [Prose(_prose(root), _title(root), kind="xml")]
    if _tag(root) == "pubmedarticleset":
        return [bibliography.as_table(map(_pubmed_fields, root), "pubmed")]
    rows: list[Row | Reason] = [{name: "\n".join(own) for name, own in _fields(each).items()} for each in records]
    header = tuple(dict.fromkeys(name for row in rows if isinstance(row, dict) for name in row))
    return [Table(header, rows, kind="feed" if _tag(root) in ("rss", "feed", "rdf") else "xml")]


def _parse(file: File) -> Any:
    """No other file is ever loaded. Entities are spelled out beforehand, from HTML's and the file's own simple ones."""
    from lxml import etree

    text = "".join(file.lines)
    declared = {f"{name};": value for name, _quote, value in _DECLARED.findall(text[:100_000])}

    def spelled(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith("<") else html.escape(declared.get(found[1]) or html.unescape(found[0]))

    parser = etree.XMLParser(
        recover=True, resolve_entities=False, huge_tree=True, remove_comments=True, remove_pis=True
    )
    # Some exports have no single root, so every file gets one more.
    root = etree.fromstring(f"<file>{_AMPERSAND.sub(spelled, _PROLOG.sub('', text))}</file>", parser)
    if errors := parser.error_log.filter_from_fatals():
        file.notes.append(Reason("damaged_xml", {"line": errors[0].line}))
    return root[0] if len(root) == 1 else root


def _tag(element: Any) -> str:
    return _name(element.tag).lower()


def _name(qualified: str) -> str:
    return str(qualified).rpartition("}")[2].rpartition(":")[2]


def _records(root: Any) -> list[Any]:
    """Return the outermost elements of one kind that hold most of the text, unless they are the parts of one text."""
    level = [root]
    for _depth in range(MOST_DEPTH):
        level = [child for element in level for child in element]
        sizes = Counter[str]()
        for element in level:
            sizes[_tag(element)] += sum(map(len, element.itertext())) + sum(map(len, element.attrib.values()))
        tag = max(sizes, key=sizes.__getitem__, default="")
        level = [element for element in level if _tag(element) == tag]
        if tag in PROSE_PARTS or tag in INLINE:
            break
        if len(level) > 1 or tag in ("item", "entry", "pubmedarticle"):
            return level
    return []


def _fields(record: Any) -> Fields:
    """Return a record's attributes and innermost fields. Of two with one name, the inner also has its parent's."""
    fields: Fields = {_name(name): [value] for name, value in record.attrib.items()}
    own_names = {_name(child.tag) for child in record}
    for element in _leaves(record):
        name = "text" if element is record else _name(element.tag)
        if element is not record and element.getparent() is not record and name in own_names:
            name = f"{_name(element.getparent().tag)}.{name}"
        if text := _prose(element) or element.get("term") or element.get("href"):
            fields.setdefault(name, []).append(text)
    return fields


def _leaves(element: Any) -> Iterator[Any]:
    has_own_text = any(text and text.strip() for text in (element.text, *(child.tail for child in element)))
    if has_own_text or all(_tag(child) in PROSE_PARTS or _tag(child) in INLINE for child in element):
        yield element
    else:
        for child in element:
            yield from _leaves(child)


def _pubmed_fields(article: Any) -> Fields:
    """The same tags recur in the references and in the dates of the record itself, so each is named with its parent."""
    paths = {
        "title": "ArticleTitle",
        "abstract": "Abstract/AbstractText",
        "year": "PubDate/*",
        "keywords": "Keyword",
        "authors": "Author/LastName",
        "journal": "Journal/Title",
        "doi": "ELocationID[@EIdType='doi']",
    }
    return {name: list(map(_prose, article.iterfind(f".//{path}"))) for name, path in paths.items()}


def _title(root: Any) -> str:
    titles = (each for each in root.iter() if _tag(each) in ("title", "article-title", "book-title"))
    return " ".join(next(map(_prose, titles), "").split())


def _prose(root: Any) -> str:
    pieces: list[str] = []

    def gather(element: Any) -> None:
        pieces.append((element.text or "").replace("\n", " ") if len(root) else element.text or "")
        for child in element:
            tag = _tag(child)
            is_inside_word = child.get("break") == "no"
            if is_inside_word:
                pieces[-1] = pieces[-1].rstrip().rstrip("-¬")
            if tag not in UNREAD and not (tag in SUPERSEDED and _tag(element) == "choice"):
                gap = "" if is_inside_word or tag in INLINE else "\n" if tag in PROSE_PARTS or tag == "head" else " "
                pieces.append(gap)
                gather(child)
                pieces.append(gap)
            tail = (child.tail or "").replace("\n", " ")
            pieces.append(tail.lstrip() if is_inside_word else tail)

    gather(root)
    return "\n".join(filter(None, (" ".join(line.split()) for line in "".join(pieces).split("\n"))))
