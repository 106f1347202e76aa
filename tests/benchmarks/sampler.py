"""The sampler beside tomotopy and topica: python -m tests.benchmarks.sampler {sweeps,default} CORPUS..."""

import argparse

import numpy as np

from tests.benchmarks import datasets, peers
from tests.benchmarks.scoring import perplexity, score
from topicstudio.models.catalogue import compile_kernels
from topicstudio.models.fit import Settings


def equal_sweeps(data):
    for k, sweeps in ((20, 200), (100, 200), (500, 100)):
        compile_kernels(Settings(topics=k))
        seconds = []
        for contender in (peers.topic_studio, peers.tomotopy, peers.topica):
            took, topic_word = contender(data, k, 1, sweeps)
            seconds.append(took)
            held_out = perplexity(data.test, topic_word / topic_word.sum(axis=1, keepdims=True))
            print(f"K={k:<4}{sweeps} sweeps  {contender.__name__:13}{took:6.2f} s  perplexity {held_out:.0f}")
        print(f"K={k:<4}{min(seconds[1:]) / seconds[0]:.1f}x the faster peer", flush=True)


def default_run(data):
    compile_kernels(Settings(topics=50))
    seconds = []
    for contender in (peers.topic_studio, peers.tomotopy):
        runs = [contender(data, 50, seed) for seed in (1, 2, 3)]
        scores = [score(data, topic_word) for _, topic_word in runs]
        seconds.append(np.mean([took for took, _ in runs]))
        means = "  ".join(f"{name} {np.mean([each[name] for each in scores]):.4g}" for name in scores[0])
        print(f"K=50  {contender.__name__:13}{seconds[-1]:6.2f} s  {means}", flush=True)
    print(f"K=50  {seconds[1] / seconds[0]:.1f}x tomotopy's 1,000 sweeps")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("race", choices=["sweeps", "default"])
    parser.add_argument("corpora", nargs="+", choices=datasets.FILES)
    arguments = parser.parse_args()
    for name in arguments.corpora:
        data = datasets.load(name)
        print(f"{name}: {data.train.shape[0]:,} documents, {data.train.shape[1]:,} words, {data.train.sum():,} tokens")
        (equal_sweeps if arguments.race == "sweeps" else default_run)(data)
