"""Take out of a run the words that a confidential export must not show.

Those are the words in the user's word lists, themes and fixes, and the words of fewer than three documents. They are
blanked in the vocabulary itself, so that no table, figure or sentence can print them, while every measure stays as it
was.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from topicstudio.analysis.topics.names import default_name, terms_in
from topicstudio.analysis.topics.themes import Support, theme_support
from topicstudio.analysis.topics.words import largest
from topicstudio.messages import _
from topicstudio.project.run import Run, Topic
from topicstudio.reading.ledger import WITHHELD
from topicstudio.text.corpus import Corpus
from topicstudio.text.recipe import Recipe, Splitting
from topicstudio.text.stopwords import stop_list
from topicstudio.text.themes import Theme, theme_word_ids
from topicstudio.text.tokens import as_token

LEAST_DOCUMENTS = 3
# A piece is one Chinese character, or a run of other letters and digits.
_PIECE = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")


@dataclass(frozen=True, eq=False)
class ConfidentialRun(Run):
    """A run whose lists of top words pass over the withheld words."""

    published: np.ndarray = field(kw_only=True)  # These are the ids of the words that may be shown.
    renamed: frozenset[int] = field(kw_only=True)  # The topics with these numbers got a new automatic name.
    censored: frozenset[int] = field(kw_only=True)  # The topics with these numbers lost a word that was typed.
    blanked: Callable[[str], str] = field(kw_only=True)  # This takes the withheld words out of any typed text.
    supports: list[Support] = field(kw_only=True)  # These say what became of each theme, without its words.

    def top_words(self, topic: int, count: int) -> list[tuple[str, float]]:
        probabilities = self.fit.topic_word[topic]
        words = self.published[largest(probabilities[self.published], count)]
        return [(self.corpus.vocabulary[word], float(probabilities[word])) for word in words]


def published_words(run: Run) -> np.ndarray:
    """Return the ids of the words that an export of this run may list."""
    return run.published if isinstance(run, ConfidentialRun) else np.arange(len(run.corpus.vocabulary))


class _Censor:
    """It finds certain words and phrases inside longer texts, whatever their case and punctuation."""

    def __init__(self, tokens: Iterable[str], splitting: Splitting) -> None:
        self._splitting = splitting
        self._phrases = {tuple(_PIECE.findall(token)) for token in tokens} - {()}
        self._lengths = {len(phrase) for phrase in self._phrases}

    def _spans(self, pieces: list[str]) -> list[range]:
        return [
            range(start, start + length)
            for length in self._lengths
            for start in range(len(pieces) - length + 1)
            if tuple(pieces[start : start + length]) in self._phrases
        ]

    def occurs_in(self, token: str) -> bool:
        return bool(self._phrases and self._spans(_PIECE.findall(token)))

    def blanked(self, typed: str) -> str:
        pieces = [as_token(piece, self._splitting) for piece in _PIECE.findall(typed)]
        hidden = {place for span in self._spans(pieces) for place in span}
        places = iter(range(len(pieces)))
        return _PIECE.sub(lambda piece: WITHHELD if next(places) in hidden else piece[0], typed)


def confidential_run(run: Run, recipes: Iterable[Recipe]) -> ConfidentialRun:
    """Return the run without its rare words, and without those listed in its own recipe or in the other `recipes`."""
    corpus = run.corpus
    splitting = corpus.recipe.splitting
    stopped: set[str] = set()
    listed: set[str] = set()
    for recipe in {corpus.recipe, *recipes}:  # A fix puts its words into the recipe's lists.
        synonyms = (word for group in recipe.synonyms for word in group)
        stopped |= {as_token(word, splitting) for word in recipe.stop_words}
        listed |= {as_token(word, splitting) for word in (*recipe.kept_words, *recipe.splitting.dictionary, *synonyms)}
    themes = run.settings.themes
    listed |= stopped | {as_token(word, splitting) for theme in themes for word in theme.words}
    listed |= {corpus.vocabulary[word] for words in theme_word_ids(themes, corpus) for word in words.tolist()}
    rare = {corpus.vocabulary[word] for word in np.flatnonzero(corpus.word_documents < LEAST_DOCUMENTS)}

    # A stopped name also hides the longer words that contain it, such as "smith-jones" or "张伟说".
    names = _Censor(_distinctive(stopped, corpus), splitting)
    is_withheld = [word in rare or word in listed or names.occurs_in(word) for word in corpus.vocabulary]
    published = np.flatnonzero(np.logical_not(is_withheld))
    vocabulary = [WITHHELD if hide else word for word, hide in zip(corpus.vocabulary, is_withheld, strict=True)]

    censor = _Censor(_distinctive(listed | rare, corpus), splitting)
    classes = _class_names(run, _Censor(_distinctive(listed, corpus), splitting))
    topics: list[Topic] = []
    renamed: set[int] = set()
    censored: set[int] = set()
    for index, topic in enumerate(run.topics):
        shown = replace(topic, given_name=censor.blanked(topic.given_name), note=censor.blanked(topic.note))
        if shown != topic:
            censored.add(topic.number)
        words = [corpus.word_ids.get(word) for word in terms_in(topic.automatic_name)]
        if any(word is None or is_withheld[word] for word in words):
            shown = replace(shown, automatic_name=_automatic_name(run, index, published))
            renamed.add(topic.number)
        topics.append(replace(shown, class_name=classes.get(topic.class_name, ""), theme=censor.blanked(topic.theme)))

    # People often name a run after the documents that it was trained on, so its name is left out whole.
    edit = run.entry.edit
    settings = replace(run.settings, themes=tuple(Theme(censor.blanked(theme.name), ()) for theme in themes))
    return ConfidentialRun(
        replace(
            run.entry, settings=settings, topics=tuple(topics), name="", edit=edit and edit.anonymous(), evolutions=()
        ),
        replace(run.result, corpus=replace(corpus, vocabulary=vocabulary)),
        published=published,
        renamed=frozenset(renamed),
        censored=frozenset(censored),
        blanked=censor.blanked,
        supports=[replace(support, missing=()) for support in theme_support(corpus, run.fit, themes)],
    )


def _distinctive(words: set[str], corpus: Corpus) -> set[str]:
    """Return the words that are worth finding inside a text: not "the", and not a single character."""
    ordinary = frozenset[str]().union(*map(stop_list, corpus.limits.languages))
    return {word for word in words - ordinary if len(word) > 1}


def _automatic_name(run: Run, index: int, published: np.ndarray) -> str:
    if not len(published):
        return _("Topic")
    words = published[largest(run.fit.topic_word[index, published], 100)]
    vocabulary = [run.corpus.vocabulary[word] for word in words]
    corpus = replace(run.corpus, vocabulary=vocabulary, word_counts=run.corpus.word_counts[words])
    return default_name(corpus, replace(run.fit, topic_word=run.fit.topic_word[index : index + 1, words]), 0)


def _class_names(run: Run, censor: _Censor) -> dict[str, str]:
    """If any class is named by a listed word, all are numbered instead, which keeps them in the model's order."""
    if all(censor.blanked(name) == name for name in run.classes):
        return {name: name for name in run.classes}
    digits = len(str(len(run.classes)))
    return {name: f"#{number:0{digits}}" for number, name in enumerate(run.classes, 1)}
