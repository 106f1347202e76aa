"""Tokens and a recipe to what a model sees."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from topicstudio.messages import InputError, _
from topicstudio.text.recipe import Recipe, automatic_chunk_words, automatic_max_share, automatic_min_passages
from topicstudio.text.stopwords import content_test
from topicstudio.text.tokens import Tokens

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Passages:
    """A model's documents: passage `p` is the word ids `words[starts[p]:starts[p + 1]]`."""

    words: np.ndarray  # int32
    starts: np.ndarray  # int64
    n_words: int
    weights: np.ndarray | None = None  # how much each token counts; None: once
    labels: np.ndarray | None = None  # (passages, classes), true where a passage has the label

    def counts(self) -> "sparse.csr_array":
        """(passages, words)"""
        from scipy import sparse

        weights = np.ones(len(self.words), np.float32) if self.weights is None else self.weights
        counts = sparse.csr_array((weights, self.words, self.starts), (len(self), self.n_words), copy=True)
        counts.sum_duplicates()
        return counts

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)


@dataclass(frozen=True)
class Limits:
    """The recipe's numbers as they were applied."""

    min_documents: int
    max_share: float
    chunk_words: int


@dataclass(frozen=True)
class Corpus:
    recipe: Recipe
    limits: Limits
    vocabulary: list[str]  # most frequent first
    word_counts: np.ndarray
    word_documents: np.ndarray  # in how many documents each word occurs
    passages: Passages  # none is empty
    owners: np.ndarray  # each passage's document, ascending
    document_tokens: np.ndarray  # for every document read; 0 if it is not modelled

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.vocabulary)}

    @property
    def modelled_documents(self) -> int:
        return int(np.count_nonzero(self.document_tokens))

    def passages_of(self, document: int) -> range:
        return range(*np.searchsorted(self.owners, [document, document + 1]))


def build_corpus(tokens: Tokens, recipe: Recipe) -> Corpus:
    """Filter and split. This needs no text, so a changed recipe takes effect at once."""
    lengths = np.diff(tokens.starts)
    documents = int(np.count_nonzero(lengths))
    chunk_words = automatic_chunk_words(documents) if recipe.chunk_words is None else recipe.chunk_words
    owners, starts = _split(tokens.starts, chunk_words)
    in_documents = _spread(tokens, tokens.starts)
    in_passages = _spread(tokens, starts) if len(owners) > documents else in_documents
    limits = Limits(
        recipe.min_documents or automatic_min_passages(len(owners)),
        recipe.max_share or automatic_max_share(len(owners)),
        chunk_words,
    )
    frequent = (in_documents if recipe.min_documents else in_passages) >= limits.min_documents
    shares = in_documents / max(documents, 1) if recipe.max_share else in_passages / max(len(owners), 1)
    kept = _keep(tokens.words, recipe, limits, frequent, shares <= limits.max_share)

    counts = np.bincount(tokens.ids, minlength=len(tokens.words))
    # Ties go by spelling: the order of `tokens.words` may come from documents that are not in this corpus.
    kept = np.array(sorted(kept.tolist(), key=tokens.words.__getitem__))
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    new_ids = np.full(len(tokens.words), -1, np.int32)
    new_ids[kept] = np.arange(len(kept))
    vocabulary = [tokens.words[word] for word in kept.tolist()]
    return Corpus(
        recipe,
        limits,
        vocabulary,
        counts[kept],
        in_documents[kept],
        *_encode(tokens, new_ids, len(kept), owners, starts),
    )


def apply_corpus(corpus: Corpus, tokens: Tokens) -> Corpus:
    """Other documents, in this corpus's vocabulary and with its passage length."""
    new_ids = np.array([corpus.word_ids.get(word, -1) for word in tokens.words], np.int32)
    split = _split(tokens.starts, corpus.limits.chunk_words)
    passages, owners, document_tokens = _encode(tokens, new_ids, len(corpus.vocabulary), *split)
    return replace(corpus, passages=passages, owners=owners, document_tokens=document_tokens)


def unknown_shares(applied: Corpus, tokens: Tokens) -> np.ndarray:
    """For each document, the share of its words, stop words aside, that the vocabulary lacks."""
    is_content = content_test(applied.recipe.stop_words)
    unknown = np.array([word not in applied.word_ids and is_content(word) for word in tokens.words], np.bool_)
    counts = np.diff(np.r_[0, unknown[tokens.ids].cumsum()][tokens.starts])
    return counts / np.maximum(counts + applied.document_tokens, 1)


def _encode(
    tokens: Tokens, new_ids: np.ndarray, n_words: int, owners: np.ndarray, starts: np.ndarray
) -> tuple[Passages, np.ndarray, np.ndarray]:
    """The passages that keep a word, their documents, and each document's tokens. An id of -1 drops a word."""
    words = new_ids[tokens.ids]
    sizes = np.add.reduceat(words >= 0, starts[:-1], dtype=np.int64)
    passages = Passages(words[words >= 0], np.r_[0, sizes[sizes > 0].cumsum()], n_words)
    return passages, owners[sizes > 0], np.bincount(owners, sizes, len(tokens.starts) - 1).astype(np.int64)


def _split(starts: np.ndarray, chunk_words: int) -> tuple[np.ndarray, np.ndarray]:
    """Each passage's document, and the passages' starts: equal parts of at least `chunk_words` words."""
    lengths = np.diff(starts)
    parts = np.maximum(lengths // chunk_words if chunk_words else 0, lengths > 0)
    owners = np.repeat(np.arange(len(lengths)), parts)
    part = np.arange(len(owners)) - (parts.cumsum() - parts)[owners]
    return owners, np.r_[starts[owners] + lengths[owners] * part // parts[owners], starts[-1]]


def _spread(tokens: Tokens, starts: np.ndarray) -> np.ndarray:
    """In how many of the stretches between `starts` each word occurs."""
    from topicstudio.text.scanner import count_stretches

    last_seen, spread = np.zeros((2, len(tokens.words)), np.int64)
    count_stretches(tokens.ids, starts, last_seen, spread)
    return spread


def _keep(words: list[str], recipe: Recipe, limits: Limits, frequent: np.ndarray, telling: np.ndarray) -> np.ndarray:
    """The ids of the words that pass every filter, or an error that names the filter that took the last of them."""
    is_content = content_test(recipe.stop_words)
    kept = np.array([word for word in np.flatnonzero(frequent).tolist() if is_content(words[word])], np.int64)
    if telling[kept].any():
        return kept[telling[kept]]
    if len(kept):
        message = _(
            "No words are left: each is in more than {share:.0%} of the documents. Raise the maximum share.",
            share=limits.max_share,
        )
    elif any(map(is_content, words)):
        message = _(
            "No words are left: each is in fewer than {least} documents. Lower the minimum number of documents.",
            least=limits.min_documents,
        )
    else:
        message = _("No words are left: the texts hold only stop words, numbers and punctuation. Check the input.")
    raise InputError(message)
