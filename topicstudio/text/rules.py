"""The cleaning rules. A recipe lists those that it applies, so a saved run is never cleaned by a later version's."""

from dataclasses import dataclass

from topicstudio.messages import N_


@dataclass(frozen=True)
class Rule:
    name: str
    sentence: str  # This says what was done, for the methods section of a paper.


# Projects store the keys. What a rule does to a text must not change, so a better rule gets a new key.
RULES = {
    "scripts": Rule(
        N_("Other scripts and languages"),
        N_("Spellings were unified by the conventions of each language."),
    ),
    "line-breaks": Rule(
        N_("Words broken across lines"),
        N_("Words that were broken at the end of a line were joined."),
    ),
    "terms": Rule(
        N_("Terms with signs, such as IL-6"),
        N_("Terms such as IL-6, R&D and U.S. were kept whole."),
    ),
    "social": Rule(
        N_("Handles and emoticon codes"),
        N_("User handles, repost marks, emoticon codes and short links were removed."),
    ),
    "entities": Rule(
        N_("Broken entities and escaped tags"),
        N_("Broken HTML entities were mended, and escaped tags were removed."),
    ),
    "bylines": Rule(
        N_("Bylines and datelines"),
        N_("The bylines and datelines of news agencies were removed."),
    ),
    "notices": Rule(
        N_("Copyright notices and licences"),
        N_("Copyright notices and licence texts were removed."),
    ),
    "repeats": Rule(
        N_("Signatures and other repeated text"),
        N_("Runs of eight words that opened or closed many documents were removed."),
    ),
    "phrases": Rule(
        N_("Phrases that are one term"),
        N_("Authors' keywords, and words that mostly occurred together (NPMI of at least 0.62), were joined."),
    ),
    "complaints": Rule(
        N_("Negations and short verdicts"),
        N_("Often negated words were joined to their negation, and complaints of one Chinese character were kept."),
    ),
    "measures": Rule(
        N_("Ordinals and amounts"),
        N_("Ordinals and amounts were dropped."),
    ),
    "names": Rule(
        N_("Names of characters"),
        N_("Names and other words that were confined to one or two long documents were left out."),
    ),
    "background": Rule(
        N_("Background words"),
        N_("Frequent words that said little about which other words were near them were left out."),
    ),
}
