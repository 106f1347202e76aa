"""Change what the next run is trained on: its recipe, its documents, and the columns that are their text."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from topicstudio.messages import _
from topicstudio.project.matching import select
from topicstudio.project.preparation import corpus_of
from topicstudio.project.project import Project
from topicstudio.project.scope import BLANK, UNSELECTED, Scope
from topicstudio.project.selection import Selection
from topicstudio.project.study import Study
from topicstudio.project.view import Searchable
from topicstudio.reading.documents import Documents
from topicstudio.reading.texts import compose_texts
from topicstudio.steps import Stage, Steps
from topicstudio.text.corpus import Corpus
from topicstudio.text.keywords import with_keywords
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import Tokens, as_token, tokenise, trace


@dataclass(frozen=True)
class Prepared:
    tokens: Tokens
    scope: Scope
    corpus: Corpus

    def adopted_by(self, study: Study) -> Study:
        return replace(study, tokens=self.tokens, scope=self.scope, corpus=self.corpus)


def with_synonyms_whole(recipe: Recipe) -> Recipe:
    """A synonym that would be cut into pieces could never match, so it goes into the dictionary."""
    splitting = recipe.splitting
    known = set(splitting.dictionary)
    words = dict.fromkeys(word for group in recipe.synonyms for word in group if word not in known)
    cut = [word for word in words if trace(word, splitting).words != [as_token(word, splitting)]]
    return recipe.changed(dictionary=(*splitting.dictionary, *cut))


def prepare_texts(
    documents: Documents, stored_texts: list[str], scope: Scope, recipe: Recipe, threads: int | None = None
) -> Steps[Prepared]:
    """Tokenise the texts, find anew which documents the scope's selection holds, and filter the words."""
    recipe = with_synonyms_whole(recipe)
    texts = compose_texts(documents, stored_texts, scope.text_columns)
    tokens = with_keywords((yield from tokenise(texts, recipe.splitting, threads)), documents, recipe.splitting)
    yield Stage(_("Filtering words"))
    scope = scope.marked(BLANK, np.fromiter((not text for text in texts), np.bool_, len(texts)))
    scope = reselected(scope, documents, Searchable(tokens, recipe.splitting, documents.titles))
    return Prepared(tokens, scope, corpus_of(tokens, scope, recipe))


def reselected(scope: Scope, documents: Documents, searchable: Searchable) -> Scope:
    return scope.marked(UNSELECTED, ~select(documents, searchable, scope.selection))


def prepare(study: Study, recipe: Recipe, scope: Scope, threads: int | None = None) -> Steps[Prepared]:
    """Build the corpus of a recipe and a scope, without saving it. The texts are tokenised again only if needed."""
    recipe = with_synonyms_whole(recipe)
    if (recipe, scope.fingerprint, len(scope)) == (study.recipe, study.scope.fingerprint, len(study.scope)):
        return Prepared(study.tokens, scope, study.corpus)
    tokens = study.tokens
    if (recipe.splitting, scope.text_columns) != (study.recipe.splitting, study.scope.text_columns):
        texts = compose_texts(study.documents, study.texts.all(), scope.text_columns)
        tokens = yield from tokenise(texts, recipe.splitting, threads)
        tokens = with_keywords(tokens, study.documents, recipe.splitting)
    yield Stage(_("Filtering words"))
    return Prepared(tokens, scope, corpus_of(tokens, scope, recipe))


def adopt(project: Project, recipe: Recipe, scope: Scope, threads: int | None = None) -> Steps[Study]:
    prepared = yield from prepare(project.study, recipe, scope, threads)
    return project.commit(prepared.adopted_by)


def change_recipe(project: Project, change: Callable[[Recipe], Recipe], threads: int | None = None) -> Steps[Study]:
    study = project.study
    return (yield from adopt(project, change(study.recipe), study.scope, threads))


def select_for_training(project: Project, selection: Selection) -> Steps[Study]:
    """Let later runs be trained on the documents that meet these conditions, or on all if there are none."""
    study = project.study
    scope = reselected(replace(study.scope, selection=selection), study.documents, study.next_view.searchable)
    return (yield from adopt(project, study.recipe, scope))


def set_excluded(project: Project, ids: tuple[int, ...], excluded: bool) -> Steps[Study]:
    """Leave these documents out of later runs, or take them in again."""
    study = project.study
    return (yield from adopt(project, study.recipe, study.scope.excluding(ids, excluded)))
