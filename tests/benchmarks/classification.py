"""Labeled-LDA and every baseline on the paper's two tasks: python -m tests.benchmarks.classification"""

import re
import warnings
from itertools import pairwise

import numpy as np
from sklearn.metrics import f1_score

from tests.benchmarks import datasets
from tests.benchmarks.datasets import PLAIN
from topicstudio.analysis.classification.classifiers import BASELINES, Split, labeled_lda
from topicstudio.analysis.classification.evaluation import METHODS
from topicstudio.analysis.classification.labels import Labels
from topicstudio.models.fit import Settings
from topicstudio.steps import finish
from topicstudio.text.tokens import tokenise


def tasks():
    rows = [row for row in datasets.records("20news") if row["label"].startswith("comp.")]
    yield "comp.*", rows, np.array([row["split"] == "train" for row in rows])
    # Lines with 【...】 can give the label away.
    rows = [row | {"text": re.sub("(?m)^.*【.*】.*$", "", row["text"])} for row in datasets.records("fudan")]
    yield "Fudan", rows, np.arange(len(rows)) % 2 == 0


def pam_per_class(split):
    """Classify with tomotopy's Pachinko allocation. Its own likelihood skips unknown words, so classes are scored
    over the whole vocabulary, by their sub-topics' counts and the fold-in that "one LDA per class" uses."""
    import tomotopy

    from tests.benchmarks.scoring import fold_in
    from topicstudio.analysis.choosing.likelihood import row_log_likelihoods

    passages, testing, likelihoods = split.train.passages, split.counts[1], []
    documents = [passages.words[start:end].astype(str).tolist() for start, end in pairwise(passages.starts)]
    for members in split.labels.matrix[split.train.owners].T:
        model = tomotopy.PAModel(k1=2, k2=split.settings.topics, eta=0.05, seed=split.settings.seed + 1)
        for index in np.flatnonzero(members):
            model.add_doc(documents[index])
        with warnings.catch_warnings(action="ignore"):
            model.train(300, workers=2)
        counts = np.full((model.k2, passages.n_words), 0.05)
        words = np.array(list(model.used_vocabs), int)
        for document in model.docs:
            np.add.at(counts, (np.array(document.subtopics), words[np.array(document.words)]), 1)
        topic_word = counts / counts.sum(axis=1, keepdims=True)
        likelihoods.append(row_log_likelihoods(testing, fold_in(testing, topic_word), topic_word))
    return np.argmax(likelihoods, axis=0)


if __name__ == "__main__":
    for task, rows, training in tasks():
        tokens, labels = (
            finish(tokenise([row["text"] for row in rows], PLAIN.splitting)),
            Labels.of([[row["label"]] for row in rows]),
        )
        truth, results = labels.matrix[~training].argmax(axis=1), {}
        for seed in range(3):
            settings = Settings("labeled", 5, seed=seed)
            split = Split.of(tokens, PLAIN, labels, np.flatnonzero(~training), np.flatnonzero(training), settings)
            found = {METHODS["labeled"]: finish(labeled_lda(split))[0]}
            found |= {METHODS[method]: finish(baseline(split)) for method, baseline in BASELINES.items()}
            found["tomotopy's PAM per class"] = pam_per_class(split)
            for method, predictions in found.items():
                scores = [
                    f1_score(truth, predictions, labels=np.unique(truth), average=mean) for mean in ("micro", "macro")
                ]
                results.setdefault(method, []).append(scores)
        for method, scores in results.items():
            print(
                "{:8}{:28}micro-F1 {:.1f}  macro-F1 {:.1f}".format(task, method, *100 * np.mean(scores, axis=0)),
                flush=True,
            )
