"""Warning signs that a topic, or a whole corpus, should be read with caution."""

from dataclasses import dataclass

import numpy as np

from topicstudio.analysis.topics.noise import background, boilerplate, cast_list
from topicstudio.analysis.topics.similarity import Signatures
from topicstudio.analysis.topics.words import top_ids
from topicstudio.models.fit import Fit
from topicstudio.text.corpus import Corpus

# A background topic has this spread, or half of it if most of its top words are bland.
BACKGROUND_SPREAD = 0.6
SPREAD_OVER_SHARE = 2.5  # Its spread is also at least this many times its share.
COMMON_WORDS = 2  # A topic is flagged if this many of its top words are top words of most topics.
FORMULAIC = 0.3  # Only a topic that is at least this coherent can be boilerplate.
ONE_SOURCE = 0.5
LEAST_DOCUMENTS = 10  # With fewer documents, it is normal for a topic to come from only one.
TWIN_LIKENESS = 0.6
INCOHERENT = 0.02
UNUSED = 0.01  # A topic is unused below this part of an average topic's share.
FEW_PASSAGES = 100


@dataclass(frozen=True)
class Flaw:
    # The kind is "background", "common", "cast", "boilerplate", "document", "duplicates", "twin", "incoherent" or
    # "unused".
    kind: str
    culprit: int = -1  # This is the document or the other topic that causes the flaw.
    share: float = 0.0
    words: tuple[int, ...] = ()  # These words would be worth making stop words.


@dataclass(frozen=True)
class Diagnosis:
    flaws: list[list[Flaw]]  # There is one list for each topic.
    scores: dict[str, np.ndarray]  # Each measure has a value for each topic. One that does not apply is left out.


def diagnose(corpus: Corpus, fit: Fit, document_topics: np.ndarray) -> Diagnosis:
    from topicstudio.analysis.topics import coherence

    topics = len(fit.shares)
    tops = top_ids(fit.topic_word, coherence.TOP_WORDS)
    flaws: list[list[Flaw]] = [[] for _topic in range(topics)]
    if tops.shape[1] < 2:
        return Diagnosis(flaws, {})
    scores = {
        measure.__name__: measure(corpus.passages, tops) for measure in (coherence.npmi, coherence.c_v, coherence.umass)
    }
    if topics == 1:
        return Diagnosis(flaws, scores)
    scores["exclusivity"] = coherence.exclusivity(fit.topic_word, tops)
    together = coherence.smoothed_npmi(corpus.passages, tops)
    signatures = Signatures.of(fit.topic_word, corpus.word_counts)
    likeness = signatures.likeness(signatures) * ~np.eye(topics, dtype=np.bool_)
    spreads = _spreads(corpus, fit)
    is_thin = spreads >= np.maximum(BACKGROUND_SPREAD / 2, SPREAD_OVER_SHARE * fit.shares)
    everywhere = np.bincount(tops.ravel()) > max(topics / 2, 2)
    for topic, found in enumerate(flaws):
        if fit.shares[topic] < UNUSED / topics:
            found.append(Flaw("unused"))
            continue
        if cast := cast_list(corpus, fit, topic, document_topics[:, topic]):
            found.append(Flaw("cast", words=cast))
            continue
        found += _one_source(corpus, document_topics[:, topic])
        if not found and together[topic] >= FORMULAIC and (formula := boilerplate(corpus, fit, topic)):
            found.append(Flaw("boilerplate", words=formula))
        elif is_thin[topic] and (bland := background(corpus, fit, topic, spreads[topic] >= BACKGROUND_SPREAD)):
            found.append(Flaw("background", words=bland))
        elif everywhere[tops[topic]].sum() >= COMMON_WORDS:
            found.append(Flaw("common", words=tuple(np.flatnonzero(everywhere).tolist())))
        elif together[topic] < INCOHERENT and not is_thin[topic]:
            found.append(Flaw("incoherent"))
        if likeness[topic].max() >= TWIN_LIKENESS:
            found.append(Flaw("twin", int(likeness[topic].argmax()), float(likeness[topic].max())))
    return Diagnosis(flaws, scores)


def _spreads(corpus: Corpus, fit: Fit) -> np.ndarray:
    """Return the share of the corpus that each topic would cover at the strength that it has where it occurs."""
    weights = corpus.passages.lengths / len(corpus.passages.words)
    sums = np.zeros((2, len(fit.shares)))
    for first in range(0, len(weights), 8192):
        shares = fit.passage_topic[first : first + 8192]
        part = weights[first : first + 8192].astype(np.float32)
        sums += part @ shares, part @ np.square(shares)
    return np.square(sums[0]) / np.maximum(sums[1], 1e-30)


def _one_source(corpus: Corpus, shares: np.ndarray) -> list[Flaw]:
    """Flag a topic that comes mostly from one document or its copies.

    The prior gives every document a trace of every topic, so shares under 5% are ignored.
    """
    if corpus.modelled_documents < LEAST_DOCUMENTS:
        return []
    holders = np.flatnonzero(shares >= 0.05)
    words = shares[holders] * corpus.document_tokens[holders]
    if not len(holders):
        return []
    families = np.bincount(corpus.originals[holders], words) / words.sum()
    if words.max() > ONE_SOURCE * words.sum():
        return [Flaw("document", int(holders[words.argmax()]), float(words.max() / words.sum()))]
    return [Flaw("duplicates", int(families.argmax()), float(families.max()))] if families.max() > ONE_SOURCE else []
