"""Text that has to fit a chart."""


def shortened(text: str, width: int) -> str:
    """Return the text on one line as wide as `width` Latin letters at most. A Chinese character counts as two."""
    text = " ".join(text[: 4 * width].split())
    used = 0
    for place, letter in enumerate(text):
        used += 2 if letter >= "\u2e80" else 1
        if used > width:
            return text[: max(place - 1, 1)] + "…"
    return text


def wrapped(text: str, width: int, most_lines: int) -> list[str]:
    """Return the text in lines as wide as `width` Latin letters. They break at spaces where they can."""
    lines: list[str] = []
    text = " ".join(text.split())
    while len(lines) < most_lines - 1 and (line := shortened(text, width)) != text:
        end = space if (space := text.rfind(" ", 0, len(line) + 1)) > len(line) // 3 else len(line)
        lines.append(text[:end])
        text = text[end:].lstrip()
    return [*lines, shortened(text, width)]
