"""An open project: what stays in memory. Texts stay in the file until they are shown."""

from collections import defaultdict
from dataclasses import dataclass

from topicstudio.corpus.documents import Document, Source
from topicstudio.corpus.ledger import Reason
from topicstudio.project.run import RunEntry
from topicstudio.project.store import Project
from topicstudio.text.corpus import Corpus

NO_WORDS = Reason("no_words")


@dataclass(frozen=True)
class Study:
    project: Project
    name: str
    documents: list[Document]
    sources: list[Source]
    corpus: Corpus  # under the latest recipe; a run has its own
    runs: tuple[RunEntry, ...] = ()

    def reason(self, corpus: Corpus, position: int) -> Reason | None:
        """Why a document is not modelled, if it is not."""
        return None if corpus.document_tokens[position] else self.documents[position].set_aside or NO_WORDS

    def ledger(self, corpus: Corpus) -> list[tuple[Reason, list[Document]]]:
        """The documents set aside, grouped by the kind of reason, with the first one's reason."""
        groups = defaultdict(list)
        for position in (corpus.document_tokens == 0).nonzero()[0]:
            document = self.documents[position]
            groups[(document.set_aside or NO_WORDS).code].append(document)
        return [(documents[0].set_aside or NO_WORDS, documents) for documents in groups.values()]

    def latest_run(self) -> int | None:
        """The last one that finished, or else the last one."""
        finished = [run for run in self.runs if run.ending != "stopped"] or self.runs
        return finished[-1].number if finished else None
