"""What each cleaning rule did to a corpus."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from topicstudio.messages import _
from topicstudio.steps import Stage, Steps, finish
from topicstudio.text.cleaning import CLEANERS
from topicstudio.text.joining import spelled
from topicstudio.text.recipe import Splitting
from topicstudio.text.repeats import find_repeats
from topicstudio.text.rules import RULES
from topicstudio.text.tokens import tokenise
from topicstudio.text.vocabulary import Census
from topicstudio.text.word_kinds import is_measure, is_short_verdict

SAMPLE_CHARACTERS = 1_500_000  # The rules that work on single texts are tried on a sample of this size.
EXAMPLE_WORDS = 14
PROBED_WORDS = 3000


@dataclass(frozen=True)
class RuleEffect:
    items: Counter[str]  # These are the words or runs of words that the rule removed or made, with their counts.
    is_estimate: bool = False


def applied_rules(census: Census) -> tuple[str, ...]:
    """Return the rules that made a difference to the frequent words, or to any text."""
    tokens = census.tokens
    frequent = np.argsort(-census.counts, kind="stable")[: min(PROBED_WORDS, np.count_nonzero(census.counts))]
    words = [tokens.words[word] for word in frequent.tolist()]
    found = {
        *tokens.cleaned_by,
        *(rule for rule, each in (census.rewriting.phrases | census.left_out).items() if len(each)),
        *["repeats"] * bool(len(census.rewriting.repeats)),
        *["terms"] * any(map(_has_sign, words)),
        *["measures"] * (census.recipe.drop_numbers and any(map(is_measure, words))),
        *["complaints"] * any(map(is_short_verdict, words)),
        *["scripts"] * bool({"ja", "th", "ko", "el", "ar", "he", "tr", "it"} & set(census.limits.languages)),
    }
    return tuple(rule for rule in RULES if rule in found and census.recipe.splitting.applies(rule))


def _has_sign(word: str) -> bool:
    return not word.isalnum() and any(sign in word for sign in "-&.+#")


def effects_of_rules(census: Census, text: Callable[[int], str]) -> Steps[dict[str, RuleEffect]]:
    """Return the effect of each rule that is switched on."""
    splitting = census.recipe.splitting
    used = np.flatnonzero(census.counts)
    counts = dict(zip([census.tokens.words[word] for word in used.tolist()], census.counts[used].tolist(), strict=True))
    drop_reason = census.word_filter.drop_reason
    words = {rule: [census.tokens.words[word] for word in ids.tolist()] for rule, ids in census.left_out.items()}
    words |= {rule: list(map(spelled, phrases)) for rule, phrases in census.rewriting.phrases.items()}
    yield Stage(_("Finding words"))
    words["terms"] = list(filter(_has_sign, counts))
    words["measures"] = [word for word in filter(is_measure, counts) if drop_reason(word) == "measures"]
    words["complaints"] = [
        *words.get("complaints", ()),
        *(w for w in filter(is_short_verdict, counts) if not drop_reason(w)),
    ]
    effects = {rule: RuleEffect(Counter({w: counts[w] for w in own if w in counts})) for rule, own in words.items()}
    effects["repeats"] = RuleEffect(_repeated_texts(census))
    effects |= yield from _effects_on_texts(census, text)
    return {rule: effects.get(rule, RuleEffect(Counter())) for rule in RULES if splitting.applies(rule)}


def _repeated_texts(census: Census) -> Counter[str]:
    tokens = census.written
    places = find_repeats(tokens, census.rewriting.repeats) if len(census.rewriting.repeats) else np.zeros(0, np.int64)
    runs = np.split(tokens.ids[places], np.flatnonzero((np.diff(places) > 1) | np.isin(places[1:], tokens.starts)) + 1)
    counts = Counter(tuple(run[:EXAMPLE_WORDS].tolist()) for run in runs if len(run))
    return Counter({spelled(tuple(tokens.words[word] for word in run)): count for run, count in counts.items()})


def _effects_on_texts(census: Census, text: Callable[[int], str]) -> Steps[dict[str, RuleEffect]]:
    """Find the content words that each rule takes away, by reading a sample with it and without it."""
    lengths = np.diff(census.written.starts)
    documents = np.flatnonzero(lengths)
    sample = documents[:: min(5 * lengths.sum() // SAMPLE_CHARACTERS, len(documents) // 20) + 1]
    scale = lengths.sum() / lengths[sample].sum()
    texts = []
    for document in sample.tolist():
        yield
        texts.append(text(document))
    splitting = census.recipe.splitting
    with_all = _word_counts(texts, splitting)
    effects = {}
    for rule in CLEANERS.keys() & set(census.tokens.cleaned_by):
        yield
        others = tuple(each for each in splitting.rules if each != rule)
        gone = _word_counts(texts, replace(splitting, rules=others)) - with_all
        items = {word: round(scale * count) for word, count in gone.items() if not census.word_filter.drop_reason(word)}
        effects[rule] = RuleEffect(Counter(items), scale > 1)
    return effects


def _word_counts(texts: list[str], splitting: Splitting) -> Counter[str]:
    tokens = finish(tokenise(texts, splitting))
    return Counter(dict(zip(tokens.words, np.bincount(tokens.ids, minlength=len(tokens.words)).tolist(), strict=True)))
