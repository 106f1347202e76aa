"""Remove documents for good. Their texts, cells, words and vectors leave the project's file and its runs."""

from dataclasses import replace

import numpy as np

from topicstudio.analysis.classification.evaluation import Evaluation
from topicstudio.analysis.documents.clusters import Clustering
from topicstudio.analysis.topics.names import default_name, terms_in
from topicstudio.messages import InputError, _
from topicstudio.project.preparation import corpus_of
from topicstudio.project.project import Project
from topicstudio.project.run import Result, Run, RunEntry
from topicstudio.project.storage.blobs import Stored
from topicstudio.project.storage.results import SavedCorpus, store_corpus
from topicstudio.project.storage.texts import StoredTexts
from topicstudio.project.storage.vectors import blocks_of
from topicstudio.project.study import Study
from topicstudio.reading.documents import Collection, Documents
from topicstudio.reading.ledger import Reason
from topicstudio.reading.metadata import FileIndex
from topicstudio.reading.roles import apply_roles
from topicstudio.reading.texts import fingerprint, version_of
from topicstudio.steps import Stage, Steps
from topicstudio.text.corpus import corpus_without
from topicstudio.text.keywords import with_keywords


def remove_documents(project: Project, ids: tuple[int, ...]) -> Steps[Study]:
    """Runs keep their topics, names and notes. Each loses the documents' rows, and the words that only they had."""
    yield Stage(_("Removing the documents"))
    project.check_writable()
    study = project.study
    kept = np.flatnonzero(~np.isin(study.documents.ids, ids))
    scope = study.scope.take(kept)
    collection = without_documents(study.collection(), ids)
    documents = collection.documents
    tokens = with_keywords(study.tokens.of(kept).without_unused_words(), documents, study.recipe.splitting)
    corpus = corpus_of(tokens, scope, study.recipe)
    scope = replace(
        scope,
        text_columns={name: each for name, each in scope.text_columns.items() if name in documents.sources_by_name},
    )
    provenance = replace(
        study.provenance,
        fingerprint=fingerprint(collection, version_of(study.provenance.fingerprint)),
        removals=(*study.provenance.removals, tuple(sorted(ids))),
        batches_at_removals=(*study.provenance.batches_at_removals, len(study.provenance.batches)),
    )
    texts = StoredTexts.of(collection.stored_texts)
    vectors = tuple(blocks_of(documents, study.vectors))
    rewritten: dict[int, RunEntry] = {}
    open_result = None
    for done, entry in enumerate(study.listed_runs):
        yield Stage(_("Removing the documents"), done, len(study.listed_runs))
        similar = next((each.corpus for each in reversed(rewritten.values())), None)
        similar = rewritten[entry.parent].corpus if entry.parent in rewritten else similar
        run = _run_without(study.load_run(entry.id), ids, similar)
        rewritten[entry.id] = run.entry
        if entry.id == study.open_run:
            open_result = run.result
            open_result.document_topics  # noqa: B018  This is computed here, so that the window need not wait for it.
    evaluation = study.evaluation and _evaluation_without(study.evaluation, ids)

    def change(latest: Study) -> Study:
        runs = {id_: _with_annotations_of(latest.runs[id_], entry) for id_, entry in rewritten.items()}
        return replace(
            latest,
            provenance=provenance,
            documents=documents,
            texts=texts,
            vectors=vectors,
            tokens=tokens,
            scope=scope,
            corpus=corpus,
            runs=latest.runs | runs,
            open_result=open_result,
            evaluation=evaluation,
            checkpoint=None,
        )

    project.change(change)
    project.rewrite()
    return project.study


def without_documents(collection: Collection, ids: tuple[int, ...]) -> Collection:
    kept = np.flatnonzero(~np.isin(collection.documents.ids, ids))
    documents = _without_notes_on_missing_files(collection.documents, collection.documents.take(kept))
    # Names stay as they were, even if one was numbered to tell it from a document that is now gone.
    documents = replace(apply_roles(documents), given_names=documents.given_names)
    return replace(
        collection, documents=documents, stored_texts=[collection.stored_texts[row] for row in kept.tolist()]
    )


def _without_notes_on_missing_files(before: Documents, after: Documents) -> Documents:
    """The notes on a table of metadata name files, or quote the cells that do."""
    gone = FileIndex(list(before.sources_by_name.keys() - after.sources_by_name.keys()))

    def stays(note: Reason) -> bool:
        return not any(gone.named(str(note.values[part])) for part in ("name", "key") if part in note.values)

    sources = (replace(source, reading_notes=tuple(filter(stays, source.reading_notes))) for source in after.sources)
    return replace(after, sources=tuple(sources))


def _run_without(run: Run, ids: tuple[int, ...], similar: Stored[SavedCorpus] | None) -> Run:
    from topicstudio.models import warm  # It imports numba.

    entry = run.entry
    before = run.corpus
    is_removed = np.isin(run.result.scope.ids, ids)
    if not is_removed.any():
        return run
    removed = int(np.count_nonzero(before.document_tokens[is_removed]))
    if removed == before.modelled_documents:
        raise InputError(_("Run {run} has no other documents than these. Delete that run first.", run=run.id))
    scope = run.result.scope.take(np.flatnonzero(~is_removed))
    corpus, kept_words, kept_passages = corpus_without(before, is_removed)
    fit = warm.reduced(run.fit, kept_words, kept_passages, corpus.passages) if removed else run.fit
    topics = tuple(
        topic
        if all(word in corpus.word_ids for word in terms_in(topic.automatic_name))
        else replace(topic, automatic_name=default_name(corpus, fit, index))
        for index, topic in enumerate(run.topics)
    )
    placed = run.result.placed and run.result.placed.without(is_removed)
    result = Result(scope, corpus, fit, run.result.order, placed)
    clustering = entry.clustering.load(Clustering) if entry.clustering else None
    entry = replace(
        entry,
        topics=topics,
        corpus=store_corpus(scope, corpus, similar),
        fit=result.stored_fit(),
        clustering=Stored.of(clustering.without(is_removed, result.document_topics)) if clustering else None,
        evolutions=tuple(each.without(ids, corpus.word_ids) for each in entry.evolutions),
        removed_documents=entry.removed_documents + removed,
    )
    return Run(entry, result)


def _with_annotations_of(latest: RunEntry, rewritten: RunEntry) -> RunEntry:
    """The user may have typed on a run while it was being rewritten."""
    pairs = zip(latest.topics, rewritten.topics, strict=True)
    topics = tuple(replace(topic, automatic_name=other.automatic_name) for topic, other in pairs)
    kept = zip(latest.evolutions, rewritten.evolutions, strict=True)
    evolutions = tuple(replace(evolution, found=other.found) for evolution, other in kept)
    return replace(
        rewritten, topics=topics, name=latest.name, chosen_topics=latest.chosen_topics, evolutions=evolutions
    )


def _evaluation_without(evaluation: Evaluation, ids: tuple[int, ...]) -> Evaluation | None:
    rows = np.flatnonzero(~np.isin(evaluation.documents, ids))
    if not len(rows):
        return None
    return replace(
        evaluation,
        documents=evaluation.documents[rows],
        truth=evaluation.truth[rows],
        predictions=evaluation.predictions[:, rows],
        allocations=evaluation.allocations[rows],
        deciding_words=[evaluation.deciding_words[row] for row in rows.tolist()],
    )
