"""Tokens and a recipe to what a model sees."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicstudio.messages import InputError, _
from topicstudio.text.recipe import Recipe, automatic_chunk_words, automatic_max_share, automatic_min_passages
from topicstudio.text.stopwords import as_tokens, built_in_stop_words, is_noise
from topicstudio.text.tokens import Tokens


@dataclass(frozen=True)
class Passages:
    """A model's documents: passage `p` is the word ids `words[starts[p]:starts[p + 1]]`."""

    words: np.ndarray  # int32
    starts: np.ndarray  # int64
    n_words: int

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
    kept = kept[np.argsort(-counts[kept], kind="stable")]
    new_ids = np.full(len(tokens.words), -1, np.int32)
    new_ids[kept] = np.arange(len(kept))
    words = new_ids[tokens.ids]
    sizes = np.add.reduceat(words >= 0, starts[:-1], dtype=np.int64)
    return Corpus(
        recipe,
        limits,
        vocabulary=[tokens.words[word] for word in kept.tolist()],
        word_counts=counts[kept],
        word_documents=in_documents[kept],
        passages=Passages(words[words >= 0], np.r_[0, sizes[sizes > 0].cumsum()], len(kept)),
        owners=owners[sizes > 0],
        document_tokens=np.bincount(owners, sizes, len(lengths)).astype(np.int64),
    )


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
    stop_words = built_in_stop_words() | as_tokens(recipe.stop_words)

    def is_content(word: str) -> bool:
        return word not in stop_words and not is_noise(word)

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
