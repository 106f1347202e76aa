"""Read files into a new study, or into an open project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from topicstudio.messages import InputError, _
from topicstudio.project.project import Project
from topicstudio.project.scope import Scope
from topicstudio.project.selection import Selection
from topicstudio.project.storage.texts import StoredTexts
from topicstudio.project.study import Provenance, Study
from topicstudio.reading.collect import read_collection
from topicstudio.reading.decoding import decode
from topicstudio.reading.documents import Collection, Source
from topicstudio.reading.entries import list_entries, read_file
from topicstudio.reading.ledger import Unreadable
from topicstudio.reading.options import ReadingOptions
from topicstudio.reading.samples import SAMPLES
from topicstudio.reading.texts import fingerprint, version_of
from topicstudio.steps import Stage, Steps
from topicstudio.text.recipe import Recipe
from topicstudio.text.segmenters import suited_segmenters
from topicstudio.workflows.preparing import prepare_texts

PREVIEW_BYTES = 3000


@dataclass(frozen=True)
class Inputs:
    paths: Sequence[Path] = ()
    options: ReadingOptions = ReadingOptions()
    sample: str = "en"  # This sample is read if there are no paths.
    added: tuple[Sequence[Path], ...] = ()  # Each later batch is read by itself, so that its files keep their names.

    @property
    def all_paths(self) -> list[Path]:
        return [path for paths in (self.paths, *self.added) for path in paths]


def read_inputs(inputs: Inputs) -> Steps[Collection]:
    yield Stage(_("Reading files"))
    collection = (
        (yield from read_collection(inputs.paths, inputs.options)) if inputs.paths else SAMPLES[inputs.sample]()
    )
    for paths in inputs.added:
        collection = yield from read_collection(paths, inputs.options, collection)
    return collection


def new_study(
    collection: Collection, recipe: Recipe, selection: Selection = (), threads: int | None = None
) -> Steps[Study]:
    """Return a study of input that has proved usable. Nothing is written yet."""
    documents = collection.documents
    scope = replace(Scope.whole(documents.ids), selection=selection)
    recipe = suited_to(documents.sources, recipe, is_alone=True)
    if "scripts" in recipe.splitting.rules:
        recipe = recipe.changed(segmenters=suited_segmenters(collection.stored_texts))
    try:
        prepared = yield from prepare_texts(documents, collection.stored_texts, scope, recipe, threads)
    except InputError as error:
        raise InputError(f"“{collection.name}”: {error}") from error
    yield Stage(_("Saving the project"))
    provenance = Provenance(collection.batches, fingerprint(collection), int(documents.ids[-1]) + 1)
    texts = StoredTexts.of(collection.stored_texts)
    return Study(collection.name, provenance, documents, texts, prepared.tokens, prepared.scope, prepared.corpus)


def create_project(path: Path, inputs: Inputs, recipe: Recipe | None = None) -> Steps[Project]:
    study = yield from new_study((yield from read_inputs(inputs)), recipe or Recipe())
    return Project.create(path, study)


def suited_to(sources: Sequence[Source], recipe: Recipe, is_alone: bool) -> Recipe:
    """Ready counts have no word order to find passages or phrases by. Alone, they are taken as they were prepared."""
    kinds = {source.kind for source in sources} - {"unreadable"}
    if "counts" in kinds:
        recipe = recipe.changed(chunk_words=recipe.chunk_words or 0)
        recipe = recipe.with_rules(("phrases", "complaints", "repeats"), are_on=False)
    if kinds != {"counts"} or not is_alone:
        return recipe
    return recipe.changed(
        min_documents=recipe.min_documents or 1,
        max_share=recipe.max_share or 1.0,
        languages=recipe.languages or (),
        drop_numbers=False,
        segmented=True,
    )


def add_documents(project: Project, inputs: Inputs) -> Steps[Study]:
    """Add more files, or a table of metadata for those that are there. Earlier runs keep their documents."""
    yield Stage(_("Reading files"))
    study = project.study
    known = study.provenance
    collection = yield from read_collection(inputs.paths, inputs.options, study.collection(), known.next_document)
    documents = collection.documents
    recipe = suited_to(documents.sources[len(study.documents.sources) :], study.recipe, is_alone=False)
    prepared = yield from prepare_texts(documents, collection.stored_texts, study.scope.extended(documents.ids), recipe)
    yield Stage(_("Saving the project"))
    provenance = replace(
        known,
        batches=collection.batches,
        fingerprint=fingerprint(collection, version_of(known.fingerprint)),
        next_document=max(known.next_document, int(documents.ids[-1]) + 1),
    )
    texts = StoredTexts.of(collection.stored_texts)
    return project.commit(
        lambda latest: replace(prepared.adopted_by(latest), provenance=provenance, documents=documents, texts=texts)
    )


def read_list(path: Path) -> str:
    """Return the text of a stop list, a dictionary or a list of synonyms."""
    try:
        return decode(read_file(path)).text
    except Unreadable as error:
        raise InputError(_("Cannot use {name}: {reason}.", name=path.name, reason=error.reason)) from error


def preview_encoding(inputs: Inputs, names: frozenset[str], encoding: str) -> str:
    """Return the start of the first of the named files, or of any file, as it would be read."""
    entries = (entry for paths in (inputs.paths, *inputs.added) for entry in list_entries(paths))
    entry = next((entry for entry in entries if not names or entry.name in names), None)
    try:
        return entry.load()[:PREVIEW_BYTES].decode(encoding, errors="replace") if entry else ""
    except Unreadable as error:
        return str(error.reason)
