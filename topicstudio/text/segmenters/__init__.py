"""Find the ends of words in the scripts that do not show them. Each module here has one segmenter."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from topicstudio.text.recipe import Splitting
from topicstudio.text.segmenters import chinese, icu, korean
from topicstudio.text.spans import HAN, PADDING, blanked

KANA = "\u3005\u3041-\u30fa\u30fc-\u30ff\uff66-\uff9f"
HANGUL = "\uac00-\ud7a3"
SOUTHEAST_ASIAN = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff"  # These are Thai, Lao, Burmese and Khmer.
UNSPACED = HAN + KANA + HANGUL + SOUTHEAST_ASIAN
# A text is Japanese if it has at least this many kana for each Chinese character. Chinese borrows a few, such as の.
LEAST_KANA = 0.15
SAMPLE_CHARACTERS = 2000
_OTHER_SCRIPT = re.compile(f"[{KANA}{HANGUL}{SOUTHEAST_ASIAN}]")


@dataclass(frozen=True)
class Segmenter:
    """`cut` is given a text in which other scripts are blank, and the user's terms that are all in Chinese characters.

    It returns pieces that make up the text again. Spaces may stand in place of endings that are no words of their own.
    """

    letters: str  # This is the content of a character class.
    cut: Callable[[str, tuple[str, ...]], list[str]]


CHINESE = Segmenter(HAN, chinese.cut)
JAPANESE = Segmenter(HAN + KANA, icu.cut)
THAI = Segmenter(SOUTHEAST_ASIAN, icu.cut)
KOREAN = Segmenter(HANGUL, korean.cut)


def segmenters_for(text: str, splitting: Splitting) -> tuple[list[Segmenter], bool]:
    """Return the segmenters that a text needs, and whether it has any other script of theirs than Chinese."""
    if text.isascii():
        return [], False
    for_characters = JAPANESE if "japanese" in splitting.segmenters else CHINESE
    if "scripts" not in splitting.rules or not _OTHER_SCRIPT.search(text):
        return [for_characters] if chinese.has_chinese(text) else [], False
    wanted = [JAPANESE if is_japanese(text) else for_characters, THAI, *[KOREAN] * ("korean" in splitting.segmenters)]
    return [each for each in wanted if re.search(f"[{each.letters}]", text)], True


def _count(letters: str, text: str) -> int:
    return len(re.findall(f"[{letters}]", text))


def is_japanese(text: str) -> bool:
    sample = text[:: len(text) // SAMPLE_CHARACTERS + 1]
    return _count(KANA, sample.replace("の", "")) > LEAST_KANA * _count(HAN, sample)


def suited_segmenters(texts: Sequence[str]) -> tuple[str, ...]:
    """Return the segmenters that a whole corpus needs. A title in kanji alone does not show that it is Japanese."""
    sample = "".join(text[:SAMPLE_CHARACTERS] for text in texts[:: len(texts) // 100 + 1])
    is_korean = 100 * _count(HANGUL, sample) > len(sample) and korean.is_installed()
    is_mostly_japanese = _count(KANA, sample) > _count(HAN, sample) / 2 > 0
    return ("japanese",) * is_mostly_japanese + ("korean",) * is_korean


def word_ends(
    text: str, segmenter: Segmenter, terms: tuple[str, ...], hides_others: bool
) -> tuple[np.ndarray, list[int]]:
    """Return the position after each piece, with any padding that follows it, and the positions of dropped letters."""
    if hides_others:
        text = re.sub(f"[{UNSPACED.replace(segmenter.letters, '')}]+", blanked, text)
    parts = text.split(PADDING)
    joined = "".join(parts)
    pieces = segmenter.cut(joined, terms)
    paddings = np.cumsum([len(part) for part in parts[:-1]])

    def with_padding(positions: np.ndarray) -> np.ndarray:
        return positions + np.searchsorted(paddings, positions, "right")

    ends = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    if hides_others:  # The blanks that stand for other scripts must not cut those.
        is_blank = np.frombuffer(f"{joined} ".encode("utf-32-le"), np.uint32) == ord(" ")
        ends = ends[~(is_blank[ends - 1] & is_blank[ends])]
    kept = "".join(pieces) if segmenter is KOREAN else joined
    dropped = [] if kept == joined else [place for place, (a, b) in enumerate(zip(kept, joined, strict=True)) if a != b]
    return with_padding(ends), with_padding(np.array(dropped, np.int64)).tolist() if dropped else []
