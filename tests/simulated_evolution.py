"""Corpora in which one topic is born, one ends, one splits in two, and two merge."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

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


def events_found(truth, links, word_topics):
    """Return each event with the name of the planted topic that is nearest to its topic."""
    found = []
    for stage, topic in links.incoming:
        own = word_topics[stage][:, topic] / word_topics[stage][:, topic].sum()
        name = min(truth.topics[stage], key=lambda name: np.abs(truth.topics[stage][name] - own).sum())
        labels = {links.origin((stage, topic)), links.fate((stage, topic))}
        found += [(label, name) for label in labels - {"first", "continued", "continues", "last"}]
    return sorted(found)
