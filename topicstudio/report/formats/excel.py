"""Tables as the sheets of a workbook: the data tables, the report's own, and the data behind each figure."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from topicstudio.messages import InputError, _
from topicstudio.project.run import Topic
from topicstudio.report.blocks import Cell, Facts, Figure, Paragraph, Report, Share, Table, TopicProfile, clean
from topicstudio.report.formats.pictures import number_captions
from topicstudio.steps import Stage, Steps

# These three limits are Excel's own.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
ROWS_AT_ONCE = 500


def write(report: Report, data: dict[str, Table], path: Path) -> Steps[list[str]]:
    """Write the workbook, and return notes on what Excel's limits changed. The first sheet has those notes too."""
    # Rows go straight to files beside the workbook, never to the system's temporary folder.
    book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    sheets = _Sheets(book)
    tables = data | _report_tables(report)
    try:
        contents = book.add_worksheet(_("Contents"))
        for name, table in tables.items():
            yield from sheets.add(name, table)
        paragraphs = [
            (section.title, block.text)
            for section in report.sections
            for block in section.blocks
            if isinstance(block, Paragraph)
        ]
        limits = [(_("Note"), note) for note in sheets.notes]
        listing = [*limits, *((name, table.caption) for name, table in tables.items()), *paragraphs]
        yield from sheets.fill(contents, (report.title, report.subtitle), iter(listing))
        if not report.sections and not sheets.notes:
            book.worksheets()[1].activate()
        contents.set_column(0, 0, 24)
        contents.set_column(1, 1, 110, book.add_format({"text_wrap": True}))
    finally:
        try:
            book.close()  # This also closes the sheets' temporary files.
        except FileCreateError as error:
            raise error.args[0] from error
    return sheets.notes


class _Sheets:
    """It calls XlsxWriter's private methods, since the public ones spend half of their time on their arguments."""

    def __init__(self, book: Any) -> None:
        self.notes: list[str] = []
        self._book = book
        self._cut_cells = 0
        self._heading = book.add_format({"bold": True, "bottom": 1})
        self._percent = book.add_format({"num_format": "0.0%"})

    def add(self, name: str, table: Table) -> Steps[None]:
        if len(table.columns) > MOST_COLUMNS:
            raise InputError(
                _(
                    "{name} has more than Excel's {most:,} columns. Export CSV tables instead.",
                    name=name,
                    most=MOST_COLUMNS,
                )
            )
        rows = iter(table.rows)
        self._cut_cells = 0
        for part in count(1):
            first = list(islice(rows, 1))
            if part > 1 and not first:
                break
            sheet = self._book.add_worksheet(name if part == 1 else f"{name} ({part})")
            if part > 1:
                self.notes.append(
                    _("{name} has more rows than a sheet holds, and goes on in {sheet}.", name=name, sheet=sheet.name)
                )
            yield from self.fill(sheet, table.columns, chain(first, islice(rows, MOST_ROWS - 2)))
        if self._cut_cells:
            self.notes.append(
                _(
                    "In {name}, {count:,} cells were cut to Excel's {most:,} characters. "
                    "The CSV tables have them whole.",
                    name=name,
                    count=self._cut_cells,
                    most=MOST_CHARACTERS,
                )
            )

    def fill(self, sheet: Any, columns: Sequence[str], rows: Iterator[Sequence[Cell]]) -> Steps[None]:
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 13)
        for column, title in enumerate(columns):
            self._write_text(sheet, 0, column, title, self._heading)
        for row, cells in enumerate(rows, 1):
            if row % ROWS_AT_ONCE == 1:
                yield Stage(_("Writing tables"))
            for column, cell in enumerate(cells):
                if isinstance(cell, np.ndarray):
                    for place, value in enumerate(cell.astype(np.float64).round(9).tolist(), column):
                        sheet._write_number(row, place, value)
                elif isinstance(cell, str | Topic):
                    text = cell.label if isinstance(cell, Topic) else cell
                    self._write_text(sheet, row, column, text)
                    if row == 1 and len(text) > 10:
                        sheet.set_column(column, column, min(len(text) + 10, 60))
                elif isinstance(cell, Share):
                    sheet.write_number(row, column, cell.value, self._percent)
                elif cell is not None and not math.isnan(cell):
                    sheet._write_number(row, column, cell)

    def _write_text(self, sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
        """Write text so that Excel never takes it for a formula, a link or a number."""
        text = clean(text)
        if len(text) > MOST_CHARACTERS // 2 and len(units := text.encode("utf-16-le")) > 2 * MOST_CHARACTERS:
            text = units[: 2 * MOST_CHARACTERS - 2].decode("utf-16-le", "ignore") + "…"
            self._cut_cells += 1
        if text.startswith("<r>"):  # XlsxWriter would take this for its own markup.
            sheet.write_rich_string(row, column, "<", "r", text[2:])
        elif text:
            sheet._write_string(row, column, text, style)


def _report_tables(report: Report) -> dict[str, Table]:
    tables = {}
    captions = number_captions(report)
    passages: list[Sequence[Cell]] = []
    for block in report.blocks():
        if isinstance(block, Facts):
            tables[_("Corpus")] = Table((_("Measure"), _("Value")), block.figures)
        elif isinstance(block, Table):
            tables["{} {}".format(*captions[id(block)])] = block
        elif isinstance(block, Figure):
            tables["{} {}".format(*captions[id(block)])] = Table(*block.chart.table(), block.caption)
        elif isinstance(block, TopicProfile):
            passages += [
                (block.topic, each.source, Share(each.share), "".join(text for text, _ in each.excerpt))
                for each in block.quotes
            ]
    if passages:
        tables[_("Best passages")] = Table((_("Topic"), _("Title"), _("Share"), _("Text")), passages)
    return tables
