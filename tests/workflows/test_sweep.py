import math
import pickle
import socket
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from tests import naive, samples
from tests.project.snapshots import saved
from topicstudio.analysis.choosing import trials
from topicstudio.analysis.choosing.sweep import Sweep, Trial, read_values
from topicstudio.analysis.topics.coherence import smoothed_npmi
from topicstudio.analysis.topics.diagnostics import INCOHERENT, diagnose
from topicstudio.analysis.topics.similarity import Signatures
from topicstudio.analysis.topics.words import top_ids
from topicstudio.cli import main
from topicstudio.messages import InputError
from topicstudio.models.fit import Settings
from topicstudio.models.registry import train
from topicstudio.presentation.wording.findings import describe_corpus_flaws, describe_short_texts
from topicstudio.project import queries
from topicstudio.project.edits import Edit
from topicstudio.project.project import Project
from topicstudio.steps import finish
from topicstudio.text.recipe import Recipe
from topicstudio.text.rules import RULES
from topicstudio.workflows.edit import edit_run, split_edit
from topicstudio.workflows.load import Inputs, create_project
from topicstudio.workflows.sweep import check_stability, open_typical, run_sweep
from topicstudio.workflows.train import train_run

QUICK = Settings(iterations=40)


@pytest.fixture
def project_of(tmp_path):
    def make(texts, name="study", chunk_words=0, rules_off=()):
        path = samples.write_table(tmp_path / f"{name}.csv", ["text"], [[text] for text in texts])
        recipe = Recipe(max_share=1, chunk_words=chunk_words).with_rules(rules_off, are_on=False)
        return finish(create_project(tmp_path / f"{name}.topics", Inputs([path]), recipe))

    return make


def scores(sweep):
    return [(trial.topics, trial.seed, trial.scores, trial.signatures.weights.tobytes()) for trial in sweep.trials]


@pytest.mark.parametrize("truth", [5, 12, 30])
def test_the_suggestion_is_near_the_planted_number(project_of, truth):
    project = project_of(samples.planted_texts(topics=truth, documents=1000, words=1500))
    suggestion = finish(run_sweep(project, Settings(), (3, 5, 8, 12, 18, 24, 30, 45), 2)).suggestion()
    assert (abs(suggestion.topics - truth) <= truth / 5, suggestion.reason) == (True, "level")


def test_shuffled_text_has_no_topics_and_none_is_stable(project_of):
    planted, shuffled = (project_of(samples.planted_texts(shuffled=flag), str(flag)) for flag in (False, True))
    assert finish(run_sweep(shuffled, Settings(), (2, 8), 1)).suggestion().reason == "no_topics"
    for model in ("lda", "lda-vb", "plsa"):
        high, low = (
            finish(check_stability(each, finish(train_run(each, Settings(model, 8))))) for each in (planted, shuffled)
        )
        assert np.mean(high.found) >= 8
        assert np.mean(low.found) <= 2


def test_the_typical_run_is_the_one_that_was_compared(project_of):
    project = project_of(samples.planted_texts())
    run = finish(train_run(project, Settings(topics=8, iterations=3)))
    seed = finish(check_stability(project, run)).typical_seed
    typical = finish(open_typical(project, run, seed))
    assert saved(project).runs[1].stability.typical_seed == seed
    assert np.array_equal(
        typical.fit.topic_word,
        finish(train(run.corpus.passages, replace(run.settings, seed=seed))).topic_word[typical.result.order],
    )


@pytest.mark.parametrize(
    ("coherences", "expected"), [((0.1, 0.1, 0.2, 0.15), (20, "coherent")), ((0.3, 0.1, 0.101, 0.1), (10, "flat"))]
)
def test_where_perplexity_keeps_falling_coherence_decides(coherences, expected):
    sweep, same = Sweep(Settings(), (2, 10, 20, 21), 2, "", 1000), Signatures(np.zeros((1, 1), int), np.ones((1, 1)))
    for topics, npmi in zip(sweep.values, coherences, strict=True):
        for seed in (0, 1):
            sweep = sweep.with_trial(
                Trial(topics, seed, {"perplexity": 1000 / topics**0.15, "npmi": npmi + seed / 100}, same)
            )
    assert (sweep.suggestion().topics, sweep.suggestion().reason) == expected


