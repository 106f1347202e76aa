"""A run to a report, in the current language."""

from topicstudio.analysis.documents import main_topics
from topicstudio.messages import _, language, ngettext
from topicstudio.models.catalogue import MODELS
from topicstudio.project.run import Run
from topicstudio.project.view import View
from topicstudio.report.evidence import quotes
from topicstudio.report.methods import describe_clustering, describe_model, describe_recipe
from topicstudio.report.model import Block, Curve, Facts, Paragraph, Report, Section, Share, Table, TopicProfile
from topicstudio.report.tables import TOP_WORDS
from topicstudio.steps import Stage, Steps
from topicstudio.text.corpus import Corpus

PROFILE_WORDS = 12
EXAMPLES = 3


def build_report(name: str, view: View, with_text: bool) -> Steps[Report]:
    run, profiles = view.trained, []
    for index, topic in enumerate(run.topics):
        yield Stage(_("Finding the best passages"), index, len(run.topics))
        best = quotes(view, index, EXAMPLES) if with_text else []
        profiles.append(TopicProfile(topic, float(run.fit.shares[index]), run.top_words(index, PROFILE_WORDS), best))
    overview = Table(
        (_("Topic"), _("Share"), _("Top words")),
        [
            (profile.topic, Share(profile.share), run.word_list(index, TOP_WORDS))
            for index, profile in enumerate(profiles)
        ],
    )
    return Report(
        title=name if with_text else _("Topic model"),
        subtitle=ngettext("{n} topic, run {run}", "{n} topics, run {run}", len(run.topics), run=run.number),
        language=language.get(),
        sections=[
            Section(_("Corpus"), [corpus_facts(run.corpus), *_ledger(view, with_text)]),
            Section(_("Topics"), [overview]),
            Section(_("Words and passages"), profiles),
            *_clusters(view, with_text),
            Section(_("Method"), [Paragraph(describe_recipe(run.corpus)), Paragraph(describe_model(run)), *_fit(run)]),
        ],
    )


def corpus_facts(corpus: Corpus) -> Facts:
    return Facts(
        [
            (_("Documents modelled"), corpus.modelled_documents),
            (_("Set aside"), len(corpus.document_tokens) - corpus.modelled_documents),
            (_("Passages"), len(corpus.passages)),
            (_("Words"), len(corpus.passages.words)),
            (_("Distinct words"), len(corpus.vocabulary)),
        ]
    )


def _with_examples(table: Table, with_text: bool) -> Table:
    """The table, less its last column where that would name documents."""
    return table if with_text else Table(table.columns[:-1], [row[:-1] for row in table.rows])


def _ledger(view: View, with_text: bool) -> list[Block]:
    rows = [
        (str(reason), len(documents), ", ".join(document.id for document in documents[:EXAMPLES]))
        for reason, documents in view.ledger()
    ]
    return (
        [_with_examples(Table((_("Set aside because"), _("Documents"), _("For example")), rows), with_text)]
        if rows
        else []
    )


def _clusters(view: View, with_text: bool) -> list[Section]:
    clustering, topics = view.clustering, view.trained.topics
    if not clustering:
        return []
    rows = [
        (
            number,
            int(size),
            "; ".join(f"{topics[topic].label} ({mix[topic]:.0%})" for topic in main_topics(mix)[:EXAMPLES]),
            "; ".join(view.documents[document].title for document in typical[:EXAMPLES]),
        )
        for number, (size, mix, typical) in enumerate(
            zip(clustering.sizes, clustering.mixes, clustering.typical, strict=True), 1
        )
    ]
    table = Table((_("Cluster"), _("Documents"), _("Main topics"), _("Typical documents")), rows)
    return [Section(_("Clusters"), [Paragraph(describe_clustering(view)), _with_examples(table, with_text)])]


def _fit(run: Run) -> list[Block]:
    from topicstudio.analysis.likelihood import training_perplexities  # imports numba

    trace, model = run.fit.trace, MODELS[run.settings.model]
    curve = Curve(
        _("Iteration"),
        _(model.objective),
        trace.iterations,
        trace.log_likelihoods,
        (_("Word frequency alone"), trace.baseline),
    )
    if model.needs_labels:  # its topics are of weighted words, so they are not meant to predict the text
        return [curve]
    names = (
        _(model.name),
        _("Word frequency alone (unigram, maximum likelihood)"),
        _("Word frequency alone (unigram, Bayesian)"),
    )
    rows = list(zip(names, map(round, training_perplexities(run.corpus, run.fit)), strict=True))
    return [curve, Table((_("Model"), _("Perplexity on this corpus (lower is better)")), rows)]
