import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import samples
from tests.simulated_evolution import EVENTS, as_corpus, planted, planted_events, traced
from topicstudio.analysis.findings.evolution.links import Links, calibrated_threshold
from topicstudio.analysis.findings.evolution.presence import chance_of_unevenness
from topicstudio.analysis.findings.evolution.similarity import similarities, telling_weights
from topicstudio.analysis.findings.evolution.stages import cut, propose, read_starts
from topicstudio.analysis.findings.evolution.word_shifts import top_words_by_stage
from topicstudio.analysis.findings.groups import Dates
from topicstudio.messages import InputError
from topicstudio.models.fit import Settings
from topicstudio.models.registry import train
from topicstudio.steps import finish
from topicstudio.threads import Team


def fitted(counts, topics):
    corpus = as_corpus(counts)
    return corpus, finish(train(corpus.passages, Settings(topics=topics), 1))


@pytest.mark.parametrize(("run_topics", "counts"), [(8, ()), (12, ()), (20, ()), (10, (8, 10, 8))])
def test_the_planted_events_are_found_and_no_others(run_topics, counts):
    assert [planted_events(seed, run_topics, counts) for seed in range(3)] == [EVENTS] * 3


@pytest.mark.parametrize("counts", [(), (5,) * 4, (12,) * 4])
def test_where_nothing_changes_every_topic_continues(counts):
    corpus, fit = fitted(samples.planted()[0], 8)
    found, links = traced(corpus, fit, np.arange(600) % 4, counts)
    assert links.continuing >= 0.9
    assert [len(stage) for stage in found.topics] == list(counts or [8] * 4)
    assert [sum(topic.share for topic in stage) for stage in found.topics] == pytest.approx([1] * 4)


def test_the_result_is_the_same_on_any_number_of_threads_and_its_control_shows_no_events():
    truth = planted(0, documents=1200)
    corpus, fit = fitted(truth.counts, 12)
    one, three = (traced(corpus, fit, truth.stages, threads=threads)[0] for threads in (1, 3))
    assert one == three
    assert Links(list(map(np.array, one.shuffled)), one.threshold).continuing == 1


def test_similarity_is_the_stated_cosine():
    counts = np.random.default_rng(0).poisson(3, (50, 4)).astype(np.float32) + 1
    p, q = counts / counts.sum(axis=0), counts.sum(axis=1, keepdims=True) / counts.sum()
    plain = np.sqrt(np.maximum(p * np.log(p / q), 0))
    plain /= np.linalg.norm(plain, axis=0)
    weights = telling_weights(counts, counts.sum(axis=1))
    with Team(1) as team:
        assert similarities(weights[:, :3], weights, team) == pytest.approx(plain[:, :3].T @ plain, abs=2e-4)


def test_the_chance_of_unevenness_is_that_of_all_possible_deals():
    shares, stages = np.array([0.9, 0.8, 0.7, 0.1, 0.0, 0.0]), np.array([0, 0, 0, 1, 1, 1])
    deals = np.array(list(itertools.product([0, 1], repeat=6)))
    gaps = np.abs((2 * deals - 1) @ shares)
    assert chance_of_unevenness(shares, stages, deals) == pytest.approx((np.sum(gaps >= 2.3 - 1e-9) + 1) / 65)


def test_links_name_each_event_and_follow_the_threshold():
    table = np.array([[0.7, 0.6, 0, 0.1], [0, 0, 0.7, 0], [0.25, 0, 0.6, 0], [0, 0, 0, 0.3]])
    links = Links([table], 0.5)
    assert [links.fate(node) for node in links.nodes[0]] == ["splits", "merges", "merges", "ends"]
    assert [links.origin(node) for node in links.nodes[1]] == ["split", "split", "merged", "new"]
    assert links.lineage((1, 2)) == [(0, 1), (0, 2), (1, 2)]
    lower = Links([table], 0.2)
    assert (lower.fate((0, 3)), lower.origin((1, 3)), len(lower.all)) == ("continues", "continued", 5)


def test_the_threshold_lies_above_different_topics_unless_chance_parts_equal_ones():
    within = np.full((4, 4), 0.4) + 0.6 * np.eye(4)
    assert calibrated_threshold([within], [0.9 * np.eye(4)]) == 0.4
    assert calibrated_threshold([within], [0.3 * np.eye(4)]) == 0.3
    assert calibrated_threshold([np.eye(4)], [np.eye(4)]) == 0.2


def test_a_runs_topic_shows_the_words_that_each_stage_gives_it():
    rng = np.random.default_rng(0)
    early, late, other = [5, 4, 3, 0, 0, 0], [5, 0, 3, 4, 0, 0], [0, 0, 0, 0, 6, 6]
    corpus, fit = fitted(rng.poisson([early, other] * 40 + [late, other] * 40), 2)
    found = top_words_by_stage(corpus, fit, [np.arange(80), np.arange(80, 160)], 3)
    assert found[fit.topic_word[:, 0].argmax()] == [["0", "1", "2"], ["0", "3", "2"]]


@pytest.mark.parametrize(
    "typed",
    ["1978,1992", " 1992； 1978 ", "１９７８，１９９２", "1978年、1992年", "1978-1991", "–1977, 1978 ~ 1991, 1992"],
)
def test_stages_may_be_typed_in_many_ways(typed):
    assert read_starts(typed) == ("1978", "1992")


@pytest.mark.parametrize("typed", ["", "soon", "78, 92", "1978, 19922", "2015-13", "2015-02-30"])
def test_what_is_no_list_of_dates_is_refused(typed):
    with pytest.raises(InputError, match="first year"):
        read_starts(typed)


def test_a_date_that_might_be_in_two_stages_is_in_neither():
    stages = cut(Dates(["2014", "2015", "2015-02", "2015-02-19", "2015-03", "", "2016"]), read_starts("2015/2/20"))
    assert stages.names == ["2014-01-01 – 2015-02-19", "2015-02-20 – 2016-12-31"]
    assert [members.tolist() for members in stages.members] == [[0, 3], [4, 6]]


def test_the_corpus_own_limits_begin_no_stage_but_a_year_beyond_them_does():
    dates = Dates(["1954", "1980-03-01", "2019"])
    assert cut(dates, read_starts("1954-1977, 1978-2019")).names == ["1954–1977", "1978–2019"]
    assert cut(dates, ("1978", "2992")).names == ["1954–1977", "1978–2019", "2992–"]


def test_proposed_stages_begin_where_the_topics_change():
    years = np.repeat(np.arange(1950, 2010), 5)
    eras = np.searchsorted([1961, 1996], years, "right")
    shares = np.random.default_rng(0).dirichlet(np.ones(3), len(years)) / 2 + np.eye(3)[eras] / 2
    dates = Dates(list(map(str, years)))
    assert propose(dates, 3, shares) == ("1961", "1996")
    assert propose(dates, 3) == ("1970", "1990")
    assert propose(Dates([f"2015-02-{day}" for day in range(11, 20)]), 3) == ("2015-02-14", "2015-02-17")


@given(
    st.lists(st.sampled_from(["", "1990", "1991-05", "1991-06-02", "1995", "2001-01-01"]), min_size=1),
    st.integers(1, 6),
)
def test_no_proposed_stage_is_empty(dates, count):
    stages = cut(Dates(dates), propose(Dates(dates), count))
    assert len(stages.names) <= count
    assert stages.sizes.all()
