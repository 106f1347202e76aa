"""The words that are modelled, and why any other is not."""

import fnmatch
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from topicstudio.gui.dialogs.prompts import WordPrompt
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Part
from topicstudio.gui.widgets.basics import button, column, label, row
from topicstudio.gui.widgets.cells import RIGHT
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _, ngettext
from topicstudio.presentation.wording.recipes import describe_recipe
from topicstudio.project.edits import Edit
from topicstudio.project.preparation import tokens_in
from topicstudio.text.corpus import Corpus
from topicstudio.text.tokens import as_token
from topicstudio.text.vocabulary import Census, keeping
from topicstudio.workflows.edit import edit_words

WORD, COUNT, DOCUMENTS = range(3)


class VocabularyTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        session.corpus_changed.connect(WhenShown(self, self.refresh).request)
        self._sorted_by = COUNT
        self._reversed = False
        self.search = QLineEdit(placeholderText=_("Search, or ask why a word is missing"), clearButtonEnabled=True)
        self.search.setToolTip(_("In a pattern such as user*, * stands for any letters and ? for one."))
        self.answer = label(role="soft", wrap=True)
        self.table = Table(_("Vocabulary"))
        self.stop = button(_("Stop word"), self._stop)
        self.merge = button(_("Merge…"), self._merge)
        self.keep = button(_("Keep it"), self._keep)
        for control in (self.stop, self.merge, self.keep):
            control.setEnabled(False)  # There is no list to act on yet.
        self.stop.setToolTip(_("Drop the selected words. Hold Ctrl or Shift to select several."))
        self.merge.setToolTip(_("Count the selected word as another."))
        self.setLayout(
            column(row((self.search, 1), self.stop, self.merge), row((self.answer, 1), self.keep), (self.table, 1))
        )
        self.search.textChanged.connect(lambda: self._list() if self.isVisible() else None)
        self.table.doubleClicked.connect(lambda: session.links.word.emit(self._selected()) if session.run else None)
        self.table.menu_wanted.connect(lambda menu, word: session.links.word_menu.emit(menu, self._words[word]))
        session.opened.connect(self.search.clear)
        self.table.horizontalHeader().setSectionsClickable(True)
        self.table.horizontalHeader().sectionClicked.connect(self._sort)

    def refresh(self) -> None:
        study = self.session.study
        self._census = cache(lambda: Census(tokens_in(study.tokens, study.scope), study.recipe))
        self._list()

    def _sort(self, position: int) -> None:
        self._reversed = position == self._sorted_by and not self._reversed
        self._sorted_by = position
        self._list()

    def _list(self) -> None:
        corpus = self.session.study.corpus
        typed = self.search.text().strip()
        census = self._census
        sorted_by = self._sorted_by
        step = -1 if self._reversed else 1

        def work() -> tuple[np.ndarray, str, bool]:
            token = as_token(typed, corpus.recipe.splitting)
            is_found = _matcher(token)
            found = np.array([index for index, word in enumerate(corpus.vocabulary) if is_found(word)], np.int64)
            if sorted_by == WORD:
                found = np.array(sorted(found.tolist(), key=corpus.vocabulary.__getitem__), np.int64)
            elif sorted_by == DOCUMENTS:
                found = found[np.argsort(-corpus.word_documents[found], kind="stable")]
            if _is_pattern(typed):
                return found[::step], ngettext("{n} word matches.", "{n} words match.", len(found)), False
            dropped = bool(typed and corpus.encode([token])[0] < 0 and census().holds(typed))
            return found[::step], census().explain(typed) if typed else describe_recipe(corpus), dropped

        self.session.runner.ask("vocabulary", work, lambda found: self._show(corpus, *found), Part.CORPUS)

    def _show(self, corpus: Corpus, words: np.ndarray, answer: str, dropped: bool) -> None:
        self._words = corpus.vocabulary
        titles = [_("Word"), _("Count"), _("Documents")]
        titles[self._sorted_by] += " ↑" if self._reversed != (self._sorted_by == WORD) else " ↓"
        columns = [
            Column(titles[WORD], corpus.vocabulary.__getitem__),
            Column(
                titles[COUNT],
                lambda word: f"{corpus.word_counts[word]:,}",
                120,
                RIGHT,
                tip=_("How often the word occurs in all."),
            ),
            Column(
                titles[DOCUMENTS],
                lambda word: f"{corpus.word_documents[word]:,}",
                120,
                RIGHT,
                tip=_("How many documents hold the word."),
            ),
        ]
        # After a word has been stopped, the user goes on down the list from the same row.
        place = self.table.currentIndex().row() if not self.search.hasFocus() else 0
        self.table.show_items(words, columns)
        self.table.selectRow(min(max(place, 0), len(words) - 1))
        if _is_pattern(self.search.text()):
            self.table.selectAll()
        self.answer.setText(answer)
        self.keep.setVisible(dropped)
        self.keep.setEnabled(dropped)
        for control in (self.stop, self.merge):
            control.setEnabled(len(words) > 0)

    def _selected(self) -> str:
        return self._words[self.table.current_item() or 0]

    def _stop(self) -> None:
        words = tuple(self._words[word] for word in self.table.selected_items().tolist())
        self._apply(Edit("stop", words or (self._selected(),)))

    def _merge(self) -> None:
        word = self._selected()
        question = _("Count “{word}” as:", word=word)
        WordPrompt(self, _("Merge"), question, lambda other: self._apply(Edit("synonym", (other, word))))

    def _apply(self, edit: Edit) -> None:
        corpus = self.session.study.corpus
        self.session.change_recipe(
            lambda recipe: edit.applied_to(replace(corpus, recipe=recipe)), partial(edit_words, edit=edit)
        )

    def _keep(self) -> None:
        self.session.change_recipe(partial(keeping, self.session.study.corpus.word_filter, self.search.text()))


def _is_pattern(typed: str) -> bool:
    return "*" in typed or "?" in typed


def _matcher(token: str) -> Callable[[str], object]:
    if _is_pattern(token):
        return re.compile(fnmatch.translate(token.replace("[", "[[]"))).match
    return lambda word: token in word
