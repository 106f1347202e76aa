"""Corpora with one label for each text, on which the models for short texts and by meaning are scored."""

import json
import lzma
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.metrics import normalized_mutual_info_score

from tests.benchmarks import datasets, scoring
from tests.benchmarks.datasets import PLAIN
from topicstudio.analysis.documents.shares import document_topics
from topicstudio.encoders import catalogue, library
from topicstudio.encoders.vectors import TextVectors
from topicstudio.models import registry
from topicstudio.steps import finish
from topicstudio.text.corpus import Corpus, build_corpus
from topicstudio.text.themes import theme_word_ids
from topicstudio.text.tokens import tokenise
from topicstudio.workflows.themes import with_theme_phrases

SHORT = ("stackoverflow", "banking", "tweet", "thucnews", "snippets", "agnews")
SAMPLED = {"20news": 4000, "fudan": 1000, "shopping": 5000, "csl": 3000}  # This many texts are drawn from each.
SEEDS = (0, 1, 2)


@dataclass
class Case:
    name: str
    texts: list[str]
    labels: np.ndarray
    corpus: Corpus

    @property
    def topics(self):
        return len(set(self.labels))

    @property
    def encoder(self):
        return catalogue.suited_to(self.corpus).name

    def words(self):
        """Return the word ids of each document."""
        return np.split(self.corpus.passages.words, self.corpus.document_tokens.cumsum()[:-1])

    def vectors(self, keep):
        """Encode the texts, unless their vectors are already in the folder `keep`."""
        file = keep / f"{self.name}.npz"
        if not file.exists():
            np.savez(file, **vars(finish(finish(library.install(self.encoder)).encode(self.texts))))
        with np.load(file) as stored:
            return TextVectors(stored["vectors"], stored["starts"], stored["ends"])

    def train(self, settings, keep):
        """Return the fit, and each text's main topic. A model without vectors gives -1 to a text with no words."""
        corpus = self.corpus
        passages = replace(corpus.passages, themes=theme_word_ids(settings.themes, corpus))
        vectors = self.vectors(keep) if registry.model_named(settings.model).needs_vectors else None
        if vectors:
            passages = replace(passages, vectors=vectors.of_passages(corpus.owners))
        fit = finish(registry.train(passages, settings))
        return fit, main_topics(corpus, settings.model, fit, vectors)

    def nmi(self, topics):
        """Score the main topics of all documents. Those that a model leaves out count as one more topic."""
        return normalized_mutual_info_score(self.labels, topics)

    def npmi(self, topic_word):
        documents = replace(self.corpus.passages, starts=np.r_[0, self.corpus.document_tokens.cumsum()])
        return scoring.npmi(documents.counts(), topic_word)


def load(name, themes=()):
    if name in SAMPLED:
        rows = datasets.records(name)
        rows = [rows[i] for i in np.sort(np.random.default_rng(0).permutation(len(rows))[: SAMPLED[name]])]
    else:
        with lzma.open(Path(datasets.FOLDER, "short", f"{name}.jsonl.xz"), "rt", encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
    texts = [row["text"] for row in rows]
    recipe = with_theme_phrases(PLAIN, themes)
    corpus = build_corpus(finish(tokenise(texts, recipe.splitting)), recipe)
    return Case(name, texts, np.array([str(row["label"]) for row in rows]), corpus)


def main_topics(corpus, model, fit, vectors):
    topics = np.where(corpus.document_tokens > 0, document_topics(corpus, fit).argmax(axis=1), -1)
    if vectors and len(wordless := np.flatnonzero(topics < 0)):
        no_counts = sparse.csr_array((len(wordless), len(corpus.vocabulary)), dtype=np.int32)
        topics[wordless] = registry.infer(model, fit, no_counts, vectors=vectors.of_passages(wordless)).argmax(axis=1)
    return topics
