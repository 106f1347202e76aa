"""Cut a text file into documents, and notice when a file seems to hold many."""

import re

from topicstudio.reading.ledger import Reason

LEAST_RECORDS = 5
WRAPPED_WIDTH = (
    100  # In a text that is wrapped, most lines are nearly as long as the longest, and none is longer than this.
)
_DIVIDER = re.compile(r"(?m)^[ \t]*(?:(?:[-=*_#~—][ \t]?){3,}|\f)[ \t]*$")


def pieces(text: str, split: str) -> list[str]:
    """Where no empty line parts the paragraphs, as in most Chinese texts, each line is one."""
    if split == "divider":
        return list(filter(None, map(str.strip, _DIVIDER.split(text))))
    paragraphs = re.split(r"\n\s*\n", text.strip()) if split == "paragraph" else [text]
    return list(filter(None, map(str.strip, paragraphs if len(paragraphs) > 1 else text.split("\n"))))


def split_hint(text: str) -> Reason | None:
    """Return a note on the likeliest way to split a text, unless it is wrapped prose, as a book is."""
    start = text[:200_000]
    if "PROJECT GUTENBERG" in start:
        return None
    lines = pieces(start, "line")
    paragraphs = pieces(start, "paragraph")
    if len(pieces(start, "divider")) >= LEAST_RECORDS:
        split = "divider"
    elif len(paragraphs) >= LEAST_RECORDS and len(lines) > 1.2 * len(paragraphs):
        if _is_wrapped(lines) and not _begin_alike(paragraphs):
            return None
        split = "paragraph"
    elif len(lines) >= LEAST_RECORDS and not _is_wrapped(lines):
        split = "line"
    else:
        return None
    return Reason("many_records", {"count": len(pieces(text, split)), "split": split})


def _is_wrapped(lines: list[str]) -> bool:
    widths = sorted(map(len, lines))
    width = widths[len(widths) * 95 // 100]
    run_on = sum(len(line) > 0.7 * width and line[-1] not in '.!?。！？"”' for line in lines)
    return width <= WRAPPED_WIDTH and run_on > 0.4 * len(lines)


def _begin_alike(paragraphs: list[str]) -> bool:
    """Tell whether many paragraphs open with a number, or with one and the same label."""
    openings = [found[0] for each in paragraphs if (found := re.match(r"\W?\d+[.)\]、]|\w+[:：]", each))]
    return 6 * len(openings) > len(paragraphs)
