"""The automatic name of a topic."""

import re
from os.path import commonprefix

import numpy as np

from topicstudio.analysis.topics.words import largest
from topicstudio.models.fit import Fit
from topicstudio.text.corpus import Corpus
from topicstudio.text.spans import HAN

CANDIDATES = 12
NAME_TERMS = 3
PHRASE_WEIGHT = 1.5
_IDEOGRAPHIC = re.compile(f"[{HAN}\u3041-\u30ff]")
_ARABIC = re.compile("[\u0620-\u064a]")
_ENDINGS = [["", "s"], ["", "es"], ["", "ed"], ["", "ing"], ["ies", "y"], ["e", "ing"], ["ing", "s"]]
_SEPARATOR = re.compile(", |、|، ")


def default_name(corpus: Corpus, fit: Fit, topic: int) -> str:
    return name_from_words(corpus, fit.topic_word[topic])


def name_from_words(corpus: Corpus, probabilities: np.ndarray) -> str:
    """Name a topic by three distinct top terms, favouring phrases and those that are rare elsewhere."""
    if not corpus.recipe.splitting.rules:
        return _plain_name(corpus, probabilities)
    candidates = largest(probabilities, CANDIDATES)
    terms = [corpus.vocabulary[word] for word in candidates]
    weights = [PHRASE_WEIGHT if " " in term or term in corpus.rewriting.joined_terms else 1 for term in terms]
    relevance = probabilities[candidates] / np.sqrt(corpus.word_counts[candidates]) * weights
    chosen: list[str] = []
    for term in (terms[place] for place in largest(relevance, CANDIDATES)):
        if len(chosen) < NAME_TERMS and not any(_share_a_word(term, other) for other in chosen):
            chosen.append(term)
    whole = "".join(chosen)
    separator = "、" if _IDEOGRAPHIC.search(whole) else "، " if _ARABIC.search(whole) else ", "
    return separator.join(corpus.spellings.get(term, term) for term in chosen)


def _plain_name(corpus: Corpus, probabilities: np.ndarray) -> str:
    """Projects of formats 1 and 2 have no rules. Only so can their automatic names be told from typed ones."""
    candidates = largest(probabilities, 10)
    relevance = probabilities[candidates] / np.sqrt(corpus.word_counts[candidates])
    return ", ".join(corpus.vocabulary[word] for word in candidates[largest(relevance, NAME_TERMS)])


def terms_in(name: str) -> list[str]:
    """Return the terms of an automatic name, as the vocabulary has them."""
    return _SEPARATOR.split(name.lower())


def _share_a_word(term: str, other: str) -> bool:
    if _IDEOGRAPHIC.search(term + other):
        return term in other or other in term
    return any(_are_one_word(left, right) for left in term.split() for right in other.split())


def _are_one_word(left: str, right: str) -> bool:
    """Tell whether two words differ only in their endings, as "tax" and "taxes" or "economy" and "economic" do."""
    left, right = (word.replace("men", "man") for word in (left, right))
    stem = len(commonprefix([left, right]))  # noqa: RUF071  These are no paths.
    endings = sorted(word[stem:] for word in (left, right))
    if not all(map(str.isalpha, filter(None, endings))):
        return False
    shorter, longer = sorted(map(len, endings))
    is_inflected = stem >= 3 and endings in _ENDINGS
    return left == right or is_inflected or (stem >= 5 and shorter <= 3 and longer <= 4)
