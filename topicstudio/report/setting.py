"""The sections of a report that say how its result came about."""

from statistics import fmean

from topicstudio.analysis.sweep import MEASURES
from topicstudio.messages import _
from topicstudio.models.catalogue import MODELS
from topicstudio.report import figures
from topicstudio.report.findings import describe_corpus_flaws, describe_suggestion, describe_sweep
from topicstudio.report.methods import describe_history, describe_model, describe_recipe
from topicstudio.report.model import Block, Cell, Facts, Figure, Paragraph, Table
from topicstudio.report.subject import Subject
from topicstudio.text.corpus import Corpus

EXAMPLES = 3
BLEI = (
    "Blei, D. M., Ng, A. Y. and Jordan, M. I. (2003). Latent Dirichlet allocation. "
    "Journal of Machine Learning Research, 3, 993–1022."
)
MODEL_SOURCES = {
    "lda": (
        BLEI,
        "Griffiths, T. L. and Steyvers, M. (2004). Finding scientific topics. "
        "Proceedings of the National Academy of Sciences, 101 (suppl. 1), 5228–5235.",
    ),
    "lda-vb": (BLEI,),
    "plsa": ("Hofmann, T. (1999). Probabilistic latent semantic indexing. Proceedings of SIGIR, 50–57.",),
    "labeled": (BLEI, "Li, Sun, Huang, Feng and Zhang. Text classification based on Labeled-LDA model."),
}
MINKA = "Minka, T. P. (2000). Estimating a Dirichlet distribution. Technical report."
ROEDER = (
    "Röder, M., Both, A. and Hinneburg, A. (2015). Exploring the space of topic coherence measures. "
    "Proceedings of WSDM, 399–408."
)
WALLACH = (
    "Wallach, H. M., Murray, I., Salakhutdinov, R. and Mimno, D. (2009). Evaluation methods for topic models. "
    "Proceedings of ICML, 1105–1112."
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


def with_examples(table: Table, with_text: bool) -> Table:
    """The table, less its last column where that would name documents."""
    return table if with_text else Table(table.columns[:-1], [row[:-1] for row in table.rows], table.caption)


def corpus(subject: Subject) -> list[Block]:
    view, with_text = subject.view, subject.options.with_text
    rows = [
        (
            str(reason if with_text else reason.anonymous()),
            len(documents),
            ", ".join(each.id for each in documents[:EXAMPLES]),
        )
        for reason, documents in view.ledger()
    ]
    ledger = Table((_("Set aside because"), _("Documents"), _("For example")), rows, _("Documents that were set aside"))
    dates = sorted(document.date for document in view.documents if document.date and with_text)
    remarks = [_("The documents date from {first} to {last}.", first=dates[0], last=dates[-1])] if dates else []
    remarks += [] if view.trained.classes else describe_corpus_flaws(view.corpus)
    return [corpus_facts(view.corpus), *([with_examples(ledger, with_text)] if rows else []), *map(Paragraph, remarks)]


def method(subject: Subject) -> list[Block]:
    run = subject.view.trained
    measures = _(
        "Coherence is the NPMI of a topic's top 10 words in windows of 10 words (Röder, Both and Hinneburg 2015)."
    )
    sentences = (describe_model(run), describe_history(subject.lineage), measures)
    return [Paragraph(describe_recipe(run.corpus)), Paragraph(" ".join(filter(None, sentences)))]


def choice_of_k(subject: Subject) -> list[Block]:
    sweep = subject.sweep
    if not sweep or not sweep.trials:
        return []
    sentences = [describe_sweep(sweep), _("Perplexity follows Wallach et al. (2009)."), describe_suggestion(sweep)]
    if sweep.missing():
        sentences.append(_("{done} of {runs} runs are done.", done=len(sweep.trials), runs=len(sweep.plan())))
    if sweep.recipe != subject.first_recipe:
        sentences.append(_("These runs had another recipe than the model in this report."))
    measures = {key: scores for key, scores in sweep.scores.items() if scores}
    rows: list[list[Cell]] = [
        [topics, *(fmean(scores[topics]) if topics in scores else None for scores in measures.values())]
        for topics in sweep.scores["perplexity"]
    ]
    curves = [
        Figure(
            figures.sweep_curve(sweep, key, sweep.suggestion().topics),
            _("{measure} by number of topics", measure=_(MEASURES[key][0])),
        )
        for key in ("perplexity", "npmi", "stability")
        if key in measures
    ]
    table = Table(["K", *(_(MEASURES[key][0]) for key in measures)], rows, _("Means over the seeds"))
    return [Paragraph(" ".join(sentences)), *curves, table]


def convergence(subject: Subject) -> list[Block]:
    from topicstudio.analysis.likelihood import training_perplexities  # imports numba

    run = subject.view.trained
    model = MODELS[run.settings.model]
    curve = Figure(figures.convergence(run.fit.trace, run.settings.model, run.fit.iterations), _(model.objective))
    if model.needs_labels:  # its topics are of weighted words, so they are not meant to predict the text
        return [curve]
    names = (
        _(model.name),
        _("Word frequency alone (unigram, maximum likelihood)"),
        _("Word frequency alone (unigram, Bayesian)"),
    )
    rows = list(zip(names, map(round, training_perplexities(run.corpus, run.fit)), strict=True))
    return [
        curve,
        Table(
            (_("Model"), _("Perplexity")),
            rows,
            _("Perplexity on the training text itself, which is lower than on unseen text"),
        ),
    ]


def references(subject: Subject) -> list[Block]:
    settings = subject.view.trained.settings
    sources = [*MODEL_SOURCES[settings.model], ROEDER]
    sources += [MINKA] * (MODELS[settings.model].takes_priors and settings.optimise_priors)
    sources += [WALLACH] * bool(subject.sweep and "sweep" in subject.options.sections)
    return list(map(Paragraph, sorted(sources)))
