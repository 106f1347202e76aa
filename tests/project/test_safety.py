import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import tracemalloc
from collections import Counter
from contextlib import closing, suppress

import numpy as np
import pytest

from tests import samples
from tests.project import victim
from tests.project.snapshots import saved
from topicstudio import memory
from topicstudio.cli import main
from topicstudio.messages import InputError
from topicstudio.models import registry
from topicstudio.models.fit import Settings
from topicstudio.project.lock import ProjectLock
from topicstudio.project.project import Project
from topicstudio.steps import finish
from topicstudio.workflows import train

KILLS = 60
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, or limits on a process")


def results(path):
    study = Project.open(path).study
    runs = [(run.fit.topic_word.tobytes(), run.topics, run.fit.trace) for run in map(study.load_run, study.runs)]
    return runs, [trial.scores for trial in study.sweep.trials]


@posix
def test_kills_at_random_moments_damage_nothing_and_lose_no_finished_step(tmp_path):
    source = samples.write_table(tmp_path / "texts.csv", ["text"], [[text] for text in samples.planted_texts()])
    (whole := tmp_path / "whole").mkdir()
    command = [sys.executable, "-u", "-m", "tests.project.victim", source, whole]
    rng, killed_in, resumed, rounds = random.Random(0), Counter(), 0, 0
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        lines = (line.strip() for line in server.stdout)
        assert "done save" in lines

        def attempt(folder, step):
            """Kills at a random moment after that step has begun. Returns what was printed."""
            print(folder, file=server.stdin, flush=True)
            pid, printed = int(next(lines)), []
            while (line := next(lines)) != "ended":
                printed += [line] * bool(line)
                if line == f"begin {step}":
                    time.sleep(rng.random() ** 2 * {"name": 0.003, "save": 0.003, "train": 0.3}.get(step, 0.08))
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL)
            return printed

        while killed_in.total() < KILLS or not killed_in.keys() >= {"import", "train", "sweep", "save"}:
            assert rounds < 100
            (folder := tmp_path / str(rounds := rounds + 1)).mkdir()
            promised = set()
            for step in (*(step for step in victim.STEPS for _twice in range(2)), None):
                printed = attempt(folder, step)
                promised |= {line[5:] for line in printed if line.startswith("done")}
                killed_in.update(line[6:] for line in printed[-1:] if line.startswith("begin"))
                assert promised <= set(victim.finished_steps(folder))
                for path in folder.glob("*.topics"):
                    with closing(sqlite3.connect(path)) as connection:
                        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
                    resumed += Project.open(path).study.checkpoint is not None
            assert results(folder / "work.topics") == results(folder / "copy.topics") == results(whole / "work.topics")
            assert sorted(path.name for path in folder.iterdir() if not path.is_dir()) == ["copy.topics", "work.topics"]
    assert resumed


class Killed(Exception):
    pass


