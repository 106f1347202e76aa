import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from tests import samples
from tests.simulated_evolution import write_dated
from topicstudio.cli import main
from topicstudio.project.project import Project
from topicstudio.steps import finish
from topicstudio.workflows.annotations import annotated
from topicstudio.workflows.evolution import with_name
from topicstudio.workflows.removal import remove_documents


def run(*arguments):
    return main([str(each) for each in arguments])


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dated")
    table = write_dated(folder / "dated.csv", documents=200, length=50, words="flat")
    assert run("train", table, "-o", folder / "p.topics", "-k", 12) == 0
    return folder


@pytest.fixture
def project(original, tmp_path):
    return Path(shutil.copy(original / "p.topics", tmp_path))


def tables_from(command, project, *options, folder="out"):
    assert run(command, project, "-o", project.with_name(folder), *options) == 0
    return {path.stem: samples.read_table(path) for path in project.with_name(folder).glob("stage*.csv")}


def change(path, work):
    with closing(Project.open(path)) as project:
        project.load_open_run()
        work(project, project.study.run.entry.evolution)


def test_the_tables_have_the_planted_events_in_the_proposed_stages(project):
    tables = tables_from("evolve", project, "--changing-stages", 3, "--figure", "svg")
    topics = tables["stage_topics"]
    assert [(row["period"], row["documents"]) for row in tables["stages"]] == [
        (f"20{each}0–20{each}9", "200") for each in "012"
    ]
    assert list(topics[0])[:7] == ["stage", "topic", "name", "share", "top_words", "origin", "fate"]
    assert Counter(row["origin"] for row in topics) == {"first": 8, "new": 1, "split": 2, "merged": 1, "continued": 14}
    assert Counter(row["fate"] for row in topics) == {"last": 8, "ends": 1, "splits": 1, "merges": 2, "continues": 14}
    assert list(tables["stage_links"][0]) == ["from_stage", "from_topic", "to_stage", "to_topic", "similarity"]
    assert len(tables["stage_similarities"]) == 8 * 10 + 10 * 8
    assert [row for row in tables["stage_similarities"] if row.pop("linked") == "1"] == tables["stage_links"]
    assert (project.with_name("out") / "evolution.svg").stat().st_size


def test_strength_is_the_mean_of_the_documents_shares(project):
    strength = tables_from("evolve", project, "--stages", "2010,2020")["stage_strength"]
    tables_from("export", project)
    documents = samples.read_table(project.with_name("out") / "documents.csv")[200:400]
    for row in strength[12:24]:
        mean = sum(float(document[f"topic_{row['run_topic']}"]) for document in documents) / 200
        assert (float(row["share"]), row["hot"]) == (pytest.approx(mean, abs=1e-5), str(int(mean > 1 / 12)))


def test_options_choose_the_numbers_the_documents_and_the_threshold(project):
    tables = tables_from("evolve", project, "--stages", 2010, "-k", "3,5", "--where", "source=a", "--threshold", 1)
    assert [(row["documents"], row["topics"]) for row in tables["stages"]] == [("100", "3"), ("200", "5")]
    assert tables["stage_links"] == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--stages", "2010,2300"], "2300– is too thin"),
        (["--stages", "2001", "-k", 30], "2000 is too thin to model: it has 1,000"),
        (["--stages", "2000"], "one stage"),
        (["--stages", "then"], "first year"),
        (["--stages", "2010", "-k", "3,4,5"], "for all 2 stages"),
        (["-k", "0"], "from 1 to 200"),
        (["--threshold", "nan"], "above 0"),
        (["--where", "year>=3000"], "meets the conditions"),
    ],
)
def test_bad_stages_are_refused_by_name_and_nothing_is_written(project, capsys, options, cause):
    assert run("evolve", project, "-o", project.with_name("out"), *options) != 0
    assert cause in capsys.readouterr().err
    assert not project.with_name("out").exists()


def test_a_file_of_the_users_is_not_replaced(project):
    own = project.with_name("out") / "stage_links.csv"
    own.parent.mkdir()
    own.write_text("mine")
    assert run("evolve", project, "-o", own.parent) != 0
    assert [path.read_text() for path in own.parent.iterdir()] == ["mine"]


def test_names_reach_the_report_and_survive_other_stages_a_removal_and_a_replay(original, project):
    first = tables_from("evolve", project, "--stages", "2010,2020", "--threshold", 0.4)
    matched = next(row for row in first["stage_topics"][1:] if row["run_topic"])

    def name_topics(opened, kept):
        opened.commit(lambda study: with_name(study, 1, kept.plan, (0, 0), "<b>Mine"))
        opened.commit(lambda study: annotated(study, 1, int(matched["run_topic"]), given_name="Of the run"))

    change(project, name_topics)
    tables_from("evolve", project, "--stages", 2015)
    names = [row["name"] for row in tables_from("evolve", project, "--stages", "2000-2009,2020")["stage_topics"]]
    assert (names[0], names[int(matched["topic"]) - 1]) == ("<b>Mine", "Of the run")

    change(project, lambda opened, kept: finish(remove_documents(opened, (kept.topic((0, 0)).sources[0].document,))))
    change(project, lambda _opened, kept: names.append(len(kept.topic((0, 0)).sources)))
    assert names[-1] == 4
    exported = tables_from("export", project, folder="tables")
    again = project.with_name("again.topics")
    assert run("replay", project.with_name("tables") / "settings.json", original / "dated.csv", "-o", again) == 0
    assert tables_from("export", again, folder="replayed") == exported
    assert exported["stage_links"] == first["stage_links"]

    assert run("export", project, "-o", project.with_name("r.html"), "--sections", "evolution") == 0
    page = project.with_name("r.html").read_text(encoding="utf-8")
    assert all(part in page for part in ["1.1 &lt;b&gt;Mine", "at least 0.40", "cosine", "Topic strength by stage"])
    assert tables_from("export", project, "--no-text", folder="confidential") == {}
    assert "Mine" not in (project.with_name("confidential") / "settings.json").read_text(encoding="utf-8")
