"""Find the boundaries of Chinese words."""

import re
from functools import cache, lru_cache
from itertools import chain
from typing import Any

from topicstudio.text.spans import HAN, PADDING

_HAN = re.compile(f"[{HAN}]")
_WRAP = re.compile(f"\n(?<=[^\n]{{19}}[{HAN}]\n)(?=[{HAN}])")
# The segmenter holds the GIL while it builds its answer, so it is given short pieces that are cut between words.
_PIECE = re.compile(r"(?s).{1,20000}\w{0,2000}")


def has_chinese(text: str) -> bool:
    return not text.isascii() and _HAN.search(text) is not None


def stretches(text: str) -> list[str]:
    return _PIECE.findall(text)


@cache
def _simplifier() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplify(text: str) -> str:
    """Convert Traditional characters one for one to Simplified ones, which are all that the segmenter knows."""
    return "".join(_simplifier().convert(piece) for piece in stretches(text.replace("\0", " ")))


def unwrap(text: str) -> str:
    """Join lines that were wrapped, since Chinese text wraps in the middle of words."""
    return _WRAP.sub(PADDING, text)


@lru_cache(maxsize=2)
def _segmenter(terms: tuple[str, ...]) -> Any:
    import rjieba

    if not terms:
        return rjieba
    segmenter = rjieba.Jieba()
    # Shorter terms go first, so that each gets a frequency that outweighs its parts.
    for term in sorted(terms, key=len):
        segmenter.add_word(term, None, None)
    return segmenter


def cut(text: str, terms: tuple[str, ...] = ()) -> list[str]:
    return list(chain.from_iterable(map(_segmenter(terms).cut, stretches(text))))


@cache
def tag(word: str) -> str:
    """Return jieba's part of speech for a word out of context, or "x" if it does not know the word."""
    pieces = _segmenter(()).tag(word)
    return pieces[0][1] if len(pieces) == 1 else "x"
