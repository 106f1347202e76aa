"""A finished or stopped training, with all that is needed to read it and to go on from it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from topicstudio.analysis.classification.labels import class_shares
from topicstudio.analysis.documents.clusters import Clustering
from topicstudio.analysis.documents.shares import document_topics
from topicstudio.analysis.findings.effects.seeds import SeedCheck
from topicstudio.analysis.topics.palette import topic_colour
from topicstudio.analysis.topics.stability import Stability
from topicstudio.analysis.topics.words import top_words
from topicstudio.models.fit import Fit, Settings
from topicstudio.project.edits import Edit
from topicstudio.project.kept_evolution import KeptEvolution
from topicstudio.project.scope import Coverage, Scope
from topicstudio.project.selection import Selection
from topicstudio.project.storage.blobs import Stored
from topicstudio.project.storage.results import Placed, SavedCorpus, SavedFit
from topicstudio.reading.documents import TextColumns
from topicstudio.text.corpus import Corpus
from topicstudio.text.recipe import Recipe

PassageId = tuple[int, int]  # This is a document's id, and which of its passages is meant.


@dataclass(frozen=True)
class Topic:
    """The name that the user typed is kept apart from the automatic one, and only the user changes it."""

    number: int
    automatic_name: str
    given_name: str = ""
    note: str = ""
    class_name: str = ""  # Only a model with classes has these.
    hidden: bool = False
    carried_from: int | None = None  # The name and the note were typed for a matching topic of this earlier run.
    theme: str = ""  # This is the name of its theme, which is its given name too until the user types another.
    starred: tuple[PassageId, ...] = ()  # These passages are quoted first,
    passed_over: tuple[PassageId, ...] = ()  # and these are not quoted.

    @property
    def typed_name(self) -> str:
        """The given name, unless that is only its theme's."""
        return "" if self.given_name == self.theme else self.given_name

    @property
    def name(self) -> str:
        return self.given_name or self.automatic_name

    @property
    def colour(self) -> str:
        return topic_colour(self.number)

    @property
    def title(self) -> str:
        return f"{self.class_name}: {self.name}" if self.class_name else self.name

    @property
    def label(self) -> str:
        return f"{self.number}  {self.title}"


@dataclass(frozen=True)
class Origin:
    """What a run was trained on, in brief."""

    recipe: Recipe
    fingerprint: str  # This is its scope's.
    documents: int  # This many were modelled.
    words: int  # This many were in its vocabulary.
    selection: Selection = ()
    text_columns: TextColumns = field(default_factory=dict)
    excluded: int = 0
    batches: int | None = None  # This many had been added. Projects of earlier formats did not record it.
    label_columns: dict[str, str] = field(default_factory=dict)  # A model with classes took its labels from these.
    removals: int = 0  # This many of the project's removals had been made.
    coverage: Coverage | None = None


@dataclass(frozen=True)
class RunEntry:
    """A run as the project lists it. Its arrays stay in the file until it is opened."""

    id: int  # Users see it as the run's number. It is never given to another run.
    parent: int | None
    version: str  # This version of the program trained it.
    settings: Settings
    origin: Origin
    iterations: int
    ending: str
    topics: tuple[Topic, ...]
    corpus: Stored[SavedCorpus] | None
    fit: Stored[SavedFit] | None  # A deleted run keeps its entry for as long as others descend from it.
    edit: Edit | None = None  # This fix made it from its parent.
    undone: bool = False
    name: str = ""
    removed_documents: int = 0  # This many of its documents were removed from the project after it was trained.
    stability: Stability | None = None
    clustering: Stored[Clustering] | None = None  # It is kept only if the user chose the number of clusters.
    chosen_topics: tuple[int, ...] = ()  # The user chose these numbers for the chart of trends.
    # This many of the project's removals had been made when the stability and the clustering were computed.
    stability_removals: int = 0
    clustering_removals: int = 0
    seed_checks: tuple[SeedCheck, ...] = ()  # These are the latest checks of effects across seeds.
    evolutions: tuple[KeptEvolution, ...] = ()  # The last is shown. Others stay only for the names typed on them.

    @property
    def evolution(self) -> KeptEvolution | None:
        return self.evolutions[-1] if self.evolutions else None

    @property
    def is_deleted(self) -> bool:
        return self.fit is None


@dataclass(frozen=True, eq=False)
class Result:
    """A run's arrays. Topic `i` of `fit` is topic `order[i]` of the model's own state."""

    scope: Scope
    corpus: Corpus
    fit: Fit
    order: np.ndarray
    placed: Placed | None = None

    @cached_property
    def document_topics(self) -> np.ndarray:
        shares = document_topics(self.corpus, self.fit)
        if self.placed:
            shares[self.placed.documents] = self.placed.shares
        return shares

    def stored_fit(self) -> Stored[SavedFit]:
        return Stored.of(SavedFit(self.fit, self.order, self.placed))


@dataclass(frozen=True, eq=False)
class Run:
    """An entry together with its result. `topics[i]` is topic `i` of `fit`."""

    entry: RunEntry
    result: Result

    @property
    def id(self) -> int:
        return self.entry.id

    @property
    def settings(self) -> Settings:
        return self.entry.settings

    @property
    def topics(self) -> tuple[Topic, ...]:
        return self.entry.topics

    @property
    def corpus(self) -> Corpus:
        return self.result.corpus

    @property
    def fit(self) -> Fit:
        return self.result.fit

    @property
    def document_topics(self) -> np.ndarray:
        return self.result.document_topics

    @property
    def shown(self) -> np.ndarray:
        """The indices of the topics that are not hidden."""
        return np.flatnonzero([not topic.hidden for topic in self.topics])

    @cached_property
    def classes(self) -> list[str]:
        """The model's classes in its own order, if it has any."""
        return sorted({topic.class_name for topic in self.topics} - {""})

    def allocation(self, document: int) -> np.ndarray:
        """Return the share of a document that is allotted to each class."""
        return class_shares(self.document_topics[document : document + 1], self.fit)[0]

    def predicted_label(self, document: int) -> str:
        """For a labelled document, the prediction is one of its own labels."""
        return self.classes[self.allocation(document).argmax()] if self.corpus.document_tokens[document] else ""

    def top_words(self, topic: int, count: int) -> list[tuple[str, float]]:
        return top_words(self.corpus, self.fit, topic, count)

    def word_list(self, topic: int, count: int) -> str:
        return " ".join(word.replace(" ", "_") for word, _probability in self.top_words(topic, count))
