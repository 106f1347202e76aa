"""A report as a Word document, with three-line tables and captions that Word renumbers."""

import io
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Cm, Pt, RGBColor

from topicstudio.messages import _
from topicstudio.report.blocks import Facts, Figure, Paragraph, Report, Table, TopicProfile, clean, shown
from topicstudio.report.formats.pictures import draw_pictures, number_captions
from topicstudio.steps import Stage, Steps

TEXT_WIDTH = 16  # This is in centimetres.
LATIN = "Times New Roman"
SONG = "宋体"
HEI = "黑体"
CELL = "Table Text"
# Each style has a Chinese font, a size, and the space before and after it, in points.
STYLES = {
    "Normal": (SONG, 10.5, 0, 6),
    "Title": (HEI, 20, 0, 4),
    "Subtitle": (SONG, 11, 0, 12),
    "Heading 1": (HEI, 14, 18, 6),
    "Heading 2": (HEI, 11.5, 14, 3),
    "Caption": (HEI, 9, 8, 6),
    "Quote": (SONG, 9, 0, 4),
    CELL: (SONG, 9, 1.5, 1.5),
}


def write(report: Report, path: Path) -> Steps[None]:
    pictures = yield from draw_pictures(report, "png")
    captions = number_captions(report)
    document = _empty_document(report)
    document.add_paragraph(clean(report.title), "Title")
    document.add_paragraph(clean(report.subtitle), "Subtitle")
    for section in report.sections:
        document.add_heading(section.title)
        for block in section.blocks:
            yield Stage(_("Typesetting"))
            if isinstance(block, Paragraph):
                document.add_paragraph(clean(block.text))
            elif isinstance(block, Facts):
                names, values = zip(*block.figures, strict=True)
                _add_table(document, Table(names, [values]))
            elif isinstance(block, Table):
                _add_caption(document, *captions[id(block)], block.caption).paragraph_format.keep_with_next = True
                _add_table(document, block)
            elif isinstance(block, Figure):
                _add_picture(document, pictures[id(block)], block.caption).paragraph_format.keep_with_next = True
                _add_caption(document, *captions[id(block)], block.caption)
            else:
                _add_profile(document, block, pictures.get(id(block)), report.greyscale)
    document.save(str(path))


