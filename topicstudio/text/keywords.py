"""The authors' own keywords, from any column that is named for them."""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from topicstudio.reading.documents import Documents
from topicstudio.steps import finish
from topicstudio.text.recipe import Splitting
from topicstudio.text.tokens import Tokens, tokenise

MOST_KEYWORDS = 5000
MOST_WORDS = 5
_KEYWORDS = re.compile(r"key ?words?|关键[词字]|^DE$", re.IGNORECASE)  # DE is the tag of Web of Science.


def keywords_of(documents: Documents, splitting: Splitting, least: int = 1) -> tuple[tuple[str, ...], ...]:
    """Return the words of each keyword that is given `least` times and is cut into several, most frequent first."""
    cells = (cell for name, column in documents.cells.items() if _KEYWORDS.search(name) for cell in column)
    counts = Counter(keyword.strip(' "[]').lower() for cell in cells for keyword in re.split("[;；,，、|]", cell))
    keywords = [keyword for keyword, count in counts.most_common(MOST_KEYWORDS) if count >= least]
    if not keywords:
        return ()
    tokens = finish(tokenise(keywords, splitting, threads=1))
    words = [tokens.words[word] for word in tokens.ids.tolist()]
    spans = pairwise(tokens.starts.tolist())
    return tuple(dict.fromkeys(tuple(words[start:end]) for start, end in spans if 1 < end - start <= MOST_WORDS))


def with_keywords(tokens: Tokens, documents: Documents, splitting: Splitting) -> Tokens:
    return replace(tokens, keywords=keywords_of(documents, splitting, 2)) if splitting.applies("phrases") else tokens
