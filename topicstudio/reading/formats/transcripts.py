"""Subtitles and the transcripts of meetings, of which only the spoken words are kept."""

import html
import re
from collections import Counter
from collections.abc import Iterator

from topicstudio.reading.formats.file import Prose

LEAST_STAMPS = 3
OPENING_CHARACTERS = 3000
_TIME = r"(?:\d{1,2}:)?\d{1,2}:\d\d(?:[.,]\d+)?"
_CUE = re.compile(r"(?m)^[ \t]*(?:\d+:)?\d+:\d+[.,]\d+ *(?:-->|,) *(?:\d+:)?\d+:\d+[.,]\d+.*$")
_STYLED = re.compile(r"(?m)^Dialogue: *(?:[^,\n]*,){9}(.*)")
_MARKUP = re.compile(r"<[^<>\n]*>|\{\\[^{}\n]*\}|\[[^\[\]\n]{1,25}\]|[♪♫]|^>>")
_NAME = r"\[?[^\W\d][^\n:：()（）\[\]]{0,30}?\]?"
# A speaker and a time stand before the words, or on a line of their own, in either order.
_STAMP = re.compile(
    rf"[ \t]*(?:{_NAME} *[(（\[]{_TIME}[)）\]] *[:：]?|{_NAME}[ \t]+{_TIME}[ \t]*$"
    rf"|[(（\[]?{_TIME}[)）\]]?(?:[ \t-]+(?:From )?{_NAME} ?[:：]|(?<=[)）\]])|[ \t]*$))"
)
_SPEAKER = re.compile(r"-? ?([^\W\d][\w .'’-]{0,30})(?:: |：)")


def recognise(text: str) -> Prose | None:
    start = text[:OPENING_CHARACTERS]
    if ":" not in start:
        return None
    if _CUE.search(start) or (start.lstrip().startswith("[Script Info]") and _STYLED.search(text)):
        return Prose(_without_speakers(list(_spoken_lines(text))), kind="subtitles")
    if len(re.findall(r":\d\d", start)) < LEAST_STAMPS:
        return None
    lines = [line for line in text.split("\n") if line.strip()]
    stamps = [_STAMP.match(line) for line in lines]
    if sum(map(bool, stamps)) < max(LEAST_STAMPS, len(lines) / 4):
        return None
    spoken = (line[stamp.end() :].strip() if stamp else line for line, stamp in zip(lines, stamps, strict=True))
    return Prose(_without_speakers(list(filter(None, spoken))), kind="transcript")


def _spoken_lines(text: str) -> Iterator[str]:
    """Automatic captions repeat each line while the next one is added."""
    # A cue ends at an empty line. What follows is a comment, or the number or the name of the next cue.
    cues = _STYLED.findall(text) or [cue.partition("\n\n")[0] for cue in _CUE.split(text)[1:]]
    previous = ""
    for cue in cues:
        for line in cue.replace("\\N", "\n").split("\n"):
            line = " ".join(html.unescape(_MARKUP.sub("", line)).split())
            if line and line != previous:
                yield line
                previous = line


def _without_speakers(lines: list[str]) -> str:
    """A name before a colon is a speaker's if it recurs, or if most lines begin so."""
    labels = [_SPEAKER.match(line) for line in lines]
    counts = Counter(label[1] for label in labels if label)
    least = 1 if 2 * counts.total() > len(lines) else 2
    pairs = zip(lines, labels, strict=True)
    return "\n".join(line[label.end() :] if label and counts[label[1]] >= least else line for line, label in pairs)
