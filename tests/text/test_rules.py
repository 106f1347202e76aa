"""The cleaning rules, and the languages beside English and Chinese."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstudio.presentation.wording.methods import describe_unsegmented
from topicstudio.steps import finish
from topicstudio.text.corpus import build_corpus
from topicstudio.text.markup import mask_markup
from topicstudio.text.recipe import Recipe
from topicstudio.text.search import Index, find_in_any, highlights
from topicstudio.text.segmenters import suited_segmenters
from topicstudio.text.tokens import tokenise, trace

JAPANESE = "東京の大学で経済を研究しました。"


def words(text, **changes):
    found = trace(text, Recipe().changed(**changes).splitting)
    return " ".join(found.words[word] for word in found.ids)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("R&amp;D, AT&T and C#; salt&pepper", "r&d at&t and c# salt pepper"),
        ("The U.S, the U.S.A. Army. A. Smith", "the u.s. the u.s.a. army a smith"),
        ("anti-war long-term LONG-TERM Ann's-era", "anti-war long term long term ann era"),
        ("a well-\nknown migra-\n  tion, Anglo-\nSaxon", "a well known migration anglo saxon"),
        ("RT @ann_1: see bit.ly/x3 and/or ART @ noon", "see and or art noon"),
        (
            "回复@快乐小熊:好吃[哈哈] @大家今天天气真好我们一起出去玩吧好不好呀，",
            "回复 好吃 大家 今天天气 真 好 我们 一起 出去 玩吧 好不好 呀",
        ),
        (
            "Fog lifts. (C) 2017 Sample B.V. All rights reserved.\nCopyright law (c) matters",
            "fog lifts copyright law c matters",
        ),
        ("ภาษาไทยง่าย 经济发展", "ภาษา ไทย ง่าย 经济 发展"),
        ("東京の大学で経済を", "東京 の 大学 で 経済 を"),
        ("經濟の發展", "经济 の 发展"),
    ],
)
def test_each_rule_cleans_what_it_should_and_nothing_else(text, expected):
    assert words(text) == expected


def test_a_recipe_that_was_saved_without_rules_finds_its_earlier_words():
    assert words("RT @ann: IL-6 migra-\ntion © 2017", rules=()) == "rt ann il 6 migra tion 2017"


def test_a_japanese_corpus_keeps_its_kanji_and_loses_its_endings():
    texts = [JAPANESE, "経済学部"]
    recipe = Recipe().changed(segmenters=suited_segmenters(texts), dictionary=("経済学部",), stop_words=("東京",))
    tokens = finish(tokenise(texts, recipe.splitting))
    assert sorted(build_corpus(tokens, recipe).vocabulary) == sorted(["大学", "経済", "研究", "経済学部"])
    assert find_in_any([Index(tokens, recipe.splitting)], "大学で").tolist() == [True, False]
    assert highlights(JAPANESE, "経済", recipe.splitting) == [(6, 8)]


def test_korean_without_its_segmenter_says_so():
    corpus = build_corpus(finish(tokenise(["학교는 정부의 지원을 받았다"])), Recipe())
    assert "korean" in describe_unsegmented(corpus)


def test_a_search_finds_the_parts_of_a_term():
    index = Index(finish(tokenise(["COVID-19 spread", "covid fog", "non-smokers"])), Recipe().splitting)
    assert [find_in_any([index], query).tolist() for query in ("covid", "covid-19")] == [[1, 1, 0], [1, 0, 0]]


@given(st.text("aAI1 .-&+#@:/\n©ıİ'\u00ad港の口ไท학교[]"))
def test_cleaning_moves_nothing_and_a_batch_finds_what_a_trace_does(text):
    splitting = Recipe().changed(segmenters=("korean",)).splitting
    assert len(mask_markup(text, splitting)) == len(text)
    tokens = finish(tokenise([text, text], splitting, threads=1))
    found = trace(text, splitting)
    assert [tokens.words[word] for word in tokens.ids] == [found.words[word] for word in found.ids] * 2
