"""Recognise topics that are made of noise. Each function returns all the words that would have to go, or none."""

from collections import Counter

import numpy as np

from topicstudio.analysis.topics.words import largest
from topicstudio.models.fit import Fit
from topicstudio.text.corpus import Corpus
from topicstudio.text.word_kinds import is_general

TOP_WORDS = 10
FIXED_WORDS = 200  # A fix looks this far down a topic's words.
CAST_NAMES = 4
CAST_SHARE = 0.8  # A cast list has this much of its words in two long documents.
LONG_PASSAGES = 10
COMPARED_PASSAGES = 20
RUN = 5
BLAND_OVERLAP = 0.6
OWN_SHARE = 0.8


def cast_list(corpus: Corpus, fit: Fit, topic: int, shares: np.ndarray) -> tuple[int, ...]:
    """Find the names in a topic that is led by them, and that comes from one or two long documents."""
    if len(corpus.passages) < LONG_PASSAGES * corpus.modelled_documents or "de" in corpus.limits.languages:
        return ()
    words = largest(fit.topic_word[topic], FIXED_WORDS)
    is_name = np.array([corpus.vocabulary[word] in corpus.spellings for word in words.tolist()])
    tokens = np.sort(shares * corpus.document_tokens)
    if is_name[:TOP_WORDS].sum() < CAST_NAMES or tokens[-2:].sum() < CAST_SHARE * tokens.sum():
        return ()
    return tuple(words[is_name].tolist())


def boilerplate(corpus: Corpus, fit: Fit, topic: int) -> tuple[int, ...]:
    """Find the words of a formula that the topic's best passages repeat, if it holds nearly all of its top words."""
    passages = corpus.passages
    best = largest(fit.passage_topic[:, topic] * passages.lengths, COMPARED_PASSAGES).tolist()
    runs = Counter[tuple[int, ...]]()
    for passage in best:
        words = passages.words[passages.starts[passage] : passages.starts[passage + 1]].tolist()
        runs.update(set(zip(*(words[offset:] for offset in range(RUN)), strict=False)))
    repeated = {word for run, count in runs.items() if 2 * count > max(len(best), 5) for word in run}
    if len(repeated.intersection(largest(fit.topic_word[topic], TOP_WORDS).tolist())) < TOP_WORDS - 2:
        return ()
    words = sorted(repeated)
    return tuple(word for word, share in zip(words, _own_shares(fit, topic, words), strict=True) if share > 1 / 2)


def background(corpus: Corpus, fit: Fit, topic: int, is_everywhere: bool) -> tuple[int, ...]:
    """Find the bland words of a thinly spread topic, if they are most of its top words.

    A word is bland if it is a general one, is spread evenly over the topics, or belongs to a topic that is everywhere.
    """
    words = largest(fit.topic_word[topic], 3 * TOP_WORDS).tolist()
    uses = fit.topic_word[:, words] * fit.shares[:, None]
    # The overlap of a word's topics with those of the whole corpus is 1 if it is spread just as all words are.
    is_bland = np.minimum(uses / uses.sum(axis=0), fit.shares[:, None]).sum(axis=0) >= BLAND_OVERLAP
    is_bland |= np.array([is_general(corpus.vocabulary[word]) for word in words])
    is_bland |= is_everywhere & (_own_shares(fit, topic, words) > OWN_SHARE)
    return tuple(np.array(words)[is_bland].tolist()) if 2 * is_bland[:TOP_WORDS].sum() > TOP_WORDS else ()


def _own_shares(fit: Fit, topic: int, words: list[int]) -> np.ndarray:
    uses = fit.topic_word[:, words] * fit.shares[:, None]
    return uses[topic] / uses.sum(axis=0)
