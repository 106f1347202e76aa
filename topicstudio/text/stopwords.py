"""Words that say nothing about a subject."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from topicstudio.messages import RESOURCES
from topicstudio.text import chinese
from topicstudio.text.tokens import normalise

LONGEST_WORD = 40
_NUMBER = re.compile(
    r"\d+(?:st|nd|rd|th|s|am|pm)?|[\d']+"
    r"|(?:第|百分之)[\d〇零一二两三四五六七八九十百千万亿点]+|[〇零一二两三四五六七八九十百千万亿]+(?:点[零一二三四五六七八九]+|[年月日个]|多)?"
)


@cache
def built_in_stop_words() -> frozenset[str]:
    import stopwordsiso

    own = (path.read_text(encoding="utf-8") for path in (RESOURCES / "stopwords").glob("*.txt"))
    return frozenset(" ".join(own).split()) | stopwordsiso.stopwords("zh")


def content_test(more_stop_words: Iterable[str]) -> Callable[[str], bool]:
    """Tells whether a token may be modelled. The user's words are brought into the form that tokens have."""
    typed = {normalise(chinese.simplify(word) if chinese.has_chinese(word) else word) for word in more_stop_words}
    stop_words = built_in_stop_words() | typed
    return lambda word: word not in stop_words and not is_noise(word)


def is_noise(word: str) -> bool:
    """Numbers, runs of gibberish, and single characters other than Chinese nouns such as 水 and 税."""
    if len(word) > LONGEST_WORD or _NUMBER.fullmatch(word):
        return True
    return len(word) < 2 and not (chinese.has_chinese(word) and chinese.is_noun(word))
