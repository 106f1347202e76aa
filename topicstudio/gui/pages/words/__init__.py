"""What the model will see: the recipe, beside its vocabulary, a preview and suggested phrases."""

from PySide6.QtWidgets import QScrollArea, QWidget

from topicstudio.gui.dialogs.file_chooser import FileChooser
from topicstudio.gui.pages.words.cleaning import CleaningTab
from topicstudio.gui.pages.words.phrases import PhrasesTab
from topicstudio.gui.pages.words.preview import PreviewTab
from topicstudio.gui.pages.words.recipe_form import RecipeForm
from topicstudio.gui.pages.words.vocabulary import VocabularyTab
from topicstudio.gui.state.session import Session
from topicstudio.gui.widgets.basics import card, label, row, tabs
from topicstudio.messages import _
from topicstudio.presentation.wording.methods import describe_unsegmented
from topicstudio.presentation.wording.missing_lemmas import describe_missing_lemmas


class WordsPage(QWidget):
    def __init__(self, session: Session, chooser: FileChooser) -> None:
        super().__init__()
        self._session = session
        self.form = RecipeForm(session, chooser)
        self.vocabulary = VocabularyTab(session)
        self.cleaning = CleaningTab(session)
        self.preview = PreviewTab(session)
        self.phrases = PhrasesTab(session)
        self.tabs = tabs(
            {
                _("Vocabulary"): self.vocabulary,
                _("Before and after"): self.preview,
                _("Phrases"): self.phrases,
                _("Cleaning"): self.cleaning,
            }
        )
        self.warning = label(role="warning", wrap=True)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.form)
        recipe = card(scroller, margin=4)
        recipe.setFixedWidth(372)
        self.setLayout(row(recipe, (card(self.warning, (self.tabs, 1)), 1), spacing=12))
        session.corpus_changed.connect(self._warn)

    def _warn(self) -> None:
        corpus = self._session.study.corpus
        self.warning.setText(" ".join(filter(None, [describe_unsegmented(corpus), describe_missing_lemmas(corpus)])))
        self.warning.setVisible(bool(self.warning.text()))
