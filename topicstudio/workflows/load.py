"""Files to a project, and a project back into memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from topicstudio.corpus.decoding import decode_file
from topicstudio.corpus.documents import Collection, ReadingOptions
from topicstudio.corpus.ledger import Unreadable
from topicstudio.corpus.reading import read_collection
from topicstudio.corpus.samples import state_of_the_union
from topicstudio.messages import InputError, _
from topicstudio.project.store import Project
from topicstudio.project.study import Study
from topicstudio.steps import Stage, Steps
from topicstudio.text.corpus import Corpus, build_corpus
from topicstudio.text.recipe import Recipe, split_words
from topicstudio.text.tokens import Tokens, tokenise


@dataclass(frozen=True)
class Inputs:
    paths: Sequence[Path] = ()  # none: the sample
    options: ReadingOptions = ReadingOptions()


@dataclass(frozen=True)
class Prepared:
    """Input that is known to be usable. Nothing has been written yet."""

    collection: Collection
    tokens: Tokens
    corpus: Corpus


def prepare(inputs: Inputs, recipe: Recipe, threads: int | None = None) -> Steps[Prepared]:
    yield Stage(_("Reading files"))
    collection = (yield from read_collection(inputs.paths, inputs.options)) if inputs.paths else state_of_the_union()
    tokens = yield from tokenise(collection.texts, threads)
    yield Stage(_("Filtering words"))
    try:
        return Prepared(collection, tokens, build_corpus(tokens, recipe))
    except InputError as error:
        raise InputError(f"“{collection.name}”: {error}") from error


def create_study(path: Path, prepared: Prepared) -> Steps[Study]:
    yield Stage(_("Saving the project"))
    collection = prepared.collection
    project = Project.create(path, collection, prepared.tokens, prepared.corpus.recipe)
    return Study(project, collection.name, collection.documents, collection.sources, prepared.corpus)


def open_study(path: Path) -> Study:
    project = Project(path)
    corpus = build_corpus(project.tokens(), project.recipe())
    return Study(project, project.name(), project.documents(), project.sources(), corpus, tuple(project.runs()))


def change_recipe(study: Study, recipe: Recipe) -> Steps[Study]:
    yield Stage(_("Filtering words"))
    corpus = build_corpus(study.project.tokens(), recipe)
    study.project.set_recipe(recipe)
    return replace(study, corpus=corpus)


def read_word_list(path: Path) -> tuple[str, ...]:
    try:
        return split_words("".join(decode_file(path).lines))
    except Unreadable as error:
        raise InputError(_("Cannot use {name}: {reason}.", name=path.name, reason=error.reason)) from error
