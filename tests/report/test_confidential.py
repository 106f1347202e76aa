"""Secrets are planted in a project, and sought in every byte of its confidential exports."""

import json
import re
import zipfile
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from zlib import decompress, error

import numpy as np
import pypdfium2
import pytest

from tests import samples
from topicstudio.cli import main
from topicstudio.models.fit import Settings
from topicstudio.project import queries
from topicstudio.project.edits import Edit
from topicstudio.project.project import Project
from topicstudio.project.selection import ColumnCondition, SearchCondition
from topicstudio.reading.options import ReadingOptions, Roles
from topicstudio.report.subject import Options
from topicstudio.steps import finish
from topicstudio.text.recipe import Recipe
from topicstudio.workflows.annotations import annotated
from topicstudio.workflows.edit import edit_run
from topicstudio.workflows.export import export
from topicstudio.workflows.load import Inputs, create_project
from topicstudio.workflows.preparing import select_for_training, set_excluded
from topicstudio.workflows.runs import open_run
from topicstudio.workflows.train import train_run

# Every secret has "qzx" or "魑魅" in it.
SECRET = re.compile("qzx|魑魅", re.IGNORECASE)
LISTS = {
    "stop-words": "Qzxstop qzxabsent",
    "keep-words": "qzxkept",
    "dictionary": "qzxterm one\n魑魅魍魉",
    "synonyms": "qzxhead, qzxsame",
}
COLUMNS = "--text-column qzxbody --label-column qzxkind --date-column qzxwhen"
WORD_LISTS = " ".join(f"--{option} {option}.txt" for option in LISTS)
RULES_OFF = "--rules-off repeats,phrases"  # They would take away the secrets, which are planted in a row.
FIXES = [Edit("stop", ("qzxname",)), Edit("synonym", ("qzxcar", "qzxauto")), Edit("phrase", ("qzxsea qzxlevel",))]


def run(line):
    return main(line.split())


def unpacked(path):
    """Return all that can be read out of a file or a folder."""
    if path.is_dir():
        return "\n".join(each.name + unpacked(each) for each in path.iterdir())
    parts = [path.read_bytes()]
    text = ""
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            parts = [archive.comment, *(archive.read(name) for name in archive.namelist() if "media/" not in name)]
    elif path.suffix == ".pdf":
        with pypdfium2.PdfDocument(path) as pdf:
            text = " ".join(page.get_textpage().get_text_range() for page in pdf) + str(pdf.get_metadata_dict())
        parts = re.split(rb"(?s)stream\n(.*?)\nendstream", parts[0])
        for place, part in enumerate(parts):
            with suppress(error):
                parts[place] = decompress(part)
    encodings = ("utf-8", "utf-32-le") if path.suffix == ".npz" else ("utf-8",)
    return text + "\n".join(part.decode(encoding, "ignore") for part in parts for encoding in encodings)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def project():
    """The secrets are frequent enough to be top words, and to be in the topics' automatic names."""
    listed = "qzxstop qzxstop-jones qzxkept qzxterm one 魑魅魍魉 qzxsame qzxname qzxcar qzxauto qzxsea qzxlevel "
    rows = [
        [f"{text} {listed * 12 * (subject == 'sea')} {'qzxrare ' * 90 * (number < 2)}", f"qzx {subject}", 2001 + number]
        for number, (subject, text) in enumerate(samples.texts())
    ]
    for row in rows[:3]:
        row[0] += " thrice"
    Path("qzxdata").mkdir()
    samples.write_table(Path("qzxdata/qzxtable.csv"), ["qzxbody", "qzxkind", "qzxwhen"], rows)
    samples.write_table(Path("qzxdata/qzxother.csv"), ["qzxcolumn"], [["qzxcell"]])
    Path("qzxdata/qzxfile.docx").write_text("damaged")
    for option, words in LISTS.items():
        Path(f"{option}.txt").write_text(words, encoding="utf-8")
    assert run(f"sweep qzxdata -o qzx.topics -k 3 --seeds 1 --iterations 30 {COLUMNS} {WORD_LISTS} {RULES_OFF}") == 0
    with closing(Project.open(Path("qzx.topics"))) as opened:
        fixed = open_run(opened, 1)
        for fix in FIXES:
            fixed = finish(edit_run(opened, fixed, fix))
        plain = next(topic for topic in fixed.topics if not SECRET.search(topic.name))
        typed = {"given_name": "Money of QZXname", "note": "See 魑魅魍魉 and qzxrare."}
        opened.commit(lambda study: annotated(study, fixed.id, plain.number, **typed))


