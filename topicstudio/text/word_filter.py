"""The part of a recipe that treats each word by itself, whatever its frequency."""

import re
from collections.abc import Iterable

from topicstudio.text.lemmas import lemma
from topicstudio.text.recipe import Recipe
from topicstudio.text.segmenters import chinese
from topicstudio.text.stopwords import is_noise, stop_list, without_accents
from topicstudio.text.tokens import as_token
from topicstudio.text.word_kinds import is_measure, is_short_verdict

GAP = ""  # This word stands where a rule has taken a token away.
ELIDING = {"fr", "it", "ca"}
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|jusqu|lorsqu|puisqu|un|all|dall|dell|nell|sull)'")
_MORE_ELISION = re.compile(
    r"^(?:quell|quest|nessun|coll|sant|bell|tutt|anch|cos|com|dov|senz|quant|mezz|v|quelqu|presqu|quoiqu)'"
)
GREEK = re.compile("[ά-ώ]")
_KANA_ENDING = re.compile("[ぁ-ゟ]{1,3}")  # The segmenter cuts Japanese endings and particles into such pieces.
_NOUN_TAGS = {"vn": "nv", "an": "na", "j": "n", "l": "n", "i": "n", "s": "n", "x": "n", "eng": "n"}


class WordFilter:
    def __init__(self, recipe: Recipe, languages: tuple[str, ...]) -> None:
        def tokens(words: Iterable[str]) -> list[str]:
            return [as_token(word, recipe.splitting) for word in words]

        self.recipe = recipe
        self._languages = languages
        self._knows_scripts = "scripts" in recipe.splitting.rules
        self._own_stop_words = set(tokens(recipe.stop_words))
        self._terms = set(tokens(recipe.splitting.dictionary))
        self._listed = frozenset[str]().union(*map(stop_list, languages))
        self.kept_words = set(tokens(recipe.kept_words))
        self._synonyms: dict[str, str] = {}
        for head, *others in map(tokens, recipe.synonyms):
            self._synonyms |= {other: head for other in others if other != head}
        self._own = self._own_stop_words | self.kept_words | self._terms | {*self._synonyms, *self._synonyms.values()}
        self._drops_measures = recipe.drop_numbers and recipe.splitting.applies("measures")
        self._keeps_verdicts = recipe.splitting.applies("complaints")
        self.merges = bool(self._synonyms or recipe.lemmas or ELIDING & set(languages))

    def counted_as(self, word: str) -> str:
        """Remove an elided article, reduce the word to its lemma, and replace it by the first of its synonyms."""
        if not self.merges or word == GAP:
            return word
        if "'" in word and ELIDING & set(self._languages):
            word = _ELISION.sub("", _MORE_ELISION.sub("", word) if self._knows_scripts else word)
        if self.recipe.lemmas and not any(
            word in words
            for words in (self._listed, self._own_stop_words, self._synonyms, self._terms, self.kept_words)
        ):
            word = lemma(word, self._languages)
        seen = set()
        while word in self._synonyms and word not in seen:
            seen.add(word)
            word = self._synonyms[word]
        return word

    def drop_reason(self, word: str) -> str | None:
        """Return why a word is dropped ("own_stop", "stop", "noise", "measures" or "part_of_speech"), or None."""
        if word == GAP:
            return "noise"
        if word in self._own_stop_words:
            return "own_stop"
        if word in self.kept_words or word in self._terms:
            return None
        if self._is_listed(word):
            return "stop"
        if self.recipe.drop_numbers and is_noise(word) and not (self._keeps_verdicts and is_short_verdict(word)):
            return "noise"
        if self._drops_measures and is_measure(word):
            return "measures"
        if self.recipe.parts_of_speech and chinese.has_chinese(word):
            tag = chinese.tag(word)
            return None if set(_NOUN_TAGS.get(tag, tag[0])) & set(self.recipe.parts_of_speech) else "part_of_speech"
        return None

    def is_own(self, word: str) -> bool:
        """Tell whether a word is on one of the user's lists. No rule joins such a word to another."""
        return word in self._own

    def may_join(self, word: str) -> bool:
        """A single Chinese character may be part of a phrase, since it is often a piece of a word that jieba lacks."""
        if word == GAP or word in self._own or self._is_listed(word):
            return False
        return not is_noise(word) or (len(word) == 1 and chinese.has_chinese(word) and chinese.tag(word)[0] in "nvaf")

    def _is_listed(self, word: str) -> bool:
        if word in self._listed or word.isascii() or not self._knows_scripts:
            return word in self._listed
        if GREEK.match(word):
            return without_accents(word) in self._listed
        return "ja" in self._languages and bool(_KANA_ENDING.fullmatch(word))
