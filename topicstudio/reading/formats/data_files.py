"""The files of statistics programs, and Parquet."""

import io
import math
from typing import Any

from topicstudio.reading.archives import MAX_UNPACKED_GIGABYTES, too_large
from topicstudio.reading.formats.file import File
from topicstudio.reading.formats.headers import joined_name
from topicstudio.reading.formats.json_records import records_table
from topicstudio.reading.tables import Table, cell_text

STATISTICS = {".sav": "spss", ".zsav": "spss", ".dta": "stata"}


def read_statistics(file: File) -> list[Table]:
    """Coded values are given by their labels, and a column whose name is only a code gets its label too."""
    import pyreadstat

    kind = STATISTICS[file.suffix]
    read: Any = pyreadstat.read_sav if kind == "spss" else pyreadstat.read_dta
    columns, about = read(io.BytesIO(file.data), output_format="dict")
    header = tuple(joined_name(name, about.column_names_to_labels.get(name) or "") for name in columns)
    cells = [
        [about.variable_value_labels.get(name, {}).get(value) or _text(value) for value in values]
        for name, values in columns.items()
    ]
    return [Table(header, [dict(zip(header, row, strict=True)) for row in zip(*cells, strict=True)], kind=kind)]


def _text(value: Any) -> str:
    return "" if value is None or (isinstance(value, float) and math.isnan(value)) else cell_text(value)


def read_parquet(file: File) -> list[Table]:
    from arro3.io import read_parquet

    records: list[dict[str, Any]] = []
    size = 0
    for batch in read_parquet(io.BytesIO(file.data)):
        size += batch.nbytes
        if size > MAX_UNPACKED_GIGABYTES * 10**9:
            raise too_large()
        columns = [column.to_pylist() for column in batch.columns]
        records += [dict(zip(batch.column_names, row, strict=True)) for row in zip(*columns, strict=True)]
    return [records_table(enumerate(records, 1), "parquet")]
