"""Evolution on planted corpora, on real ones with shuffled dates, and its time beside one training.

Run it with `python -m tests.benchmarks.evolution planted` or `... real`.
"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from tests.benchmarks import datasets
from tests.simulated_evolution import EVENTS, planted_events, traced
from topicstudio.models.fit import Settings
from topicstudio.models.registry import train
from topicstudio.reading.samples import state_of_the_union
from topicstudio.steps import finish
from topicstudio.text.corpus import build_corpus
from topicstudio.text.recipe import Recipe
from topicstudio.text.tokens import tokenise
from topicstudio.threads import available_cores

DESIGNS = {
    "overlapping words": {},
    "blocks with background words": {"words": "skewed", "background": 0.2},
    "halves share 40%": {"core": 0.4},
    "well-mixed texts": {"alpha": 0.5},
    "15 words a text": {"length": 15, "documents": 600},
}
RUNS = [(8, ()), (12, ()), (20, ()), (10, (8, 10, 8))]
SEEDS = range(100, 120)  # The method was developed on others.


def successes(design):
    return [sum(planted_events(seed, *run, **design) == EVENTS for seed in SEEDS) for run in RUNS]


def on_planted_corpora():
    print("Corpora of 20 with exactly the planted events, for runs and numbers of topics", RUNS)
    with ProcessPoolExecutor() as pool:
        for name, found in zip(DESIGNS, pool.map(successes, DESIGNS.values()), strict=True):
            print(name, found, flush=True)


def timed(work, *arguments):
    start = time.perf_counter()
    return work(*arguments), time.perf_counter() - start


def on_real_corpora():
    texts = {
        name: [row["text"] for row in datasets.records(name)]
        for name in ("reports", "20news", "reuters", "csl", "shopping")
    }
    texts["sotu"] = state_of_the_union().stored_texts
    for name, own in texts.items():
        corpus = build_corpus(finish(tokenise(own)), Recipe())
        for _warm_up_first in range(2):
            fit, training = timed(finish, train(corpus.passages, Settings()))
        for stages, topics in ((3, 0), (6, 0), (3, 10), (6, 20), (3, 30)):
            found = []
            for seed in range(3):
                dealt = np.random.default_rng(seed).permutation(len(own)) % stages
                dealt[corpus.document_tokens == 0] = -1
                (_evolution, links), seconds = timed(
                    traced, corpus, fit, dealt, (topics,) * stages if topics else (), available_cores()
                )
                found.append((links.continuing, seconds / training))
            continuing, ratios = np.array(found).T
            print(
                f"{name}, {stages} stages of {topics or 'automatic'}: {continuing.mean():.0%} continue "
                f"(least {continuing.min():.0%}), in {np.median(ratios):.1f} trainings of {training:.1f} s",
                flush=True,
            )


if __name__ == "__main__":
    {"planted": on_planted_corpora, "real": on_real_corpora}[sys.argv[1]]()
