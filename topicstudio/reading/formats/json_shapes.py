"""Find the records in a JSON value, in any of the shapes that programs give it."""

from collections.abc import Iterator
from typing import Any

from topicstudio.reading.tables import TEXT_NAMES, prose_words

MOST_NESTING = 8
SAMPLE_RECORDS = 50


def records_in(value: Any) -> list[Any]:
    """Return a list of objects. Anything else in it is a record that cannot be read."""
    if isinstance(value, dict):
        value = _of_object(value)
    elif not isinstance(value, list):
        value = [value]
    elif field := page_field(value):
        value = [record for page in value for record in records_of_page(page, field)]
    return [{"text": each} if isinstance(each, str) else each for each in value]


def page_field(pages: list[Any]) -> str | None:
    """Return the field that holds the records, if these objects have no text of their own but only wrap lists."""
    sample = [dict(flattened(page)) for page in pages[:SAMPLE_RECORDS] if isinstance(page, dict)]
    own = [(name, value) for page in sample for name, value in page.items() if isinstance(value, str)]
    if any(name.casefold() in TEXT_NAMES for name, _value in own):
        return None
    lists: dict[str, list[dict[str, Any]]] = {}
    for page in sample:
        for name, value in page.items():
            if isinstance(value, list) and value and isinstance(value[0], dict) and name.casefold() not in TEXT_NAMES:
                lists.setdefault(name, []).extend(each for each in value[:SAMPLE_RECORDS] if isinstance(each, dict))
    merits = {name: _merit(name, records) for name, records in lists.items()}
    best = max(merits, key=merits.__getitem__, default=None)
    own_words = sum(prose_words(value) for _name, value in own)
    return best if best and (len(sample) == 1 or merits[best][-1] > 5 * own_words) else None


def _merit(name: str, records: list[dict[str, Any]]) -> tuple[bool, int, int]:
    """A list is likelier if its records name a text, then if it lies less deep, and then if it has more prose."""
    cells = [(key, value) for record in records for key, value in flattened(record)]
    has_text = any(key.rpartition(".")[2].casefold() in TEXT_NAMES for key, _value in cells)
    return (
        has_text,
        -name.count(".") * has_text,
        sum(prose_words(value) for _key, value in cells if isinstance(value, str)),
    )


def records_of_page(page: Any, field: str) -> list[Any]:
    """A page without the field has no records, but what is no object at all stays, to be reported."""
    if not isinstance(page, dict):
        return [page]
    records = dict(flattened(page)).get(field)
    return records if isinstance(records, list) else []


def _of_object(whole: dict[str, Any]) -> list[Any]:
    values = list(whole.values())
    names = whole.get("columns")
    rows = whole.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    if values and all(isinstance(each, dict) for each in values) and _are_columns(whole):
        return [{name: column.get(row) for name, column in whole.items()} for row in values[0]]
    if len(values) > 1 and all(isinstance(each, dict) and any(map(_is_prose, each.values())) for each in values[:5]):
        return [{"id": key} | record if isinstance(record, dict) else record for key, record in whole.items()]
    if field := page_field([whole]):
        return records_of_page(whole, field)
    if len(values) > 1 and all(isinstance(each, dict) for each in values):
        return [{"id": key} | record for key, record in whole.items()]
    if values and all(isinstance(each, list) for each in values):
        if len(values) > 1 and all(each and _is_prose(each[0]) for each in values) and not _names_text(whole):
            return [{"label": label, "text": text} for label, texts in whole.items() for text in texts]
        if len(set(map(len, values))) == 1:
            return [dict(zip(whole, row, strict=True)) for row in zip(*values, strict=True)]
    if len(values) > 2 and all(map(_is_prose, values)) and not _names_text(whole):
        return [{"id": key, "text": text} for key, text in whole.items()]
    return [whole]


def _are_columns(whole: dict[str, dict[str, Any]]) -> bool:
    """Tell pandas's objects by column from objects by id: the inner keys count rows, or an outer one names the text."""
    first, *others = whole.values()
    if not first or any(other.keys() != first.keys() for other in others):
        return False
    return all(key.isdecimal() for key in first) or (_names_text(whole) and not _names_text(first) and bool(others))


def _names_text(record: dict[str, Any]) -> bool:
    return any(key.casefold() in TEXT_NAMES for key in record)


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and prose_words(value) > 1


def flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The fields of nested objects are named like "post.body"."""
    for key, value in record.items():
        if isinstance(value, dict) and prefix.count(".") < MOST_NESTING:
            yield from flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
