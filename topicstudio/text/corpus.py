"""Build the corpus that a model sees from tokens and a recipe."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from topicstudio.text.effects_of_rules import applied_rules
from topicstudio.text.recipe import Recipe
from topicstudio.text.rewriting import Rewriting
from topicstudio.text.tokens import Tokens
from topicstudio.text.vocabulary import Census, Limits, split_passages
from topicstudio.text.word_filter import WordFilter

if TYPE_CHECKING:
    from scipy import sparse


@dataclass(frozen=True)
class Passages:
    """A model's documents: passage `p` is the word ids `words[starts[p]:starts[p + 1]]`."""

    words: np.ndarray  # int32
    starts: np.ndarray  # int64
    n_words: int
    weights: np.ndarray | None = None  # If given, each word is listed once in a passage, and this is its count.
    labels: np.ndarray | None = None  # This (passages, classes) matrix is true where a passage has the label.
    vectors: np.ndarray | None = None  # These float32 rows of unit length are the passages' meanings.
    themes: tuple[np.ndarray, ...] = ()  # These are the word ids of each of the user's themes.

    def counts(self) -> sparse.csr_array:
        """Return the (passages, words) matrix of counts."""
        from scipy import sparse

        from topicstudio.text.tallies import count_rows  # It imports numba.

        rows = (
            count_rows(self.words, self.starts, self.n_words)
            if self.weights is None
            else (self.weights, self.words, self.starts)
        )
        return sparse.csr_array(rows, (len(self), self.n_words))

    def some(self, rows: np.ndarray) -> Passages:
        """Return the passages at these ascending positions, without labels or weights."""
        chosen = np.zeros(len(self), np.bool_)
        chosen[rows] = True
        return Passages(
            self.words[np.repeat(chosen, self.lengths)],
            np.r_[0, self.lengths[rows].cumsum()],
            self.n_words,
            vectors=None if self.vectors is None else self.vectors[rows],
            themes=self.themes,
        )

    def holding(self, word_ids: np.ndarray) -> np.ndarray:
        """Return the positions of the passages that hold at least one of these words."""
        is_wanted = np.zeros(self.n_words, np.bool_)
        is_wanted[word_ids] = True
        return np.unique(self.starts.searchsorted(np.flatnonzero(is_wanted[self.words]), "right") - 1)

    def themes_among(self, word_ids: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the themes for a vocabulary that has only these words, in this order."""
        return tuple(np.flatnonzero(np.isin(word_ids, theme)) for theme in self.themes)

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.starts)

    @cached_property
    def word_counts(self) -> np.ndarray:
        """Return how often each word is listed, ignoring any weights."""
        from topicstudio.text.tallies import tally  # It imports numba.

        return tally(self.words, self.starts, self.n_words)[0]


@dataclass(frozen=True)
class Corpus:
    recipe: Recipe
    limits: Limits
    vocabulary: list[str]  # The most frequent word comes first.
    word_counts: np.ndarray
    word_documents: np.ndarray  # This is the number of documents in which each word occurs.
    passages: Passages  # No passage is empty.
    owners: np.ndarray  # This is each passage's document, in ascending order.
    document_tokens: np.ndarray  # This counts the tokens of every document, with 0 for one that is not modelled.
    originals: np.ndarray  # For every document, this is the first one that has the same words.
    rewriting: Rewriting = field(default_factory=Rewriting)
    spellings: dict[str, str] = field(default_factory=dict)  # These words are usually written with capitals.
    applied_rules: tuple[str, ...] = ()  # These rules of the recipe made a difference.

    @cached_property
    def word_ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.vocabulary)}

    @cached_property
    def word_filter(self) -> WordFilter:
        return WordFilter(self.recipe, self.limits.languages)

    def encode(self, words: list[str]) -> np.ndarray:
        """Return each word's id in the vocabulary, or -1 if it has none."""
        return np.array([self.word_ids.get(self.word_filter.counted_as(word), -1) for word in words], np.int32)

    @property
    def duplicates(self) -> np.ndarray:
        """Return the positions of the documents that repeat an earlier one."""
        return np.flatnonzero(self.originals != np.arange(len(self.originals)))

    @property
    def modelled_documents(self) -> int:
        return int(np.count_nonzero(self.document_tokens))

    def document_counts(self) -> sparse.csr_array:
        """Return the (documents, words) matrix of counts. It has an entry for each token, which saves sorting them."""
        from scipy import sparse

        words = self.passages.words
        starts = np.r_[0, self.document_tokens.cumsum()].astype(np.int32)
        return sparse.csr_array(
            (np.ones(len(words), np.float32), words, starts), (len(starts) - 1, len(self.vocabulary))
        )

    def passages_of(self, document: int) -> range:
        return range(*np.searchsorted(self.owners, [document, document + 1]))


def build_corpus(tokens: Tokens, recipe: Recipe) -> Corpus:
    """Filter the words and cut the passages. This needs no text, so a changed filter takes effect at once."""
    census = Census(tokens, recipe)
    kept = census.kept()
    words = census.tokens.words
    new_ids = np.full(len(words), -1, np.int32)
    new_ids[kept] = np.arange(len(kept))
    encoded = _encode(census.tokens, new_ids, len(kept), census.owners, census.starts)
    vocabulary = [words[word] for word in kept.tolist()]
    return Corpus(
        recipe,
        census.limits,
        vocabulary,
        census.counts[kept],
        census.in_documents[kept],
        *encoded,
        originals=tokens.originals,
        rewriting=census.rewriting,
        spellings=_spellings(census, kept),
        applied_rules=applied_rules(census),
    )


def _spellings(census: Census, kept: np.ndarray) -> dict[str, str]:
    from topicstudio.text.marks import with_capitals  # It imports numba.

    words = census.tokens.words
    capitalised = kept[census.capitals[kept] > 0]
    pairs = zip(capitalised.tolist(), census.capitals[capitalised].tolist(), strict=True)
    return {words[word]: with_capitals(words[word], capitals) for word, capitals in pairs}


def apply_corpus(corpus: Corpus, tokens: Tokens) -> Corpus:
    """Encode other documents with this corpus's vocabulary and passage length. None of them counts as a duplicate."""
    tokens = corpus.rewriting.applied_to(tokens)
    split = split_passages(tokens.starts, corpus.limits.chunk_words)
    passages, owners, sizes = _encode(tokens, corpus.encode(tokens.words), len(corpus.vocabulary), *split)
    return replace(corpus, passages=passages, owners=owners, document_tokens=sizes, originals=np.arange(len(sizes)))


def corpus_without(corpus: Corpus, is_removed: np.ndarray) -> tuple[Corpus, np.ndarray, np.ndarray]:
    """Drop some documents, and the words that only they had. Also return which words and passages are kept."""
    from topicstudio.text.tallies import tally  # It imports numba.

    kept_passages = np.flatnonzero(~is_removed[corpus.owners])
    passages = corpus.passages.some(kept_passages)
    document_tokens = corpus.document_tokens[~is_removed]
    counts, in_documents = tally(passages.words, np.r_[0, document_tokens.cumsum()], passages.n_words)
    kept_words = np.flatnonzero(counts)
    new_ids = np.cumsum(counts > 0, dtype=np.int32) - 1
    # Where the first of some duplicates is removed, the next one becomes their original.
    _families, firsts, family = np.unique(corpus.originals[~is_removed], return_index=True, return_inverse=True)
    lost = {corpus.vocabulary[word] for word in np.flatnonzero(counts == 0).tolist()}
    reduced = replace(
        corpus,
        rewriting=corpus.rewriting.without_words(lost, corpus.word_ids.keys() - lost),
        spellings={word: spelling for word, spelling in corpus.spellings.items() if word not in lost},
        vocabulary=[corpus.vocabulary[word] for word in kept_words.tolist()],
        word_counts=counts[kept_words],
        word_documents=in_documents[kept_words],
        passages=replace(
            passages, words=new_ids[passages.words], n_words=len(kept_words), themes=passages.themes_among(kept_words)
        ),
        owners=(np.cumsum(~is_removed) - 1)[corpus.owners[kept_passages]],
        document_tokens=document_tokens,
        originals=firsts[family],
    )
    return reduced, kept_words, kept_passages


def unknown_shares(applied: Corpus, tokens: Tokens) -> np.ndarray:
    """Return the share of each document's words that the vocabulary lacks, not counting stop words."""
    tokens = applied.rewriting.applied_to(tokens)
    words = map(applied.word_filter.counted_as, tokens.words)
    unknown = np.array(
        [word not in applied.word_ids and not applied.word_filter.drop_reason(word) for word in words], np.bool_
    )
    counts = np.diff(np.r_[0, unknown[tokens.ids].cumsum()][tokens.starts])
    return counts / np.maximum(counts + applied.document_tokens, 1)


def _encode(
    tokens: Tokens, new_ids: np.ndarray, n_words: int, owners: np.ndarray, starts: np.ndarray
) -> tuple[Passages, np.ndarray, np.ndarray]:
    """Renumber the words, and drop those whose new id is -1.

    Return the passages that still have a word, the document of each, and the number of tokens in each document.
    """
    from topicstudio.text.tallies import renumber  # It imports numba.

    words, starts = renumber(tokens.ids, starts, new_ids)
    sizes = np.diff(starts)
    passages = Passages(words, np.r_[0, starts[1:][sizes > 0]], n_words)
    return passages, owners[sizes > 0], np.bincount(owners, sizes, len(tokens.starts) - 1).astype(np.int64)
