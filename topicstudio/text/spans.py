"""Hide parts of a text without moving any other, so that tokens can be traced to the original."""

import re

Span = tuple[int, int]

PADDING = "\u00ad"  # A soft hyphen counts as part of a word, but is dropped from its spelling.
HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"


def blank(text: str, spans: list[Span]) -> str:
    """The spans must be in the order of their starts."""
    if not spans:
        return text
    pieces = []
    position = 0
    for start, end in spans:
        if end > position:
            pieces += [text[position:start], " " * (end - max(start, position))]
            position = end
    return "".join([*pieces, text[position:]])


def blanked(found: re.Match[str]) -> str:
    return " " * len(found[0])
