"""Find each stage's topics, starting from those of a run on the whole corpus."""

from collections.abc import Hashable, Sequence

import numpy as np

from topicstudio.analysis.findings.evolution.divisions import Division, divided, find_divisions
from topicstudio.analysis.findings.evolution.overlap import independent_topics, without_companions
from topicstudio.analysis.findings.evolution.presence import FAINT, present_topics, without_fragments
from topicstudio.analysis.findings.evolution.similarity import similarities, telling_weights
from topicstudio.analysis.findings.evolution.stage_models import (
    StageModel,
    StageTexts,
    all_keys,
    pooled_counts,
    step_together,
)
from topicstudio.steps import Steps

# A topic is really two if it divides this clearly in some stage. Most real topics can be divided somewhat, so it must
# also do so several times as clearly as the lower quartile of all.
TWO_TOPICS = 0.2
STANDS_OUT = 4
LEAST_DIVIDED_WORDS = 200
DIVIDING_ROUNDS = 3
SETTLING_STEPS = 5
FINAL_STEPS = 15
OWN_WEIGHT = 4  # In the end, a stage's own words weigh this many times as much as those of all stages together.


def shared_start(
    stages: Sequence[StageTexts], word_topic: np.ndarray, word_counts: np.ndarray, seed: int
) -> Steps[list[StageModel]]:
    """Return the same topics for every stage: the given ones, without mixtures, and with any lump of two divided."""
    team = stages[0].team
    models = yield from started(stages, word_topic[:, independent_topics(word_topic, word_counts, team)])
    for _round in range(DIVIDING_ROUNDS):
        divisions = yield from find_divisions(models, seed)
        if not (lumps := _lumps(models, divisions)):
            break
        models = [divided(model, division, lumps) for model, division in zip(models, divisions, strict=True)]
        models = yield from _settled(models, SETTLING_STEPS)
        kept = [models[0].keys[each] for each in independent_topics(pooled_counts(models), word_counts, team)]
        models = [model.only(kept) for model in models]
    return models


def started(stages: Sequence[StageTexts], word_topic: np.ndarray) -> Steps[list[StageModel]]:
    models = []
    for texts in stages:
        models.append(StageModel.started(texts, range(word_topic.shape[1]), word_topic))
        yield
    return models


def _lumps(models: Sequence[StageModel], divisions: Sequence[Division]) -> list[Hashable]:
    sizes = np.array([model.sizes for model in models])
    is_sizeable = sizes > np.maximum(FAINT * sizes.mean(axis=1, keepdims=True), LEAST_DIVIDED_WORDS)
    if not is_sizeable.any():
        return []
    clarity = (np.array([division.clarity for division in divisions]) * is_sizeable).max(axis=0)
    least = max(TWO_TOPICS, STANDS_OUT * np.quantile(clarity[is_sizeable.any(axis=0)], 0.25))
    return [key for key, each in zip(models[0].keys, clarity, strict=True) if each >= least]


def own_topics(
    models: Sequence[StageModel], counts: Sequence[int], word_counts: np.ndarray, seed: int
) -> Steps[list[StageModel]]:
    """Let each stage drop, merge and reword the topics of a shared start. Any `counts` say how many it must have."""
    models = yield from _settled(models, 2)
    models = [model.only(kept) for model, kept in zip(models, present_topics(models, seed), strict=True)]
    models = yield from _settled(models, 2)
    models = without_companions(models, word_counts)
    models = yield from _settled(models, 2)
    models = [model.only(kept) for model, kept in zip(models, without_fragments(models), strict=True)]
    if counts:
        models = yield from _grown(models, counts, seed)
        models = _shrunk(models, counts, word_counts)
    return (yield from _settled(models, FINAL_STEPS, OWN_WEIGHT * len(models)))


def _settled(models: Sequence[StageModel], steps: int, own_weight: float = 0.0) -> Steps[list[StageModel]]:
    for _step in range(steps):
        models = step_together(models, own_weight)
        yield
    return list(models)


def _grown(models: Sequence[StageModel], counts: Sequence[int], seed: int) -> Steps[list[StageModel]]:
    """Divide topics until no stage has too few. The stages agree on which, so that they do not differ by chance."""
    models = list(models)
    while short := [stage for stage, model in enumerate(models) if len(model.keys) < counts[stage]]:
        divisions = yield from find_divisions([models[stage] for stage in short], seed)
        gains: dict[Hashable, list[float]] = {}
        for stage, division in zip(short, divisions, strict=True):
            model = models[stage]
            for key, gain in zip(model.keys, division.clarity * model.sizes / model.sizes.sum(), strict=True):
                gains.setdefault(key, []).append(gain)
        for stage, division in zip(short, divisions, strict=True):
            model = models[stage]
            ranked = sorted(model.keys, key=lambda key: -np.mean(gains[key]))
            models[stage] = divided(model, division, ranked[: min(counts[stage] - len(ranked), len(ranked) // 2 + 1)])
        models = yield from _settled(models, SETTLING_STEPS)
    return models


def _shrunk(models: Sequence[StageModel], counts: Sequence[int], word_counts: np.ndarray) -> list[StageModel]:
    """Merge small and similar topics until no stage has too many. The stages agree on which, as far as they can."""
    pooled = pooled_counts(models)
    keys = all_keys(models)
    sizes = pooled.sum(axis=0, dtype=np.float64) / [sum(key in model.keys for model in models) for key in keys]
    weights = telling_weights(pooled, word_counts)
    distances = 1 - similarities(weights, weights, models[0].texts.team)
    shrunk = []
    for model, count in zip(models, counts, strict=True):
        own = [keys.index(key) for key in model.keys]
        shrunk.append(model.merged(_ward_groups(distances[np.ix_(own, own)], sizes[own], count)))
    return shrunk


def _ward_groups(distances: np.ndarray, sizes: np.ndarray, count: int) -> list[list[int]]:
    """Group points of these weights and squared distances by Ward's method, with Lance and Williams's update."""
    sizes = sizes + 1e-9
    costs = distances * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    np.fill_diagonal(costs, np.inf)
    groups = {point: [point] for point in range(len(sizes))}
    while len(groups) > count:
        one, other = divmod(int(costs.argmin()), len(costs))
        joined = (sizes[one] + sizes) * costs[one] + (sizes[other] + sizes) * costs[other] - sizes * costs[one, other]
        costs[one] = costs[:, one] = joined / (sizes[one] + sizes[other] + sizes)
        costs[other] = costs[:, other] = np.inf
        sizes[one] += sizes[other]
        groups[one] += groups.pop(other)
    return list(groups.values())
