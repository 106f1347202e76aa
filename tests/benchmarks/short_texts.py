"""Score the models for short texts, themes and new texts: python -m tests.benchmarks.short_texts --help

GSDMM and KeyATM are topica's, at their defaults, on the same words. KeyATM gets two threads; GSDMM has only one.
"""

import argparse
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.benchmarks.datasets import PLAIN
from tests.benchmarks.labelled import SAMPLED, SEEDS, SHORT, Case, load, main_topics
from topicstudio.models import registry
from topicstudio.models.fit import Settings
from topicstudio.steps import finish
from topicstudio.text.corpus import apply_corpus, build_corpus
from topicstudio.text.themes import read_themes, theme_word_ids
from topicstudio.text.tokens import tokenise

THREADS = 2
# These model-written words were chosen from the names of the classes, before any run.
THEMES = {
    "agnews": """
        World: government, minister, war
        Sports: game, team, season
        Business: market, profit, stocks
        SciTech: software, internet, computer""",
    "thucnews": """
        education: 高考, 考研, 招生
        entertainment: 电影, 明星, 导演
        finance: 基金, 期货, 银行
        game: 游戏, 网游, 玩家
        politics: 总统, 政府, 总理
        realty: 楼盘, 房价, 别墅
        science: 手机, 笔记本, 互联网
        society: 男子, 女子, 警方
        sports: 比赛, 球员, 冠军
        stocks: 股市, 大盘, 港股""",
}


def peer_topics(case, model, threads):
    """Fit one of topica's models. Return each text's main topic, or -1 if it has no words, and the seconds."""
    import topica

    corpus = topica.Corpus.from_documents([[f"w{word}" for word in words] for words in case.words() if len(words)])
    start = time.perf_counter()
    model.fit(corpus, progress=False, num_threads=threads)
    seconds = time.perf_counter() - start
    topics = np.full(len(case.texts), -1)
    topics[case.corpus.document_tokens > 0] = np.argmax(model.doc_topic, axis=1)
    return topics, seconds


def words_alone(names, keep):
    import topica

    print(f"{'NMI':14}{'short':>8}{'LDA':>8}{'GSDMM':>8}")
    rows = {}
    for case in map(load, names or SHORT):
        scores = [
            [case.nmi(case.train(Settings(model, case.topics, seed=seed), keep)[1]) for model in ("short", "lda")]
            + [case.nmi(peer_topics(case, topica.GSDMM(case.topics, seed=seed), 1)[0])]
            for seed in SEEDS
        ]
        rows[case.name] = np.mean(scores, axis=0)
        print(f"{case.name:14}", *(f"{value:7.3f}" for value in rows[case.name]), flush=True)
    print(f"{'mean':14}", *(f"{value:7.3f}" for value in np.mean(list(rows.values()), axis=0)))


def with_themes(_names, keep):
    """Print the share of all texts whose main topic is the theme of their class. Nothing is matched afterwards."""
    import topica

    for name, lines in THEMES.items():
        themes = read_themes(lines)
        case = load(name, themes)
        case.vectors(keep)
        classes = np.array([theme.name for theme in themes] + [""])
        for model in ("lda", "short", "semantic"):
            registry.compile_kernels(Settings(model, case.topics))
            scores = []
            for seed in SEEDS:
                start = time.perf_counter()
                fit, topics = case.train(Settings(model, case.topics, seed=seed, themes=themes), keep)
                found = classes[np.r_[fit.topic_themes, -1][topics]]
                scores.append((np.mean(found == case.labels), time.perf_counter() - start))
            print("{:10}{:10}{:7.3f}{:8.2f} s".format(name, model, *np.mean(scores, axis=0)), flush=True)
        ids = theme_word_ids(themes, case.corpus)
        keywords = {theme.name: [f"w{word}" for word in words] for theme, words in zip(themes, ids, strict=True)}
        # It takes minutes, so it gets one seed.
        topics, seconds = peer_topics(case, topica.KeyATM(keywords, num_topics=case.topics, seed=0), THREADS)
        print(f"{name:10}{'KeyATM':10}{np.mean(classes[topics] == case.labels):7.3f}{seconds:8.2f} s", flush=True)


def new_texts(names, keep):
    """Train on a random half, and apply the model to the other. NMI depends on the number of texts, hence halves."""
    print(f"{'NMI':14}{'training':>9}{'new':>8}")
    for case in map(load, names or SHORT):
        vectors = case.vectors(keep)
        scores = []
        for seed in SEEDS:
            old, new = map(np.sort, np.array_split(np.random.default_rng(seed).permutation(len(case.texts)), 2))
            corpus = build_corpus(finish(tokenise([case.texts[at] for at in old], PLAIN.splitting)), PLAIN)
            passages = replace(corpus.passages, vectors=vectors.take(old).of_passages(corpus.owners))
            fit = finish(registry.train(passages, Settings("semantic", case.topics, seed=seed)))
            other = apply_corpus(corpus, finish(tokenise([case.texts[at] for at in new])))
            meanings = vectors.take(new).of_passages(other.owners)
            applied = replace(
                fit, passage_topic=registry.infer("semantic", fit, other.passages.counts(), None, meanings)
            )
            scores.append(
                [
                    Case("", [], case.labels[rows], part).nmi(main_topics(part, "semantic", each, vectors.take(rows)))
                    for rows, part, each in ((old, corpus, fit), (new, other, applied))
                ]
            )
        print(f"{case.name:14}", *(f"{value:8.3f}" for value in np.mean(scores, axis=0)), flush=True)


PARTS = {"words": words_alone, "themes": with_themes, "new": new_texts}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--corpora", nargs="+", choices=(*SHORT, *SAMPLED), metavar="NAME", help="use only these")
    parser.add_argument("--keep", type=Path, help="a folder in which the texts' vectors are reused")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        PARTS[arguments.part](arguments.corpora, arguments.keep or Path(temporary))
