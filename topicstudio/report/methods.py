"""How a run was made, in sentences that can go into a paper."""

import numpy as np

from topicstudio.analysis.documents import main_topics
from topicstudio.corpus.documents import Source
from topicstudio.messages import N_, _, ngettext
from topicstudio.models.catalogue import MODELS
from topicstudio.project.run import Run, RunEntry
from topicstudio.project.view import View
from topicstudio.text.chinese import has_chinese
from topicstudio.text.corpus import Corpus

ROLES = {"text": N_("Text"), "title": N_("Title"), "label": N_("Label"), "date": N_("Date"), "id": N_("ID")}
ENDINGS = {
    "converged": N_("Converged after {iterations:,} iterations."),
    "completed": N_("Finished after {iterations:,} iterations."),
    "limit": N_("Still improving at the limit of {iterations:,} iterations."),
    "stopped": N_("Stopped early, after {iterations:,} iterations."),
}


def describe_ending(run: Run) -> str:
    return _(ENDINGS[run.fit.ending], iterations=run.fit.iterations)


def describe_run(run: RunEntry) -> str:
    settings = run.settings
    name = _(
        "Run {run}: {model}, K = {topics}, seed {seed}",
        run=run.number,
        model=_(MODELS[settings.model].name),
        topics=settings.topics,
        seed=settings.seed,
    )
    name = _("{name}, from run {parent}", name=name, parent=run.parent) if run.parent else name
    return _("{name} (stopped)", name=name) if run.ending == "stopped" else name


def describe_size(corpus: Corpus) -> str:
    return _(
        "{documents}, {words}, {distinct:,} distinct",
        documents=ngettext("{n} document", "{n} documents", corpus.modelled_documents),
        words=ngettext("{n} word", "{n} words", len(corpus.passages.words)),
        distinct=len(corpus.vocabulary),
    )


def describe_decision(classes: list[str], allocation: np.ndarray, words: list[str]) -> str:
    shares = ", ".join(f"{classes[index]} {allocation[index]:.0%}" for index in main_topics(allocation)[:3])
    decided = "\n" + _("Decided by: {words}", words=", ".join(words)) if words else ""
    return _("Predicted: {shares}", shares=shares) + decided


def describe_new_documents(view: View) -> str:
    assert view.unknown_shares is not None
    shares = view.unknown_shares[[not document.set_aside for document in view.documents]]
    return ngettext(
        "{n} new document; {unknown:.0%} of its words are unknown to the model",
        "{n} new documents; on average, {unknown:.0%} of their words are unknown to the model",
        len(view.documents),
        unknown=shares.mean(),
    )


def describe_reading(sources: list[Source]) -> list[str]:
    """What was guessed or skipped while reading, with files that were read alike said once."""
    lines: dict[str, list[str]] = {}
    for source in sources:
        notes = []
        if source.header:
            roles = {role: source.columns.name(role) for role in ROLES}
            notes.append(", ".join(f"{_(ROLES[role])} = {column}" for role, column in roles.items() if column))
        if not source.encoding.startswith(("utf", "ascii")):
            notes.append(_("read as {encoding}", encoding=source.encoding))
        if source.skipped_lines:
            notes.append(ngettext("{n} title line skipped", "{n} title lines skipped", source.skipped_lines))
        if source.damaged_characters:
            notes.append(ngettext("{n} damaged character", "{n} damaged characters", source.damaged_characters))
        if notes:
            lines.setdefault("; ".join(notes), []).append(source.name)
    return [
        f"{names[0]}: {notes}"
        if len(names) == 1
        else _("{name} and {more:,} more: {notes}", name=names[0], more=len(names) - 1, notes=notes)
        for notes, names in lines.items()
    ]


def describe_recipe(corpus: Corpus) -> str:
    recipe, limits = corpus.recipe, corpus.limits
    split = len(corpus.passages) > corpus.modelled_documents
    sentences = [_("Markup, addresses, mail headers, numbers and stop words were removed.")]
    if any(map(has_chinese, corpus.vocabulary)):
        sentences.append(_("Chinese was folded to Simplified characters and segmented with jieba."))
    if recipe.stop_words:
        sentences.append(ngettext("{n} stop word was added.", "{n} stop words were added.", len(recipe.stop_words)))
    if split:
        sentences.append(
            _(
                "Long documents were split into equal passages of at least {words:,} words, "
                "whose topics were rolled up by length.",
                words=limits.chunk_words,
            )
        )
    if limits.min_documents > 1:
        unit = _("passages") if split and not recipe.min_documents else _("documents")
        sentences.append(_("Words in fewer than {least:,} {unit} were dropped.", least=limits.min_documents, unit=unit))
    if limits.max_share < 1:
        unit = _("passages") if split and not recipe.max_share else _("documents")
        sentences.append(
            _("Words in more than {percent:g}% of the {unit} were dropped.", percent=100 * limits.max_share, unit=unit)
        )
    return " ".join(sentences)


def describe_model(run: Run) -> str:
    fit, settings = run.fit, run.settings
    model = _(
        "The model is {method}, with K = {topics} and seed {seed}, in Topic Studio {version}.",
        method=_(MODELS[settings.model].method),
        topics=_("{topics} for each class", topics=settings.topics) if run.classes else settings.topics,
        seed=settings.seed,
        version=run.version,
    )
    if not MODELS[settings.model].takes_priors:
        return f"{model} {describe_ending(run)}"
    if settings.optimise_priors:
        priors = _(
            "The priors were optimised: the α values sum to {alpha:.3g}, and β is {beta:.3g}.",
            alpha=fit.alpha.sum(),
            beta=fit.beta,
        )
    else:
        priors = _("The priors were fixed at α = {alpha:.3g} and β = {beta:.3g}.", alpha=fit.alpha[0], beta=fit.beta)
    return f"{model} {priors} {describe_ending(run)}"


def describe_clustering(view: View) -> str:
    assert view.clustering
    method, nmi = _("Documents are grouped by k-means on the square roots of their topic shares."), view.clustering.nmi
    if nmi is None:
        return method
    agreement = _("Agreement with the labels (NMI, from 0 to 1) is {nmi:.2f}.", nmi=nmi)
    caveat = [_("This model was given the labels, so that is no test of it.")] if view.trained.classes else []
    return " ".join([agreement, *caveat, method])
