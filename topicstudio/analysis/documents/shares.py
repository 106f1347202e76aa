"""A document's topics, and where in its text they are."""

from dataclasses import dataclass

import numpy as np

from topicstudio.analysis.topics.words import largest
from topicstudio.models.fit import Fit
from topicstudio.text.corpus import Corpus
from topicstudio.text.markup import mask_markup, readable
from topicstudio.text.tokens import trace
from topicstudio.text.word_filter import GAP

MAIN_TOPICS = 5
EXCERPT_WORDS = 28  # Only modelled words count.
EXCERPT_CHARACTERS = 600
FLOW_WORDS = 40
MOST_STRETCHES = 60


@dataclass(frozen=True)
class Marks:
    """The modelled words of a text: `text[starts[i]:ends[i]]` is `words[i]`, most likely from `topics[i]`."""

    prose: str  # This is the text with its markup blanked.
    starts: np.ndarray
    ends: np.ndarray
    words: np.ndarray
    passages: np.ndarray
    topics: np.ndarray

    def after(self, position: int, passage: int) -> Marks:
        """Return the marks without the text before a position, unless the passage would have no word left."""
        later = self.starts >= position
        if not (self.passages[later] == passage).any():
            return self
        arrays = (each[later] for each in (self.starts, self.ends, self.words, self.passages, self.topics))
        return Marks(" " * position + self.prose[position:], *arrays)


Excerpt = list[tuple[str, bool]]  # Each piece of text comes with whether it is a word of the topic.


def document_topics(corpus: Corpus, fit: Fit) -> np.ndarray:
    """Return (documents, topics) shares, as the mean of each document's passages weighted by their lengths.

    A document that is not modelled gets zeros.
    """
    shares = np.zeros((len(corpus.document_tokens), len(fit.shares)), np.float32)
    bounds = np.r_[np.flatnonzero(np.diff(corpus.owners, prepend=-1)), len(corpus.owners)]
    weights = corpus.passages.lengths / corpus.document_tokens[corpus.owners]
    for block in range(0, len(bounds) - 1, 2048):
        edges = bounds[block : block + 2049]
        shares[corpus.owners[edges[:-1]]] = fit.passage_topic[edges[:-1]]
        for first, end in np.c_[edges[:-1], edges[1:]][np.diff(edges) > 1].tolist():
            shares[corpus.owners[first]] = (fit.passage_topic[first:end] * weights[first:end, None]).sum(axis=0)
    return shares


def main_topics(shares: np.ndarray) -> np.ndarray:
    """Return the few topics worth naming for one document, largest first."""
    topics = largest(shares, MAIN_TOPICS)
    return topics[shares[topics] > shares.max(initial=0) / 20]


def similar_documents(shares: np.ndarray, document: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the nearest documents by Hellinger distance, and their Bhattacharyya coefficients from 0 to 1."""
    own = np.sqrt(shares[document])
    parts = range(0, len(shares), 2048)
    overlaps = np.concatenate([np.sqrt(shares[first : first + 2048]) @ own for first in parts])
    overlaps[document] = 0
    nearest = largest(overlaps, count)
    nearest = nearest[overlaps[nearest] > 0]
    return nearest, np.minimum(overlaps[nearest], 1)


def topic_flow(marks: Marks, topics: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cut a text into equal stretches. Return where each begins, and the share of its words in each of these topics."""
    stretches = min(len(marks.words) // FLOW_WORDS, MOST_STRETCHES)
    if stretches < 3:
        return np.zeros(0, np.int64), np.zeros((0, len(topics)))
    firsts = np.arange(stretches) * len(marks.words) // stretches
    counts = np.add.reduceat(marks.topics[:, None] == topics, firsts, dtype=np.int64)
    return marks.starts[firsts], counts / np.diff(firsts, append=len(marks.words))[:, None]


def modelled_words(corpus: Corpus, document: int, text: str) -> Marks:
    """Locate the modelled words in a text. All their topics are left at 0."""
    found = trace(text, corpus.recipe.splitting)
    unrepeated = corpus.rewriting.without_repeats(found.tokens)
    tokens = corpus.rewriting.with_phrases(unrepeated)
    words = corpus.encode(tokens.words)[tokens.ids]
    # A phrase ends with the last of the words that it has taken in.
    gap = tokens.words.index(GAP) if GAP in tokens.words else -1
    is_last = np.r_[(tokens.ids != gap) | (tokens.ids == unrepeated.ids), True][1:]
    lasts = np.flatnonzero(is_last)
    ends = found.ends[lasts[lasts.searchsorted(np.arange(len(words)))]]
    # The counts differ only if the project was made by a version that tokenises differently.
    kept = np.flatnonzero(words >= 0)[: corpus.document_tokens[document]]
    own = corpus.passages_of(document)
    passages = np.repeat(np.arange(own.start, own.stop), np.diff(corpus.passages.starts[own.start : own.stop + 1]))[
        : len(kept)
    ]
    prose = mask_markup(text, corpus.recipe.splitting)
    return Marks(prose, found.starts[kept], ends[kept], words[kept], passages, np.zeros(len(kept), np.int64))


def mark_words(corpus: Corpus, fit: Fit, document: int, text: str) -> Marks:
    """Locate the modelled words in a text, and give each its most likely topic."""
    marks = modelled_words(corpus, document, text)
    for start in range(0, len(marks.words), 4096):
        part = slice(start, start + 4096)
        marks.topics[part] = (fit.passage_topic[marks.passages[part]] * fit.topic_word[:, marks.words[part]].T).argmax(
            axis=1
        )
    return marks


def excerpt(marks: Marks, passage: int, words: np.ndarray) -> tuple[int, Excerpt]:
    """Find the stretch of a passage where these words are densest. Return its start, and its text without markup."""
    text = marks.prose
    inside = np.flatnonzero(marks.passages == passage)
    if not len(inside):
        return 0, []
    density = np.convolve(np.isin(marks.words[inside], words), np.ones(min(EXCERPT_WORDS, len(inside))), "valid")
    shown = inside[density.argmax() :][:EXCERPT_WORDS]
    shown = shown[marks.ends[shown] <= marks.starts[shown[0]] + EXCERPT_CHARACTERS]
    lead = len(text) - len(text.lstrip())
    start = lead if marks.starts[shown[0]] < lead + 40 else int(marks.starts[shown[0]])
    end = len(text) if len(text) - marks.ends[shown[-1]] < 40 else int(marks.ends[shown[-1]])
    prose = text[start:end]
    pieces: Excerpt = [("… " if start > lead else "", False)]
    position = 0
    for word in shown[np.isin(marks.words[shown], words)]:
        left = marks.starts[word] - start
        right = marks.ends[word] - start
        pieces += [(prose[position:left], False), (prose[left:right], True)]
        position = right
    pieces.append((prose[position:] + (" …" if end < len(text) else ""), False))
    return start, [(readable(piece), marked) for piece, marked in pieces if piece]
