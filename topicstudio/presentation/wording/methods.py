"""How a corpus was read and a run was made, in sentences for the window and for a paper."""

from collections.abc import Sequence

import numpy as np

from topicstudio.analysis.documents.clusters import Clustering
from topicstudio.analysis.documents.shares import main_topics
from topicstudio.messages import N_, _, listed, ngettext
from topicstudio.models.registry import MODELS
from topicstudio.presentation.wording.recipes import describe_recipe as describe_recipe
from topicstudio.presentation.wording.recipes import language_name as language_name
from topicstudio.presentation.wording.runs import describe_run as describe_run
from topicstudio.presentation.wording.runs import describe_runs as describe_runs
from topicstudio.project.run import Run, RunEntry
from topicstudio.project.scope import BLANK
from topicstudio.project.view import View
from topicstudio.reading.documents import Source, TextColumns
from topicstudio.reading.kinds import KINDS
from topicstudio.text.corpus import Corpus

ROLES = {"text": N_("Text"), "title": N_("Title"), "label": N_("Label"), "date": N_("Date"), "id": N_("ID")}
LISTED_KEYS = 20
ENDINGS = {
    "converged": N_("Converged after {iterations:,} iterations."),
    "completed": N_("Finished after {iterations:,} iterations."),
    "limit": N_("Still improving at the limit of {iterations:,} iterations."),
    "stopped": N_("Stopped early, after {iterations:,} iterations."),
}


def describe_ending(run: Run) -> str:
    return _(ENDINGS[run.fit.ending], iterations=run.fit.iterations)


def corpus_facts(corpus: Corpus, has_topics: np.ndarray | None = None) -> list[tuple[str, int]]:
    """Return the sizes of a corpus, each with its name. With `has_topics`, documents placed by meaning count too."""
    modelled = corpus.modelled_documents if has_topics is None else int(np.count_nonzero(has_topics))
    return [
        (_("Documents modelled"), modelled),
        (_("Set aside"), len(corpus.document_tokens) - modelled),
        (_("Passages"), len(corpus.passages)),
        (_("Words"), len(corpus.passages.words)),
        (_("Distinct words"), len(corpus.vocabulary)),
    ]


def describe_size(corpus: Corpus) -> str:
    return _(
        "{documents}, {words}, {distinct:,} distinct",
        documents=ngettext("{n} document", "{n} documents", corpus.modelled_documents),
        words=ngettext("{n} word", "{n} words", len(corpus.passages.words)),
        distinct=len(corpus.vocabulary),
    )


def describe_placed(run: Run) -> str:
    placed = run.result.placed
    if not placed:
        return ""
    return ngettext(
        "{n} document has no modelled word, and was given its topics by its meaning alone.",
        "{n} documents have no modelled word, and were given their topics by their meaning alone.",
        len(placed.documents),
    )


def describe_encoder(identity: str) -> str:
    if not identity:
        return ""
    name, _at, revision = identity.rpartition("@")
    return _(
        "The whole of each text was encoded with the sentence encoder {name}, revision {revision} "
        "(Reimers and Gurevych 2019), with its weights rounded to 8 bits.",
        name=name,
        revision=revision,
    )


def describe_addition(before: Corpus, after: Corpus) -> str:
    sentences = [_("Added. The project now has {size}.", size=describe_size(after))]
    if repeats := len(after.duplicates) - len(before.duplicates):
        sentences.append(_("New duplicates: {count:,}; the Corpus page can set them aside.", count=repeats))
    if after.recipe.chunk_words != before.recipe.chunk_words:
        sentences.append(_("Documents are now kept whole, since ready counts have no order to cut passages by."))
    return " ".join(sentences)


def describe_decision(classes: list[str], allocation: np.ndarray, words: list[str]) -> str:
    shares = ", ".join(f"{classes[index]} {allocation[index]:.0%}" for index in main_topics(allocation)[:3])
    decided = "\n" + _("Decided by: {words}", words=", ".join(words)) if words else ""
    return _("Predicted: {shares}", shares=shares) + decided


