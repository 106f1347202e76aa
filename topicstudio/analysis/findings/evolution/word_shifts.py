"""How the words of a run's topics shift from stage to stage, with no new training."""

from collections.abc import Sequence

import numpy as np

from topicstudio.analysis.findings.evolution.stage_models import StageTexts
from topicstudio.analysis.topics.words import largest
from topicstudio.models.fit import Fit
from topicstudio.models.kernels.vectors import padded, padded_zeros
from topicstudio.text.corpus import Corpus
from topicstudio.threads import Team

LEAST_USES = 2  # A word is listed only if the topic accounts for this many of its uses in the stage.


def top_words_by_stage(corpus: Corpus, fit: Fit, stages: Sequence[np.ndarray], count: int) -> list[list[list[str]]]:
    """Return for each topic and each stage the words of which the topic accounts for most uses there."""
    found: list[list[list[str]]] = [[] for _topic in fit.shares]
    words = padded(fit.topic_word.T)
    uses = padded_zeros(*words.shape)
    with Team() as team:
        for documents in stages:
            texts = StageTexts(corpus, documents, team)
            texts.by_word.expect(words, padded(fit.passage_topic[texts.passages]), uses)
            for by_stage, own in zip(found, uses.T, strict=False):
                by_stage.append([corpus.vocabulary[word] for word in largest(own, count) if own[word] >= LEAST_USES])
    return found
