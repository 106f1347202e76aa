"""Undo what typesetting does to words: hyphens at the ends of lines, and radicals in place of Chinese characters."""

import re
import unicodedata
from functools import cache, cached_property

LONGEST_PART = 30
COMPOUNDING = {"well", "self", "long", "short", "high", "low", "cross", "full", "half", "ill", "so", "decision", "real"}
# These radicals look like whole characters, which fonts therefore map to them, and NFKC does not bring them back.
_SUPPLEMENT = "⺒巳⺠民⺩王⻁虎⻄西⻅见⻆角⻉贝⻋车"
_SUPPLEMENT += "⻑長⻒镸⻓长⻔门⻗雨⻘青⻙韦⻚页⻛风⻜飞⻝食⻢马⻣骨⻤鬼⻥鱼"
_SUPPLEMENT += "⻦鸟⻧卤⻨麦⻩黄⻪黾⻫斉⻬齐⻭歯⻮齿⻯竜⻰龙⻲亀⻳龟⺎兀⺟母"
_RADICALS = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
_RADICALS |= dict(zip(_SUPPLEMENT[::2], _SUPPLEMENT[1::2], strict=True))
_RADICAL = re.compile("[\u2e80-\u2fd5]")
_LETTERS = re.compile(r"[^\W\d_]*")


def fold_radicals(text: str) -> str:
    return _RADICAL.sub(lambda radical: _RADICALS.get(radical[0], radical[0]), text)


class HyphenJudge:
    """It tells the hyphen of "well-known" from that of "migra-tion", where either ends a line of one text."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()

    @cached_property
    def _compounds(self) -> set[str]:
        """The three letters on either side of each hyphen within a line. They rule most words out quickly."""
        return {
            self._lowered[max(found.start() - 3, 0) : found.end() + 3]
            for found in re.finditer(r"-(?=\w)", self._lowered)
        }

    def keeps(self, start: int, end: int) -> bool:
        """The break lies from `start` to `end`. The text's own spelling decides, or else an English dictionary."""
        text = self._text
        left = _letters(text[max(start - LONGEST_PART, 0) : start][::-1])[::-1]
        right = _letters(text[end : end + LONGEST_PART])
        if not left or not right or (right[0].isupper() and not left.isupper()):
            return True
        left = left.lower()
        right = right.lower()
        if min(len(left), len(right)) < 2:
            return False
        if f"{left[-3:]}-{right[:3]}" in self._compounds and f"{left}-{right}" in self._lowered:
            return True
        if not (_is_word(left) and _is_word(right)):
            return False
        # The dictionary lists many compounds both ways, and the commonest first parts seldom do without their hyphen.
        return left in COMPOUNDING or not _is_word(left + right)


def _letters(text: str) -> str:
    found = _LETTERS.match(text)
    return found[0] if found else ""


@cache
def _is_word(word: str) -> bool:
    import simplemma

    return word.isascii() and simplemma.is_known(word, "en")
