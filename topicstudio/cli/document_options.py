"""Turn the options about columns, documents and runs into what the workflows take."""

import re
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from topicstudio.messages import InputError
from topicstudio.project import queries
from topicstudio.project.matching import find_field, read_condition
from topicstudio.project.run import Run
from topicstudio.project.selection import IdSet, SearchCondition, Selection, TopicCondition, split_condition
from topicstudio.project.study import Study
from topicstudio.reading.columns import TYPE_NAMES, folded
from topicstudio.reading.dates import DateChoices
from topicstudio.reading.documents import Documents
from topicstudio.reading.options import ReadingOptions, Roles
from topicstudio.workflows.load import Inputs

POINT_ONE_MONTHS = {"january": 1, "october": 10}


def given_roles(arguments: Namespace) -> Roles:
    columns = (arguments.label_column, arguments.date_column, arguments.id_column, arguments.title_column)
    return Roles(tuple(arguments.text_column), *columns)


def given_inputs(arguments: Namespace) -> Inputs:
    dates = DateChoices(arguments.date_order, arguments.earliest_year, POINT_ONE_MONTHS.get(arguments.point_one))
    options = ReadingOptions(
        given_roles(arguments),
        encoding=arguments.encoding,
        split=arguments.split,
        read_as=arguments.read_as,
        join_by=arguments.join_by,
        dates=dates,
    )
    return Inputs(arguments.inputs, options, getattr(arguments, "sample", None) or "en")


def with_given_types(arguments: Namespace, documents: Documents) -> Documents:
    types = dict(documents.chosen_types)
    for text in arguments.column_type:
        name, _equals, typed = text.rpartition("=")
        column_type = next((each for each in TYPE_NAMES if each == folded(typed)), None)
        if not name or not column_type:
            raise InputError(f"--column-type takes COLUMN=TYPE, where TYPE is one of: {', '.join(TYPE_NAMES)}.")
        field = find_field(documents, name.strip())
        if field not in documents.columns:
            raise InputError(f"“{name}” is not a column of a table. Choose from: {', '.join(documents.columns)}.")
        types[field] = column_type
    return documents if types == documents.chosen_types else replace(documents, chosen_types=types)


def given_run(arguments: Namespace, study: Study) -> Run:
    run = study.latest_run() if arguments.run is None else arguments.run
    if run is None:
        raise InputError(f"{arguments.project.name} has no run yet. Train a model first.")
    return study.load_run(run)


def given_selection(
    arguments: Namespace, documents: Documents, study: Study | None, topics_run: Callable[[], Run]
) -> Selection:
    """Return the conditions of all three options. A topic's number refers to the run that `topics_run` returns."""
    selection: Selection = ()
    kept = study.selections if study else {}
    for name in arguments.selection:
        if name not in kept:
            remedy = f"Choose from: {', '.join(kept)}." if kept else "Name one in the window, or use --where."
            raise InputError(f"The project has no selection named “{name}”. {remedy}")
        selection += kept[name]
    for text in arguments.where:
        name = folded(split_condition(text)[0])
        if name == ":topic" or (name == "topic" and name not in map(folded, documents.columns)):
            run = topics_run()
            assert study
            selection += (_topic_condition(study, run, text),)
        else:
            selection += (read_condition(documents, text),)
    if not all(query.strip() for query in arguments.search):
        raise InputError("--search needs a word to search for.")
    return selection + tuple(SearchCondition(query.strip()) for query in arguments.search)


def _topic_condition(study: Study, run: Run, text: str) -> TopicCondition:
    """Read "topic=3", "topic!=3" or "topic=3|5"."""
    _name, operator, rest = split_condition(text)
    indices = {str(topic.number): index for index, topic in enumerate(run.topics)}
    numbers = re.split(r"\s*\|\s*", folded(rest))
    if operator not in ("=", "!=") or not indices.keys() >= set(numbers):
        raise InputError(f"Write topic=N or topic!=N, where N is a topic of run {run.id}: {', '.join(indices)}.")
    view = study.opened(run).view
    first, *others = conditions = [queries.topic_condition(view, indices[number]) for number in numbers]
    ids = view.documents.ids
    members = IdSet.of(ids[np.any([each.members.holds(ids) for each in conditions], axis=0)])
    name = "; or topic ".join([first.name, *(f"{each.topic}: {each.name}" for each in others)])
    return TopicCondition(run.id, first.topic, name, members, negated=operator == "!=")
