"""What the analyses found, in sentences."""

import numpy as np

from topicstudio.analysis.classification.evaluation import METHODS, Evaluation
from topicstudio.analysis.topics.diagnostics import FEW_PASSAGES, Flaw
from topicstudio.analysis.topics.stability import Stability
from topicstudio.messages import N_, _, ngettext
from topicstudio.models.registry import MODELS, has_short_texts, proposed_model
from topicstudio.presentation.charts import shortened
from topicstudio.project.run import Run
from topicstudio.project.view import View
from topicstudio.text.corpus import Corpus

THIN = 0.1  # A document's topics say little if less than this share of its words is modelled.
SHOWN_WORDS = 8
FLAWS = {
    "unused": N_("The model hardly uses it, so its words mean little. Fewer topics may do."),
    "background": N_("These may be background words: the topic is spread thinly over many documents."),
    "common": N_("It shares background words with most other topics: {words}."),
    "cast": N_("It is mostly a list of the names in one or two documents."),
    "boilerplate": N_("It is a formula that many documents repeat word for word."),
    "document": N_("{share:.0%} of it comes from one document, {document}."),
    "duplicates": N_("{share:.0%} of it comes from copies of one document, {document}."),
    "incoherent": N_("Its top words seldom occur together, so it may mix unrelated things."),
}


def without_hidden(run: Run, shares: np.ndarray) -> np.ndarray:
    """Set hidden topics' shares to zero, so that none is named or drawn as a main topic."""
    return shares * [not topic.hidden for topic in run.topics]


def describe_found(stability: Stability, topic: int) -> str:
    return _("found in {found} of {runs} runs", found=stability.found[topic], runs=len(stability.seeds))


def describe_flaw(view: View, flaw: Flaw, with_text: bool) -> str:
    if flaw.kind == "twin":
        return _("It is nearly the same as topic {topic}.", topic=view.trained.topics[flaw.culprit].number)
    documents = view.documents
    title = f"“{shortened(documents.titles[flaw.culprit], 40)}”" if with_text else f"#{documents.ids[flaw.culprit]}"
    return _(
        FLAWS[flaw.kind],
        share=flaw.share,
        document=title,
        words=", ".join(view.corpus.vocabulary[word] for word in flaw.words[:SHOWN_WORDS]),
    )


def name_fix(view: View, flaw: Flaw) -> str:
    """Return the text of the button that puts a flaw right."""
    can_merge_and_split = MODELS[view.trained.settings.model].can_merge_and_split
    if flaw.kind == "unused" or (flaw.kind in ("twin", "incoherent") and not can_merge_and_split):
        return _("Hide")
    names = {
        "background": _("Stop words…"),
        "common": _("Stop words…"),
        "cast": _("Stop words…"),
        "boilerplate": _("Stop words…"),
        "document": _("Read that document"),
        "duplicates": _("Set duplicates aside"),
        "twin": _("Merge them"),
        "incoherent": _("Split in two"),
    }
    return names[flaw.kind]


def describe_corpus_flaws(corpus: Corpus) -> list[str]:
    sentence = _(
        "There are only {count} texts or passages, so the topics will vary from seed to seed. "
        "Add texts, or choose shorter passages on the Words page.",
        count=len(corpus.passages),
    )
    return [sentence] if len(corpus.passages) < FEW_PASSAGES else []


def describe_short_texts(corpus: Corpus) -> str:
    """Say why another model than the default is proposed, or return nothing if none is."""
    if not has_short_texts(corpus):
        return ""
    return ngettext(
        "Half of the texts have at most {n} modelled word. On texts this short, the model “{model}” usually finds "
        "clearer topics than LDA.",
        "Half of the texts have at most {n} modelled words. On texts this short, the model “{model}” usually finds "
        "clearer topics than LDA.",
        int(np.median(corpus.passages.lengths)),
        model=_(MODELS[proposed_model(corpus)].name),
    )


def describe_evaluation(evaluation: Evaluation) -> str:
    return _(
        "{model} with K = {topics} for each label, on {documents:,} documents in {folds} folds.",
        model=_(METHODS[evaluation.methods[0]]),
        topics=evaluation.topics_per_class,
        documents=len(evaluation.documents),
        folds=evaluation.folds,
    )


def describe_thinness(view: View, document: int) -> str:
    """Warn if few of a document's words are modelled, as happens when it is in another language than the rest."""
    modelled = int(view.corpus.document_tokens[document])
    words = int(np.ptp(view.searchable.tokens.starts[document : document + 2]))
    if not modelled and view.has_topics[document]:
        return _("None of its words is modelled, so its topics come from its meaning alone.")
    if modelled >= THIN * words:
        return ""
    return _(
        "Only {modelled:,} of its {words:,} words are modelled, so its topics say little.",
        modelled=modelled,
        words=words,
    )
