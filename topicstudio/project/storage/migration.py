"""Turn a project of format 1 or 2 into a study. The old file is only read."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from topicstudio.analysis.choosing.sweep import ALTERNATE_SPLIT, Sweep, Trial
from topicstudio.analysis.classification.evaluation import Evaluation
from topicstudio.analysis.documents.clusters import Clustering
from topicstudio.analysis.topics.names import default_name
from topicstudio.analysis.topics.similarity import Signatures
from topicstudio.analysis.topics.stability import Stability
from topicstudio.messages import _
from topicstudio.models.fit import Fit, Settings, Trace
from topicstudio.models.registry import state_is_sound
from topicstudio.project.checkpoint import Checkpoint, Plan, TrainingState
from topicstudio.project.edits import Edit
from topicstudio.project.preparation import corpus_of
from topicstudio.project.run import Origin, RunEntry, Topic
from topicstudio.project.scope import BLANK, Scope
from topicstudio.project.storage import old_formats, schema, validation
from topicstudio.project.storage.blobs import Damaged, Stored
from topicstudio.project.storage.old_documents import rebuild_collection
from topicstudio.project.storage.old_formats import as_kind, read_latest, read_record
from topicstudio.project.storage.results import SavedCorpus, SavedFit, store_corpus
from topicstudio.project.storage.texts import StoredTexts
from topicstudio.project.study import Provenance, Study
from topicstudio.reading.documents import Collection
from topicstudio.reading.options import ImportBatch, ReadingOptions, Roles
from topicstudio.reading.texts import fingerprint
from topicstudio.steps import finish
from topicstudio.text.corpus import Corpus, Passages
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import Tokens, tokenise
from topicstudio.text.vocabulary import Limits


def migrate(path: Path, losses: list[str] | None = None) -> Study:
    """Raises Damaged, unless there is a list of `losses`. Then a damaged part is left out, and described there."""

    @contextmanager
    def optional(description: str) -> Iterator[None]:
        try:
            with old_formats.damage_reported():
                yield
        except Damaged:
            if losses is None:
                raise
            losses.append(description)

    with schema.transaction(path) as connection, old_formats.damage_reported():
        return _Migration(connection, optional).study()


class _Migration:
    def __init__(self, connection: sqlite3.Connection, optional: Callable[[str], AbstractContextManager]) -> None:
        self._connection = connection
        self._optional = optional
        name, self._fingerprint, sources, recipe = connection.execute("SELECT * FROM collection").fetchone()
        self._sources = json.loads(sources)
        self._recipes = [json.loads(recipe)]  # The first is the project's, and the others are those of its runs.
        self._collection = self._read_collection(name)
        is_blank = np.array([not text for text in self._collection.stored_texts])
        self._scope = Scope.whole(self._collection.documents.ids).marked(BLANK, is_blank)
        self._sizes = {len(self._scope)}  # These are the numbers of documents that the project is known to have had.
        self._corpora: dict[int, Stored[SavedCorpus]] = {}
        self._last_corpus: tuple[int, Corpus] | None = None

    def study(self) -> Study:
        collection = self._collection
        recipe = as_kind(self._recipes[0], Recipe)
        runs: dict[int, RunEntry] = {}
        for row in self._connection.execute("SELECT * FROM runs ORDER BY number").fetchall():
            with self._optional(_("Run {run}", run=row[0])):
                runs[row[0]] = self._read_run(row, runs)
        tokens = self._read_tokens(recipe)
        corpus = self._last_corpus[1] if self._last_corpus else None
        if not corpus or (corpus.recipe, len(corpus.document_tokens)) != (recipe, len(self._scope)):
            corpus = corpus_of(tokens, self._scope, recipe)
        study = Study(
            collection.name,
            Provenance(collection.batches, fingerprint(collection, version=1), len(self._scope) + 1),
            collection.documents,
            StoredTexts.of(collection.stored_texts),
            tokens,
            self._scope,
            corpus,
            runs,
            next_run=max(runs, default=0) + 1,
            open_run=max((entry.id for entry in runs.values() if not entry.undone), default=None),
        )
        with self._optional(_("The comparison of numbers of topics")):
            study = self._with_sweep(study)
        with self._optional(_("The cross-validation")):
            study = self._with_evaluation(study)
        with self._optional(_("The checkpoint of an unfinished training")):
            return self._with_checkpoint(study)
        return study

    def _latest(self, kind: str) -> dict[str, Any]:
        return read_latest(self._connection, kind)

    def _read_collection(self, name: str) -> Collection:
        query = "SELECT id, title, labels, date, metadata, set_aside FROM documents ORDER BY position"
        rows = self._connection.execute(query).fetchall()
        query = "SELECT CAST(text AS BLOB) FROM texts ORDER BY position"
        texts = [text.decode(errors="replace") for (text,) in self._connection.execute(query)]
        with self._optional(_("Some texts or metadata, which may now be garbled")):
            validation.require(old_formats.documents_fingerprint(rows, texts) == self._fingerprint)
        if found := self._latest("lots"):
            batches = tuple(map(old_formats.read_batch, found["lots"]))
        elif self._sources:  # Format 1 kept no more than the columns.
            roles = {source["name"]: as_kind(source["columns"], Roles) for source in self._sources if source["header"]}
            batches = (ImportBatch(1, ReadingOptions(roles_for=roles)),)
        else:
            batches = (ImportBatch(0, ReadingOptions(), "en"),)
        return rebuild_collection(name, rows, texts, self._sources, batches)

    def _read_tokens(self, recipe: Recipe) -> Tokens:
        try:
            with old_formats.damage_reported():
                tokens = Tokens(**self._latest("tokens"))
                validation.check_tokens(tokens, len(self._scope))
                validation.require(not _has_wiped_stretch(tokens.ids))
        except Damaged:
            return finish(tokenise(self._collection.stored_texts, recipe.splitting))
        return tokens

    def _read_corpus(self, record: int) -> Corpus:
        if not self._last_corpus or self._last_corpus[0] != record:
            fields = read_record(self._connection, record)
            self._recipes.append(fields["recipe"])
            fields["passages"] = Passages(fields.pop("words"), fields.pop("starts"), len(fields["vocabulary"]))
            fields |= {"recipe": as_kind(fields["recipe"], Recipe), "limits": as_kind(fields["limits"], Limits)}
            corpus = Corpus(**fields)
            validation.check_corpus(corpus, min(len(corpus.document_tokens), len(self._scope)))
            validation.require(np.array_equal(corpus.passages.word_counts, corpus.word_counts))
            validation.require(((corpus.word_documents > 0) & (corpus.word_documents <= corpus.word_counts)).all())
            self._sizes.add(len(corpus.document_tokens))
            self._last_corpus = record, corpus
        return self._last_corpus[1]

    def _read_run(self, row: tuple, earlier: dict[int, RunEntry]) -> RunEntry:
        number, parent_number, version, settings, _iterations, ending, corpus_record, fit_record, state_record = row
        settings = as_kind(json.loads(settings), Settings)
        corpus = self._read_corpus(corpus_record)
        fields = read_record(self._connection, fit_record)
        fields |= {"trace": as_kind(fields["trace"], Trace), "state": read_record(self._connection, state_record)}
        fit = Fit(**fields, ending=ending)
        query = "SELECT column_in_state, number, name, note, class FROM topics WHERE run = ? ORDER BY number"
        topic_rows = self._connection.execute(query, (number,)).fetchall()
        order = np.array([each[0] for each in topic_rows])
        validation.check_fit(fit, order, corpus, settings)
        # Replacing an open project could make a run its own parent. Such a run starts a line of its own.
        parent = earlier.get(parent_number)
        scope = self._scope.take(np.arange(len(corpus.document_tokens)))
        if corpus_record not in self._corpora:
            self._corpora[corpus_record] = store_corpus(scope, corpus, parent.corpus if parent else None)
        hidden = self._latest(f"hidden {number}").get("topics", ())
        inherited = {(topic.number, topic.automatic_name) for topic in parent.topics} if parent else set()
        topics = []
        for index, (_column, topic, name, note, class_name) in enumerate(topic_rows):
            # These formats did not record who gave a name. Only one that the program is known to have made is its own.
            automatic = name if (topic, name) in inherited else default_name(corpus, fit, index)
            topics.append(Topic(topic, automatic, "" if name == automatic else name, note, class_name, topic in hidden))
        edit = self._latest(f"edit {number}")
        stability = self._latest(f"stability {number}")
        clustering = self._latest(f"clustering {number}")
        label_columns = {table.name: table.roles.name("label") for table in self._collection.documents.tables}
        return RunEntry(
            number,
            parent.id if parent else None,
            version,
            settings,
            Origin(
                corpus.recipe,
                scope.fingerprint,
                corpus.modelled_documents,
                len(corpus.vocabulary),
                label_columns=label_columns if fit.topic_classes is not None else {},
                coverage=scope.coverage(),
            ),
            fit.iterations,
            ending,
            as_kind(topics, tuple[Topic, ...]),
            self._corpora[corpus_record],
            Stored.of(SavedFit(fit, order)),
            edit=as_kind(edit, Edit) if edit and parent else None,
            undone=bool(self._latest(f"undone {number}")),
            stability=as_kind(stability, Stability) if stability else None,
            clustering=Stored.of(as_kind(clustering, Clustering)) if clustering else None,
        )

    def _scope_with_basis(self, basis: str, recipe: dict[str, Any]) -> Scope | None:
        """Find the documents that a hash was made of, by trying the sizes that the project has had."""
        for size in self._sizes:
            if any(old_formats.basis(size, sources, recipe) == basis for sources in range(len(self._sources), -1, -1)):
                return self._scope.take(np.arange(size))
        return None

    def _with_sweep(self, study: Study) -> Study:
        plan = self._latest("sweep")
        if not plan:
            return study
        scope = self._scope_with_basis(plan["basis"], plan["recipe"])
        sweep = as_kind(plan | {"basis": scope.fingerprint if scope else "", "token_split": ALTERNATE_SPLIT}, Sweep)
        for settings in sweep.plan():
            fields = plan["settings"] | {"topics": settings.topics, "seed": settings.seed}
            if found := self._latest(old_formats.trial_kind(plan["basis"], fields)):
                scores = as_kind(found.pop("scores"), dict[str, float])
                validation.require(found["words"].min() >= 0 and found["words"].max() < len(study.tokens.words))
                sweep = sweep.with_trial(Trial(settings.topics, settings.seed, scores, Signatures(**found)))
        return replace(study, sweeps=(sweep,))

    def _with_evaluation(self, study: Study) -> Study:
        fields = self._latest("evaluation")
        if not fields:
            return study
        basis = fields.pop("basis", "")
        evaluation = as_kind(fields | {"documents": self._scope.ids[fields["documents"]]}, Evaluation)
        for recipe in self._recipes:
            if basis == old_formats.basis(len(self._scope), len(self._sources), recipe):
                evaluation = replace(
                    evaluation, basis=study.labels_fingerprint(self._scope), recipe=as_kind(recipe, Recipe)
                )
        return replace(study, evaluation=evaluation)

    def _with_checkpoint(self, study: Study) -> Study:
        fields = self._latest("plan")
        if not fields:
            return study
        settings = as_kind(fields["settings"], Settings)
        recipe = as_kind(fields["recipe"], Recipe)
        if fields["parent"]:
            result = study.load_run(fields["parent"]).result
            scope = result.scope
            corpus = result.corpus
        elif found := self._scope_with_basis(fields["basis"], fields["recipe"]):
            scope = found
            tokens = study.tokens
            if recipe.splitting != study.recipe.splitting:
                tokens = finish(tokenise(self._collection.stored_texts, recipe.splitting))
            corpus = corpus_of(tokens, scope, recipe)
        else:
            return study  # Documents were added since, so that version would not have gone on from it either.
        state = self._latest("checkpoint")
        progress = TrainingState(state.pop("iteration"), as_kind(state.pop("trace"), Trace), state)
        validation.require(state_is_sound(state, corpus.passages, settings))
        plan = Plan(settings, recipe, study.training_fingerprint(scope, settings), fields["parent"])
        return replace(study, checkpoint=Checkpoint(plan, scope, Stored.of(progress)))


def _has_wiped_stretch(ids: np.ndarray) -> bool:
    """A lost sector of a disk reads as zeros, which are valid word ids."""
    blocks = ids[: len(ids) // 64 * 64].reshape(-1, 64)
    return not blocks.any(axis=1).all()
