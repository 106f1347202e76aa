"""Fix a run: train on from it with one change, as a new run. To undo a fix is to go back to its parent."""

from dataclasses import replace

import numpy as np

from topicstudio.analysis.topics.names import default_name, terms_in
from topicstudio.analysis.topics.words import top_words
from topicstudio.messages import InputError, _
from topicstudio.models.fit import Fit
from topicstudio.models.registry import model_named, train
from topicstudio.project.edits import Edit
from topicstudio.project.preparation import tokens_in
from topicstudio.project.project import Change, Project
from topicstudio.project.run import Result, Run, Topic
from topicstudio.project.study import Study
from topicstudio.steps import Stage, Steps
from topicstudio.text.corpus import Corpus, Passages
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import as_token
from topicstudio.text.vocabulary import Census
from topicstudio.workflows import annotations
from topicstudio.workflows.model_input import result_of, with_themes_and_vectors
from topicstudio.workflows.preparing import Prepared, prepare
from topicstudio.workflows.runs import add_run, loaded

# These are just enough to settle. More would let topics wander, and would pull apart two that the user has merged.
TOPIC_ITERATIONS = {"merge": 3, "split": 36}
WORD_ITERATIONS = 18
NAME_WORDS = 30  # An automatic name is outdated when most of it has left this many top words.


