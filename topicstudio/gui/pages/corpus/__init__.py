"""What was read, what each column is, and which documents are studied."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QComboBox, QMenu, QWidget

from topicstudio.gui.dialogs.file_chooser import FileChooser
from topicstudio.gui.dialogs.prompts import EncodingPrompt
from topicstudio.gui.pages.corpus.column_types import ColumnTypes
from topicstudio.gui.pages.corpus.roles import TableRoles
from topicstudio.gui.state.project_files import ProjectFiles
from topicstudio.gui.state.session import Session
from topicstudio.gui.widgets.basics import STRETCH, Line, button, card, choice, column, label, panel, row, tabs
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _
from topicstudio.presentation.wording.inputs import SPLIT_NAMES, describe_input
from topicstudio.presentation.wording.methods import corpus_facts
from topicstudio.project.scope import EXCLUDED, UNSELECTED
from topicstudio.reading.options import READ_AS, SPLITS, ReadingOptions

FACTS = 5


class CorpusPage(QWidget):
    def __init__(self, session: Session, files: ProjectFiles, chooser: FileChooser) -> None:
        super().__init__()
        self._session = session
        self._files = files
        self._facts = [(label(role="caption"), label(role="figure")) for _fact in range(FACTS)]
        self.taken_for = Line("soft")
        self.tables = TableRoles(session)
        self.columns = ColumnTypes(session)
        self.ledger = Table(_("Ledger"))
        self.notes = Table(_("Notes"))
        self.duplicates = Table(_("Duplicates"))
        self.set_duplicates_aside = button("", self._toggle_duplicates)
        about_duplicates = label(_("These have the same words as an earlier document."), "soft")
        self._repeated = panel(column(row(about_duplicates, STRETCH, self.set_duplicates_aside), self.duplicates))
        self.tabs = tabs(
            {
                _("Tables"): self.tables,
                _("Columns"): self.columns,
                _("Ledger"): self.ledger,
                _("Duplicates"): self._repeated,
                _("Notes"): self.notes,
            }
        )
        add_files = button(_("Add files…"), chooser.add_files, "link")
        add_files.setToolTip(_("More texts, or a table of metadata with a column that names the files."))
        head = row((self.taken_for, 1), add_files, button(_("Add a folder…"), chooser.add_folder, "link"))
        facts = row(*((card(column(*fact, spacing=2), margin=10), 1) for fact in self._facts), spacing=12)
        self.setLayout(column(facts, (card(head, (self.tabs, 1), self._reading_choices()), 1), spacing=12))
        for table in (self.ledger, self.duplicates):
            table.menu_wanted.connect(lambda menu, item, table=table: self._offer_menu(menu, table.items_meant(item)))
        self.ledger.doubleClicked.connect(self._open_document)
        session.corpus_changed.connect(WhenShown(self, self._show_study).request)
        session.documents_changed.connect(WhenShown(self, self._show_sources).request)
        session.opened.connect(WhenShown(self, self._show_first_tab).request)

    def _reading_choices(self) -> QWidget:
        self.split = QComboBox()
        self.split.addItems([_(SPLIT_NAMES[split]) for split in SPLITS])
        self.split.setAccessibleName(_("A document of a text file is"))
        self.read_as = choice(_("Read the files as"), 11)
        self.read_as.addItems([_("As recognised"), _("As plain text"), _("As a table"), _("As rows with no header")])
        self.read_as.setToolTip(_("Overrule what the files were taken for. A table's first row is its header."))
        self.join_by = choice(_("Join rows by"), 11)
        self.join_by.setToolTip(_("Make one document of the rows that share a value, such as an author's posts."))
        self.name_encoding = button(_("Encoding…"), self._ask_for_encoding)
        self.read_again = button(_("Read again"), lambda: self._files.read_again(self._options()))
        self.read_again.setToolTip(
            _("Read the same files with these choices. If there are runs, they stay in a project of their own.")
        )
        self._splitting = panel(row(label(_("One document is"), "soft"), self.split))
        self._choices = panel(
            row(self._splitting, self.read_as, self.join_by, self.name_encoding, self.read_again, STRETCH)
        )
        return self._choices

    def _show_study(self) -> None:
        view = self._session.study.next_view
        corpus, names, titles = view.corpus, view.documents.names, view.documents.titles
        for (caption, figure), (name, value) in zip(self._facts, corpus_facts(corpus), strict=True):
            caption.setText(name)
            figure.setText(f"{value:,}")
        self.taken_for.setText(describe_input(view.documents, view.scope.text_columns))
        identifier = Column(_("Document"), names.__getitem__, 260)
        status = Column(_("Status"), lambda position: str(view.reason(position) or _("Modelled")))
        title = Column(_("Title"), titles.__getitem__)
        # The documents that need a look come first, and those that the selection leaves out come last.
        ranks = np.select(
            [view.scope.has(EXCLUDED), view.scope.has(UNSELECTED), corpus.document_tokens > 0], [0, 3, 2], 1
        )
        self.ledger.show_items(np.argsort(ranks, kind="stable"), [identifier, status, title])
        original = Column(_("Same as"), lambda position: names[corpus.originals[position]], 240)
        self.duplicates.show_items(corpus.duplicates, [identifier, original, title])
        self._show_tab(self._repeated, _("Duplicates"), len(corpus.duplicates))
        self.set_duplicates_aside.setText(_("Keep them") if corpus.recipe.drop_duplicates else _("Set them aside"))

    def _show_sources(self) -> None:
        documents, inputs = self._session.study.documents, self._files.inputs
        notes = [(source.name, note) for source in documents.sources for note in source.notes]
        notes.sort(key=lambda pair: pair[1].code == "read_as")
        columns = [
            Column(_("File"), lambda index: notes[index][0], 300),
            Column(_("Note"), lambda index: str(notes[index][1])),
        ]
        self.notes.show_items(len(notes), columns)
        self._show_tab(self.notes, _("Notes"), len(notes))
        for tab in (self.tables, self.columns):
            self.tabs.setTabVisible(self.tabs.indexOf(tab), bool(documents.tables))
        self._choices.setVisible(bool(inputs and inputs.paths))
        self._splitting.setVisible(any(source.kind == "text" for source in documents.sources))
        options = inputs.options if inputs else ReadingOptions()
        self.split.setCurrentIndex(SPLITS.index(options.split))
        self.read_as.setCurrentIndex(("", *READ_AS).index(options.read_as))
        self.join_by.clear()
        self.join_by.addItem(_("One row each"), "")
        for name in documents.metadata(self._session.study.scope.text_columns) | dict.fromkeys([options.join_by]):
            if name and (name == options.join_by or all(name in table.header for table in documents.tables)):
                self.join_by.addItem(_("Joined by {column}", column=name), name)
        self.join_by.setCurrentIndex(self.join_by.findData(options.join_by))
        self.join_by.setVisible(bool(documents.tables) and self.join_by.count() > 1)

    def _show_first_tab(self) -> None:
        self.tabs.setCurrentWidget(self.tables if self._session.study.documents.tables else self.ledger)

    def _show_tab(self, tab: QWidget, title: str, count: int) -> None:
        self.tabs.setTabText(self.tabs.indexOf(tab), f"{title} ({count:,})")
        self.tabs.setTabVisible(self.tabs.indexOf(tab), count > 0)

    def _offer_menu(self, menu: QMenu, positions: np.ndarray) -> None:
        self._session.links.documents_menu.emit(menu, positions)

    def _open_document(self) -> None:
        position = self.ledger.current_item()
        if position is not None and position < len(self._session.view.documents):
            self._session.links.document.emit(position, 0)

    def _options(self) -> ReadingOptions:
        assert self._files.inputs
        read_as = ("", *READ_AS)[self.read_as.currentIndex()]
        split = SPLITS[self.split.currentIndex()]
        return replace(self._files.inputs.options, split=split, read_as=read_as, join_by=self.join_by.currentData())

    def _ask_for_encoding(self) -> None:
        inputs = self._files.inputs
        assert inputs
        options, documents = self._options(), self._session.study.documents
        undecoded = [id_ for id_, reason in documents.problems.items() if reason.code in ("encoding", "binary")]
        names = options.encoding_for | {
            documents.places[position] for position in documents.ids.searchsorted(undecoded)
        }

        def answer(encoding: str) -> None:
            if self._files.inputs is inputs:
                self._files.read_again(replace(options, encoding=encoding, encoding_for=names))

        EncodingPrompt(self, self._session.runner, inputs, names, answer)

    def _toggle_duplicates(self) -> None:
        self._session.edit_recipe(drop_duplicates=not self._session.recipe.drop_duplicates)
