"""Find a corpus's background words: those that are frequent, and say little about which other words are near."""

import numpy as np

from topicstudio.text.recipe import are_short
from topicstudio.text.word_kinds import is_complaint, is_general

LEAST_PASSAGES = 200
COMPANY = 1000  # A word is judged by how it goes with this many of the most frequent words.
CANDIDATES = 400
LEAST_SHARE = 0.01  # A candidate is in this share of the passages,
LEAST_USES = 20  # and in this many.
PASSAGE_WORDS = 150
MOST_TOKENS = 500_000
AXES = 16
# A word is background below these multiples of the median candidate's score. General words such as "thing" get less
# benefit of the doubt.
LIMITS = (0.35, 3)
SHORT_TEXT_LIMITS = (0, 1)  # There the scores are less sure, and each word counts for more.
OVERALL_LIMIT = 0.5


def background_words(ids: np.ndarray, starts: np.ndarray, ranked: np.ndarray, words: list[str]) -> np.ndarray:
    """Return the background among the `ranked` words, which begin with the most frequent one."""
    from topicstudio.text.sequences import add_company  # These import numba.
    from topicstudio.text.tallies import count_rows, renumber

    ranked = ranked[:COMPANY]
    if len(starts) <= LEAST_PASSAGES or len(ranked) < 4 * AXES:
        return ranked[:0]
    new_ids = np.full(len(words), -1, np.int32)
    new_ids[ranked] = np.arange(len(ranked))
    _counts, columns, rows = count_rows(*_sample(*renumber(ids, starts, new_ids)), len(ranked))
    company = np.zeros((len(ranked), len(ranked)))
    add_company(columns, rows, company)
    uses = np.bincount(columns, minlength=len(ranked))
    shares = uses / len(rows)
    scores = _specificity(company + company.T, len(rows) / max(len(columns), 1))
    # A word that is in most passages cannot differ much from their average, so it is compared with the others.
    main, overall = (score[:CANDIDATES] / (1 - shares[:CANDIDATES]) ** 2 for score in scores)
    if np.median(overall) <= 0:  # Words go together no more than by chance, so no word is blander than another.
        return ranked[:0]
    main /= np.median(main)
    limit, general_limit = SHORT_TEXT_LIMITS if are_short(starts) else LIMITS
    is_frequent = (shares >= LEAST_SHARE)[:CANDIDATES] & (uses >= LEAST_USES)[:CANDIDATES]
    # The words of a small but sharp topic may lie off the main axes, so their whole company must be ordinary too.
    is_bland = is_frequent & (main < limit) & (overall < OVERALL_LIMIT * np.median(overall))
    candidates = [words[word] for word in ranked[:CANDIDATES].tolist()]
    is_bland |= np.array([is_general(word) for word in candidates]) & (main < general_limit)
    return ranked[:CANDIDATES][is_bland & ~np.array([is_complaint(word) for word in candidates])]


def _sample(ids: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the openings of evenly spread passages."""
    lengths = np.minimum(np.diff(starts), PASSAGE_WORDS)
    step = lengths.sum() // MOST_TOKENS + 1
    lengths = lengths[::step]
    new_starts = np.r_[0, lengths.cumsum()]
    return ids[np.repeat(starts[:-1:step] - new_starts[:-1], lengths) + np.arange(new_starts[-1])], new_starts


def _specificity(company: np.ndarray, pair_weight: float) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's chi-square distance from the average company, along the main axes, and in all beyond chance.

    This is correspondence analysis. Its axes are found by subspace iteration from a fixed start.
    """
    totals = company.sum(axis=1) + 1e-9
    roots = np.sqrt(totals / totals.sum())
    residuals = company / np.outer(roots, roots * totals.sum()) - np.outer(roots, roots)
    axes = np.random.default_rng(0).random((len(company), AXES)) - 0.5
    for _step in range(6):
        axes = np.linalg.qr(residuals @ axes)[0]
    chance = len(company) * pair_weight / totals
    return np.square(residuals @ axes).sum(axis=1) / roots**2, np.square(residuals).sum(axis=1) / roots**2 - chance
