import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from topicstudio.steps import finish
from topicstudio.text.recipe import Splitting
from topicstudio.text.search import Index, highlights
from topicstudio.text.tokens import tokenise

TEXTS = [
    "The War of Edward",
    "railroads, and war",
    "United States",
    "states united",
    "社会主义市场经济的发展",
    "經濟學 5G",
    "",
]


def found(query, texts=TEXTS, splitting=Splitting()):  # noqa: B008
    return np.flatnonzero(Index(finish(tokenise(texts, splitting)), splitting).find(query)).tolist()


def test_words_match_whole_and_chinese_matches_anywhere():
    expected = {
        "WAR": [0, 1],
        "ward": [],
        "rail*": [1],
        "war the": [0],
        "states united": [2, 3],
        "“United States”": [2],
        "经济": [4, 5],
        "济的发": [4],
        "經濟 5g": [5],
        '" * ?': [],
    }
    for splitting in (Splitting(), Splitting(dictionary=("united states",))):
        assert {query: found(query, splitting=splitting) for query in expected} == expected


@given(
    st.lists(st.text("经济发展", min_size=1, max_size=12), min_size=1, max_size=8),
    st.text("经济发展", min_size=1, max_size=4),
)
def test_chinese_search_is_substring_search(texts, query):
    assert found(query, texts) == [place for place, text in enumerate(texts) if query in text]


@given(*[st.lists(st.sampled_from(["a", "ab", "b"]), min_size=1, max_size=size).map(" ".join) for size in (12, 4)])
def test_a_phrase_is_found_where_its_words_follow_each_other(text, phrase):
    assert bool(found(f'"{phrase}"', [text])) == bool(re.search(rf"\b{phrase}\b", text))


def test_hits_are_traced_to_the_original():
    text = "Edward's War: 經濟學, the United  States"
    assert [text[slice(*hit)] for hit in highlights(text, 'war 经济 "united states"', Splitting())] == [
        "War",
        "經濟",
        "United  States",
    ]
