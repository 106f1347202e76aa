"""Take the particles and endings off Korean words with Kiwi, which is installed only on request."""

import threading
from functools import cache
from importlib.util import find_spec
from typing import Any

from topicstudio.messages import InputError, _

# These are Kiwi's tags for nouns, roots, the stems of verbs and adjectives, numbers, and words in other scripts.
CONTENT_TAGS = ("NNG", "NNP", "XR", "VV", "VA", "SL", "SN", "SH")
_one_at_a_time = threading.Lock()


def is_installed() -> bool:
    return find_spec("kiwipiepy") is not None


@cache
def _analyser() -> Any:
    if not is_installed():
        raise InputError(_("These words were found with the Korean segmenter. Install Topic Studio's extra “korean”."))
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=1)


def cut(text: str, _terms: tuple[str, ...]) -> list[str]:
    with _one_at_a_time:
        morphemes = _analyser().tokenize(text)
    pieces = []
    position = 0
    for morpheme in morphemes:
        if morpheme.tag.startswith(CONTENT_TAGS) and morpheme.start >= position:
            pieces += [_without_hangul(text[position : morpheme.start]), text[morpheme.start : morpheme.end]]
            position = morpheme.end
    return [*pieces, _without_hangul(text[position:])]


def _without_hangul(text: str) -> str:
    return "".join(" " if "가" <= letter <= "힣" else letter for letter in text)
