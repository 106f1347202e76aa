"""A report as a PDF, typeset by Typst. The template is given the report as data, so no text is read as markup."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import typst

from topicstudio.messages import RESOURCES, _
from topicstudio.presentation.fonts import CHINESE_FAMILY, THAI_FONT, chinese_font
from topicstudio.report.blocks import Block, Facts, Figure, Paragraph, Report, Table, clean, shown
from topicstudio.report.formats.pictures import draw_pictures, number_captions
from topicstudio.steps import Stage, Steps


def write(report: Report, path: Path) -> Steps[None]:
    pictures = yield from draw_pictures(report, "svg")
    captions = number_captions(report)

    def described(block: Block) -> dict[str, Any]:
        caption = "{} {}".format(*captions.get(id(block), ("", ""))), getattr(block, "caption", "")
        extras = {"kind": type(block).__name__, "caption": caption, "picture": pictures.get(id(block), b"").decode()}
        return extras | _fields(block, report.greyscale)

    sections = [{"title": each.title, "blocks": list(map(described, each.blocks))} for each in report.sections]
    data = {"title": report.title, "subtitle": report.subtitle, "language": report.language, "font": CHINESE_FAMILY}
    yield Stage(_("Typesetting"))
    template: Any = (RESOURCES / "templates" / "report.typ").read_bytes()
    fonts = typst.Fonts(font_paths=[chinese_font().parent, THAI_FONT.parent])
    inputs = {"report": json.dumps(_cleaned(data | {"sections": sections}))}
    path.write_bytes(typst.compile(template, root=path.parent, font_paths=fonts, sys_inputs=inputs, format="pdf"))


def _fields(block: Block, greyscale: bool) -> dict[str, Any]:
    if isinstance(block, Paragraph):
        return asdict(block)
    if isinstance(block, Facts):
        return {
            "names": [name for name, _value in block.figures],
            "values": [shown(value) for _name, value in block.figures],
        }
    if isinstance(block, Table):
        rows = [list(map(shown, row)) for row in block.rows]
        return {"columns": block.columns, "rows": rows, "numeric": block.numeric()}
    if isinstance(block, Figure):
        return {}
    return {
        "number": block.topic.number,
        "title": block.topic.label,
        "note": block.topic.note,
        "colour": "#666666" if greyscale else block.topic.colour,
        "summary": block.summary,
        "warnings": block.warnings,
        "words": [(word, shown(probability), probability / block.words[0][1]) for word, probability in block.words],
        "quotes": [(quote.source, f"{quote.share:.0%}", quote.excerpt) for quote in block.quotes],
    }


def _cleaned(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _cleaned(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_cleaned, value))
    return clean(value) if isinstance(value, str) else value
