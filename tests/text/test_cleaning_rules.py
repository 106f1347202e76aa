"""The cleaning rules, on texts in which what they should find is planted, and on texts with nothing to find."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import samples
from topicstudio.analysis.documents.shares import modelled_words
from topicstudio.analysis.topics.names import name_from_words, terms_in
from topicstudio.steps import finish
from topicstudio.text.corpus import apply_corpus, build_corpus, corpus_without
from topicstudio.text.effects_of_rules import effects_of_rules
from topicstudio.text.recipe import Recipe
from topicstudio.text.rules import RULES
from topicstudio.text.tokens import tokenise, trace
from topicstudio.text.vocabulary import Census

SIGNATURE = "This message is confidential and meant only for its named recipient"


def corpus_of(texts, off=(), **changes):
    recipe = Recipe().changed(**changes).with_rules(off, are_on=False)
    return build_corpus(finish(tokenise(texts, recipe.splitting)), recipe)


def census_of(texts):
    return Census(finish(tokenise(texts)), Recipe())


@pytest.fixture(scope="module")
def plain():
    return samples.planted_texts(topics=6)


@pytest.fixture(scope="module")
def noisy(plain):
    """A third of the texts have a phrase, a third a signature, and every word of a third of them is background."""
    rng = np.random.default_rng(0)
    extras = ("in New York today", f". {SIGNATURE}", "rain, snow")
    return [
        f"{' '.join(f'filler{n}x,' for n in np.flatnonzero(rng.random(5) < 0.3))} {text} {extras[number % 3]}"
        for number, text in enumerate(plain)
    ]


@pytest.mark.parametrize("topics", [6, 50])
def test_no_rule_takes_a_word_that_belongs_to_a_planted_topic(topics):
    sizes = {"topics": topics, "documents": 1500, "words": 2000, "alpha": 1 / topics}
    texts, topic_word = samples.planted_texts(**sizes), samples.planted(**sizes)[1]
    cleaned, raw = corpus_of(texts), corpus_of(texts, off=RULES)
    assert set(cleaned.applied_rules) <= {"background"}
    gone = [int(word[1:-1]) for word in set(raw.vocabulary) - set(cleaned.vocabulary)]
    assert len(gone) < 0.02 * len(raw.vocabulary)
    assert (topic_word.max(axis=0) < 2 / 3 * topic_word.sum(axis=0))[gone].all()


def test_no_rule_finds_anything_in_shuffled_words():
    assert corpus_of(samples.planted_texts(shuffled=True)).applied_rules == ()


def test_planted_noise_goes_and_each_rule_can_be_switched_off(plain, noisy):
    corpus = corpus_of(noisy)
    assert set(corpus.vocabulary) - set(corpus_of(plain, off=RULES).vocabulary) <= {"new york today", "rain", "snow"}
    assert corpus_of(noisy, off=["background"]).spellings["new york today"] == "New York today"
    assert corpus.applied_rules == ("repeats", "phrases", "background")
    for rule, word in {"background": "filler0x", "phrases": "york", "repeats": "recipient"}.items():
        assert any(word in each.split() for each in corpus_of(noisy, off=[rule, "background"]).vocabulary)


def test_the_listing_and_the_explanations_tell_what_happened(noisy):
    texts = [f"@ann {text}" for text in noisy]
    census = census_of(texts)
    effects = finish(effects_of_rules(census, texts.__getitem__))
    assert effects["social"].items == {"ann": 600}
    assert effects["repeats"].items == {SIGNATURE.lower(): 200}
    assert effects["phrases"].items["new york today"] == 200
    assert "filler1x" in effects["background"].items
    assert not effects["names"].items
    for word, cause in {"york": "part of", "recipient": "repeated", "filler1x": "background"}.items():
        assert cause in census.explain(word)


def test_new_texts_and_highlights_are_treated_as_the_corpus_was(noisy):
    corpus = corpus_of(noisy)
    again = apply_corpus(corpus, finish(tokenise(noisy[:9])))
    assert np.array_equal(again.passages.words, corpus.passages.words[: len(again.passages.words)])
    for document, text in enumerate(noisy[:9]):
        marks = modelled_words(corpus, document, text)
        written = [text[start:end].lower() for start, end in zip(marks.starts, marks.ends, strict=True)]
        assert written == [corpus.vocabulary[word] for word in marks.words]
        assert len(written) == corpus.document_tokens[document]


def test_a_word_that_the_user_lists_is_never_hidden_in_a_phrase_or_left_out(noisy):
    corpus = corpus_of(noisy, stop_words=("york",), kept_words=("filler0x",))
    assert not any("york" in word for word in corpus.vocabulary)
    assert "filler0x" in corpus.vocabulary


def test_removed_documents_leave_no_phrase_behind(noisy):
    reduced = corpus_without(corpus_of(noisy), np.arange(len(noisy)) % 3 == 0)[0]
    assert "york" not in f"{reduced.rewriting.phrases} {reduced.spellings}".lower()


def test_a_text_that_is_little_but_a_formula_keeps_it(plain):
    texts = [*plain, *(f"{SIGNATURE} {number}" for number in range(20))]
    assert corpus_of(texts).document_tokens[-20:].all()


def test_characters_go_but_names_and_words_that_books_share_stay(plain):
    rng = np.random.default_rng(0)
    books = [
        " ".join(f"{text} said Hero{book}x in London, {rng.choice(['love', 'father'])}." for text in plain[book::6])
        for book in range(6)
    ]
    kept = set(corpus_of(books, max_share=1.0).vocabulary)
    assert {"london", "love", "father"} <= kept
    assert set(corpus_of(books, off=["names"], max_share=1.0).vocabulary) - kept >= {f"hero{n}x" for n in range(6)}
    assert "confined" in census_of(books).explain("Hero1x")


def test_chinese_complaints_stay_and_measures_go():
    texts = [
        "很不满意，价格贵，质量差。买了一本，依照第十二条。",
        "很不满意，物流慢。这本书第一次看。",
        "满意，一带一路。",
    ]
    words = set(corpus_of(texts * 2 + [f"{n}一带一路，不满意" for n in range(5)], off=["repeats"]).vocabulary)
    assert {"不满意", "满意", "贵", "差", "慢", "一带一路"} <= words
    assert not {"一本", "第十二条", "本书", "第一次", "一带"} & words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("He won #39;t say  quot;yes quot;.", "he won't say yes"),
        ('Acme &lt;A HREF="http://x.example/q?a=1 target=/stocks"&gt;rose&lt;/A&gt; &lt;IBM&gt;', "acme rose ibm"),
        ("fish &amp;amp;amp; chips", "fish chips"),
        ("Oil falls. NEW YORK (Reuters) - Prices fell", "oil falls prices fell"),
        ("Oil falls (AP). AP - Prices fell", "oil falls prices fell"),
        ("The union (UAW) met, and won", "the union uaw met and won"),
        ("新华社北京3月5日电（记者 某某）会议召开", "会议 召开"),
    ],
)
def test_entities_and_bylines(text, words):
    found = trace(text)
    assert " ".join(found.words[word] for word in found.ids) == words


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("the programs, " * 9 + "the program, " * 8 + "the GDP, " * 7 + "the iPhone, " * 6, "programs, GDP, iPhone"),
        ("the taxes, " * 9 + "the tax, " * 8 + "the taxi, " * 7 + "the car, " * 6, "taxes, taxi, car"),
        ("银行，" * 9 + "人民银行，" * 8 + "利率，" * 7 + "市场，" * 6, "银行、利率、市场"),
    ],
)
def test_a_name_has_distinct_words_as_the_text_writes_them(text, name):
    corpus = corpus_of([text])
    assert name_from_words(corpus, corpus.word_counts / corpus.word_counts.sum()) == name
    assert set(terms_in(name)) <= set(corpus.vocabulary)


@given(
    st.lists(
        st.sampled_from(["New", "York", "today", " ", ", ", "'s ", "-", "\n", "rain", "不", SIGNATURE]), max_size=40
    )
)
def test_highlights_never_overlap_and_agree_with_inference(noisy_corpus, pieces):
    text = " ".join(pieces)
    applied = apply_corpus(noisy_corpus, finish(tokenise([text])))
    marks = modelled_words(applied, 0, text)
    assert marks.words.tolist() == applied.passages.words.tolist()
    assert (marks.starts[1:] >= marks.ends[:-1]).all()


@pytest.fixture(scope="module")
def noisy_corpus(noisy):
    return corpus_of(noisy)