def test_no_format_holds_a_secret(project, capsys):
    assert run("export qzx.topics -o full") == 0
    assert len(SECRET.findall(unpacked(Path("full/pyldavis.npz")))) >= 7
    assert all(SECRET.search(row["name"]) for row in samples.read_table(Path("full/topics.csv")))
    for name in ("a.html", "a.docx", "a.pdf", "a.xlsx", "a.json", "full"):
        capsys.readouterr()
        assert run(f"export qzx.topics -o {name} --no-text") == 0
        assert "left out of the name or note" in capsys.readouterr().err
        text = unpacked(Path(name))
        assert "Money of …" in text
        assert [text[found.start() - 30 : found.end() + 30] for found in SECRET.finditer(text)] == []


def test_no_format_holds_a_condition_or_the_name_of_a_run_or_selection(trained):
    rows = [
        [f"{text} {'qzxsought' * (number == 5)}", f"qzxvalue{number % 3}", number]
        for number, (_subject, text) in enumerate(samples.texts())
    ]
    path = samples.write_table(Path("texts.csv"), ["text", "qzxcolumn", "qzxnumber"], rows)
    project, first = trained(path, Recipe(stop_words=("qzxlisted",)), iterations=5)
    project.commit(lambda study: annotated(study, first.id, 1, given_name="qzxtopic"))
    about = queries.topic_condition(project.study.view, 0)
    project.commit(lambda study: annotated(study, first.id, 1, given_name=""))
    training = (ColumnCondition("qzxcolumn", "!=", ("qzxvalue0",)), SearchCondition("NOT qzxsought"), about)
    viewing = (ColumnCondition("qzxnumber", ">=", ("3",)), SearchCondition("NOT qzxother"), about)
    finish(select_for_training(project, training))
    finish(set_excluded(project, (2,), True))
    selected = finish(train_run(project, Settings(topics=2, iterations=5)))
    project.commit(lambda study: study.with_run(first.id, name="qzxfirst").with_run(selected.id, name="qzxrun"))
    project.commit(lambda study: replace(study, selections={"qzxtrained": training, "qzxviewed": viewing}))
    project.commit(lambda study: study.with_choices(selection=viewing, group_by="qzxnumber", title="On qzxlisted"))
    full = unpacked(finish(export(project, selected, Path("full.html"))).path)
    planted = ("column", "value0", "sought", "topic", "number", "other", "run", "trained", "viewed", "listed")
    assert [word for word in planted if f"qzx{word}" not in full] == []
    for name in ("a.html", "a.docx", "a.pdf", "a.xlsx", "a.json", "tables"):
        exported = finish(export(project, selected, Path(name), Options(with_text=False)))
        text = unpacked(exported.path)
        assert [text[found.start() - 30 : found.end() + 30] for found in SECRET.finditer(text)] == []
        assert "Rare or listed words were left out of the title." in exported.notes
    assert "trained on a selection of" in unpacked(Path("a.html"))
    assert "selected" not in samples.read_table(Path("tables/documents.csv"))[0]


def test_all_other_words_and_numbers_stay(project):
    assert run("export qzx.topics -o full") == run("export qzx.topics -o bare --no-text") == 0
    for table in ("vocabulary.csv", "topic_word_matrix.csv"):
        expected = [row for row in samples.read_table(Path("full", table)) if not SECRET.search(row["word"])]
        assert samples.read_table(Path("bare", table)) == expected
    for topic in samples.read_table(Path("bare/topics.csv")):
        ranked = sorted(expected, key=lambda row: -float(row[f"topic_{topic['topic']}"]))
        assert topic["top_words"].split() == [row["word"] for row in ranked[:10]]
    with np.load("bare/pyldavis.npz") as inputs:
        assert "thrice" in inputs["vocab"]
        np.testing.assert_allclose(inputs["topic_term_dists"].sum(axis=1), 1, rtol=1e-5)