def test_perplexity_is_by_completion_and_documents_stay_on_one_side(project_of):
    """Each text has a word of its own, in every passage, and every text comes twice."""
    texts = [
        text.replace(" ", f" own{number}x ", 1000) for number, text in enumerate(samples.planted_texts(documents=50))
    ]
    corpus = project_of(texts * 2, chunk_words=40).study.corpus
    split, word_ids = trials.split_corpus(corpus)
    own = np.array([corpus.vocabulary[word].startswith("own") for word in word_ids])
    assert (len(corpus.passages), own.sum(), split.held_out[:, own].sum()) == (300, 40, 0)
    assert not any(word.encode() in pickle.dumps(split) for word in corpus.vocabulary[:50])
    assert all((np.diff(words) >= 0).all() for words in np.split(split.training.words, split.training.starts[1:-1]))
    fit, logs = finish(train(split.training, replace(QUICK, topics=4))), []
    rows = split.held_out.toarray()
    for row, held in zip(rows, naive.random_half(rows), strict=True):
        seen, unseen = (np.repeat(np.arange(len(row)), part) for part in (row - held, held))
        gamma = np.ones(4)
        for _step in range(30):
            weights = gamma[:, None] * fit.topic_word[:, seen]
            gamma = fit.alpha + (weights / weights.sum(axis=0)).sum(axis=1)
        logs += np.log(gamma / gamma.sum() @ fit.topic_word[:, unseen]).tolist()
    outcome = trials.fit_held_out(split, replace(QUICK, topics=4), 1, lambda _: None)
    assert outcome.log_likelihood == pytest.approx(np.mean(logs), rel=1e-5)
    uniform = replace(
        split,
        training=replace(
            split.training, words=np.arange(len(word_ids), dtype=np.int32), starts=np.array([0, len(word_ids)])
        ),
    )
    assert uniform.baseline() == pytest.approx(len(word_ids), rel=1e-5)