def edit_run(project: Project, parent: Run, edit: Edit, threads: int | None = None) -> Steps[Run]:
    """Later runs get the change too, unless the project's recipe has gone its own way since the parent was trained."""
    yield Stage(_("Starting"))
    project.check_writable()
    model_named(parent.settings.model).check_fix(bool(edit.topics))
    from topicstudio.models import warm  # It imports numba.

    study = project.study
    scope = parent.result.scope
    corpus = parent.corpus
    order = parent.result.order
    follow: Change | None = None
    if edit.topics:
        passages = yield from with_themes_and_vectors(project, scope, corpus, corpus.passages, parent.settings, threads)
        start, numbers = _with_other_topics(parent, passages, edit)
    else:
        prepared = yield from prepare(study, edit.applied_to(corpus), scope.excluding(edit.documents), threads)
        if not _loses_placed_documents(parent.result, prepared):
            _check_effect(edit, corpus, prepared)
        start = warm.on_corpus(parent.fit, corpus, prepared.corpus)
        numbers = [topic.number for topic in parent.topics]
        follow = yield from _following(study, corpus.recipe, prepared, edit, threads)
        scope = prepared.scope
        corpus = prepared.corpus
        passages = yield from with_themes_and_vectors(project, scope, corpus, corpus.passages, parent.settings, threads)
    if parent.classes:  # Such a model keeps each class's topics together.
        start = start.reordered(np.argsort(order))
        settings = parent.settings
    else:
        order = np.arange(len(numbers))
        settings = replace(parent.settings, topics=len(numbers))
    afresh = study.lineage(parent.id)[0].iterations
    start = warm.restarted(start, max(min(TOPIC_ITERATIONS.get(edit.kind, WORD_ITERATIONS), afresh // 8), 1))
    fit = (yield from train(passages, settings, threads, start)).reordered(order)
    yield Stage(_("Saving the run"))
    names = _automatic_names(parent, edit, numbers, corpus, fit)
    result = result_of(project.study, scope, corpus, settings, fit, order, threads)
    return add_run(
        project,
        study,
        result,
        settings,
        lambda latest: _topics(latest.runs[parent.id].topics, edit, names),
        parent,
        edit,
        follow,
    )


def edit_words(project: Project, edit: Edit) -> Steps[Study]:
    """Change the recipe for later runs, without training. What a fix would refuse is refused here too."""
    study = project.study
    prepared = yield from prepare(study, edit.applied_to(study.corpus), study.scope)
    _check_effect(edit, study.corpus, prepared)
    return project.commit(prepared.adopted_by)


def set_undone(project: Project, child: int, undone: bool) -> Steps[Run]:
    """Undo or redo the fix that made a run, and open the run that this leads to. An undone run stays in the project."""
    study = project.study
    edit = study.runs[child].edit
    parent = study.runs[child].parent
    assert edit
    assert parent
    left, shown = (child, parent) if undone else (parent, child)
    run = loaded(study, shown)
    follow = None
    if not edit.topics:
        recipe = run.corpus.recipe if study.recipe == study.runs[left].origin.recipe else study.recipe
        follow = (yield from prepare(study, recipe, study.scope.excluding(edit.documents, not undone))).adopted_by

    def change(latest: Study) -> Study:
        topics = annotations.filled_in(latest.runs[shown].topics, latest.runs[left].topics, edit.topics)
        latest = latest.with_run(shown, topics=topics).with_run(child, undone=undone).opened(run)
        return follow(latest) if follow else latest

    return Run(project.commit(change).runs[shown], run.result)


def split_edit(study: Study, run: int, topic: int) -> Edit:
    """The new half gets a number that no topic of this run's line has had."""
    used = (each.number for entry in study.lineage(run) for each in entry.topics)
    return Edit("split", topics=(topic, max(used) + 1))


def _following(study: Study, before: Recipe, reached: Prepared, edit: Edit, threads: int | None) -> Steps[Change]:
    """Return the change by which the project's own recipe and exclusions follow a fix."""
    recipe = reached.corpus.recipe if study.recipe == before else study.recipe
    scope = study.scope.excluding(edit.documents)
    # The fix has already found the tokens of its recipe, and often the very corpus that is wanted.
    same_text = scope.text_columns == reached.scope.text_columns
    base = reached.adopted_by(study) if recipe == reached.corpus.recipe and same_text else study
    return (yield from prepare(base, recipe, scope, threads)).adopted_by


def _with_other_topics(parent: Run, passages: Passages, edit: Edit) -> tuple[Fit, list[int]]:
    from topicstudio.models import warm

    numbers = [topic.number for topic in parent.topics]
    first, second = edit.topics
    if first not in numbers or first == second or (second in numbers) != (edit.kind == "merge"):
        raise InputError(_("Cannot {edit}: this run has other topics.", edit=edit))
    if edit.kind == "merge":
        fit = warm.merged(parent.fit, numbers.index(first), numbers.index(second))
        numbers.remove(second)
    else:
        fit = warm.split(parent.fit, passages, numbers.index(first), parent.settings.seed)
        numbers.append(second)
    if not parent.settings.optimise_priors:
        fit = replace(fit, alpha=np.full(len(numbers), parent.fit.alpha[0]))
    return fit, numbers


def _loses_placed_documents(result: Result, prepared: Prepared) -> bool:
    """Such documents have topics by their meaning, so excluding them has an effect although no word is lost."""
    return result.placed is not None and not prepared.scope.included[result.placed.documents].all()


def _check_effect(edit: Edit, before: Corpus, prepared: Prepared) -> None:
    """Refuse a fix that changes nothing, and a phrase or a synonym that would only take its words away."""
    after = prepared.corpus
    if edit.kind in ("phrase", "synonym") and after.encode([as_token(edit.words[0], after.recipe.splitting)])[0] < 0:
        reason = Census(tokens_in(prepared.tokens, prepared.scope), after.recipe).explain(edit.words[0])
    elif before.vocabulary == after.vocabulary and np.array_equal(before.word_counts, after.word_counts):
        reason = _("That would change nothing.")
    else:
        return
    raise InputError(_("Cannot {edit}. {reason}", edit=edit, reason=reason))


def _automatic_names(parent: Run, edit: Edit, numbers: list[int], corpus: Corpus, fit: Fit) -> dict[int, str]:
    """An automatic name stays unless its topic was merged or split, or no longer has its words near the top."""
    earlier = {topic.number: topic.automatic_name for topic in parent.topics if topic.number not in edit.topics}
    names = {}
    for index, number in enumerate(numbers):
        words = terms_in(earlier.get(number, ""))
        top = dict(top_words(corpus, fit, index, NAME_WORDS))
        fits = all(word in corpus.word_ids for word in words) and 2 * sum(word in top for word in words) > len(words)
        names[number] = earlier[number] if fits else default_name(corpus, fit, index)
    return names


def _topics(earlier: tuple[Topic, ...], edit: Edit, names: dict[int, str]) -> tuple[Topic, ...]:
    topics = {topic.number: topic for topic in earlier}
    if edit.kind == "merge":
        kept, absorbed = edit.topics
        topics[kept] = annotations.merged(topics[kept], topics[absorbed])
    return tuple(replace(topics.get(number, Topic(number, "")), automatic_name=name) for number, name in names.items())
