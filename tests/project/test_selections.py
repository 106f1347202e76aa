"""Columns, their types and roles, conditions on them, and groups by them."""

import operator
from calendar import monthrange
from dataclasses import replace
from datetime import datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import samples
from tests.project.snapshots import plain, saved, type_on
from topicstudio.messages import InputError
from topicstudio.models.fit import Settings
from topicstudio.project import queries, trends
from topicstudio.project.grouping import group_by
from topicstudio.project.matching import meets, read_condition
from topicstudio.project.project import Project
from topicstudio.project.selection import LABEL, ColumnCondition, SearchCondition
from topicstudio.reading.assembly import Assembly
from topicstudio.reading.documents import Source
from topicstudio.reading.options import Roles
from topicstudio.reading.tables import Table
from topicstudio.steps import finish
from topicstudio.workflows.columns import change_roles, set_column_types
from topicstudio.workflows.preparing import select_for_training
from topicstudio.workflows.train import train_run

COMPARE = {"=": operator.eq, ">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
operators = st.sampled_from([*COMPARE, "!="])


def documents_with(cells, column_type=None, name="x"):
    table = Table(("text", name), [{"text": "fog", name: cell} for cell in cells])
    assembly = Assembly()
    assembly.add_table(Source("t", "table", (), table.header, Roles(("text",))), table, "", "")
    return replace(assembly.collection("t").documents, chosen_types={name: column_type} if column_type else {})


def found(documents, comparison, *values):
    return meets(documents, ColumnCondition("x", comparison, values)).tolist()


numbers = st.integers(-8, 8).map(lambda halves: halves / 2)


@given(st.lists(numbers | st.none(), min_size=1), operators, numbers, st.sampled_from(["{}", "{:g}", "${:.2f}"]))
def test_numbers_are_compared_as_numbers(cells, comparison, value, spelling):
    documents = documents_with(["" if cell is None else spelling.format(cell) for cell in cells], "number")
    holds = [cell is not None and COMPARE.get(comparison, operator.eq)(cell, value) for cell in cells]
    assert found(documents, comparison, str(value)) == [each != (comparison == "!=") for each in holds]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "(3.25)", "3-", "#DIV/0!"], [1234.5, -3.25, -3, np.nan]),
        (["1.234,5", "12.000", "50 %"], [1234.5, 12000, 50]),
        (["1.500", "-", "2019-03", "1 000"], [1.5, np.nan, np.nan, 1000]),
    ],
)
def test_numbers_are_read_as_people_write_them(cells, expected):
    np.testing.assert_equal(documents_with(cells).columns["x"].numbers, expected)


words = st.sampled_from(["", "Delta", "DELTA", "Ｄelta", "del", "联合", "a\0b"])


@given(st.lists(words, min_size=1), st.booleans(), st.lists(words, min_size=1))
def test_a_category_matches_any_of_the_values_in_any_case(cells, negated, values):
    def plainly(word):
        return word.replace("Ｄ", "D").lower()

    expected = [(plainly(cell) in map(plainly, values)) != negated for cell in cells]
    assert found(documents_with(cells, "category"), "!=" if negated else "=", *values) == expected


@st.composite
def spans(draw):
    """A date as it is written, with its first and its last moment."""
    year, month, day, hour = (draw(st.sampled_from(each)) for each in ((2018, 2019), (1, 12), (1, 31), (0, 23)))
    exact = datetime(year, month, day, hour)
    month_end = datetime(year, month, monthrange(year, month)[1], 23, 59)
    choices = [
        (f"{year}", datetime(year, 1, 1), datetime(year, 12, 31, 23, 59)),
        (f"{exact:%Y-%m}", datetime(year, month, 1), month_end),
        (f"{exact:%Y-%m-%d}", exact.replace(hour=0), exact.replace(hour=23, minute=59)),
        (f"{exact:%Y-%m-%d %H:%M}", exact, exact),
    ]
    return draw(st.sampled_from(choices))


@given(st.lists(spans(), min_size=1), operators, spans())
def test_a_date_meets_a_condition_if_its_whole_span_does(cells, comparison, wanted):
    text, start, end = wanted

    def holds(first, last):
        inside, before, after = start <= first and last <= end, last < start, first > end
        return {"=": inside, "!=": not inside, "<": before, ">": after, "<=": before or inside, ">=": after or inside}

    documents = documents_with([*(cell for cell, _first, _last in cells), ""], "date")
    expected = [holds(first, last)[comparison] for _cell, first, last in cells]
    assert found(documents, comparison, text) == [*expected, comparison == "!="]