def test_a_stopped_sweep_resumes_without_repeating_a_run(project_of, monkeypatch):
    texts = samples.planted_texts()
    project, whole = project_of(texts), finish(run_sweep(project_of(texts, "whole"), QUICK, (1, 4, 8), 2, threads=2))
    stopped = finish(run_sweep(project, QUICK, (1, 4, 8), 2, threads=1), lambda stage: stage.done == 2)
    assert scores(saved(project).sweep) == scores(stopped)
    fit, fitted = trials.fit_held_out, []
    monkeypatch.setattr(trials, "fit_held_out", lambda *given: fitted.append(None) or fit(*given))
    assert scores(finish(run_sweep(project, QUICK, (1, 4, 8), 2))) == scores(whole)
    assert len(fitted) == 4
    assert all(math.isfinite(value) for trial in whole.trials for value in trial.scores.values())


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, each a process."""

    def start(*arguments):
        processes.append(
            subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, "--no-dashboard"], cwd=tmp_path, stderr=subprocess.DEVNULL
            )
        )

    from distributed import Client

    processes, port = [], free_port()
    address = f"tcp://127.0.0.1:{port}"
    try:
        start("scheduler", "--host", "127.0.0.1", "--port", str(port), "--dashboard-address", "127.0.0.1:0")
        for _worker in range(2):
            start(
                "worker",
                address,
                "--host",
                "127.0.0.1",
                "--dashboard-address",
                "127.0.0.1:0",
                "--nthreads",
                "1",
                "--no-nanny",
            )
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def sweep_on(address, tmp_path, name):
    """In a process of its own, as a user runs it."""
    arguments = [
        "sweep",
        tmp_path / "study.csv",
        "-o",
        tmp_path / name,
        "-k",
        "3-10",
        "--max-share",
        "1",
        "--chunk-words",
        "0",
    ]
    command = [sys.executable, "-m", "topicstudio", *arguments, "--scheduler", address]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.mark.parametrize("victim", ["worker", "scheduler"])
def test_a_cluster_gives_the_same_bits_though_a_process_is_killed(project_of, cluster, tmp_path, victim):
    local = finish(run_sweep(project_of(samples.planted_texts()), Settings(), tuple(range(3, 11)), 3))
    (address, processes), path = cluster, tmp_path / "remote.topics"
    with sweep_on(address, tmp_path, path.name) as command:
        while not (path.exists() and (sweep := Project.open(path).study.sweep) and len(sweep.trials) >= 2):
            assert command.poll() is None, command.stderr.read()
            time.sleep(0.02)
        assert sweep.missing()
        processes[victim == "worker"].kill()
        printed, errors = command.communicate(timeout=120)
    assert set(map(str, scores(Project.open(path).study.sweep))) <= set(map(str, scores(local)))
    if victim == "worker":
        assert (Project.open(path).study.sweep.missing(), printed.splitlines()[-1]) == ([], "Suggested K: 8")
    else:
        assert (command.returncode, "Finished runs are kept" in errors, "Traceback" in errors) == (1, True, False), (
            errors
        )


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:{port}", "tcp://127.0.0.1:no port", "what://127.0.0.1:{port}"])
def test_an_unreachable_scheduler_gets_one_plain_line(project_of, tmp_path, address):
    project_of(samples.planted_texts())
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with sweep_on(address.format(port=deaf.getsockname()[1]), tmp_path, "remote.topics") as command:
            errors = command.communicate(timeout=60)[1]
    assert (command.returncode, "Traceback" in errors) == (1, False)
    assert errors.splitlines()[-1].startswith("topicstudio: Cannot reach")


def test_the_command_prints_the_suggestion_last_and_keeps_that_run(folder, tmp_path, capsys):
    assert main(["sweep", str(folder), "-o", str(tmp_path / "p.topics"), "-k", "1-3，6", "--seeds", "2"]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == "Suggested K: 3"
    assert [run.settings.topics for run in Project.open(tmp_path / "p.topics").study.listed_runs] == [3]


@pytest.mark.parametrize("text", ["", "0,5", "5,x", "9-3", "1-500", "5.5", "99999"])
def test_a_bad_list_of_numbers_is_explained(text):
    with pytest.raises(InputError, match="such as"):
        read_values(text)


def flaws(project, run):
    found = queries.diagnosis(project.study.opened(run).view).flaws
    return {run.top_words(index, 1)[0][0][:3]: [flaw.kind for flaw in each] for index, each in enumerate(found) if each}


def test_a_cast_list_and_a_formula_are_found_and_their_fixes_are_complete(project_of):
    rng, texts = np.random.default_rng(0), samples.planted_texts(topics=4)
    cast = [f"Her{number}x" for number in range(14)]
    books = [" ".join(texts[book::12]) for book in range(12)]
    books[0] += " and ".join(["", *rng.choice(cast, 3000)])
    formula = " ".join(f"for{number}x" for number in range(30))
    letters = [f"{text} {formula * (number % 5 == 0)}" for number, text in enumerate(texts)]
    off = ("names", "repeats", "phrases", "background")
    for kind, prefix, project in (
        ("cast", "her", project_of(books, "books", 100, off)),
        ("boilerplate", "for", project_of(letters, "letters", 0, off)),
    ):
        run = finish(train_run(project, Settings(topics=5)))
        assert flaws(project, run) == {prefix: [kind]}
        (flaw,) = (flaw for each in queries.diagnosis(project.study.opened(run).view).flaws for flaw in each)
        vocabulary = run.corpus.vocabulary
        assert {vocabulary[word] for word in flaw.words} == {word for word in vocabulary if word.startswith(prefix)}


def test_each_planted_flaw_is_named_and_sound_topics_have_none(project_of):
    rng, texts = np.random.default_rng(0), samples.planted_texts(topics=6)

    def words(prefix, count):
        return " ".join(f"{prefix}{number}x" for number in rng.integers(15, size=count))

    sound = project_of(texts, "sound")
    run = finish(train_run(sound, Settings(topics=6)))
    assert (flaws(sound, run), describe_corpus_flaws(sound.study.corpus)) == ({}, [])
    twice = run.fit.reordered(np.r_[0:6, 0])
    twins = diagnose(run.corpus, twice, run.document_topics[:, np.r_[0:6, 0]]).flaws
    assert [(flaw.kind, flaw.culprit) for each in twins for flaw in each] == [("twin", 6), ("twin", 0)]
    emptied = replace(twice, shares=np.r_[run.fit.shares, 0])
    (unused,) = diagnose(run.corpus, emptied, run.document_topics[:, np.r_[0:6, 0]]).flaws[6]
    assert unused.kind == "unused"
    fused = finish(edit_run(sound, run, Edit("merge", topics=(1, 2))))
    assert not flaws(sound, finish(edit_run(sound, fused, split_edit(sound.study, fused.id, 1))))

    odd = [words("one", 4000), words("one", 20), words("one", 20), *[words("dup", 300)] * 12]
    project = project_of([*(f"{text} {words('all', rng.integers(60))}" for text in texts), *odd], rules_off=RULES)
    run = finish(train_run(project, Settings(topics=9)))
    assert flaws(project, run) == {"all": ["background"], "one": ["document"], "dup": ["duplicates"]}
    project = project_of([text + " report told" * 8 for text in texts], "common", rules_off=RULES)
    run = finish(train_run(project, Settings(topics=6)))
    found = {
        (flaw.kind, *sorted(flaw.words))
        for each in queries.diagnosis(project.study.opened(run).view).flaws
        for flaw in each
    }
    assert found == {("common", run.corpus.word_ids["report"], run.corpus.word_ids["told"])}


def test_words_that_never_meet_are_incoherent_and_a_thin_corpus_is_warned_of(trained, folder, project_of):
    run = trained(folder)[1]
    mixed = run.fit.topic_word.copy()
    mixed[0] = 0.001
    mixed[0, [run.corpus.word_ids[word] for words in samples.SUBJECTS.values() for word in words[:4]]] = 0.08
    assert [
        flaw.kind for flaw in diagnose(run.corpus, replace(run.fit, topic_word=mixed), run.document_topics).flaws[0]
    ] == ["incoherent"]
    (few,) = describe_corpus_flaws(run.corpus)
    short = describe_short_texts(project_of(samples.planted_texts(length=4)).study.corpus)
    assert ("only 36 texts" in few, "at most 4" in short) == (True, True)


def test_a_real_topic_of_very_short_texts_is_not_called_incoherent(project_of):
    project = project_of(samples.planted_texts(length=3, documents=1500, words=3000, alpha=0.01))
    run = finish(train_run(project, Settings("short", 8)))
    tops = top_ids(run.fit.topic_word, 10)
    assert "incoherent" not in {
        flaw.kind for found in diagnose(run.corpus, run.fit, run.document_topics).flaws for flaw in found
    }
    assert (smoothed_npmi(run.corpus.passages, tops.T[:, :8]) < INCOHERENT).all()
