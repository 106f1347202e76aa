"""Tell which topics a stage has: it lacks those that are nearly absent from it, unless chance could explain that."""

from collections.abc import Hashable, Sequence

import numpy as np

from topicstudio.analysis.findings.evolution.stage_models import StageModel, all_keys, columns_of
from topicstudio.analysis.topics.words import largest
from topicstudio.models.neighbours.algebra import uniforms

FAINT = 0.25  # A topic is faint in a stage where it has less than this part of an average topic's share...
FALLEN = 0.2  # ...and less than this part of its own highest share.
TRACE = 0.05  # Less than this part of an average topic's share is only a trace.
LEVEL = 0.01
DEALS = 999
DEALT_DOCUMENTS = 200  # The test deals only the documents that hold most of a topic.


def present_topics(models: Sequence[StageModel], seed: int) -> list[list[Hashable]]:
    """Return the keys of the topics that each stage keeps.

    A topic that is faint in some stages leaves them if its documents are spread more unevenly than chance would
    spread them. If they are not, the stages all keep it, or else all drop it, so that it makes no event.
    """
    keys = all_keys(models)
    sizes = np.array([len(model.document_shares) for model in models])
    stages = np.repeat(np.arange(len(models)), sizes)
    shares = np.zeros((len(stages), len(keys)))
    for stage, (model, columns) in enumerate(zip(models, columns_of(models), strict=True)):
        shares[np.ix_(stages == stage, columns)] = model.document_shares
    means = np.add.reduceat(shares, sizes.cumsum() - sizes) / sizes[:, None]
    is_faint = (means < FAINT / len(keys)) & (means < FALLEN * means.max(axis=0))
    is_trace = means < TRACE / len(keys)
    is_present = np.tile(~is_trace.all(axis=0), (len(models), 1))
    draws = uniforms(np.random.PCG64(seed), DEALS, DEALT_DOCUMENTS)
    deals = (sizes.cumsum()[:-1] / sizes.sum()).searchsorted(draws, "right")
    for topic in np.flatnonzero(is_faint.any(axis=0)).tolist():
        if chance_of_unevenness(shares[:, topic], stages, deals) <= LEVEL:
            is_present[:, topic] &= ~is_faint[:, topic]
        else:
            is_present[:, topic] = not is_trace[:, topic].any()
    # With very few documents, every topic may be confined to some of them. Nothing is then left to take their words.
    if not is_present.any(axis=1).all():
        is_present = ~is_faint
    return [[key for key, kept in zip(keys, row, strict=True) if kept] for row in is_present.tolist()]


def chance_of_unevenness(shares: np.ndarray, stages: np.ndarray, deals: np.ndarray) -> float:
    """Return how often a topic's documents, dealt to the stages at random, fall at least as unevenly as they do.

    Each row of `deals` gives a random stage to every document.
    """
    documents = largest(shares, deals.shape[1])
    weights = shares[documents]
    dealt = np.vstack([stages[documents], deals[:, : len(documents)]])
    expected = np.bincount(stages) / len(stages) * weights.sum()
    found = np.column_stack([((dealt == stage) * weights).sum(axis=1) for stage in range(len(expected))])
    statistics = (found**2 / expected).sum(axis=1)
    return float(np.mean(statistics >= statistics[0] * (1 - 1e-9)))


def without_fragments(models: Sequence[StageModel]) -> list[list[Hashable]]:
    """Return each stage's keys without those of the topics that only some stages have, and that are faint in all."""
    shares: dict[Hashable, list[float]] = {}
    for model in models:
        for key, share in zip(model.keys, model.shares * len(model.keys), strict=True):
            shares.setdefault(key, []).append(share)
    kept = {key for key, own in shares.items() if len(own) == len(models) or max(own) >= FAINT}
    return [[key for key in model.keys if key in kept] for model in models]
