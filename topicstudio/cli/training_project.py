"""Make or open the project that `train` and `sweep` work in. Nothing is written until all input has proved usable."""

from argparse import Namespace
from contextlib import ExitStack, closing
from dataclasses import asdict, replace
from functools import cache

from topicstudio.cli.console import say
from topicstudio.cli.document_options import given_inputs, given_selection, with_given_types
from topicstudio.cli.encoder_options import encoder_for_training
from topicstudio.cli.recipe_options import given_lists, revised_recipe
from topicstudio.files import check_writable
from topicstudio.messages import InputError
from topicstudio.models.fit import Settings
from topicstudio.models.registry import model_named
from topicstudio.presentation.wording.selections import describe_selection
from topicstudio.project.project import Project
from topicstudio.project.run import Run
from topicstudio.project.selection import TopicCondition
from topicstudio.project.study import Study
from topicstudio.project.view import Searchable
from topicstudio.reading.columns import folded
from topicstudio.reading.dates import DateChoices
from topicstudio.reading.documents import Collection, Documents, TextColumns
from topicstudio.reading.options import SINGLE_ROLES, ReadingOptions, Roles
from topicstudio.reading.texts import fingerprint, version_of
from topicstudio.steps import Steps
from topicstudio.text.recipe import Recipe
from topicstudio.workflows.columns import with_roles
from topicstudio.workflows.load import new_study, read_inputs
from topicstudio.workflows.model_input import training_input
from topicstudio.workflows.preparing import prepare, prepare_texts, reselected, with_synonyms_whole
from topicstudio.workflows.removal import without_documents
from topicstudio.workflows.themes import with_theme_phrases


def project_for_training(
    arguments: Namespace, settings: Settings, cleanup: ExitStack
) -> Steps[tuple[Project, Settings]]:
    """Return the project, ready to train as the options say, and the settings with their encoder.

    The project is closed together with `cleanup`.
    """
    output = arguments.output
    if (arguments.inputs and arguments.sample) or not (arguments.inputs or arguments.sample or output.exists()):
        raise InputError("Name the files or folders to read, or else give --sample.")
    lists = given_lists(arguments)
    fresh_recipe = with_theme_phrases(revised_recipe(arguments, lists, Recipe()), settings.themes)
    check_writable(output)
    if not output.exists():
        study = yield from _new_study(arguments, fresh_recipe)
        study, settings = yield from _ready(arguments, study, settings)
        return cleanup.enter_context(closing(Project.create(output, study))), settings
    project = cleanup.enter_context(closing(Project.open(output)))
    before = project.study
    recipe = with_theme_phrases(revised_recipe(arguments, lists, before.recipe), settings.themes)
    study = yield from _revised_study(arguments, before, recipe)
    study, settings = yield from _ready(arguments, study, settings)
    project.commit(lambda _latest: study)
    if recipe.changed(segmenters=()) != fresh_recipe:
        say("The project's word lists and recipe were kept. --reset-recipe starts afresh.")
    if before.scope.selection and not study.scope.selection:
        say(f"The earlier limit to some documents no longer applies: {describe_selection(before.scope.selection)}.")
    return project, settings


def _ready(arguments: Namespace, study: Study, settings: Settings) -> Steps[tuple[Study, Settings]]:
    """Check that the model can be trained, and only then get its encoder. The themes are kept for the window."""
    settings.check_size(training_input(study, study.corpus, settings)[0])
    if model_named(settings.model).needs_vectors:
        settings = replace(settings, encoder=(yield from encoder_for_training(arguments, study)))
    return study.with_choices(themes=settings.themes or study.choices.themes), settings


def _new_study(arguments: Namespace, recipe: Recipe) -> Steps[Study]:
    collection = yield from read_inputs(given_inputs(arguments))
    documents = with_given_types(arguments, collection.documents)
    selection = given_selection(arguments, documents, None, lambda: _run_of_topics(arguments, None))
    return (yield from new_study(replace(collection, documents=documents), recipe, selection, arguments.threads))


