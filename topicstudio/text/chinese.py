"""Chinese word boundaries."""

import re
from functools import cache
from typing import Any

import numpy as np

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_HAN = re.compile(f"[{HAN}]")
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


def word_ends(text: str) -> np.ndarray:
    """The position after each word, space and punctuation mark."""
    import rjieba

    pieces = (rjieba.cut(piece) for piece in _PIECE.findall(text))
    return np.concatenate([np.fromiter(map(len, words), np.int64, len(words)) for words in pieces]).cumsum()


def is_noun(character: str) -> bool:
    import rjieba

    return rjieba.tag(character)[0][1] == "n"
