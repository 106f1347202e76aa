"""What the model will see: the recipe, and the vocabulary that it leaves."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from topicstudio.gui.session import Session
from topicstudio.gui.widgets.basics import NumberBox, button, card, field, label, row
from topicstudio.gui.widgets.cells import RIGHT
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.messages import _
from topicstudio.report.methods import describe_recipe
from topicstudio.text.corpus import Corpus
from topicstudio.text.recipe import Recipe, split_words


class WordsPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Corpus | None = None
        automatic = _("Automatic")
        self.min_documents = NumberBox(0, 10**6, _("Rarer words are dropped."), automatic)
        self.max_share = NumberBox(0, 100, _("More common words are dropped."), automatic, "%")
        self.chunk_words = NumberBox(
            -1, 10**6, _("Long documents are split into passages of this many words; 0 keeps them whole."), automatic
        )
        self.stop_words = QPlainTextEdit(
            tabChangesFocus=True, placeholderText=_("Separate them with spaces or commas.")
        )
        self.apply = button(_("Apply"), self._apply, "primary")
        self.description, self.vocabulary = label(role="soft", wrap=True), Table(_("Vocabulary"))
        recipe = card(
            label(_("Recipe"), "heading"),
            field(_("Minimum documents"), self.min_documents),
            field(_("Maximum share of documents"), self.max_share),
            field(_("Passage length in words"), self.chunk_words),
            (field(_("More stop words"), self.stop_words), 1),
            self.apply,
        )
        recipe.setFixedWidth(300)
        self.setLayout(
            row(
                recipe, (card(label(_("Vocabulary"), "heading"), self.description, (self.vocabulary, 1)), 1), spacing=12
            )
        )
        for box in (self.min_documents, self.max_share, self.chunk_words):
            box.entered.connect(self.apply.click)
        session.study_changed.connect(self._show_corpus)

    def _show_corpus(self) -> None:
        corpus = self._session.study.corpus
        if corpus is self._shown:
            return  # keep what the user is typing
        self._shown, recipe = corpus, corpus.recipe
        self.min_documents.setValue(min(recipe.min_documents or 0, 10**6))
        self.max_share.setValue(round(100 * (recipe.max_share or 0)))
        self.chunk_words.setValue(-1 if recipe.chunk_words is None else recipe.chunk_words)
        self.stop_words.setPlainText(" ".join(recipe.stop_words))
        self.description.setText(describe_recipe(corpus))
        self.vocabulary.show_items(
            len(corpus.vocabulary),
            [
                Column(_("Word"), corpus.vocabulary.__getitem__),
                Column(
                    _("Count"),
                    lambda word: f"{corpus.word_counts[word]:,}",
                    130,
                    RIGHT,
                    tip=_("How often the word occurs in all."),
                ),
                Column(
                    _("Documents"),
                    lambda word: f"{corpus.word_documents[word]:,}",
                    130,
                    RIGHT,
                    tip=_("How many documents hold the word."),
                ),
            ],
        )

    def _apply(self) -> None:
        self._session.change_recipe(
            Recipe(
                self.min_documents.value() or None,
                self.max_share.value() / 100 or None,
                None if self.chunk_words.value() < 0 else self.chunk_words.value(),
                split_words(self.stop_words.toPlainText()),
            )
        )