def _revised_study(arguments: Namespace, study: Study, recipe: Recipe) -> Steps[Study]:
    """Apply the options to an existing project. Its selection is replaced, and all else that is not named stays."""
    inputs = given_inputs(arguments)
    read = (yield from read_inputs(inputs)) if arguments.inputs or arguments.sample else None
    read = read and _as_in_project(read, study, arguments.output.name)
    documents, text_columns = _with_given_roles(study, inputs.options, read)
    documents = with_given_types(arguments, documents)
    selection = given_selection(arguments, documents, study, lambda: _run_of_topics(arguments, study))
    scope = replace(study.scope, selection=selection, text_columns=text_columns)
    if (with_synonyms_whole(recipe).splitting, text_columns) == (study.recipe.splitting, study.scope.text_columns):
        scope = reselected(scope, documents, Searchable(study.tokens, study.recipe.splitting, documents.titles))
        prepared = yield from prepare(study, recipe, scope, arguments.threads)
    else:
        prepared = yield from prepare_texts(documents, study.texts.all(), scope, recipe, arguments.threads)
    return replace(prepared.adopted_by(study), documents=documents)


def _as_in_project(read: Collection, study: Study, name: str) -> Collection:
    """Return what was read without the project's removed documents. Raise an error unless it is the same input."""
    known = study.provenance.fingerprint
    removed = tuple(each for removal in study.provenance.removals for each in removal)
    if removed and len(read.documents) == len(study.documents) + len(removed):
        read = without_documents(read, removed)
    # An early fingerprint covers only the texts, so those must be the columns that it was made of.
    pairs = list(zip(read.documents.tables, study.documents.tables, strict=False))
    as_first_read = {
        table.name: replace(table, roles=replace(table.roles, text=own.roles.text))
        for table, own in pairs
        if set(own.roles.text) <= set(table.header)
    }
    documents = replace(read.documents, sources=tuple((read.documents.sources_by_name | as_first_read).values()))
    is_same = fingerprint(replace(read, documents=documents), version_of(known)) == known
    if version_of(known) == 1 and all(table.roles.label == own.roles.label for table, own in pairs):
        is_same = is_same and _folded_labels(read.documents) == _folded_labels(study.documents)
    if not is_same:
        raise InputError(f"{name} holds other documents. Choose a new name for this project.")
    return read


def _folded_labels(documents: Documents) -> list[frozenset[str]]:
    return list(documents.labels.mapped(lambda labels: frozenset(map(folded, labels))))


def _with_given_roles(study: Study, options: ReadingOptions, read: Collection | None) -> tuple[Documents, TextColumns]:
    """Give each table the roles and the answers about dates that were named. The others stay as they are."""
    given = options.roles
    if (given, options.dates) == (Roles(), DateChoices()):
        return study.documents, study.scope.text_columns
    tables = study.documents.tables
    # Reading has matched the typed names with each table's own spelling of them.
    spelled = [table.roles for table in read.documents.tables] if read else []
    answers = {question: answer for question, answer in asdict(options.dates).items() if answer}
    roles = {}
    for table, own in zip(tables, spelled if len(spelled) == len(tables) else [given] * len(tables), strict=True):
        named = {role: getattr(own, role) for role in SINGLE_ROLES if getattr(given, role) is not None}
        is_joined_text = table.roles.text == (own.name("text"),)  # Early formats kept several text columns as one.
        text = table.roles.text if is_joined_text else own.text
        roles[table.name] = Roles(text if given.text and table.kind != "metadata" else (), **named)
    dates = {table.name: replace(table.date_choices, **answers) for table in tables}
    return with_roles(study.documents, study.scope.text_columns, cache(study.texts.all), roles, dates)


def _run_of_topics(arguments: Namespace, study: Study | None) -> Run:
    """Return the run that `topic=N` refers to. Subtopics are passed over, so that one topic can follow another."""
    if study and arguments.run is not None:
        return study.load_run(arguments.run)
    main_runs = {
        entry.id: entry
        for entry in (study.listed_runs if study else ())
        if not any(isinstance(each, TopicCondition) for each in entry.origin.selection)
    }
    run = study and (replace(study, runs=main_runs).latest_run() or study.latest_run())
    if not study or not run:
        raise InputError(f"{arguments.output.name} has no topics yet. Train a model first, and then choose a topic.")
    return study.load_run(run)
