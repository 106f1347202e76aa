"""Chinese word boundaries."""

import re
from functools import cache
from typing import Any

import numpy as np

from topicstudio.text.markup import PADDING

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HAN = re.compile(f"[{HAN}]")
_WRAP = re.compile(f"\n(?<=[^\n]{{19}}[{HAN}]\n)(?=[{HAN}])")
# The segmenter holds the GIL while it builds its answer, so it gets pieces, cut between words.
_PIECE = re.compile(r"(?s).{1,20000}\w{0,2000}")


def has_chinese(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    """Traditional characters as Simplified ones, one for one; the segmenter's dictionary knows only those."""
    return "".join(_simplifier().convert(piece) for piece in _PIECE.findall(text.replace("\0", " ")))


def unwrap(text: str) -> str:
    """Join full lines, since Chinese is wrapped in the middle of words."""
    return _WRAP.sub(PADDING, text)


def word_ends(text: str) -> np.ndarray:
    """The position after each word, space and punctuation mark, and after any padding that follows it."""
    import rjieba

    parts = text.split(PADDING)
    pieces = (rjieba.cut(piece) for piece in _PIECE.findall("".join(parts)))
    ends = np.concatenate([np.fromiter(map(len, words), np.int64, len(words)) for words in pieces]).cumsum()
    return ends + np.searchsorted(np.cumsum([len(part) for part in parts[:-1]]), ends, "right")


def is_noun(character: str) -> bool:
    import rjieba

    return rjieba.tag(character)[0][1] == "n"
