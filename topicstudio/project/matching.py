"""Find the documents that meet conditions."""

import operator
from collections.abc import Callable

import numpy as np

from topicstudio.messages import InputError, _, listed
from topicstudio.project.selection import (
    DATE,
    FILE,
    LABEL,
    NAME,
    ColumnCondition,
    SearchCondition,
    Selection,
    TopicCondition,
    split_condition,
)
from topicstudio.project.view import Searchable
from topicstudio.reading.columns import Column, folded
from topicstudio.reading.dates import read_timestamps
from topicstudio.reading.documents import Documents
from topicstudio.reading.factor import Factor
from topicstudio.reading.numbers import read_numbers
from topicstudio.reading.roles import split_labels
from topicstudio.reading.tables import name_keys

COMPARISONS: dict[str, Callable] = {
    "=": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
EXAMPLES = 12


def column_of(documents: Documents, field: str) -> Column:
    """Return a column by its name, or the one that a role stands for."""
    if field == DATE:
        return Column(field, "date", documents.dates, documents.dates)
    if field == LABEL:
        return Column(field, "category", documents.labels.mapped("; ".join))
    if field == FILE:
        return Column(field, "category", documents.files)
    if field == NAME:
        return Column(field, "id", Factor(["", *documents.names], np.arange(1, len(documents) + 1)))
    return documents.columns[field]


def find_field(documents: Documents, typed: str) -> str:
    """Return the column that the user means, in any letter case. A role's name will do where no column has it."""
    fields = {"file": FILE, "id": NAME}
    fields |= {"label": LABEL} if documents.labels.codes.any() else {}
    fields |= {"date": DATE} if documents.dates.codes.any() else {}
    fields |= {key: name for name in reversed(documents.columns) for key in name_keys(name) if key not in fields}
    fields |= {folded(name): name for name in reversed(documents.columns)}
    if typed in documents.columns:
        return typed
    if folded(typed) not in fields:
        names = [*documents.columns, *(name for name, field in fields.items() if field not in documents.columns)]
        raise InputError(_("There is no column “{column}”. Choose from: {names}.", column=typed, names=listed(names)))
    return fields[folded(typed)]


def read_condition(documents: Documents, text: str) -> ColumnCondition:
    """Read a typed condition. A category that no document has is refused, since it is likely to be mistyped."""
    name, comparison, rest = split_condition(text)
    field = find_field(documents, name)
    column = column_of(documents, field)
    is_one_value = comparison not in ("=", "!=") or rest in column.cells.values
    values = (rest,) if is_one_value else tuple(value.strip() for value in rest.split("|"))
    is_equality = comparison in ("=", "!=")
    if not (is_equality or rest):
        raise InputError(_("“{text}” has nothing to compare with. Write it like rating<=2 or date>=2019.", text=text))
    for value in filter(None, values):
        is_found = meets(documents, ColumnCondition(field, "=" if is_equality else comparison, (value,))).any()
        if not is_found and is_equality and column.type not in ("number", "date"):
            commonest = np.argsort(-column.cells.counts[1:], kind="stable")[:EXAMPLES] + 1
            raise InputError(
                _(
                    "No document has “{value}” in the column “{column}”. Its values include: {values}.",
                    value=value,
                    column=name,
                    values=listed(column.cells.values[code][:40] for code in commonest.tolist()),
                )
            )
    return ColumnCondition(field, comparison, values)


def select(documents: Documents, searchable: Searchable, selection: Selection) -> np.ndarray:
    """Tell for each document whether it meets every condition."""
    chosen = np.ones(len(documents), np.bool_)
    for condition in selection:
        if isinstance(condition, TopicCondition):
            chosen &= condition.members.holds(documents.ids) != condition.negated
        elif isinstance(condition, SearchCondition):
            chosen &= searchable.find(condition.query)[: len(chosen)]
        else:
            try:
                chosen &= meets(documents, condition)
            except InputError:  # The column has been given a type that the condition's value does not have.
                chosen[:] = False
    return chosen


def meets(documents: Documents, condition: ColumnCondition) -> np.ndarray:
    """Tell for each document whether it meets the condition. Raises InputError for a value of the wrong type."""
    if condition.field not in (DATE, LABEL, FILE, NAME, *documents.columns):
        return np.zeros(len(documents), np.bool_)
    column = column_of(documents, condition.field)
    comparison = "=" if condition.operator == "!=" else condition.operator
    found = np.zeros(len(documents), np.bool_)
    values = set(condition.values)
    if "" in values:
        found |= column.cells.codes == 0
        values.remove("")
    if comparison == "=" and column.type not in ("number", "date"):
        found |= _has_any(documents, column, values)
    else:
        for value in values:
            is_date = column.type == "date"
            found |= (_compare_dates if is_date else _compare_numbers)(column, COMPARISONS[comparison], value)
    return ~found if condition.operator == "!=" else found


def _has_any(documents: Documents, column: Column, values: set[str]) -> np.ndarray:
    wanted = set(map(folded, values))
    if column.name == LABEL:
        return documents.labels.matches(lambda labels: not wanted.isdisjoint(map(folded, labels)))
    found = np.fromiter(map(wanted.__contains__, column.folded_values), np.bool_)[column.cells.codes]
    if any(table.roles.label == column.name for table in documents.tables):
        found |= column.cells.matches(lambda cell: not wanted.isdisjoint(map(folded, split_labels(cell))))
    return found


def _compare_numbers(column: Column, compare: Callable, value: str) -> np.ndarray:
    number = read_numbers([value])[0]
    if not np.isnan(number):
        return compare(column.numbers, number)
    if compare is operator.eq and (found := column.cells.matches(value.__eq__)).any():
        return found  # A column of numbers may hold a few words, such as "NA".
    raise InputError(_("“{value}” is not a number. Compare this column with one, such as 3 or 2.5.", value=value))


def _compare_dates(column: Column, compare: Callable, value: str) -> np.ndarray:
    """A date stands for its whole span, so "<=2019" includes that December. Too vague a date meets no condition."""
    wanted = read_timestamps([value])[0].get(value)
    if not wanted:
        raise InputError(_("“{value}” is not a clear date. Write it like 2019, 2019-03 or 2019-03-05.", value=value))
    dates = column.date_bytes.astype(f"S{len(wanted)}")
    vaguer = [wanted[:size].encode() for size in (0, 4, 7, 10) if size < len(wanted)]
    return (compare(dates, wanted.encode()) & ~np.isin(dates, vaguer))[column.dates.codes]
