"""Why a file or a row is not modelled, and what else reading has to report."""

from dataclasses import dataclass, field

from topicstudio.messages import N_, _

WITHHELD = "…"  # This stands where a confidential export leaves something out.

# Projects store the codes, so a code never changes its meaning or its parameters.
SET_ASIDE = {
    "binary": N_("it holds binary data, not text; save it as plain text, or if it is damaged text, name its encoding"),
    "format": N_("{suffix} files cannot be read; save it as plain text, Word, PDF or a table"),
    "old_word": N_("an earlier version could not read Word's old .doc format; add the file again"),
    "bibtex": N_("an earlier version could not read BibTeX; add the file again"),
    "picture": N_("a {suffix} file is a picture; run text recognition (OCR) on it first"),
    "recording": N_("a {suffix} file is a recording; have it transcribed, and add the transcript or the subtitles"),
    "other_archive": N_("{suffix} archives cannot be opened; unpack it, and add its files"),
    "caj": N_("{suffix} files cannot be read; download the PDF instead, or print to PDF in CAJViewer"),
    "outlook": N_("Outlook's {suffix} files cannot be read; save the mail as .eml or .mbox, or export it as CSV"),
    "other_data": N_("{suffix} files cannot be read; export the table as CSV from the program that made it"),
    "garbled": N_("the PDF's text comes out as gibberish, whatever its pages show; run text recognition (OCR) on it"),
    "only_stamp": N_("the PDF's only text is a stamp on its pages; run text recognition (OCR) on it first"),
    "bad_record": N_("the record near line {line} is not closed properly; correct it there"),
    "scanned": N_("the PDF has no text, only pictures of pages; run text recognition (OCR) on it first"),
    "password": N_("it is protected by a password; save a copy without one"),
    "damaged": N_("it is damaged, or is not the {suffix} file that its name says; save it again"),
    "encoding": N_("the text encoding is unclear or the file is damaged; name the encoding or save it as UTF-8"),
    "unreadable": N_("could not be opened ({cause}); check that it exists and that you may read it"),
    "too_large": N_("larger than {gigabytes} GB; split it into several files"),
    "unpacks_too_large": N_("it unpacks to more than {gigabytes} GB or {files:,} files; split it into several"),
    "nested_archive": N_("it is an archive inside an archive; unpack it first"),
    "no_vocabulary": N_("these counts need their word list beside them, named {name}"),
    "bad_counts": N_("line {line} does not fit the format of these counts or their word list; correct it"),
    "empty": N_("there is no text in it"),
    "no_rows": N_("the table has no rows; add one row per document below the header"),
    "no_text_column": N_("no column holds text (found: {columns}); name the text column"),
    "missing_column": N_("there is no column “{column}” (found: {columns}); choose one of those"),
    "open_quote": N_("the quotation mark opened near line {line} is not closed properly; correct it there"),
    "extra_cells": N_("line {line} has more cells than the header; put quotation marks around its text"),
    "bad_json": N_("line {line} is not a JSON object; correct or remove it"),
    "deep_json": N_("its lists or objects are nested too deeply; save it with one plain object for each document"),
    "duplicate": N_("it has the same words as document {row:,}; keep duplicates to include it"),
    "unselected": N_("it does not meet the conditions that the run was trained under"),
    "excluded": N_("it was excluded by the user"),
    "no_words": N_("no words are left after filtering; loosen the filters to include it"),
    "no_known_words": N_("the model knows none of its words; it may be in another language or on another subject"),
}
NOTES = {
    "read_as": N_("read as {encoding}"),
    "damaged_characters": N_("damaged characters: {count:,}"),
    "title_lines": N_("lines skipped above the header: {count:,}"),
    "cover_sheet": N_("the sheet “{sheet}” was skipped as a cover; to model it, save it as a file of its own"),
    "hidden_sheet": N_("the hidden sheet “{sheet}” was left out; to model it, unhide it"),
    "header_rows": N_("rows that make up the header: {count:,}"),
    "sections": N_("further headers, each for the rows below it: {count:,}"),
    "realigned_rows": N_("rows whose surplus cells were joined into a column other than the text: {count:,}"),
    "stray_quotes": N_("a stray quotation mark was kept as text, so lines {first:,} to {last:,} are separate rows"),
    "joined_lines": N_("quotation marks make one row of lines {first:,} to {last:,}; if that is wrong, remove them"),
    "placeholders": N_("cells such as {example} that were read as empty: {count:,}"),
    "unclosed_records": N_("records that lack their closing line, as if the file were cut off: {count:,}"),
    "damaged_xml": N_("the XML is damaged near line {line:,}, so some text may be missing"),
    "attachments": N_("attachments were not read"),
    "running_lines": N_("running heads and feet that were left out: {count:,}"),
    "many_records": N_("it was read as one document, but may hold {count:,}; if so, split it by {split}"),
    "other_dates": N_("blank dates that were taken from the column “{column}”: {count:,}"),
    "scanned_pages": N_("pages with no text, which may be scans: {count:,}"),
    "ambiguous_dates": N_("dates such as {example} were not read; say whether the day or the month comes first"),
    "ambiguous_order": N_(
        "dates such as {example} were not read; say whether the year, the month or the day comes first"
    ),
    "ambiguous_century": N_(
        "dates such as {example} were not read, as their century is unclear; give the earliest year"
    ),
    "ambiguous_october": N_(
        "dates such as {example} were not read, as spreadsheets write both January and October so; "
        "say which it is, or if both occur, write them as 2019-01 and 2019-10"
    ),
    "short_years": N_("two-digit years were read as {first} to {last}; if that is wrong, give the earliest year"),
    "bad_dates": N_("dates that could not be read: {count:,}, such as {example}"),
    "joined": N_("joined to {count:,} documents by its column “{column}”"),
    "pooled": N_(
        "{count:,} rows were joined into {documents:,} documents by “{column}”; "
        "cells in which the joined rows differ are left blank"
    ),
    "unmatched_key": N_("“{key}” names no file"),
    "repeated_key": N_("“{key}” is listed again, and only its first row is used"),
    "ambiguous_key": N_("“{key}” could be several files; add the folder's name"),
    "unlisted_file": N_("{name} has no row"),
}


@dataclass(frozen=True)
class Reason:
    """A code with parameters, put into words only when shown."""

    code: str
    values: dict[str, str | int] = field(default_factory=dict)

    def anonymous(self) -> Reason:
        """Return the reason with its numbers alone, since its texts may name files and columns."""
        values = {key: WITHHELD if isinstance(value, str) else value for key, value in self.values.items()}
        return Reason(self.code, values)

    def __str__(self) -> str:
        return _(SET_ASIDE.get(self.code) or NOTES[self.code], **self.values)


class Unreadable(Exception):
    """A whole file has to be set aside."""

    def __init__(self, code: str, /, **values: str | int) -> None:
        self.reason = Reason(code, values)
