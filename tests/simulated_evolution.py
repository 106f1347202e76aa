"""Corpora in which one topic is born, one ends, one splits in two, and two merge."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from tests.samples import as_passages, write_table
from topicstudio.analysis.findings.evolution.links import Links
from topicstudio.analysis.findings.evolution.tracing import trace_evolution
from topicstudio.models.fit import Settings
from topicstudio.models.registry import train
from topicstudio.steps import finish
from topicstudio.text.corpus import Corpus
from topicstudio.text.recipe import Recipe
from topicstudio.threads import Team

EVENTS = [
    ("ends", "dying"),
    ("merged", "union"),
    ("merges", "left"),
    ("merges", "right"),
    ("new", "born"),
    ("split", "first"),
    ("split", "second"),
    ("splits", "parent"),
]


@dataclass
class Planted:
    counts: sparse.csr_array
    stages: np.ndarray  # This is each document's stage, from 0 to 2.
    topics: list[dict[str, np.ndarray]]  # These are each stage's topics by their names.


def planted(seed, documents=300, length=80, steady=4, alpha=0.1, words="overlapping", core=0.0, background=0.0):
    """The birth and the split come with the second stage, and the end and the merge with the third.

    `words` is "overlapping" for random topics over one vocabulary, or "flat" or "skewed" for a block of words each.
    `core` is the part that the halves of a split or a merge have in common, and `background` the part that all have.
    """
    rng = np.random.default_rng(seed)
    count = steady + 9
    if words == "overlapping":
        rows = rng.dirichlet(np.full(1000, 0.03), count)
    else:
        block = np.ones(40) if words == "flat" else 1 / np.arange(1, 41)
        rows = np.kron(np.eye(count), block / block.sum())
    common, split_core, merge_core, *rows = rows
    named = dict(
        zip(["born", "dying", "first", "second", "left", "right", *map(str, range(steady))], rows, strict=True)
    )
    for halves, whole, shared in (
        (("first", "second"), "parent", split_core),
        (("left", "right"), "union", merge_core),
    ):
        named |= {half: core * shared + (1 - core) * named[half] for half in halves}
        named[whole] = np.mean([named[half] for half in halves], axis=0)
    names = [
        ["dying", "parent", "left", "right"],
        ["born", "dying", "first", "second", "left", "right"],
        ["born", "first", "second", "union"],
    ]
    topics = [
        {name: background * common + (1 - background) * named[name] for name in [*own, *map(str, range(steady))]}
        for own in names
    ]
    counts = [
        rng.multinomial(length, rng.dirichlet(np.full(len(own), alpha), documents) @ np.array(list(own.values())))
        for own in topics
    ]
    return Planted(sparse.csr_array(np.vstack(counts)), np.repeat([0, 1, 2], documents), topics)


def traced(corpus, fit, stages, counts=(), threads=1, seed=0):
    """Return the evolution of a fit and its links, given each document's stage."""
    members = [np.flatnonzero(stages == stage) for stage in range(stages.max() + 1)]
    numbers = range(1, len(fit.shares) + 1)
    with Team(threads) as team:
        found = finish(trace_evolution(corpus, fit, numbers, np.arange(len(stages)), members, counts, seed, team))
    return found, Links([np.array(table) for table in found.similarities], found.threshold)


def as_corpus(counts):
    """Each word is spelt as its id."""
    passages = as_passages(counts)
    documents = np.arange(len(passages))
    words = list(map(str, range(passages.n_words)))
    uses = np.maximum(passages.word_counts, 1)
    return Corpus(Recipe(), None, words, uses, uses, passages, documents, passages.lengths, documents)


def planted_events(seed, run_topics, counts=(), **design):
    """Train on a planted corpus, and return each event with the name of the planted topic that it befalls."""
    truth = planted(seed, **design)
    corpus = as_corpus(truth.counts)
    fit = finish(train(corpus.passages, Settings(topics=run_topics, seed=seed), 1))
    found, links = traced(corpus, fit, truth.stages, counts)
    events = []
    for stage, topic in links.incoming:
        words = found.topics[stage][topic].words
        overlaps = {
            name: sum(min(row[int(word)], probability) for word, probability in words)
            for name, row in truth.topics[stage].items()
        }
        events += [(label, max(overlaps, key=overlaps.get)) for label in links.events((stage, topic))]
    return sorted(events)


def write_dated(path, seed=0, **design):
    """Write a planted corpus as a table whose stages begin in 2000, 2010 and 2020."""
    truth = planted(seed, **design)
    rng = np.random.default_rng(seed)
    rows = [
        (
            " ".join(f"w{word}x" for word in rng.permutation(np.repeat(np.arange(len(row)), row))),
            2000 + 10 * stage + place % 10,
            "ab"[place // 10 % 2],
        )
        for place, (row, stage) in enumerate(zip(truth.counts.toarray(), truth.stages, strict=True))
    ]
    return write_table(path, ["text", "year", "source"], rows)
