"""The passages that show a topic best, for the window and the reports alike."""

from topicstudio.analysis.documents import excerpt
from topicstudio.analysis.topics import best_passages, largest
from topicstudio.project.view import View
from topicstudio.report.model import Quote

HIGHLIGHTED_WORDS = 50


def quotes(view: View, topic: int, count: int) -> list[Quote]:
    corpus, fit = view.corpus, view.trained.fit
    words = largest(fit.topic_word[topic], min(HIGHLIGHTED_WORDS, len(corpus.vocabulary) // len(fit.shares) + 1))
    found = []
    for passage in best_passages(corpus, fit, topic, count):
        document, share = int(corpus.owners[passage]), float(fit.passage_topic[passage, topic])
        position, pieces = excerpt(view.marked_text(document)[1], passage, words)
        found.append(Quote(document, position, view.documents[document].title, share, pieces))
    return found
