"""scikit-learn estimators over the same engine as the window, on a matrix of word counts."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from topicstudio.messages import InputError
from topicstudio.models.catalogue import train
from topicstudio.models.fit import MOST_TOKENS, Settings
from topicstudio.models.inference import infer
from topicstudio.steps import finish
from topicstudio.text.corpus import Passages
from topicstudio.threads import Team, available_cores

METHODS = {"gibbs": "lda"}


class LDA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Latent Dirichlet allocation. One `random_state` gives the same bits for any `n_jobs`.

    Parameters
    ----------
    n_components : the number of topics.
    method : "gibbs", collapsed Gibbs sampling.
    doc_topic_prior, topic_word_prior : alpha for each topic and beta; None is 5 / n_components and 0.01.
    optimize_priors : learn both, starting from those values.
    max_iter : exactly this many sweeps in all; None stops when converged.
    n_jobs : threads; None or -1 is every core.

    Attributes
    ----------
    components_ : (n_components, n_features), each topic's word probabilities, by falling share of all tokens.
    doc_topic_prior_, topic_word_prior_ : the priors at the end.
    n_iter_ : the sweeps that were run.
    """

    def __init__(
        self,
        n_components: int = 20,
        *,
        method: str = "gibbs",
        doc_topic_prior: float | None = None,
        topic_word_prior: float | None = None,
        optimize_priors: bool = True,
        max_iter: int | None = None,
        random_state: int | np.random.RandomState | None = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.method = method
        self.doc_topic_prior = doc_topic_prior
        self.topic_word_prior = topic_word_prior
        self.optimize_priors = optimize_priors
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        settings = self._settings()
        fit = finish(train(_passages(self._counts(X, reset=True)), settings, self._threads()))
        order = fit.by_falling_share()
        self.components_ = fit.topic_word[order].astype(np.float64)
        self.components_ /= self.components_.sum(axis=1, keepdims=True)
        self.doc_topic_prior_, self.topic_word_prior_, self.n_iter_ = fit.alpha[order], fit.beta, fit.iterations
        self._n_features_out = settings.topics
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Each row's topic shares, whatever the other rows are. A row with no words gets the prior's mean."""
        check_is_fitted(self, "components_")
        counts = self._counts(X, reset=False)
        with Team(self._threads()) as team:
            return infer(counts.indptr, counts.indices, counts.data, self.components_, self.doc_topic_prior_, team)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags

    def _settings(self) -> Settings:
        if self.method not in METHODS:
            raise InputError(f"method must be one of {list(METHODS)}, not {self.method!r}.")
        seed = self.random_state
        return Settings(
            model=METHODS[self.method],
            topics=int(check_scalar(self.n_components, "n_components", Integral, min_val=1)),
            iterations=None
            if self.max_iter is None
            else int(check_scalar(self.max_iter, "max_iter", Integral, min_val=1)),
            seed=int(seed if isinstance(seed, int | np.integer) else check_random_state(seed).randint(2**31)),
            alpha=self.doc_topic_prior,
            beta=self.topic_word_prior,
            optimise_priors=self.optimize_priors,
        )

    def _threads(self) -> int:
        jobs = -1 if self.n_jobs is None else check_scalar(self.n_jobs, "n_jobs", Integral)
        if jobs == 0:
            raise InputError("n_jobs cannot be 0; None uses every core.")
        return int(jobs if jobs > 0 else max(available_cores() + 1 + jobs, 1))

    def _counts(self, X: Any, reset: bool) -> sparse.csr_array:
        checked = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64, ensure_non_negative=True)
        counts = sparse.csr_array(checked, copy=True)
        counts.check_format(full_check=True)  # the kernels trust every index
        counts.sum_duplicates()
        if counts.data.sum() > MOST_TOKENS:
            raise InputError(f"X holds more than {MOST_TOKENS:,} tokens. Use a sample of it.")
        return counts


def _passages(counts: sparse.csr_array) -> Passages:
    repeats = counts.data.astype(np.int64)
    if (repeats != counts.data).any():
        raise InputError("Gibbs sampling needs whole counts. Use CountVectorizer, not tf-idf weights.")
    if not repeats.any():
        raise InputError("X holds no words: every count is zero.")
    starts = np.unique(np.r_[0, repeats.cumsum()][counts.indptr])  # which drops the empty rows
    return Passages(np.repeat(counts.indices.astype(np.int32), repeats), starts, counts.shape[1])