def test_replay_asks_for_what_it_lacks_and_then_gives_the_same_tables(project, capsys):
    assert run("export qzx.topics -o a.json --no-text") == run("export qzx.topics -o first") == 0
    replay = "replay a.json qzxdata -o again.topics"
    capsys.readouterr()
    assert run(replay) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert set(re.findall(r"--[\w-]+", line)) == set(re.findall(r"--[\w-]+", f"{COLUMNS} {WORD_LISTS} --fixes"))
    replay += f" {COLUMNS} {WORD_LISTS} --fixes fixes.txt"
    for fixes, cause in (
        ("stop qzxname", "Line 1 of fixes.txt"),
        ("stop: qzxname", "3 lines (stop: …; synonym: …, …; phrase: …)"),
        ("stop: keel\nsynonym: qzxcar, qzxauto\nphrase: qzxsea qzxlevel", "Check the word lists"),
    ):
        Path("fixes.txt").write_text(fixes)
        assert (run(replay), Path("again.topics").exists()) == (1, False)
        assert cause in capsys.readouterr().err
    Path("fixes.txt").write_text(fixes.replace("keel", "qzxname"))
    assert run(replay) == run("export again.topics -o again") == 0
    assert "identical" in capsys.readouterr().err
    for table in ("documents.csv", "topic_word_matrix.csv", "sweep.csv"):
        assert Path("again", table).read_bytes() == Path("first", table).read_bytes()
    first, again = (
        [row["name"] for row in samples.read_table(Path(each, "topics.csv"))] for each in ("first", "again")
    )
    assert again == [name.replace("QZXname", "…") for name in first]


@pytest.mark.parametrize(
    ("tables", "options"),
    [
        (["a"], "--text-column qzxa"),
        (["a", "b"], "--column-of qzxa.csv text qzxa --column-of qzxb.csv text qzxb"),
    ],
)
def test_choices_for_single_files_are_withheld_and_can_be_supplied(tables, options, capsys):
    rows = [(text, "other words here " * 90) for _subject, text in samples.texts(4)]
    paths = [samples.write_table(Path(f"qzx{name}.csv"), [f"qzx{name}", "text"], rows) for name in tables]
    columns = {path.name: Roles((path.stem,)) for path in paths}
    reading = ReadingOptions(roles_for=columns, encoding="utf-8", encoding_for=frozenset(["qzxa.csv"]))
    with closing(finish(create_project(Path("p.topics"), Inputs(paths, reading)))) as project:
        finish(train_run(project, Settings(topics=3, iterations=5)))
    assert run("export p.topics -o a.json --no-text") == 0
    assert not SECRET.search(unpacked(Path("a.json")))
    replay = f"replay a.json {' '.join(map(str, paths))} -o again.topics"
    assert run(replay) == 1
    assert re.findall(r"--[\w-]+", capsys.readouterr().err) == [options.split()[0], "--encoded-file"]
    assert run(f"{replay} {options} --encoded-file qzxa.csv") == 0
    assert "identical" in capsys.readouterr().err


def test_a_word_that_was_stopped_after_the_run_is_withheld_even_as_a_class():
    samples.write_folder(Path("texts"))
    Path("texts/sea").rename("texts/keel")
    Path("stop.txt").write_text("keel")
    train = "train texts -o p.topics --model labeled -k 1 --iterations 5"
    assert run(train) == run(f"{train} --stop-words stop.txt") == run("export p.topics -o out --run 1 --no-text") == 0
    assert "keel" not in unpacked(Path("out"))
    predicted = [row["predicted_label"] for row in samples.read_table(Path("out/documents.csv"))]
    assert predicted == ["#1"] * 12 + ["#2"] * 12 + ["#3"] * 12


def test_two_documents_leave_no_word_to_show():
    Path("a.txt").write_text("qzxa qzxb qzxc qzxd\nqzxa qzxe qzxf")
    assert run("train a.txt -o p.topics --split line -k 2 --iterations 5") == 0
    for name in ("a.html", "a.docx", "a.pdf", "a.xlsx", "tables"):
        assert run(f"export p.topics -o {name} --no-text") == 0
        assert not SECRET.search(unpacked(Path(name)))


def test_the_settings_do_not_depend_on_a_withheld_word():
    """If they did, the word could be found by trying guesses."""
    samples.write_folder(Path("texts"))
    for name in ("smith", "jones"):
        Path("stop.txt").write_text(name)
        assert run(f"train texts -o {name}.topics --iterations 5 --stop-words stop.txt") == 0
        assert run(f"export {name}.topics -o {name}.json --no-text") == 0
    assert json.loads(Path("smith.json").read_bytes()) == json.loads(Path("jones.json").read_bytes())
