"""Find the names of characters, and other words that are confined to one or two of a few long documents."""

import numpy as np

from topicstudio.text.tokens import Tokens

FEW_DOCUMENTS = 20
LONG = 3000  # A document of this many words is long.
BOOK = 20_000  # However many documents of this length there are, their characters are left out.
MOST_BOOKS = 500
NAME_SHARE = 0.75  # A name is confined if this share of its uses is in its main documents.
WORD_SHARE = 0.98
MOST_LOST = 0.15  # If more of the tokens than this are confined, the documents differ in subject, and only names go.


def confined_words(tokens: Tokens, kept: np.ndarray, is_name: np.ndarray) -> np.ndarray:
    """Return the confined ones among the kept words. `is_name` tells for each if it is written with a capital."""
    lengths = np.diff(tokens.starts)
    documents = np.flatnonzero(lengths)
    if not 2 <= len(documents) <= MOST_BOOKS:
        return kept[:0]
    if np.median(lengths[documents]) < (LONG if len(documents) <= FEW_DOCUMENTS else BOOK):
        return kept[:0]
    totals, most, second, spread = np.zeros((4, len(kept)), np.int64)
    for document in documents.tolist():
        counts = np.bincount(tokens.ids[tokens.starts[document] :][: lengths[document]], minlength=len(tokens.words))
        counts = counts[kept]
        totals += counts
        spread += counts > 0
        second = np.maximum(second, np.minimum(most, counts))
        most = np.maximum(most, counts)
    # Among very few documents, a word that two of them share is hardly confined.
    shares = (most + second * (len(documents) > 4)) / totals
    # A name that every document has, such as God or London, must be very much at home in one.
    names = is_name & (shares >= np.where(spread < len(documents), NAME_SHARE, WORD_SHARE))
    others = ~is_name & (most / totals >= WORD_SHARE) & (len(documents) > 2)
    return kept[names | (others & (totals[others].sum() <= MOST_LOST * totals.sum()))]
