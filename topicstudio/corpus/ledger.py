"""Why a file or a row is not modelled."""

from dataclasses import dataclass, field

from topicstudio.messages import N_, _

# Projects store the codes, so a code never changes its meaning or its parameters.
EXPLANATIONS = {
    "binary": N_("it holds binary data, not text; save it as plain text, or if it is damaged text, name its encoding"),
    "format": N_("{suffix} files cannot be read; save it as plain text, CSV or JSON Lines"),
    "encoding": N_("the text encoding is unclear or the file is damaged; name the encoding or save it as UTF-8"),
    "unreadable": N_("could not be opened ({cause}); check that it exists and that you may read it"),
    "too_large": N_("larger than {gigabytes} GB; split it into several files"),
    "empty": N_("there is no text in it"),
    "no_rows": N_("the table has no rows; add one row per document below the header"),
    "no_text_column": N_("no column holds text (found: {columns}); name the text column"),
    "missing_column": N_("there is no column “{column}” (found: {columns}); choose one of those"),
    "open_quote": N_("the quotation mark opened near line {line} is not closed properly; correct it there"),
    "extra_cells": N_("line {line} has more cells than the header; put quotation marks around its text"),
    "bad_json": N_("line {line} is not a JSON object; correct or remove it"),
    "no_words": N_("no words are left after filtering; loosen the filters to include it"),
    "no_known_words": N_("the model knows none of its words; it may be in another language or on another subject"),
}


@dataclass(frozen=True)
class Reason:
    """A code with parameters, put into words only when shown."""

    code: str
    values: dict[str, str | int] = field(default_factory=dict)

    def __str__(self) -> str:
        return _(EXPLANATIONS[self.code], **self.values)


class Unreadable(Exception):
    """A whole file has to be set aside."""

    def __init__(self, code: str, /, **values: str | int) -> None:
        self.reason = Reason(code, values)
