"""A run to a report, in the current language."""

from topicstudio.messages import _, language, ngettext
from topicstudio.project.run import Run
from topicstudio.project.study import Study
from topicstudio.report.evidence import Evidence
from topicstudio.report.methods import describe_model, describe_recipe
from topicstudio.report.model import Block, Curve, Facts, Paragraph, Report, Section, Share, Table, TopicProfile
from topicstudio.report.tables import TOP_WORDS
from topicstudio.steps import Stage, Steps
from topicstudio.text.corpus import Corpus

PROFILE_WORDS = 12
PROFILE_QUOTES = 3
LEDGER_EXAMPLES = 5


def build_report(study: Study, run: Run, with_text: bool) -> Steps[Report]:
    evidence, profiles = Evidence(study, run), []
    for index, topic in enumerate(run.topics):
        yield Stage(_("Finding the best passages"), index, len(run.topics))
        quotes = evidence.quotes(index, PROFILE_QUOTES) if with_text else []
        profiles.append(TopicProfile(topic, float(run.fit.shares[index]), run.top_words(index, PROFILE_WORDS), quotes))
    overview = Table(
        (_("Topic"), _("Share"), _("Top words")),
        [
            (profile.topic, Share(profile.share), run.word_list(index, TOP_WORDS))
            for index, profile in enumerate(profiles)
        ],
    )
    trace = Curve(_("Iteration"), _("Log-likelihood per word"), run.fit.trace.iterations, run.fit.trace.log_likelihoods)
    return Report(
        title=study.name if with_text else _("Topic model"),
        subtitle=ngettext("{n} topic, run {run}", "{n} topics, run {run}", len(run.topics), run=run.number),
        language=language.get(),
        sections=[
            Section(_("Corpus"), [corpus_facts(run.corpus), *_ledger(study, run, with_text)]),
            Section(_("Topics"), [overview]),
            Section(_("Words and passages"), profiles),
            Section(_("Method"), [Paragraph(describe_recipe(run.corpus)), Paragraph(describe_model(run)), trace]),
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


def _ledger(study: Study, run: Run, with_text: bool) -> list[Block]:
    rows = [
        (str(reason), len(documents), ", ".join(document.id for document in documents[:LEDGER_EXAMPLES]))
        for reason, documents in study.ledger(run.corpus)
    ]
    columns = (_("Set aside because"), _("Documents"), _("For example"))[: 3 if with_text else 2]
    return [Table(columns, [row[: len(columns)] for row in rows])] if rows else []
