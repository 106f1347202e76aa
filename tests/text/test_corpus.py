from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import samples
from topicstudio.messages import InputError
from topicstudio.steps import finish
from topicstudio.text.corpus import build_corpus
from topicstudio.text.recipe import Recipe, split_words
from topicstudio.text.tokens import tokenise


def corpus_of(texts, **recipe):
    return build_corpus(finish(tokenise(texts)), Recipe(**recipe))


def test_function_words_and_numbers_go_and_content_stays():
    text = "The computer system of the world isn't a 1990s state, 42 AI x. 我们没有进行这种经济的5G研究，第三，水，很。"
    assert set(corpus_of([text]).vocabulary) == {
        "computer",
        "system",
        "world",
        "state",
        "ai",
        "经济",
        "5g",
        "研究",
        "水",
    }


def test_rare_and_ubiquitous_words_are_pruned_by_default():
    texts = [f"{text} everywhere unique{number}" for number, (_, text) in enumerate(samples.texts(per_subject=7))]
    assert set(corpus_of(texts).vocabulary) == {word for words in samples.SUBJECTS.values() for word in words}


def test_a_few_long_documents_become_passages_and_keep_their_words():
    corpus = corpus_of([text for _, text in samples.texts(per_subject=1, words=3000)])
    assert len(corpus.passages) > 60
    assert len(corpus.vocabulary) == 30
    assert corpus.document_tokens.tolist() == [3000] * 3
    assert corpus.word_documents.tolist() == [1] * 30


def test_the_users_stop_words_match_however_they_are_typed():
    assert corpus_of(["Fog rain 经济 市场"], stop_words=split_words("ＦＯＧ，經濟\r\n")).vocabulary == ["rain", "市场"]


@given(
    st.lists(st.lists(st.sampled_from(["fog", "rain", "wind", "hail", "the"]), max_size=30), min_size=1, max_size=8),
    st.integers(1, 3),
    st.sampled_from([0.5, 0.8, 1.0]),
    st.integers(0, 7),
)
def test_filtering_and_splitting_equal_a_plain_count(documents, least, share, chunk):
    spread = Counter(word for document in documents for word in set(document))
    kept = {
        word for word, n in spread.items() if word != "the" and n >= least and n / sum(map(bool, documents)) <= share
    }
    recipe = {"min_documents": least, "max_share": share, "chunk_words": chunk}
    if not kept:
        with pytest.raises(InputError, match="No words are left"):
            corpus_of([" ".join(document) for document in documents], **recipe)
        return
    corpus = corpus_of([" ".join(document) for document in documents], **recipe)
    owners = np.repeat(corpus.owners, corpus.passages.lengths)
    for index, document in enumerate(documents):
        assert [corpus.vocabulary[word] for word in corpus.passages.words[owners == index]] == [
            w for w in document if w in kept
        ]
    assert corpus.word_documents.tolist() == [spread[word] for word in corpus.vocabulary]
    assert 0 < corpus.passages.lengths.min() <= corpus.passages.lengths.max() < 2 * (chunk or 30)


@pytest.mark.parametrize(
    ("texts", "recipe", "cause"),
    [
        (["the of 12", "的了"], {}, "only stop words"),
        (["fog", "rain"], {"min_documents": 2}, "fewer than 2 documents"),
        (["fog", "fog"], {"max_share": 0.5}, "more than 50%"),
    ],
)
def test_an_empty_vocabulary_names_its_cause(texts, recipe, cause):
    with pytest.raises(InputError, match=cause):
        corpus_of(texts, **recipe)
