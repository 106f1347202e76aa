import random
import signal
import subprocess
import sys

import pytest

from tests import samples
from topicstudio.cli import main
from topicstudio.models.chain import Chain
from topicstudio.project.store import Project


def run(*arguments):
    return main([str(argument) for argument in arguments])


def test_train_and_export(folder, tmp_path, capsys):
    project = tmp_path / "项目.topics"
    assert run("train", folder, "-o", project, "-k", 3) == 0
    printed = [set(line.split()[2:]) for line in capsys.readouterr().out.splitlines()]
    assert sorted(map(sorted, printed)) == sorted(map(sorted, samples.SUBJECTS.values()))
    (tmp_path / "stop.txt").write_bytes("\ufeffKeel\r\n银行\r\n".encode())
    assert run("train", "-k", 4, folder, "-o", project, "--stop-words", tmp_path / "stop.txt", "--iterations", 9) == 0
    for options, topics, words in (([], 4, 28), (["--run", 1], 3, 30)):
        assert run("export", project, "-o", tmp_path / "tables", *options) == 0
        assert len(samples.read_table(tmp_path / "tables" / "topics.csv")) == topics
        assert len(samples.read_table(tmp_path / "tables" / "vocabulary.csv")) == words


def test_the_sample(tmp_path):
    assert run("train", "--sample", "-o", tmp_path / "s.topics", "--iterations", 5) == 0
    assert run("export", tmp_path / "s.topics", "-o", tmp_path / "tables") == 0
    documents = samples.read_table(tmp_path / "tables" / "documents.csv")
    assert (len(documents), documents[0]["date"], {row["status"] for row in documents}) == (249, "1790-01-08", {"ok"})


def test_an_interrupt_keeps_the_result_so_far(folder, tmp_path, monkeypatch):
    sweep = Chain.sweep
    monkeypatch.setattr(Chain, "sweep", lambda *given, **named: (sweep(*given, **named), interrupt()))
    sweeps = iter(range(1, 99))

    def interrupt():
        if next(sweeps) == 5:
            signal.raise_signal(signal.SIGINT)

    assert run("train", folder, "-o", tmp_path / "p.topics") == 130
    assert [(entry.ending, entry.iterations) for entry in Project(tmp_path / "p.topics").runs()] == [("stopped", 5)]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train empty -o new.topics", "empty is empty"),
        ("train absent -o new.topics", "no file or folder named absent"),
        ("train stop.txt -o new.topics", "No words are left"),
        ("train noise.bin -o new.topics", "noise.bin: it holds binary data"),
        ("train texts -o new.topics -k 0", "from 1 to 2,000"),
        ("train texts -o new.topics -k 99999999999", "from 1 to 2,000"),
        ("train texts -o new.topics -k many", "invalid int"),
        ("train other.txt -o new.topics -k 50", "more than the 2 words"),
        ("train texts -o new.topics --threads 0", "--threads"),
        ("train texts -o new.topics --model magic", "no model"),
        ("train texts -o new.topics --encoding martian", "not a text encoding"),
        ("train texts -o new.topics --max-share 50", "at most 1"),
        ("train texts -o new.topics --stop-words absent", "absent"),
        ("train -o new.topics", "--sample"),
        ("train texts -o absent/new.topics", "Cannot write"),
        ("train texts -o empty", "Cannot write"),
        ("train texts -o stop.txt", "not a Topic Studio project"),
        ("train other.txt -o old.topics", "holds other documents"),
        ("export absent.topics -o out.html", "no project"),
        ("export old.topics -o absent/out.html", "Cannot write"),
        ("export old.topics -o stop.txt/tables", "Cannot write"),
        ("export old.topics -o out.gif", "Cannot export"),
        ("export old.topics -o out.html --run 7", "no run 7"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(command, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    samples.write_folder(tmp_path / "texts", per_subject=2)
    (tmp_path / "empty").mkdir()
    (tmp_path / "stop.txt").write_text("the and of 12 " * 20)
    (tmp_path / "other.txt").write_text("fog rain")
    (tmp_path / "noise.bin").write_bytes(random.Random(0).randbytes(3000))
    run("train", "texts", "-o", "old.topics", "--iterations", 1)
    capsys.readouterr()
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    assert run(*command.split()) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before


@pytest.mark.parametrize(
    ("module", "heavy"),
    [("topicstudio.cli", "numpy"), ("topicstudio.cli.commands", "PySide6"), ("topicstudio.gui.application", "numba")],
)
def test_heavy_libraries_wait_until_they_are_needed(module, heavy):
    assert (
        subprocess.run([sys.executable, "-c", f"import sys, {module}; sys.exit('{heavy}' in sys.modules)"]).returncode
        == 0
    )
