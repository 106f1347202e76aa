import shutil
import sqlite3
from contextlib import closing
from dataclasses import asdict, replace

import numpy as np
import pytest

from topicstudio.messages import InputError
from topicstudio.models.fit import Settings
from topicstudio.project import records
from topicstudio.project.run import Topic
from topicstudio.steps import finish
from topicstudio.text.recipe import Recipe
from topicstudio.workflows.analyse import clustering_of, evaluate, recluster
from topicstudio.workflows.load import change_recipe, open_study
from topicstudio.workflows.train import continue_run, train_run


def test_a_project_is_one_file_that_reopens_whole_without_its_sources(folder, trained, monkeypatch):
    monkeypatch.setattr(records, "CHUNK_BYTES", 1001)
    (folder / "empty.txt").write_text("")
    text = (folder / "经济" / "35.txt").read_text(encoding="utf-8")
    study, run = trained(folder, Recipe(stop_words=("keel",)))
    shutil.rmtree(folder)
    reopened = open_study(study.project.path)
    assert list(folder.parent.iterdir()) == [study.project.path]
    assert (reopened.documents, reopened.sources, reopened.project.text(36)) == (study.documents, study.sources, text)
    np.testing.assert_equal(asdict(reopened.corpus), asdict(study.corpus))
    np.testing.assert_equal(asdict(reopened.project.run(1)), asdict(run))


def test_a_run_stopped_while_averaging_goes_on_from_the_file(folder, trained):
    study, whole = trained(folder, iterations=100)
    steps = train_run(study, whole.settings)
    stopped = finish(steps, lambda progress: getattr(progress, "iteration", 0) == 90)
    assert open_study(study.project.path).latest_run() == whole.number
    study.project.annotate(stopped.number, (Topic(2, "Mine"),))
    child = finish(continue_run(study, study.project.run(stopped.number)))
    assert (child.number, child.parent, child.topics[1].name) == (3, 2, "Mine")
    assert np.array_equal(child.order, stopped.order)
    assert np.array_equal(child.fit.topic_word[np.argsort(child.order)], whole.fit.topic_word[np.argsort(whole.order)])


def test_a_run_keeps_its_recipe_when_the_projects_changes(folder, trained):
    study, _ = trained(folder)
    finish(change_recipe(study, Recipe(stop_words=("keel",))))
    with pytest.raises(InputError):
        finish(change_recipe(study, Recipe(min_documents=999)))
    reopened = open_study(study.project.path)
    assert "keel" not in reopened.corpus.vocabulary
    assert "keel" in reopened.project.run(1).corpus.vocabulary


def test_a_failed_save_leaves_no_trace(folder, trained):
    study, run = trained(folder)
    before = study.project.path.read_bytes()
    with pytest.raises(sqlite3.IntegrityError):
        study.project.add_run(replace(run, settings=Settings(), topics=run.topics[:1] * 3))
    assert study.project.path.read_bytes() == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("PRAGMA user_version = 99", "newer"),
        ("PRAGMA application_id = 1", "not a Topic Studio project"),
        (lambda data: b"plain words" * 99, "not a Topic Studio project"),
        (lambda data: data[: len(data) // 2], "damaged"),
    ],
)
def test_a_file_that_cannot_be_opened_is_explained_and_left_alone(folder, trained, damage, message):
    path = trained(folder)[0].project.path
    if isinstance(damage, str):
        with closing(sqlite3.connect(path)) as connection:
            connection.execute(damage)
    else:
        path.write_bytes(damage(path.read_bytes()))
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        open_study(path)
    assert path.read_bytes() == before


def test_changes_made_while_a_model_trains_are_kept(folder, trained):
    study, first = trained(folder)
    for steps in (train_run(study, first.settings), continue_run(study, first)):
        next(steps)
        finish(change_recipe(study, Recipe(stop_words=("keel",))))
        study.project.annotate(first.number, (Topic(1, "Mine"),))
        last = finish(steps)
    assert (open_study(study.project.path).corpus.recipe.stop_words, last.topics[0].name) == (("keel",), "Mine")


def test_a_labelled_run_its_clusters_and_the_cross_validation_reopen_whole(folder, trained):
    study, run = trained(folder, model="labeled")
    kept = run, finish(recluster(study, run, 2)), finish(evaluate(study, 1, baselines=False))
    found = study.project.run(1), clustering_of(study, run), study.project.evaluation()
    np.testing.assert_equal(list(map(asdict, found)), list(map(asdict, kept)))
