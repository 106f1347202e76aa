"""Topics with the cleaning rules and without them: python -m tests.benchmarks.cleaning OUT.json [CORPUS...]

It prints the NMI of main topics with the labels, and writes each run's top words to OUT.json, to be judged.
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.metrics import normalized_mutual_info_score

from tests.benchmarks.datasets import FOLDER, PLAIN
from topicstudio.analysis.documents.shares import document_topics
from topicstudio.analysis.topics.diagnostics import diagnose
from topicstudio.analysis.topics.words import top_words
from topicstudio.models.fit import Settings
from topicstudio.models.registry import proposed_model, train
from topicstudio.reading.options import ReadingOptions, Roles
from topicstudio.steps import finish
from topicstudio.text.recipe import Recipe
from topicstudio.workflows.load import Inputs, new_study, read_inputs

# Each corpus has its file, its number of topics, the column of its labels, and a number of seeds.
CORPORA = {
    "20news": ("20news.jsonl.xz", 20, "label", 2),
    "reuters": ("reuters21578_multilabel.jsonl.xz", 20, "labels", 3),
    "fudan": ("fudan_subset.jsonl.xz", 20, "label", 2),
    "csl": ("csl_abstracts_zh.jsonl.xz", 67, "label", 3),
    "imdb": ("imdb_train.jsonl.xz", 20, "label", 2),
    "airlines": ("airline_tweets.csv.xz", 20, "negativereason", 5),
    "shopping": ("shopping_reviews_zh_subset.jsonl.xz", 10, "label", 5),
    "agnews": ("short/agnews.jsonl.xz", 4, "label", 5),
    "stackoverflow": ("short/stackoverflow.jsonl.xz", 20, "label", 5),
    "banking": ("short/banking.jsonl.xz", 77, "label", 5),
    "thucnews": ("short/thucnews.jsonl.xz", 10, "label", 5),
    "snippets": ("short/snippets.jsonl.xz", 8, "label", 5),
    "microblog": ("short/tweet.jsonl.xz", 89, "label", 5),
    "novels": ("novels.tar.xz", 20, "", 1),
    "addresses": ("", 20, "", 1),
    "reports": ("gov_work_reports_zh.jsonl.xz", 20, "", 1),
    "blogs": ("poliblog5k.csv.xz", 20, "", 1),
    "survey": ("gadarian.csv", 7, "", 1),
    "french": ("wikinews_fr.jsonl.xz", 20, "", 1),
}
RECIPES = {"off": PLAIN, "on": Recipe()}


def measure(collection, recipe, topics, seeds, has_labels):
    corpus = finish(new_study(collection, recipe)).corpus
    labels = np.array([each[0] if each else "" for each in collection.documents.labels])
    scores = []
    for seed in reversed(range(seeds)):
        fit = finish(train(corpus.passages, Settings(proposed_model(corpus), topics, seed=seed), 1))
        shares = document_topics(corpus, fit)
        # A document that has no word left counts too, as a class of its own.
        main = np.where(corpus.document_tokens > 0, shares.argmax(axis=1), -1)
        scores.append(normalized_mutual_info_score(labels[labels != ""], main[labels != ""]) if has_labels else 0)
    return {
        "nmi": round(float(np.mean(scores)), 3),
        "warned": sum(map(bool, diagnose(corpus, fit, shares).flaws)),
        "words": [[word for word, _ in top_words(corpus, fit, topic, 10)] for topic in fit.by_falling_share()],
    }


if __name__ == "__main__":
    results = {}
    for name in sys.argv[2:] or CORPORA:
        file, topics, label, seeds = CORPORA[name]
        inputs = Inputs([Path(FOLDER, file)] if file else [], ReadingOptions(Roles(label=label or None)))
        collection = finish(read_inputs(inputs))
        results[name] = {key: measure(collection, each, topics, seeds, label) for key, each in RECIPES.items()}
        print(name, *(f"{key}: NMI {each['nmi']}, {each['warned']} warned;" for key, each in results[name].items()))
        Path(sys.argv[1]).write_text(json.dumps(results, ensure_ascii=False), encoding="utf-8")
