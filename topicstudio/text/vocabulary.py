"""Which words a recipe keeps, and why it drops the others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topicstudio.messages import InputError, _, listed
from topicstudio.text.background import background_words
from topicstudio.text.confined import confined_words
from topicstudio.text.joining import spelled
from topicstudio.text.recipe import Recipe, automatic_chunk_words, automatic_max_share, automatic_min_passages
from topicstudio.text.rewriting import learn_rewriting
from topicstudio.text.stopwords import (
    detect_languages,
    known_languages,
    languages_by_script,
    unsegmented_languages,
    without_accents,
)
from topicstudio.text.tokens import Tokens, as_token, trace
from topicstudio.text.word_filter import GAP, GREEK, WordFilter

DETECTION_WORDS = 600  # Languages are detected from this many of the most frequent words.


@dataclass(frozen=True)
class Limits:
    """The values that a recipe's choices, including the automatic ones, took for one corpus."""

    min_documents: int
    max_share: float
    chunk_words: int
    languages: tuple[str, ...]
    unsegmented: tuple[str, ...]  # These languages were found in the texts, but cannot be cut into words.


def split_passages(starts: np.ndarray, chunk_words: int) -> tuple[np.ndarray, np.ndarray]:
    """Cut documents into equal passages of at least `chunk_words` words. Return their documents and starts."""
    lengths = np.diff(starts)
    parts = np.maximum(lengths // chunk_words if chunk_words else 0, lengths > 0)
    owners = np.repeat(np.arange(len(lengths)), parts)
    part = np.arange(len(owners)) - (parts.cumsum() - parts)[owners]
    return owners, np.r_[starts[owners] + lengths[owners] * part // parts[owners], starts[-1]]


class Census:
    """The frequencies of all words in a corpus, after a recipe's synonyms and lemmas have been merged."""

    def __init__(self, tokens: Tokens, recipe: Recipe) -> None:
        if recipe.drop_duplicates:
            tokens = tokens.without(tokens.originals != np.arange(len(tokens.originals)))
        from topicstudio.text.tallies import tally  # It imports numba.

        self.recipe = recipe
        self.counts, self.in_documents = tally(tokens.ids, tokens.starts, len(tokens.words))
        languages = self._detect_languages(tokens) if recipe.languages is None else recipe.languages
        self.word_filter = WordFilter(recipe, languages)
        self.written = tokens
        documents = int(np.count_nonzero(np.diff(tokens.starts)))
        chunk_words = automatic_chunk_words(documents) if recipe.chunk_words is None else recipe.chunk_words
        self.owners, self.starts = split_passages(tokens.starts, chunk_words)
        passages = len(self.owners)
        least = recipe.min_documents or automatic_min_passages(passages)
        self.rewriting, tokens = learn_rewriting(tokens, self.word_filter, least)
        self.tokens = tokens = tokens.merged(self.word_filter.counted_as) if self.word_filter.merges else tokens
        if tokens is not self.written:
            self.counts, self.in_documents = tally(tokens.ids, tokens.starts, len(tokens.words))
        in_passages = (
            tally(tokens.ids, self.starts, len(tokens.words))[1] if passages > documents else self.in_documents
        )
        self.spread = self.in_documents if recipe.min_documents else in_passages
        self.shares = self.in_documents / max(documents, 1) if recipe.max_share else in_passages / max(passages, 1)
        self.limits = Limits(
            least,
            recipe.max_share or automatic_max_share(passages),
            chunk_words,
            languages,
            unsegmented_languages(tokens.words, recipe.splitting),
        )

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.tokens.words)}

    def _detect_languages(self, tokens: Tokens) -> tuple[str, ...]:
        least = max(
            np.sort(self.counts)[-DETECTION_WORDS:].min(initial=2**62) + (len(self.counts) > DETECTION_WORDS), 1
        )
        top = np.flatnonzero(self.counts >= least).tolist()
        shares = {tokens.words[word]: self.counts[word] / len(tokens.ids) for word in top}
        if "scripts" not in self.recipe.splitting.rules:
            return detect_languages(shares)
        # The Greek list is written without accents.
        shares |= {without_accents(word): share for word, share in shares.items() if GREEK.match(word)}
        by_script = (code for code in languages_by_script(list(shares)) if code in known_languages())
        return tuple(dict.fromkeys([*detect_languages(shares), *by_script]))

    @cached_property
    def capitals(self) -> np.ndarray:
        """Each word's usual capitals, as bits."""
        from topicstudio.text.marks import usual_capitals

        tokens = self.tokens
        if tokens.marks is None:
            return np.zeros(len(tokens.words), np.int32)
        return usual_capitals(tokens.ids, tokens.marks, len(tokens.words))

    @cached_property
    def left_out(self) -> dict[str, np.ndarray]:
        """The words that pass the filters, but that each rule leaves out for how they are spread."""
        tokens = self.tokens
        found = {}
        left = self._filtered
        if self.recipe.splitting.applies("names"):
            # German writes every noun with a capital.
            is_name = (self.capitals[left] > 0) & ("de" not in self.limits.languages)
            found["names"] = confined_words(tokens, left, is_name)
            left = left[~np.isin(left, found["names"])]
        if self.recipe.splitting.applies("background"):
            found["background"] = background_words(tokens.ids, self.starts, left, tokens.words)
        is_own = self.word_filter.is_own
        return {rule: ids[[not is_own(tokens.words[word]) for word in ids.tolist()]] for rule, ids in found.items()}

    def kept(self) -> np.ndarray:
        """Return the ids of the vocabulary, most frequent first."""
        kept = self._filtered
        for ids in self.left_out.values():
            kept = kept[~np.isin(kept, ids)]
        if not len(kept):
            raise InputError(_("No words are left: each is confined to one document. Switch off the rule for names."))
        return kept

    @cached_property
    def _filtered(self) -> np.ndarray:
        """The ids that pass every filter, most frequent first. If none does, the error names the filter."""
        words = self.tokens.words
        exempt = np.zeros(len(self.counts), np.bool_)
        if self.word_filter.kept_words:
            exempt[:] = [word in self.word_filter.kept_words for word in words]
        frequent = np.flatnonzero(((self.spread >= self.limits.min_documents) | exempt) & (self.counts > 0)).tolist()
        # Ties are broken by spelling, because the order of the ids may come from documents that are not in this corpus.
        content = np.array(
            sorted((word for word in frequent if not self.word_filter.drop_reason(words[word])), key=words.__getitem__),
            np.int64,
        )
        kept = content[(self.shares[content] <= self.limits.max_share) | exempt[content]]
        if len(kept):
            return kept[np.argsort(-self.counts[kept], kind="stable")]
        if set(self.limits.unsegmented) - {"ko", "vi"}:
            message = _("No words are left: this script cannot be cut into words. Put spaces between them first.")
        elif len(content):
            message = _(
                "No words are left: each is in more than {share:.0%} of the documents. Raise the maximum share.",
                share=self.limits.max_share,
            )
        elif not all(map(self.word_filter.drop_reason, words)):
            message = _(
                "No words are left: each is in fewer than {least} documents. Lower the minimum number of documents.",
                least=self.limits.min_documents,
            )
        else:
            message = _("No words are left: the texts hold only stop words, numbers and punctuation. Check the input.")
        raise InputError(message)

    def holds(self, typed: str) -> bool:
        word = self.word_filter.counted_as(as_token(typed, self.recipe.splitting))
        return word != GAP and word in self._ids and bool(self.counts[self._ids[word]])

    def explain(self, typed: str) -> str:
        """Return a sentence that says whether a word is in the vocabulary, and if not, why."""
        token = as_token(typed, self.recipe.splitting)
        word = self.word_filter.counted_as(token)
        if not self.holds(typed):
            found = trace(typed, self.recipe.splitting)
            if len(found.ids) > 1:
                pieces = " + ".join(found.words[piece] for piece in found.ids)
                return _(
                    "“{word}” is read as {pieces}. Add it to the dictionary to keep it whole.",
                    word=typed,
                    pieces=pieces,
                )
            if token in self.written.words and (reason := self._swallowed(token)):
                return reason
            return _("“{word}” does not occur in the texts, or only in markup or inside longer words.", word=typed)
        merged = _("“{word}” is counted as “{other}”.", word=typed, other=word) + " " if word != token else ""
        return merged + self._verdict(word, self._ids[word])

    def _swallowed(self, token: str) -> str:
        """Say why a word of the texts has no use left, or return nothing if it had none in these documents."""
        if not (self.written.ids == self.written.words.index(token)).any():
            return ""
        if phrases := [spelled(parts) for each in self.rewriting.phrases.values() for parts in each if token in parts]:
            return _("“{word}” is counted only as part of {phrases}.", word=token, phrases=listed(phrases[:3]))
        return _("“{word}” occurs only in text that is repeated across many documents.", word=token)

    def _verdict(self, word: str, index: int) -> str:
        drop_reason = self.word_filter.drop_reason(word)
        exempt = word in self.word_filter.kept_words
        if drop_reason:
            return {
                "own_stop": _("“{word}” is one of your stop words.", word=word),
                "stop": _("“{word}” is on a stop list.", word=word),
                "noise": _("“{word}” is dropped as a number, a single character or an overlong word.", word=word),
                "measures": _("“{word}” is dropped as an ordinal or an amount.", word=word),
                "part_of_speech": _("“{word}” is not of a part of speech that is kept.", word=word),
            }[drop_reason]
        if self.spread[index] < self.limits.min_documents and not exempt:
            return _(
                "“{word}” is too rare: it needs to be in {least:,} passages or documents, and is in {found:,}.",
                word=word,
                found=self.spread[index],
                least=self.limits.min_documents,
            )
        if self.shares[index] > self.limits.max_share and not exempt:
            return _(
                "“{word}” is too common: it is in {found:.0%} of the texts, and the limit is {most:.0%}.",
                word=word,
                found=self.shares[index],
                most=self.limits.max_share,
            )
        if index in self.left_out.get("names", ()):
            return _("“{word}” is left out, since it is confined to one or two long documents.", word=word)
        if index in self.left_out.get("background", ()):
            return _("“{word}” is left out as a background word, which says little about any topic.", word=word)
        return _("“{word}” is in the vocabulary.", word=word)


def keeping(word_filter: WordFilter, typed: str, recipe: Recipe) -> Recipe:
    """Return a recipe under which a word that this filter has dropped is modelled."""
    word = word_filter.counted_as(as_token(typed, recipe.splitting))
    others = tuple(each for each in recipe.stop_words if as_token(each, recipe.splitting) != word)
    kept = recipe.kept_words if others != recipe.stop_words else (*recipe.kept_words, word.replace(" ", "_"))
    return recipe.changed(stop_words=others, kept_words=kept)
