import re
import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstudio.steps import finish
from topicstudio.text import tokens
from topicstudio.text.markup import mask_markup
from topicstudio.text.recipe import Recipe
from topicstudio.text.segmenters import chinese
from topicstudio.text.tokens import tokenise, trace

MAIL = """From: someone@mail.example.org (A Sender)
Subject: Re: Harbour
 lights
Organization: Example Club
Lines: 4

In article <1a2b@news.example.org> a reader writes:
> Fog today
Note: sails
"""
FRAGMENTS = [
    "fog",
    " ",
    "\n",
    "'",
    "經濟",
    "发展",
    "é",
    "e\u0301",
    "<br />",
    "<",
    "&amp;",
    "&#233;",
    "http://x.y",
    "a@b.c",
    "😀",
    "\0",
    "\u00ad",
    "𠮷",
    "Ａ",
]


def words(text, **changes):
    found = trace(text, Recipe().changed(**changes).splitting)
    return [found.words[index] for index in found.ids]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Nation’s 'best' sailors don't sink.", "the nation best sailors don't sink"),
        ("privé PRIVE\u0301 caf&eacute; co\u00adop ﬁsh", "privé privé café coop fish"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
        ("我们的经济发展需要AI和5G技术", "我们 的 经济 发展 需要 ai 和 5g 技术"),
        ("經濟發展，ＧＤＰ增長", "经济 发展 gdp 增长"),
        ("我买了T恤和café", "我 买 了 t恤 和 café"),
        ("fog<br /><br />rain<P CLASS='x'>wind</p><!-- note --><script>var a</script>", "fog rain wind"),
        ("shares of <IBM> rose if a <b and c> d", "shares of ibm rose if a b and c d"),
        ("see https://example.org/a?b=c, www.example.cn or ftp.cs.example.edu now", "see or now"),
        ("详见https://example.org/a报告", "详见 报告"),
        ("write to first.last@example.org &amp; wait", "write to wait"),
        (MAIL, "harbour lights fog today note sails"),
        (MAIL.replace("\n", "\r\n"), "harbour lights fog today note sails"),
        ("Title: Fog\nAuthor: Nobody\n\nrain", "title fog author nobody rain"),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


def test_chinese_wrapped_in_the_middle_of_a_word():
    line = "今年的粮食产量比去年增加了很多，农民的收入也有明显提"
    assert words(f"{line}\n高") == words(f"{line}高")
    assert words("提\n高") == ["提", "高"]


def test_tokens_point_into_the_original():
    text = "<b>Caf&eacute;s</b> 😀 經濟 http://x.y Fog’s"
    found = trace(text)
    assert [text[start:end] for start, end in zip(found.starts, found.ends, strict=True)] == [
        "Caf&eacute;s",
        "經濟",
        "Fog’s",
    ]


@given(st.text("abAB1 .'-\né"))
def test_the_scanner_equals_a_regular_expression(text):
    expected = re.findall(r"[^\W_]+(?:'[^\W_]+)*", text)
    assert words(text, rules=()) == [
        unicodedata.normalize("NFKC", word).lower().removesuffix("'s") for word in expected
    ]


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS)).map("".join), min_size=1), st.sampled_from([1, 30, 10**6]))
def test_a_text_has_the_same_tokens_alone_and_in_any_batch(texts, batch):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tokens, "BATCH_CHARACTERS", batch)
        found = finish(tokenise(texts))
    together = [[found.words[index] for index in found.ids[start:end]] for start, end in pairwise(found.starts)]
    assert together == [words(text) for text in texts]
    assert all(len(mask_markup(text, tokens.STANDARD)) == len(text) for text in texts)


def test_simplifying_keeps_every_position():
    every = "".join(filter(chinese.has_chinese, map(chr, range(0x3000, 0x32400))))
    assert len(chinese.simplify(every)) == len(every)
