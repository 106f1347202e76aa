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
    "notices": Rule(
        N_("Copyright notices and licences"),
        N_("Copyright notices and licence texts were removed."),
    ),
}
