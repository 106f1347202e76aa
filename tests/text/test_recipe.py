"""Each control of the recipe."""

import pytest

from tests import samples
from tests.text.test_tokens import MAIL
from topicstudio.analysis.documents.shares import modelled_words
from topicstudio.messages import InputError
from topicstudio.presentation.wording.methods import describe_unsegmented
from topicstudio.steps import finish
from topicstudio.text.corpus import apply_corpus, build_corpus
from topicstudio.text.phrases import suggest_phrases
from topicstudio.text.recipe import Recipe, split_synonyms, split_terms
from topicstudio.text.tokens import tokenise
from topicstudio.text.vocabulary import Census
from topicstudio.workflows.load import Inputs, read_inputs

TERMS = split_terms("*ST舜船\r\nEdu Trust认证 3 nz\r\n马克·吐温\r\n\r\n云边端 5 n\r\n")
TERMS += split_terms("climate change\nclimate change policy\nC++\nWindows 95")
FRENCH = "Le port est dans la brume, mais l'avion qui nous a été promis par les marins "
FRENCH += "ne sera pas sur une piste avec ses feux."


def corpus_of(texts, **changes):
    recipe = Recipe().changed(**changes)
    return build_corpus(finish(tokenise(texts, recipe.splitting)), recipe)


@pytest.mark.parametrize(
    ("text", "changes", "expected"),
    [
        (
            "买*ST舜船和Edu Trust认证，读馬克·吐溫，云边端协同",
            {"dictionary": TERMS},
            "*st舜船|edu trust认证|马克·吐温|云边端|协同",
        ),
        (
            "Climate\nchange, climate change policy; climate changes",
            {"dictionary": TERMS},
            "climate change|climate change policy|climate|changes",
        ),
        ("C++ on Windows 95, not Windows 958", {"dictionary": TERMS}, "c++|windows 95|windows"),
        ("Cities ran; the city was running", {"lemmas": True}, "city|run|city|run"),
        (
            "film movies picture 電腦",
            {"synonyms": split_synonyms("Film, movie\nmovie picture\n计算机，电脑"), "lemmas": True},
            "film|film|film|计算机",
        ),
        ("fog rain", {"synonyms": (("fog", "rain"), ("rain", "fog"))}, "fog|rain"),
        ("干净的城市正在建设铁路 fog", {"parts_of_speech": "n"}, "城市|建设|铁路|fog"),
        ("农民收获粮食，喜欢漂亮的房子", {"parts_of_speech": "na"}, "农民|粮食|漂亮|房子"),
        ("經濟 ＧＤＰ", {"simplify": False, "fold_width": False}, "經濟|ｇｄｐ"),
        ("人工智能发展 研究生 命 anti-war", {"segmented": True}, "人工智能发展|研究生|命|anti-war"),
        (MAIL, {"drop_quoted_replies": True}, "harbour|lights|note|sails"),
        ("From: Ann\nSubject: Fog\n\nrain", {"drop_mail_headers": False}, "ann|subject|fog|rain"),
        ("the 42 x fog", {"drop_numbers": False, "kept_words": ("The",)}, "the|42|x|fog"),
        ("the fog", {"languages": ()}, "the|fog"),
        (FRENCH, {}, "port|brume|avion|promis|marins|piste|feux"),
    ],
)
def test_training_highlighting_and_inference_see_the_same_words(text, changes, expected):
    corpus = corpus_of([text], **changes)
    applied = apply_corpus(corpus, finish(tokenise([text], corpus.recipe.splitting)))
    for words in (corpus.passages.words, modelled_words(corpus, 0, text).words, applied.passages.words):
        assert "|".join(corpus.vocabulary[word] for word in words) == expected


def test_an_english_corpus_gets_no_other_stop_list():
    assert corpus_of(["The son put a bat in the car, so we made a pact to die in it."]).limits.languages == ("en", "zh")


def test_a_recipe_that_cannot_segment_a_script_says_so():
    thai = "ทะเลมีหมอกหนาในตอนเช้า"
    assert "Thai" in describe_unsegmented(corpus_of([thai, "fog"], rules=()))
    assert not describe_unsegmented(corpus_of([thai, "fog"], segmented=True))
    with pytest.raises(InputError, match="cannot be cut"):
        corpus_of([thai * 3], rules=())


def test_duplicates_are_flagged_and_can_be_set_aside():
    texts = ["Thick fog", "", "rain", "thick <b>FOG</b>!", "", "fog thick"]
    assert corpus_of(texts).duplicates.tolist() == [3]
    corpus = corpus_of(texts, drop_duplicates=True)
    assert (corpus.document_tokens.tolist(), corpus.word_documents.tolist()) == ([2, 0, 1, 0, 0, 2], [2, 2, 1])


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("Fog", "in the vocabulary"),
        ("mist", "counted as “fog”"),
        ("the", "on a stop list"),
        ("hail", "your stop words"),
        ("42", "a number"),
        ("喜歡", "part of speech"),
        ("snow", "too rare"),
        ("wind", "too common"),
        ("sea-fog", "read as sea + fog"),
        ("zebra", "does not occur"),
    ],
)
def test_why_a_word_is_missing(word, cause):
    recipe = Recipe(2, 0.7, stop_words=("hail",), synonyms=(("fog", "mist"),), parts_of_speech="n")
    tokens = finish(tokenise(["the fog wind 42 hail 喜欢", "mist wind", "wind snow"]))
    assert cause in Census(tokens, recipe).explain(word)


def test_phrases_come_from_collocations_and_keywords_but_not_across_punctuation(tmp_path):
    texts = [f"{text}. Climate change. Storm, gale. 数字人文。" for _, text in samples.texts(words=20)]
    texts[0] += " an old tulip bulb"
    rows = [(text, "Tulip bulb; absent phrase; hedge") for text in texts]
    table = samples.write_table(tmp_path / "papers.csv", ["text", "Author Keywords"], rows)
    documents = finish(read_inputs(Inputs([table]))).documents
    tokens = finish(tokenise(texts))
    unjoined = build_corpus(tokens, Recipe().with_rules(["phrases", "repeats"], are_on=False))
    phrases = finish(suggest_phrases(tokens, unjoined, documents, texts.__getitem__))
    assert {(phrase.text, phrase.count, phrase.is_keyword) for phrase in phrases} == {
        ("tulip bulb", 1, True),
        ("climate change", 36, False),
        ("数字人文", 36, False),
    }
    assert all(phrase.text in phrase.context.lower() for phrase in phrases)
    accepted = tuple(phrase.text for phrase in phrases)
    assert set(accepted) <= set(corpus_of(texts, dictionary=accepted, min_documents=1, max_share=1.0).vocabulary)