@pytest.mark.parametrize(
    ("cells", "text", "message"),
    [
        (["a"], "y=a", "no column “y”"),
        (["a"], "x=b", "No document has “b”"),
        (["a"], "x>=a", "not a number"),
        (["1"], "x>=", "nothing to compare"),
        (["2019-03-05"], "x<=01/02/2019", "not a clear date"),
        (["a"], "x", "not a condition"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(cells, text, message):
    with pytest.raises(InputError, match=message):
        read_condition(documents_with(cells), text)


@pytest.mark.parametrize(
    ("name", "cell", "column_type", "is_group"),
    [
        ("day", lambda row: str(row * 7 % 366), "number", True),
        ("price", lambda row: f"{row},5 €" if row % 9 else "NA", "number", True),
        ("row", str, "id", False),
        ("tweet", lambda row: str(570_306_133_677_760_513 + row), "id", False),
        ("postcode", lambda row: f"0{row % 7}100", "category", True),
        ("created", lambda row: f"{row % 28 + 1}-02-2015 11:{row % 60:02}", "date", True),
        ("省份", lambda row: ("北京", "上海")[row % 2], "category", True),
        ("remark", lambda row: f"the {row}th remark", "text", False),
        ("wave", lambda _row: "1", "number", False),
    ],
)
def test_types_are_guessed(name, cell, column_type, is_group):
    column = documents_with(map(cell, range(200)), name=name).columns[name]
    assert (column.type, column.is_groupable) == (column_type, is_group)


@given(st.lists(st.floats(-1e9, 1e9).map(lambda number: round(number, 6)) | st.integers(0, 30), min_size=1))
def test_every_number_is_in_one_group_and_the_groups_ascend(values):
    documents = documents_with([*(f"{value:f}" for value in values), "over 65", "NA"], "number")
    groups = group_by(documents, "x", np.ones(len(documents), bool))
    assert sorted(np.concatenate(groups.members)) == list(range(len(values) + 1))
    assert (len(set(groups.names)), groups.names[-1]) == (len(groups.members), "over 65")
    inside = [[values[position] for position in members] for members in groups.members[:-1]]
    assert all(max(inside[group - 1]) < min(inside[group]) for group in range(1, len(inside)))


@pytest.fixture
def reopened(trained, tmp_path):
    """A project whose source is gone, and in which only the text column has a role."""
    texts = list(samples.texts())
    rows = [
        [text, subject, f"2019-03-{number % 28 + 1:02} 14:30", number * 5 % 36 + 2, texts[-1 - number][1], "same"]
        for number, (subject, text) in enumerate(texts)
    ]
    table = samples.write_table(tmp_path / "t.csv", ["text", "kind", "when", "age", "reply", "constant"], rows)
    project = trained(table)[0]
    finish(change_roles(project, {"t.csv": Roles(date="")}))
    type_on(project, 1, 1, given_name="Mine")
    table.unlink()
    project = Project.open(project.path)
    project.load_open_run()
    return project


def test_roles_and_types_change_after_reopening_and_the_run_stays(reopened):
    before = plain(reopened.study.run)
    assert trends.fields(reopened.study.view) == ["kind", "when", "age"]
    by_age = queries.list_documents(reopened.study.view, queries.Listing(order="age"))
    assert [number * 5 % 36 for number in by_age] == list(range(36))
    finish(change_roles(reopened, {"t.csv": Roles(label="kind", date="when", title="text")}))
    finish(set_column_types(reopened, {"age": "id"}))
    study = saved(reopened)
    documents = study.documents
    assert (documents.labels[0], documents.dates[0]) == (("garden",), "2019-03-01T14:30:00")
    assert documents.titles[0] == study.texts[0]
    assert (trends.fields(study.view), plain(study.load_run(1))) == ([LABEL], before)


def test_another_text_column_is_for_later_runs_only(reopened):
    first = reopened.study.view.text(0)
    finish(change_roles(reopened, {"t.csv": Roles(("reply",))}))
    assert reopened.study.view.text(0) == first
    run = finish(train_run(Project.open(reopened.path), Settings(topics=3)))
    assert saved(reopened).view.text(35) == first
    assert run.top_words(run.document_topics[35].argmax(), 1)[0][0] in samples.SUBJECTS["garden"]


def test_training_on_a_selection_sees_only_its_documents(reopened):
    selection = read_condition(reopened.study.documents, "KIND!=sea"), SearchCondition("NOT 银行")
    finish(select_for_training(reopened, selection))
    run = finish(train_run(reopened, Settings(topics=1)))
    assert set(run.corpus.vocabulary) == set(samples.SUBJECTS["garden"])
    assert [reason.code for reason, _positions in reopened.study.view.ledger()] == ["unselected"]
    assert run.document_topics[:, 0].tolist() == [1] * 12 + [0] * 24
