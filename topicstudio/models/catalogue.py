"""The models on offer. A new one is a module with a `train` generator, and a row here."""

from dataclasses import dataclass
from importlib import import_module

import numpy as np

from topicstudio.messages import N_, InputError, _
from topicstudio.models.fit import Fit, Settings, Training
from topicstudio.steps import finish
from topicstudio.text.corpus import Passages
from topicstudio.threads import Team


@dataclass(frozen=True)
class Model:
    module: str  # imported when first used, since that brings numba
    name: str
    method: str


MODELS = {
    "lda": Model(
        "gibbs",
        "LDA",
        N_(
            "latent Dirichlet allocation (Blei, Ng and Jordan 2003), "
            "fitted by collapsed Gibbs sampling (Griffiths and Steyvers 2004)"
        ),
    ),
}


def check_model(model: str) -> str:
    if model not in MODELS:
        raise InputError(
            _("There is no model “{model}”. Choose from: {models}.", model=model, models=", ".join(MODELS))
        )
    return model


def train(passages: Passages, settings: Settings, threads: int | None = None, earlier: Fit | None = None) -> Training:
    settings.check_size(passages)
    module = import_module(f"topicstudio.models.{MODELS[check_model(settings.model)].module}")
    with Team(threads) as team:
        return (yield from module.train(passages, settings, team, earlier))


def compile_kernels(settings: Settings) -> None:
    """Train on a toy corpus, so that numba compiles what these settings need, or loads it from its cache."""
    words = np.arange(settings.topics, dtype=np.int32) % 2
    finish(
        train(Passages(words, np.array([0, len(words)]), 2), Settings(settings.model, settings.topics, iterations=1), 1)
    )
