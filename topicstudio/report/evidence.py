"""The passages that show a topic best, for the window and the reports alike."""

from functools import lru_cache

from topicstudio.analysis.documents import Marks, excerpt, mark_words
from topicstudio.analysis.topics import best_passages, largest
from topicstudio.project.run import Run
from topicstudio.project.study import Study
from topicstudio.report.model import Quote

HIGHLIGHTED_WORDS = 50


class Evidence:
    def __init__(self, study: Study, run: Run) -> None:
        # The same few long documents come up for topic after topic.
        @lru_cache(maxsize=64)
        def marked_text(document: int) -> tuple[str, Marks]:
            text = study.project.text(document)
            return text, mark_words(run.corpus, run.fit, document, text)

        self.study, self.run, self.marked_text = study, run, marked_text

    def quotes(self, topic: int, count: int) -> list[Quote]:
        quotes, highlighted = (
            [],
            largest(
                self.run.fit.topic_word[topic],
                min(HIGHLIGHTED_WORDS, len(self.run.corpus.vocabulary) // len(self.run.topics) + 1),
            ),
        )
        for passage in best_passages(self.run.corpus, self.run.fit, topic, count):
            document = int(self.run.corpus.owners[passage])
            share = float(self.run.fit.passage_topic[passage, topic])
            position, words = excerpt(*self.marked_text(document), passage, highlighted)
            quotes.append(Quote(document, position, self.study.documents[document].title, share, words))
        return quotes
