"""The passages that show a topic or a word best, for the window and the reports alike."""

from dataclasses import dataclass

import numpy as np

from topicstudio.analysis.documents.shares import Excerpt, excerpt
from topicstudio.analysis.topics.words import best_passages, largest
from topicstudio.project.view import View
from topicstudio.steps import Steps
from topicstudio.text.markup import readable

HIGHLIGHTED_WORDS = 50
MOST_USES = 60
CONTEXT = 120  # A use of a word is shown with this many characters on each side.


@dataclass(frozen=True)
class Use:
    """One occurrence of a word, with the text around it."""

    document: int
    position: int
    topic: int
    before: str
    word: str
    after: str


@dataclass(frozen=True)
class Quote:
    document: int  # This is its position in the project.
    position: int  # The excerpt begins at this character of the text.
    title: str
    share: float  # This is the topic's share of the quoted passage.
    excerpt: Excerpt


def quotes(view: View, topic: int, count: int, among: np.ndarray | None = None) -> list[Quote]:
    """Return the passages that are richest in a topic, from all documents or from those for which `among` is true."""
    corpus = view.corpus
    fit = view.trained.fit
    words = largest(fit.topic_word[topic], min(HIGHLIGHTED_WORDS, len(corpus.vocabulary) // len(fit.shares) + 1))
    return [
        quote(view, passage, float(fit.passage_topic[passage, topic]), words)
        for passage in best_passages(corpus, fit.passage_topic[:, topic], count, among)
    ]


def quote(view: View, passage: int, share: float, words: np.ndarray) -> Quote:
    """Quote the stretch of a passage in which these words are densest."""
    document = int(view.corpus.owners[passage])
    position, pieces = excerpt(view.marked_text(document)[1], passage, words)
    return Quote(document, position, view.documents.titles[document], share, pieces)


def uses(view: View, word: int, topic: int | None) -> Steps[list[Use]]:
    """Find uses of a word in the passages that are richest in a topic or, with no topic, all over the corpus."""
    corpus = view.corpus
    found = []
    passages = np.unique(
        corpus.passages.starts.searchsorted(np.flatnonzero(corpus.passages.words == word), "right") - 1
    )
    if topic is None:
        passages = passages[:: -(-len(passages) // MOST_USES)]
    else:
        passages = passages[largest(view.trained.fit.passage_topic[passages, topic], MOST_USES)]
    for passage in passages.tolist():
        yield
        document = int(corpus.owners[passage])
        marks = view.marked_text(document)[1]
        for token in np.flatnonzero((marks.passages == passage) & (marks.words == word))[:1]:
            start, end = int(marks.starts[token]), int(marks.ends[token])
            parts = (
                marks.prose[max(start - CONTEXT, 0) : start],
                marks.prose[start:end],
                marks.prose[end : end + CONTEXT],
            )
            found.append(Use(document, start, int(marks.topics[token]), *map(readable, parts)))
    return found
