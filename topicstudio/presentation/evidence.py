"""The passages that show a topic or a word best, for the window and the reports alike."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from topicstudio.analysis.documents.shares import Excerpt, excerpt
from topicstudio.analysis.topics.words import best_passages, largest
from topicstudio.messages import _, listed
from topicstudio.project.run import PassageId
from topicstudio.project.view import View
from topicstudio.reading.texts import opening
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
    title: str  # If the document has only its opening words for a title, this is its id.
    share: float  # This is the topic's share of the quoted passage.
    excerpt: Excerpt
    details: str  # These are the document's date and group.
    passage: PassageId

    @property
    def source(self) -> str:
        return " · ".join(filter(None, (self.title, self.details)))


def quotes(view: View, topic: int, count: int, among: np.ndarray | None = None) -> list[Quote]:
    """Return a topic's starred passages, and then its richest, from the documents for which `among` is true."""
    corpus = view.corpus
    fit = view.trained.fit
    own = view.trained.topics[topic]
    words = largest(fit.topic_word[topic], min(HIGHLIGHTED_WORDS, len(corpus.vocabulary) // len(fit.shares) + 1))
    starred = [each for each in _passages(view, own.starred) if among is None or among[corpus.owners[each]]]
    settled = {*starred, *_passages(view, own.passed_over)}
    best = best_passages(corpus, fit.passage_topic[:, topic], count + len(settled), among)
    passages = [*starred, *(each for each in best if each not in settled)][: max(count, len(starred))]
    return [quote(view, passage, float(fit.passage_topic[passage, topic]), words) for passage in passages]


def _passages(view: View, ids: Iterable[PassageId]) -> Iterator[int]:
    """Yield the positions of those passages that are still modelled."""
    for document, number in ids:
        for position in np.flatnonzero(view.scope.ids == document).tolist():
            yield from view.corpus.passages_of(position)[number : number + 1]


def quote(view: View, passage: int, share: float, words: np.ndarray) -> Quote:
    """Quote the stretch of a passage in which these words are densest."""
    documents = view.documents
    document = int(view.corpus.owners[passage])
    text, marks = view.marked_text(document)
    title = documents.titles[document]
    if title == opening(text):
        title = _("Document {id}", id=documents.names[document])
    elif text.startswith(title):
        marks = marks.after(len(title), passage)
    position, pieces = excerpt(marks, passage, words)
    details = " · ".join(filter(None, (documents.dates[document][:10], listed(documents.labels[document]))))
    passage_id = int(documents.ids[document]), passage - view.corpus.passages_of(document).start
    return Quote(document, position, title, share, pieces, details, passage_id)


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