def describe_new_documents(view: View) -> str:
    assert view.unknown_shares is not None
    shares = view.unknown_shares[~view.scope.has(BLANK)]
    return ngettext(
        "{n} new document; {unknown:.0%} of its words are unknown to the model",
        "{n} new documents; on average, {unknown:.0%} of their words are unknown to the model",
        len(view.documents),
        unknown=shares.mean() if len(shares) else 0,
    )


def describe_columns(source: Source, text_columns: TextColumns | None = None) -> str:
    """Say which column of a table has which role. The user may have chosen other `text_columns` since it was read."""
    names = {role: source.roles.name(role) for role in ROLES}
    names["text"] = " + ".join(source.text_columns(text_columns or {}))
    return ", ".join(f"{_(ROLES[role])} = {name}" for role, name in names.items() if name)


def describe_reading(sources: Sequence[Source], text_columns: TextColumns | None = None) -> list[str]:
    """Say what was guessed, skipped or left unmatched, with a few examples of each kind of note."""
    kinds: dict[str, list[str]] = {}
    for source in sources:
        if source.kind == "table":
            columns = describe_columns(source, text_columns)
            kind = _(KINDS[source.taken_for][0]) if source.taken_for not in ("", "table") else ""
            kinds.setdefault(columns, []).append(f"{source.name}: {'; '.join(filter(None, [kind, columns]))}")
        for note in source.notes:
            kinds.setdefault(note.code, []).append(f"{source.name}: {note}")
    lines = []
    for kind, notes in kinds.items():
        shown = notes[: LISTED_KEYS if kind.endswith(("_key", "_file")) else 1]
        more = _(" (and {more:,} more like it)", more=len(notes) - len(shown)) if len(notes) > len(shown) else ""
        lines += [*shown[:-1], shown[-1] + more]
    return lines


def describe_unsegmented(corpus: Corpus) -> str:
    languages = corpus.limits.unsegmented
    others = [code for code in languages if code not in ("ko", "vi")]
    sentences = {
        _(
            "Korean words keep their particles here, so one word counts as several. Install Topic Studio's extra "
            "“korean” and read the files again, or segment the texts first."
        ): "ko" in languages,
        _(
            "Vietnamese is cut at its spaces, so syllables are taken for words. Keep words whole with the dictionary, "
            "or join their syllables with _ and choose “Already segmented”."
        ): "vi" in languages,
        _(
            "Text in {languages} is not cut into words by this recipe. Switch on the cleaning rule for other scripts.",
            languages=listed(map(language_name, others)),
        ): others,
    }
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


def describe_model(run: Run) -> str:
    settings = run.settings
    model = MODELS[settings.model]
    opening = _(
        "The model is {method}, with K = {topics} and seed {seed}, in Topic Studio {version}.",
        method=_(model.method),
        topics=_("{topics} for each class", topics=settings.topics) if run.classes else settings.topics,
        seed=settings.seed,
        version=run.entry.version,
    )
    account = model.account(settings, run.fit).sentences
    sentences = [opening, describe_encoder(settings.encoder), *account, describe_ending(run), describe_placed(run)]
    return " ".join(filter(None, sentences))


def describe_history(lineage: Sequence[RunEntry], with_words: bool = True) -> str:
    """Return a sentence that lists the corrections, which a reader has to know about."""
    edits = [str(entry.edit if with_words else entry.edit.anonymous()) for entry in lineage if entry.edit]
    if not edits:
        return ""
    return _(
        "It was first trained with K = {topics} for {iterations:,} iterations, and then trained on after each of "
        "these corrections: {edits}.",
        topics=lineage[0].settings.topics,
        iterations=lineage[0].iterations,
        edits="; ".join(edits),
    )


def describe_clustering(view: View, clustering: Clustering) -> str:
    method = _("Documents are grouped by k-means on the square roots of their topic shares.")
    if clustering.nmi is None:
        return method
    agreement = _("Agreement with the labels (NMI, from 0 to 1) is {nmi:.2f}.", nmi=clustering.nmi)
    caveat = [_("This model was given the labels, so that is no test of it.")] if view.trained.classes else []
    return " ".join([agreement, *caveat, method])
