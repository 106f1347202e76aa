"""Small inputs in the structure of real exports, each read with no option."""

from pathlib import Path

import pytest

from topicstudio.messages import InputError
from topicstudio.presentation.wording.inputs import describe_input
from topicstudio.presentation.wording.methods import describe_unsegmented
from topicstudio.steps import finish
from topicstudio.text.recipe import Recipe
from topicstudio.workflows.load import Inputs, new_study, read_inputs

CASES = Path(__file__).parent / "cases"
# Each of these has six documents from 2016 to 2021. The words after a minus must go, and the others must come.
SIX_DATED = {
    "cnki_mixed_headers.xls": "图书馆 护士 冰川 -keyword -关键词 -示例",
    "qualtrics.csv": "salmon -importid -q2 -mentioning",
    "qualtrics.xlsx": "salmon -q2 -mentioning",
    "google_forms_statement.csv": "salmon -describe",
    "wenjuanxing_multichoice.xlsx": "港口 冰川 -住房价格",
    "twarc_one_page.jsonl": "salmon -gardener",
    "twarc_pages.jsonl": "salmon -id -author -created -000z",
    "tweets_v1_truncated.jsonl": "salmon pollen -commut -redu",
    "pandas_default.json": "salmon glacier",
    "chat_messages.json": "urgent -type -bold -text",
    "scopus_extra_cell.csv": "tram glacier",
    "pubmed.nbib": "salmon -pmid -fau -medline",
    "pubmed.xml": "salmon -abstracttext -pubdate -lastname",
    "endnote.enw": "salmon -journal -alex",
    "noteexpress.net": "港口 -author -reference -张三",
    "cnki_custom.txt": "港口 -srcdatabase -题名 -张三",
    "nexis_uni.docx": "salmon -byline -load -copyright",
    "nexis_classic.txt": "salmon -byline -load -documents",
    "list.mbox": "salmon -mime -charset -subject -alex",
    "feed_cdata.xml": "salmon -cdata -pubdate -item",
    "tweets.js": "salmon -created -tweet -str",
    "weibo.csv": "港口 -doge -允悲 -小熊猫 -网页 -链接 -全文",
    "tweets_archive.csv": "citylife -rt -handle -ly -3abc0",
    "scopus_copyright.csv": "salmon -elsevier -mdpi -reserved",
    "dimensions.csv": "salmon",
    "dates_de.csv": "salmon",
    "wos_tags_resaved.csv": "salmon -method",
    "cnki_online_first.xls": "港口",
    "wos_early_access.txt": "salmon",
    "ris_slashes.ris": "salmon",
    "dates_words.csv": "salmon",
}
OTHERS = {
    "mallet.txt": (6, "salmon -doc0 -nature -society"),
    "kangxi.pdf": (1, "人工智能 大学 教学方法 用户 农民 -化 -量 -平"),
    "zh_narrow_column.pdf": (1, "渔业资源 -化使"),
    "mail_base64": (4, "港口 果园 地铁 -utf -5riv5y"),
    "line_end_hyphens.txt": (1, "migration congestion environmental sediment -tion -migra -mental"),
    "arabic.pdf": (1, "الاقتصاد -االقتصاد"),
    "lang_el.csv": (2, "λιμάνι -είναι -ότι -αυτό"),
    "lang_ko.csv": (2, "학교 -학교는"),
    "hyphens.csv": (3, "il-6 il-10 covid-19 sars-cov-2 x-ray r&d u.s. c++ non-smokers -ray -non -cov -il"),
    "tei.xml": (1, "windmills lighthouse -teiheader -sp -lg -speaker -commons -alex"),
    "gutenberg.txt": (1, "salmon -gutenberg -trademark -donations"),
    "youtube.vtt": (1, "salmon -webvtt -align -position -colore5e5e5"),
    "reddit.csv": (9, "ferry vineyard bakery -removed -deleted"),
    "wenjuanxing.xlsx": (9, "港口 -跳过 -空"),
    "article.pdf": (1, "salmon -quarterly -examplesen -downloaded"),
    "rows.sav": (3, "salmon"),
    "rows.dta": (3, "salmon"),
    "rows.parquet": (3, "salmon"),
    "rows.csv.gz": (6, "salmon"),
}


def study_of(name):
    return finish(new_study(finish(read_inputs(Inputs([CASES / name]))), Recipe()))


def counts_of(name):
    corpus = study_of(name).corpus
    return dict(zip(corpus.vocabulary, corpus.word_counts.tolist(), strict=True))


def assert_words(study, words):
    wrong = [
        word for word in words.split() if (word.removeprefix("-") in study.corpus.word_ids) == word.startswith("-")
    ]
    assert not wrong


@pytest.mark.parametrize("name", SIX_DATED)
def test_six_records_are_found_with_their_dates(name):
    study = study_of(name)
    assert sorted(date[:4] for date in study.documents.dates) == list(map(str, range(2016, 2022)))
    assert study.corpus.modelled_documents == 6
    assert_words(study, SIX_DATED[name])


@pytest.mark.parametrize("name", OTHERS)
def test_the_right_words_are_found(name):
    study = study_of(name)
    assert len(study.documents) == OTHERS[name][0]
    assert_words(study, OTHERS[name][1])


def test_spellings_of_one_word_count_together():
    assert (counts_of("lang_tr.csv")["izmir"], counts_of("lang_tr.csv")["istanbul"]) == (2, 4)
    assert counts_of("lang_tr.csv")["ırmak"] == 2
    assert counts_of("lang_ar.csv")["المدرسة"] == 3
    assert counts_of("lang_it.csv")["isola"] == 2
    assert counts_of("lang_ko.csv")["학교"] == 3


def test_the_metadata_of_files_is_kept():
    mail = study_of("mail_base64").documents
    assert (mail.titles[0], mail.columns["date"].shown(3)) == ("港口疏浚与渔业", "2019-03-05T10:20:00")
    assert study_of("tei.xml").documents.titles == ["A Sample Valley"]
    assert set(study_of("mallet.txt").documents.labels) == {("nature",), ("society",)}


def test_placeholders_are_empty_answers():
    view = study_of("wenjuanxing.xlsx").view
    assert [(reason.code, positions) for reason, positions in view.ledger()] == [("empty", [6, 7, 8])]


def test_the_user_is_told_what_was_understood_and_what_was_not():
    assert describe_input(study_of("qualtrics.csv").documents, {}).startswith(
        "Qualtrics export: 6 responses, text from “Q2: "
    )
    assert "syllables" in describe_unsegmented(study_of("lang_vi.csv").corpus)
    with pytest.raises(InputError, match="OCR"):
        study_of("garbled_font.pdf")