@pytest.mark.parametrize(
    ("model", "at"),
    [("lda", 20), ("lda", 55), ("plsa", 20), ("lda-vb", 20), ("labeled", 20), ("short", 20), ("semantic", 20)],
)
def test_a_training_goes_on_from_its_checkpoint_to_the_same_result(trained, folder, monkeypatch, model, at):
    def kill(progress):
        if getattr(progress, "iteration", 0) == at:
            raise Killed

    project, whole = trained(folder, model=model, iterations=60)
    monkeypatch.setattr(train, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(train, "CHECKPOINT_SHARE", float("inf"))
    with pytest.raises(Killed):
        finish(train.train_run(project, whole.settings), kill)
    seen = []
    resumed = finish(train.train_run(Project.open(project.path), whole.settings), seen.append)
    assert (seen[1].iteration, saved(project).checkpoint) == (at + 1, None)
    assert np.array_equal(resumed.fit.passage_topic, whole.fit.passage_topic)
    assert (resumed.topics, resumed.fit.trace) == (whole.topics, whole.fit.trace)


def run_limited(limit, *arguments):
    code = f"import resource, signal, sys; signal.signal(signal.SIGXFSZ, signal.SIG_IGN); resource.setrlimit({limit})\n"
    code += "from topicstudio.cli import main; sys.exit(main(sys.argv[1:]))"
    return subprocess.run([sys.executable, "-B", "-c", code, *map(str, arguments)], capture_output=True, text=True)


@posix
def test_a_full_disk_leaves_the_project_and_an_old_report_as_they_were(trained, folder, tmp_path):
    path = trained(folder)[0].path
    (report := tmp_path / "report.xlsx").write_text("old")
    before = {file: file.read_bytes() for file in (path, report)}
    for size, arguments in (
        (path.stat().st_size, ("train", folder, "-o", path, "-k", 200)),
        (3000, ("export", path, "-o", report, "--overwrite")),
    ):
        ended = run_limited(f"resource.RLIMIT_FSIZE, ({size}, {size})", *arguments)
        assert (ended.returncode, "Traceback" in ended.stderr) == (1, False), ended.stderr
        assert ended.stderr.splitlines()[-1].startswith("topicstudio: Cannot")
    assert report.read_bytes() == before[report]
    assert (len(Project.open(path).study.runs), sorted(tmp_path.iterdir())) == (1, sorted([folder, path, report]))


def refuse_to_iterate(progress):
    assert not hasattr(progress, "iteration"), "the training should have been refused before it began"


def test_a_read_only_project_opens_and_says_why_it_cannot_train(trained, folder, monkeypatch):
    project, run = trained(folder)
    connect, before = sqlite3.connect, project.path.read_bytes()
    # As SQLite opens a file that it may not write; permissions would not bind a test that runs as root.
    monkeypatch.setattr(
        sqlite3, "connect", lambda address, **how: connect(address.replace("mode=rw", "mode=ro"), **how)
    )
    with pytest.raises(InputError, match="read-only"):
        finish(train.train_run(Project.open(project.path), run.settings), refuse_to_iterate)
    assert project.path.read_bytes() == before


def test_a_project_needs_neither_its_sources_nor_its_place(trained, folder, tmp_path):
    project, run = trained(folder)
    shutil.rmtree(folder)
    moved = project.path.rename(tmp_path / "moved.topics")
    with pytest.raises(InputError, match="moved, deleted or replaced"):
        finish(train.train_run(project, run.settings))
    assert main(["export", str(moved), "-o", str(tmp_path / "report.html")]) == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["moved.topics", "report.html"]


@pytest.mark.parametrize("lost", [1, 100, 16384, 10**9])
def test_a_truncated_project_is_refused(trained, folder, lost):
    path = trained(folder)[0].path
    path.write_bytes(cut := path.read_bytes()[:-lost])
    with pytest.raises(InputError, match=r"damaged|not a Topic Studio"):
        Project.open(path)
    assert path.read_bytes() == cut


def test_a_project_that_is_open_elsewhere_is_not_written(trained, folder, tmp_path, capsys):
    path = trained(folder)[0].path
    with ProjectLock(path):
        assert main(["train", str(folder), "-o", str(path)]) == 1
        assert "open in another window" in capsys.readouterr().err
        assert main(["export", str(path), "-o", str(tmp_path / "tables")]) == 0
    assert main(["train", str(folder), "-o", str(path)]) == 0


@pytest.mark.parametrize(("free", "advice"), [(1000, "part of the files"), (10**6, "fewer topics")])
def test_a_job_that_cannot_fit_is_refused_with_advice(folder, tmp_path, monkeypatch, capsys, free, advice):
    monkeypatch.setattr(memory, "available_memory", lambda: free)
    assert main(["train", str(folder), "-o", str(tmp_path / "p.topics"), "-k", "2000"]) == 1
    assert advice in capsys.readouterr().err


@pytest.mark.parametrize("model", ["lda", "plsa", "lda-vb", "short", "semantic"])
@pytest.mark.parametrize(("length", "topics"), [(300, 4), (10, 200)])
def test_the_estimate_of_memory_is_above_the_need_but_not_far(model, length, topics):
    words = np.random.default_rng(0).integers(20_000, size=3000 * length, dtype=np.int32)
    vectors = np.random.default_rng(1).normal(0, 384**-0.5, (3000, 384)).astype(np.float32)
    passages = samples.Passages(
        words, np.arange(3001) * length, 20_000, vectors=vectors if model == "semantic" else None
    )
    settings = Settings(model, topics, iterations=4)
    registry.compile_kernels(settings)
    tracemalloc.start()
    finish(registry.train(passages, settings))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 1 <= registry.memory_need(passages, settings) / peak <= 2.5
