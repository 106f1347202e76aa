"""Real corpora for benchmarks and optional tests, found through TOPICSTUDIO_CORPORA."""

import json
import lzma
import os
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy import sparse

from topicstudio.steps import finish
from topicstudio.text.corpus import build_corpus
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import tokenise

FOLDER = os.environ.get("TOPICSTUDIO_CORPORA")
PLAIN = Recipe().changed(rules=())  # Models are compared with their peers on words that no cleaning rule has touched.
FILES = {
    "20news": "20news",
    "imdb": "imdb_train",
    "reuters": "reuters21578_multilabel",
    "fudan": "fudan_subset",
    "reports": "gov_work_reports_zh",
    "csl": "csl_abstracts_zh",
    "shopping": "shopping_reviews_zh_subset",
}


@dataclass
class Dataset:
    train: sparse.csr_array
    test: sparse.csr_array
    labels: list


def token_lists(counts):
    tokens = np.repeat(counts.indices, counts.data).astype(str).tolist()
    return [tokens[start:end] for start, end in pairwise(np.r_[0, counts.sum(axis=1).cumsum()])]


def records(name):
    with lzma.open(Path(FOLDER, f"{FILES[name]}.jsonl.xz"), "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def load(name):
    """20 Newsgroups is split by date; the others by alternate documents. Words are in 5 training documents."""
    rows = records(name)
    tokens = finish(tokenise([row["text"] for row in rows], PLAIN.splitting))
    corpus = build_corpus(tokens, PLAIN.changed(min_documents=5, max_share=0.5, chunk_words=0))
    passages = corpus.passages
    counts = sparse.csr_array((np.ones(len(passages.words), np.int64), passages.words.copy(), passages.starts.copy()))
    counts.sum_duplicates()
    training = np.array([rows[i]["split"] == "train" if name == "20news" else i % 2 == 0 for i in corpus.owners])
    counts = counts[:, (counts[training] > 0).sum(axis=0) >= 5]
    filled = counts.sum(axis=1) > 0
    labels = [str(rows[i].get("label", rows[i].get("labels"))) for i in corpus.owners[training & filled]]
    return Dataset(counts[training & filled], counts[~training & filled], labels)
