"""How the texts were turned into words, in sentences that can go into a paper."""

from topicstudio.messages import N_, _, language, listed, ngettext
from topicstudio.text.corpus import Corpus
from topicstudio.text.rules import RULES
from topicstudio.text.segmenters.chinese import has_chinese
from topicstudio.text.stopwords import LONGEST_WORD
from topicstudio.text.word_filter import ELIDING

PART_NAMES = {"n": N_("nouns"), "v": N_("verbs"), "a": N_("adjectives")}


def language_name(code: str) -> str:
    from babel import Locale

    return str(Locale(language.get()).languages.get(code, code))


def describe_recipe(corpus: Corpus) -> str:
    recipe = corpus.recipe
    limits = corpus.limits
    splitting = recipe.splitting
    split = len(corpus.passages) > corpus.modelled_documents
    is_chinese = "japanese" not in splitting.segmenters and any(map(has_chinese, corpus.vocabulary))
    by_icu = [code for code in limits.languages if code in ("ja", "th") and "scripts" in splitting.rules]
    exempt = set(recipe.kept_words) - set(recipe.stop_words)  # The user's own stop words are dropped even if kept.

    def unit(given: float | None) -> str:
        return _("passages") if split and not given else _("documents")

    parts = listed(_(PART_NAMES[part]) for part in recipe.parts_of_speech)
    sentences = [
        (splitting.segmented, _("The text was split at spaces only.")),
        (not splitting.segmented, _("HTML markup and web and e-mail addresses were removed.")),
        (
            splitting.drop_mail_headers,
            _("Any e-mails lost their headers (except the subject), attribution lines and encoded attachments."),
        ),
        (splitting.drop_quoted_replies, _("Quoted replies were removed.")),
        *((True, _(RULES[rule].sentence)) for rule in corpus.applied_rules),
        (recipe.drop_duplicates, _("Duplicates were set aside.")),
        (True, _("Letters were put in lower case.")),
        (is_chinese and splitting.simplify, _("Chinese was folded to Simplified characters.")),
        (is_chinese and not splitting.segmented, _("Chinese was segmented with jieba.")),
        (
            by_icu and not splitting.segmented,
            _("{languages} was segmented with ICU.", languages=listed(map(language_name, by_icu))),
        ),
        ("korean" in splitting.segmenters, _("Korean words were reduced to their stems with Kiwi.")),
        (
            splitting.dictionary,
            ngettext("{n} term was kept whole.", "{n} terms were kept whole.", len(splitting.dictionary)),
        ),
        (ELIDING & set(limits.languages), _("Elided forms such as l' and d' were removed from the start of words.")),
        (recipe.lemmas and not is_chinese, _("Words were reduced to their lemmas.")),
        (recipe.lemmas and is_chinese, _("Words other than Chinese ones were reduced to their lemmas.")),
        (
            recipe.synonyms,
            ngettext("{n} group of synonyms was merged.", "{n} groups of synonyms were merged.", len(recipe.synonyms)),
        ),
        (is_chinese and parts, _("Of Chinese words, only {parts} were kept.", parts=parts)),
        (
            is_chinese and parts,
            _("Idioms, abbreviations, words of place and words that jieba does not know counted as nouns."),
        ),
        (
            limits.languages,
            _("Stop words were removed ({languages}).", languages=listed(map(language_name, limits.languages))),
        ),
        (recipe.stop_words, ngettext("{n} stop word was added.", "{n} stop words were added.", len(recipe.stop_words))),
        (
            recipe.drop_numbers and not is_chinese,
            _("Numbers, single letters and words of over {most} characters were dropped.", most=LONGEST_WORD),
        ),
        (
            recipe.drop_numbers and is_chinese,
            _(
                "Numbers and words of over {most} characters were dropped, "
                "and so were single characters other than Chinese nouns.",
                most=LONGEST_WORD,
            ),
        ),
        (
            split,
            _(
                "Long documents were split into equal passages of at least {words:,} words before filtering, "
                "whose topics were rolled up by length.",
                words=limits.chunk_words,
            ),
        ),
        (
            limits.min_documents > 1,
            _(
                "Words in fewer than {least:,} {unit} were dropped.",
                least=limits.min_documents,
                unit=unit(recipe.min_documents),
            ),
        ),
        (
            limits.max_share < 1,
            _(
                "Words in more than {percent:g}% of the {unit} were dropped.",
                percent=100 * limits.max_share,
                unit=unit(recipe.max_share),
            ),
        ),
        (
            exempt,
            ngettext(
                "{n} word was exempt from the filters.",
                "{n} words were exempt from the filters.",
                len(exempt),
            ),
        ),
    ]
    return " ".join(sentence for applies, sentence in sentences if applies)
