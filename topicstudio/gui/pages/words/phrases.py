"""Suggested phrases, each accepted with a click."""

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Part
from topicstudio.gui.theme import colours
from topicstudio.gui.widgets.basics import button, column, label, row
from topicstudio.gui.widgets.cells import RIGHT, draw_text
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _
from topicstudio.project.preparation import tokens_in
from topicstudio.steps import Steps
from topicstudio.text.phrases import Phrase, suggest_phrases


class PhrasesTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.corpus_changed.connect(WhenShown(self, self.refresh).request)
        self._phrases: list[Phrase] = []
        self._found_for: object = None
        self.table = Table(_("Phrases"), 50, header=False)
        self.hint = label(role="soft", wrap=True)
        self.accept_all = button(_("Accept all"), self._accept_all)
        self.setLayout(column(row((self.hint, 1), self.accept_all), (self.table, 1)))
        self.table.opened.connect(self._toggle)
        session.documents_changed.connect(self._forget)
        session.recipe_changed.connect(self.table.viewport().update)

    def refresh(self) -> None:
        """Accepting a phrase does not start a new search, or the list would move under the pointer."""
        study = self.session.study
        apart_from_phrases = study.recipe.changed(dictionary=()), study.scope.fingerprint
        if apart_from_phrases == self._found_for:
            return
        self._found_for = apart_from_phrases
        self._show([])
        self.hint.setText(_("Finding phrases"))

        def work() -> Steps[list[Phrase]]:
            tokens = tokens_in(study.tokens, study.scope)
            return suggest_phrases(tokens, study.corpus, study.documents, study.next_view.text)

        self.session.runner.ask("phrases", work, self._show, Part.DOCUMENTS)

    def _forget(self) -> None:
        self._found_for = None

    def _show(self, phrases: list[Phrase]) -> None:
        self._phrases = phrases
        self.accept_all.setEnabled(bool(phrases))
        found = _("Click a phrase to keep it whole, as one word. Click again to undo that.")
        self.hint.setText(
            found
            if phrases
            else _("No words occur together often enough. You can add terms to the dictionary yourself.")
        )
        self.table.show_items(
            len(phrases),
            [Column(_("Phrase"), lambda index: f"{phrases[index].text}: {phrases[index].context}", paint=self._paint)],
        )

    def _paint(self, painter: QPainter, area: QRect, index: int) -> None:
        phrase = self._phrases[index]
        upper, lower = area.adjusted(0, 4, 0, -24), area.adjusted(0, 25, 0, -4)
        accepted = phrase.text in self.session.recipe.splitting.dictionary
        count = (
            _("keyword, {count:,} times", count=phrase.count)
            if phrase.is_keyword
            else _("{count:,} times", count=phrase.count)
        )
        draw_text(painter, upper.adjusted(0, 0, -260, 0), phrase.text, bold=True)
        draw_text(painter, upper.adjusted(0, 0, -100, 0), count, RIGHT, soft=True)
        draw_text(
            painter, upper, _("✓ Accepted") if accepted else _("Accept"), RIGHT, bold=accepted, colour=colours().accent
        )
        draw_text(painter, lower, f"… {phrase.context} …", soft=True)

    def _accept_all(self) -> None:
        terms = (*self.session.recipe.splitting.dictionary, *(phrase.text for phrase in self._phrases))
        self.session.edit_recipe(dictionary=tuple(dict.fromkeys(terms)))

    def _toggle(self, index: int) -> None:
        phrase, terms = self._phrases[index].text, self.session.recipe.splitting.dictionary
        self.session.edit_recipe(
            dictionary=tuple(term for term in terms if term != phrase) if phrase in terms else (*terms, phrase)
        )
