"""Documents and slides of office programs."""

from collections.abc import Iterator, Sequence
from typing import Any

from topicstudio.reading.archives import open_zip
from topicstudio.reading.formats import web
from topicstudio.reading.formats.file import ZIP, File, Prose, check_office_file
from topicstudio.reading.ledger import Unreadable

# Word keeps deleted and moved text, a ruby's pronunciation, and a second copy of each text box.
_UNREAD = ("del", "moveFrom", "rt", "Fallback", "pPr")
_INLINES = ("text", "link", "line_break")
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def read(file: File) -> list[Prose]:
    """The content decides the format, since programs save RTF and web pages under the name .doc too."""
    import anydoc

    check_office_file(file)
    kind = anydoc.format_from_bytes(file.data)
    if kind == "docx" or (file.suffix == ".docx" and file.data.startswith(ZIP)):
        return [Prose(_word_text(file))]
    if not kind and file.suffix == ".doc" and b"<html" in file.data[:2000].lower():
        return web.read_page(file)
    try:
        # This never leaves the computer. Only the library's functions for Markdown can ask a server for OCR.
        document = anydoc.to_document(file.data)
    except anydoc.EncryptedError as error:
        raise Unreadable("password") from error
    return [Prose("\n".join(_block_lines(document.blocks)))]


def _word_text(file: File) -> str:
    """Read the body, with tables and text boxes. Tags match in any namespace, since Strict OOXML has its own."""
    from lxml import etree

    package = open_zip(file.data, file.suffix)
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    relations = etree.fromstring(package.read("_rels/.rels"), parser)
    name = next(each.get("Target") for each in relations if each.get("Type", "").endswith("/officeDocument"))
    body = etree.fromstring(package.read(name.lstrip("/")), parser)
    for prompt in body.findall(".//{*}sdtPr/{*}showingPlcHdr"):  # An empty content control shows a prompt.
        prompt.getparent().getparent().clear()
    etree.strip_elements(body, *(f"{{*}}{tag}" for tag in _UNREAD), with_tail=False)
    paragraphs: dict[Any, list[str]] = {paragraph: [] for paragraph in body.iter("{*}p")}
    for element in body.iter(*(f"{{*}}{tag}" for tag in ("t", *_SIGNS))):
        if (paragraph := next(element.iterancestors("{*}p"), None)) is not None:
            paragraphs[paragraph].append(_SIGNS.get(element.tag.rpartition("}")[2]) or element.text or "")
    return "\n".join(map("".join, paragraphs.values()))


def _block_lines(blocks: Sequence[Any]) -> Iterator[str]:
    for block in blocks:
        if block.content is not None:
            yield _inline_text(block.content)
        elif block.kind == "code_block":
            yield block.text
        cells = [slot.cell for row in block.table.grid for slot in row if slot.cell] if block.table else []
        for part in (block, *cells, *(block.list.items if block.list else ())):
            yield from _block_lines(part.blocks or ())


def _inline_text(inlines: Sequence[Any]) -> str:
    parts = (
        _inline_text(each.content) if each.kind == "link" else each.text or "\n"
        for each in inlines
        if each.kind in _INLINES
    )
    return "".join(parts)
