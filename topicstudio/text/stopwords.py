"""Stop lists, and the detection of a corpus's languages by their stop words."""

import re
import unicodedata
from functools import cache
from itertools import filterfalse

from topicstudio.messages import RESOURCES
from topicstudio.text.recipe import Splitting
from topicstudio.text.segmenters import chinese

ALWAYS = ("en", "zh")
LEAST_SHARE = 0.015  # A language is detected if its stop words that no other list has make up this share of the tokens.
LEAST_WORDS = 10
LONGEST_WORD = 40
SCRIPTS = {
    "ja": "\u3041-\u30fa",
    "th": "\u0e01-\u0e5b",
    "lo": "\u0e81-\u0edf",
    "km": "\u1780-\u17d3",
    "my": "\u1000-\u103f",
    "ko": "\uac00-\ud7a3",
    "vi": "ơư\u1ea1-\u1ef9",
}
_NUMBER = re.compile(
    r"\d+(?:st|nd|rd|th|s|am|pm)?|[\W\d_]+"
    r"|(?:第|百分之)[\d〇零一二两三四五六七八九十百千万亿点]+|[〇零一二两三四五六七八九十百千万亿]+(?:点[零一二三四五六七八九]+|[年月日个]|多)?"
)


@cache
def known_languages() -> list[str]:
    import stopwordsiso

    return sorted(stopwordsiso.langs())


@cache
def stop_list(language: str) -> frozenset[str]:
    """Return a language's stop words.

    The English list is wholly our own, because that of stopwords-iso drops words such as "computer" and "world".
    """
    import stopwordsiso

    own = (
        (RESOURCES / "stopwords" / f"{language}.txt").read_text(encoding="utf-8").split() if language in ALWAYS else []
    )
    return frozenset(own) | (set() if language == "en" else stopwordsiso.stopwords(language))


def detect_languages(frequent: dict[str, float]) -> tuple[str, ...]:
    """Return English, Chinese, and each further language whose stop words are frequent in the text.

    `frequent` gives the share of all tokens for each of the most frequent words.
    """
    languages = list(ALWAYS)
    left = frequent.keys() - stop_list("en") - stop_list("zh")
    left = {word for word in left if len(word) > 1 and not chinese.has_chinese(word) and not word.isdigit()}
    while True:
        hits = {language: left & stop_list(language) for language in known_languages() if language not in languages}
        best = max(hits, key=lambda language: sum(map(frequent.__getitem__, sorted(hits[language]))))
        if len(hits[best]) < LEAST_WORDS or sum(map(frequent.__getitem__, sorted(hits[best]))) < LEAST_SHARE:
            return tuple(languages)
        languages.append(best)
        left -= hits[best]


def languages_by_script(words: list[str]) -> tuple[str, ...]:
    """Return the languages in SCRIPTS whose own letters make up 1% of the vocabulary's."""
    foreign = "".join(filterfalse(str.isascii, words))
    if not re.search(f"[{''.join(SCRIPTS.values())}]", foreign):
        return ()
    size = sum(map(len, words))
    return tuple(code for code, letters in SCRIPTS.items() if 100 * len(re.findall(f"[{letters}]", foreign)) >= size)


def unsegmented_languages(words: list[str], splitting: Splitting) -> tuple[str, ...]:
    """Return the languages of the vocabulary whose words cannot be found."""
    found = () if splitting.segmented else languages_by_script(words)
    if "scripts" not in splitting.rules:
        return found
    return tuple(code for code in found if code == "vi" or (code == "ko" and "korean" not in splitting.segmenters))


def without_accents(word: str) -> str:
    return "".join(letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter))


def is_noise(word: str) -> bool:
    """Tell whether a word is a number, overlong, or a single character other than a Chinese noun such as 水 or 税."""
    if len(word) > LONGEST_WORD or _NUMBER.fullmatch(word):
        return True
    return len(word) < 2 and not (chinese.has_chinese(word) and chinese.tag(word) == "n")
