"""Workbooks."""

import io
from dataclasses import replace

from topicstudio.reading.formats import delimited, web
from topicstudio.reading.formats.file import COMPOUND, ZIP, File, check_office_file
from topicstudio.reading.formats.grid import filled, grid_table
from topicstudio.reading.ledger import Reason, Unreadable
from topicstudio.reading.tables import Table, cell_text

MOST_COVER_ROWS = 10


def read(file: File) -> list[Table]:
    """Read a table from each sheet that is not empty. Many exports named .xls are really HTML or text with tabs."""
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    check_office_file(file)
    if file.suffix == ".xls" and not file.data.startswith((ZIP, COMPOUND)):
        text = "".join(file.lines)
        return [grid_table(web.table_cells(text), file.options)] if "<table" in text.lower() else delimited.read(file)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.data))
    except PasswordError as error:
        raise Unreadable("password") from error
    tables = []
    for sheet in workbook.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            file.notes.append(Reason("hidden_sheet", {"sheet": sheet.name}))
        elif sheet.typ == SheetTypeEnum.WorkSheet:
            rows = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).iter_rows()
            grid = [list(map(cell_text, row)) for row in rows]
            if any(map(filled, grid)):
                tables.append(replace(grid_table(grid, file.options), sheet=sheet.name))
    if not tables:
        raise Unreadable("empty")
    # A few loose lines beside a real table are its cover or its "Read me".
    covers = [table for table in tables if len(table.header) == 1 and len(table.rows) < MOST_COVER_ROWS]
    if any(len(table.header) > 1 for table in tables):
        file.notes += [Reason("cover_sheet", {"sheet": table.sheet}) for table in covers]
        tables = [table for table in tables if table not in covers]
    return tables if len(tables) > 1 else [replace(tables[0], sheet="")]
