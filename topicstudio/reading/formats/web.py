"""Web pages and EPUB books."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from topicstudio.reading.archives import open_zip
from topicstudio.reading.decoding import decode
from topicstudio.reading.formats.file import File, Prose
from topicstudio.reading.ledger import Unreadable

_BLOCKS = "p,div,br,li,tr,td,th,h1,h2,h3,h4,h5,h6,pre,blockquote,dt,dd,section,article,header,footer,figcaption,caption"
_BREAK = "\u2029"


def _parse(html: str) -> Any:
    from selectolax.lexbor import LexborHTMLParser

    # To an HTML parser, XHTML's <title/> is still open, and swallows the body.
    tree = LexborHTMLParser(re.sub(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", "", html))
    tree.strip_tags(["script", "style", "noscript", "template", "nav", "rt"])
    return tree


def _text(node: Any) -> str:
    """Blocks become lines. Other tags do not separate text, since they may stand inside a word."""
    for block in node.css(_BLOCKS):
        if block.mem_id != node.mem_id:
            block.insert_before(_BREAK)
            block.insert_after(_BREAK)
    return "\n".join(filter(None, (" ".join(line.split()) for line in node.text(separator="").split(_BREAK))))


def read_page(file: File) -> list[Prose]:
    tree = _parse("".join(file.lines))
    title = tree.css_first("title")
    return [Prose(_text(tree.body) if tree.body else "", " ".join(title.text().split()) if title else "")]


def page_text(html: str) -> str:
    body = _parse(html).body
    return _text(body) if body else ""


def table_cells(html: str) -> list[list[str]]:
    return [[_text(cell) for cell in row.iter() if cell.tag in ("td", "th")] for row in _parse(html).css("tr")]


def read_epub(file: File) -> list[Prose]:
    """Join the chapters in reading order into one document."""
    book = open_zip(file.data, file.suffix)
    package_name = (
        ElementTree.fromstring(book.read("META-INF/container.xml")).findall(".//{*}rootfile")[0].attrib["full-path"]
    )
    package = ElementTree.fromstring(book.read(package_name))
    addresses = {item.get("id"): unquote(item.attrib["href"]) for item in package.findall(".//{*}item")}
    chapters = dict.fromkeys(
        posixpath.normpath(posixpath.join(posixpath.dirname(package_name), addresses[reference.get("idref")]))
        for reference in package.findall(".//{*}itemref")
    )
    if "META-INF/encryption.xml" in book.namelist():  # It may list only fonts, which does no harm.
        locked = ElementTree.fromstring(book.read("META-INF/encryption.xml")).findall(".//{*}CipherReference")
        if chapters.keys() & {unquote(reference.get("URI", "")) for reference in locked}:
            raise Unreadable("password")
    texts = (page_text(decode(book.read(chapter)).text) for chapter in chapters)
    return [Prose("\n\n".join(filter(None, texts)), package.findtext(".//{*}title", "").strip())]