def _element(name: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
    element.extend(children)
    return element


def _empty_document(report: Report) -> Any:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Cm((21 - TEXT_WIDTH) / 2)
    about = document.core_properties
    about.title = clean(report.title)[:255]
    about.author = about.comments = ""
    about.last_modified_by = "Topic Studio"
    about.created = about.modified = datetime.now(UTC)
    document.styles.add_style(CELL, WD_STYLE_TYPE.PARAGRAPH)
    for name, (chinese, points, before, after) in STYLES.items():
        style: Any = document.styles[name]
        style.font.size = Pt(points)
        style.font.color.rgb = RGBColor(0, 0, 0)
        style.font.italic = False
        style.paragraph_format.space_before = Pt(before)
        style.paragraph_format.space_after = Pt(after)
        fonts = style.element.get_or_add_rPr().get_or_add_rFonts()
        fonts.attrib.clear()  # Otherwise the theme's font would override the named one.
        fonts.attrib.update({qn("w:ascii"): LATIN, qn("w:hAnsi"): LATIN, qn("w:eastAsia"): chinese})
    for name, indent in (("Quote", 0.6), (CELL, 0)):
        layout = document.styles[name].paragraph_format
        layout.left_indent = Cm(indent)
        layout.line_spacing = 1
    document.styles["Normal"].element.rPr.append(_element("lang", val="en-GB", eastAsia="zh-CN"))
    footer = page.footer.paragraphs[0]
    footer.alignment = Align.CENTER
    _add_field(footer, "PAGE", "1")
    return document


def _add_field(paragraph: Any, instruction: str, value: str) -> None:
    """Add a field that Word keeps up to date, such as a page number. It shows `value` until then."""
    for part in ("begin", instruction, "separate", None, "end"):
        run = paragraph.add_run(value if part is None else "")._r
        if part == instruction:
            run.append(_element("instrText"))
            run[-1].text = instruction
        elif part:
            run.append(_element("fldChar", fldCharType=part))


def _add_caption(document: Any, kind: str, number: int, text: str) -> Any:
    caption = document.add_paragraph(f"{kind} ", "Caption")
    caption.alignment = Align.CENTER
    _add_field(caption, f"SEQ {kind} \\* ARABIC", str(number))
    caption.add_run(f"  {clean(text)}")
    return caption


def _add_picture(document: Any, picture: bytes, description: str) -> Any:
    paragraph = document.add_paragraph()
    paragraph.alignment = Align.CENTER
    paragraph.add_run().add_picture(io.BytesIO(picture))._inline.docPr.set("descr", clean(description))
    return paragraph


def _rule(side: str, eighths: int) -> Any:
    return _element(side, val="single", sz=str(eighths), color="000000")


def _add_table(document: Any, table: Table) -> None:
    rows = [list(map(clean, table.columns)), *(list(map(shown, row)) for row in table.rows)]
    numeric = table.numeric()
    widths = _widths(rows, numeric)
    style = document.styles[CELL].style_id
    result = document.add_table(0, len(numeric))
    result.autofit = False
    result._tbl.tblPr.find(qn("w:tblLayout")).addprevious(_element("tblBorders", _rule("top", 12), _rule("bottom", 12)))
    for column, width in zip(result.columns, widths, strict=True):
        column.width = Cm(width)
    for number, texts in enumerate(rows):
        row = result.add_row()
        row._tr.get_or_add_trPr().extend([_element("cantSplit"), *([] if number else [_element("tblHeader")])])
        for cell, text, is_number in zip(row.cells, texts, numeric, strict=True):
            paragraph = cell.paragraphs[0]
            paragraph._p.style = style  # Setting it by name would search all styles for each cell.
            paragraph.alignment = Align.RIGHT if is_number else Align.LEFT
            paragraph.add_run(text).bold = not number or None
            if not number:
                paragraph.paragraph_format.keep_with_next = True
                cell._tc.get_or_add_tcPr().append(_element("tcBorders", _rule("bottom", 6)))
    document.add_paragraph(style=CELL)


def _widths(rows: Sequence[Sequence[str]], numeric: list[bool]) -> list[float]:
    """Return the columns' widths in centimetres. A column of words gets more room the longer its text is."""
    weights = [
        5.5 if is_number else max(max(len(row[column].encode()) for row in rows) ** 0.75, 5.5)
        for column, is_number in enumerate(numeric)
    ]
    fixed = 2.0 * sum(numeric) if not all(numeric) else 0
    words = sum(weight for weight, is_number in zip(weights, numeric, strict=True) if not (is_number and fixed))
    return [
        2.0 if is_number and fixed else (TEXT_WIDTH - fixed) * weight / words
        for weight, is_number in zip(weights, numeric, strict=True)
    ]


def _add_profile(document: Any, profile: TopicProfile, trend: bytes | None, greyscale: bool) -> None:
    heading = document.add_heading(level=2)
    heading.add_run("■ ").font.color.rgb = RGBColor.from_string("666666" if greyscale else profile.topic.colour[1:])
    heading.add_run(clean(profile.topic.label))
    document.add_paragraph(profile.summary, CELL).paragraph_format.keep_with_next = True
    for remark in filter(None, (profile.topic.note, *profile.warnings)):
        document.add_paragraph(clean(remark))
    words = document.add_paragraph()
    for rank, (word, probability) in enumerate(profile.words):
        words.add_run(", " * bool(rank) + clean(word))
        words.add_run(f"\u00a0{shown(probability)}").font.color.rgb = RGBColor(110, 110, 110)
    if trend:
        _add_picture(document, trend, _("Share over time"))
    for quote in profile.quotes:
        paragraph = document.add_paragraph(style="Quote")
        paragraph.add_run(f"{clean(quote.source)} ({quote.share:.0%}): ").bold = True
        for piece, marked in quote.excerpt:
            run = paragraph.add_run(clean(piece))
            if marked:
                run._r.get_or_add_rPr().append(_element("shd", val="clear", color="auto", fill="E3E7ED"))
