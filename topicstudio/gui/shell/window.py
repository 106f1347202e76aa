"""The one window: its pages, its frame, and the files that are dropped on it."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QGuiApplication,
    QMouseEvent,
)
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QWidget

from topicstudio.gui.charts.view import ChartView
from topicstudio.gui.dialogs.export import ExportDialog, FigureMenu
from topicstudio.gui.dialogs.file_chooser import FileChooser
from topicstudio.gui.pages.choose_k import ChooseKPage
from topicstudio.gui.pages.classify import ClassifyPage
from topicstudio.gui.pages.clusters import ClustersPage
from topicstudio.gui.pages.corpus import CorpusPage
from topicstudio.gui.pages.documents import DocumentsPage
from topicstudio.gui.pages.effects import EffectsPage
from topicstudio.gui.pages.evolution import EvolutionPage
from topicstudio.gui.pages.new_texts import NewTextsPage
from topicstudio.gui.pages.runs import RunsPage
from topicstudio.gui.pages.start import StartPage
from topicstudio.gui.pages.topics import TopicsPage
from topicstudio.gui.pages.train import TrainPage
from topicstudio.gui.pages.trends import GroupsPage, OverTimePage
from topicstudio.gui.pages.word import WordPage
from topicstudio.gui.pages.words import WordsPage
from topicstudio.gui.selection.bar import SelectionBar
from topicstudio.gui.shell.closing import Closing
from topicstudio.gui.shell.context_menus import ContextMenus
from topicstudio.gui.shell.header import Header
from topicstudio.gui.shell.menus import Menus
from topicstudio.gui.shell.navigation import History
from topicstudio.gui.shell.notices import Notices
from topicstudio.gui.shell.rail import Rail, Section
from topicstudio.gui.shell.status import StatusBar
from topicstudio.gui.state import tasks
from topicstudio.gui.state.editor import Editor
from topicstudio.gui.state.new_texts import NewTexts
from topicstudio.gui.state.project_files import ProjectFiles
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.trainer import Trainer
from topicstudio.gui.widgets.banner import Banner
from topicstudio.gui.widgets.basics import button, column, panel, row
from topicstudio.gui.widgets.drop_zones import DropZones
from topicstudio.gui.widgets.table import Table
from topicstudio.messages import _
from topicstudio.project import queries
from topicstudio.project.selection import DATE
from topicstudio.project.storage.schema import SUFFIX


class Window(QMainWindow):
    language_chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Topic Studio")
        self.setAcceptDrops(True)
        self.session = Session(self)
        self.files = ProjectFiles(self.session)
        self.trainer = Trainer(self.session)
        self.editor = Editor(self.session)
        self.applied = NewTexts(self.session)
        self.chooser = FileChooser(self, self.session, self.files, self.applied)
        self.context_menus = ContextMenus(self, self.session, self.editor)
        self.figures = FigureMenu(self.session, self.chooser)
        self.drop_zones = DropZones(self)
        self._build_pages()
        self.history = History(self.pages, self.session)
        self.menus = Menus(self)
        self.setMenuBar(self.menus)
        self._build_frame()
        self.notices = Notices(self)
        self.closing = Closing(self)
        self._connect()
        self._follow_links()
        for child in self.findChildren(QWidget):
            child.setAcceptDrops(False)  # A text box would take a dropped file's name, and the window never see it.
        self.resize(self.screen().availableSize().boundedTo(QSize(1360, 820)))
        self.history.start_at(self.start)

    @cached_property
    def export(self) -> ExportDialog:
        return ExportDialog(self, self.session, self.chooser)

    def show_page(self, page: QWidget) -> None:
        if page is not self.history.page:
            self.history.visit(page)

    def take_over(self, old: Window) -> None:
        """Go on from exactly where the user was in a window that had another language."""
        places = old.history.places()
        if opened := old.files.hand_over():
            self.files.show(opened)
            self.banner.hide()
            self.editor.history = old.editor.history
            self.applied.take_over(old.applied)
            self.history.resume(*places)
            self._refresh_actions()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.history.back()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.history.forward()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.files.current:
            self.session.save()  # The user may have moved or restored the file in another program.
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if paths := _dragged_paths(event):
            if self.session.is_open and paths[0].suffix.lower() != SUFFIX:
                self.drop_zones.cover(trained=self.session.run is not None)
            self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._accept_files(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.drop_zones.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        uses = (self.files.open, self.files.add, self.applied.read)
        uses[self._accept_files(event)](_dragged_paths(event))
        self.drop_zones.hide()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.closing.try_to_close())

    def _accept_files(self, event: QDropEvent) -> int:
        """Accept the files, and return the zone that they are over."""
        event.setDropAction(Qt.DropAction.CopyAction)  # After a "move", the file manager would delete them.
        event.accept()
        return self.drop_zones.point_at(event.position())

    def _build_pages(self) -> None:
        session, trainer = self.session, self.trainer
        self.start = StartPage(session, self.files, self.chooser)
        self.corpus = CorpusPage(session, self.files, self.chooser)
        self.words = WordsPage(session, self.chooser)
        self.word = WordPage(session, self.context_menus)
        self.train = TrainPage(session, trainer)
        self.choose_k = ChooseKPage(session, trainer, self.train.form)
        self.runs = RunsPage(session, self.editor)
        self.topics = TopicsPage(session, self.editor, trainer)
        self.documents = DocumentsPage(session)
        self.clusters = ClustersPage(session, trainer)
        self.trends = OverTimePage(session)
        self.groups = GroupsPage(session)
        self.evolution = EvolutionPage(session, trainer)
        self.effects = EffectsPage(session, trainer)
        self.classify = ClassifyPage(session, trainer)
        self.new_texts = NewTextsPage(session, self.applied, self.chooser)
        training: dict[QWidget, str] = {self.train: _("Train"), self.choose_k: _("Choose K"), self.runs: _("Runs")}
        reading: dict[QWidget, str] = {self.documents: _("Documents"), self.clusters: _("Clusters")}
        trends: dict[QWidget, str] = {
            self.trends: _("Over time"),
            self.groups: _("Groups"),
            self.evolution: _("Evolution"),
        }
        self.sections = [
            Section(_("Prepare"), _("Corpus"), "files", {self.corpus: ""}),
            Section(_("Prepare"), _("Words"), "text-aa", {self.words: ""}, unlisted=(self.word,)),
            Section(_("Model"), _("Train"), "play-circle", training),
            Section(_("Read"), _("Topics"), "squares-four", {self.topics: ""}),
            Section(_("Read"), _("Documents"), "article", reading),
            Section(_("Findings"), _("Trends"), "chart-line-up", trends),
            Section(_("Findings"), _("Effects"), "scales", {self.effects: ""}),
            Section(_("Check"), _("Validate"), "check-circle", {self.classify: _("Classification")}),
            Section(_("Apply"), _("New texts"), "file-plus", {self.new_texts: ""}),
        ]
        self.all_pages = [self.start, *(page for section in self.sections for page in section.pages)]
        self.pages = QStackedWidget()
        for page in self.all_pages:
            self.pages.addWidget(page)

    def _build_frame(self) -> None:
        self.export_button = button(_("Export…"), self.menus.export.trigger, picture="export")
        self.save_button = button(_("Save as…"), self.chooser.save_project, picture="floppy-disk")
        self.rail = Rail(self.sections, [self.save_button, self.export_button])
        self.header = Header(self.session, self.editor, self.history)
        self.banner = Banner()
        self.selection_bar = SelectionBar(self.session)
        self.status = StatusBar(self.session, self.editor)
        self._toolbar = panel(row(self.rail.tabs, (self.selection_bar, 1), spacing=16))
        content = column(self.header, self.banner, self._toolbar, (self.pages, 1), spacing=8, margin=14)
        self.setCentralWidget(panel(column((row(self.rail, (content, 1), spacing=0), 1), self.status, spacing=0)))

    def _connect(self) -> None:
        session = self.session
        self.rail.chosen.connect(self.show_page)
        self.history.moved.connect(self._show_place)
        self.train.ledger_wanted.connect(self._show_ledger)
        self.train.started.connect(self.banner.hide)
        self.editor.applied.connect(self.status.say)
        self.editor.changed.connect(self._refresh_actions)
        self.applied.arrived.connect(self._show_new_texts)
        session.opened.connect(lambda: self.history.start_at(self.topics if session.run else self.train))
        session.selection_changed.connect(self._serve_selection)
        session.runner.changed.connect(self._refresh_actions)
        for plot in self.findChildren(ChartView):
            plot.figure_menu_wanted.connect(self.figures.offer)
        for table in self.findChildren(Table):
            table.figure_menu_wanted.connect(self.figures.offer)
            table.copy_wanted.connect(
                lambda work: session.runner.ask("copy", work, QGuiApplication.clipboard().setText)
            )

    def _follow_links(self) -> None:
        def go(page: QWidget, show: Callable[..., object], *details: object) -> None:
            self.history.visit(page)
            show(*details)

        def go_to_trend(topic: int) -> None:
            page = self.trends if queries.document_dates(self.session.view).codes.any() else self.groups
            go(page, page.open, topic)

        links = self.session.links
        links.topic.connect(lambda index: go(self.topics, self.topics.open, index))
        links.document.connect(lambda document, position: go(self.documents, self.documents.open, document, position))
        links.documents.connect(lambda listing: go(self.documents, self.documents.open_listing, listing))
        links.word.connect(lambda word: go(self.word, self.word.open, word))
        links.trend.connect(go_to_trend)
        links.effects.connect(lambda: self.show_page(self.effects))
        links.date_range.connect(lambda: self.selection_bar.ask_about(DATE))
        links.corpus.connect(lambda: self.show_page(self.corpus))
        links.training.connect(lambda: self.show_page(self.train))
        links.subtopics.connect(lambda: go(self.train, self.train.train_subtopics))

    def _show_place(self) -> None:
        page = self.history.page
        for part in (self.rail, self.header, self._toolbar):
            part.setVisible(page is not self.start)
        if page is not self.start:
            self.rail.show_page(page)
            self._serve_selection()
        if page is self.topics or page is self.train:
            (self.topics.list if page is self.topics else self.train.train).setFocus()
        for control in (self.header.back, self.menus.back):
            control.setEnabled(bool(self.history.behind))
        for control in (self.header.forward, self.menus.forward):
            control.setEnabled(bool(self.history.ahead))

    def _serve_selection(self) -> None:
        """Show the selection wherever it applies, and have it prepared for the pages that are about the next run."""
        page = self.history.page
        if page is self.start:
            return
        prepares = page in (self.corpus, self.words, self.train, self.choose_k, self.classify)
        # Two pages that need all of their height show the selection only when there is one.
        is_optional = page in (self.words, self.topics) and not self.session.selection
        applies = prepares or page in (
            self.topics,
            self.documents,
            self.trends,
            self.groups,
            self.evolution,
            self.effects,
        )
        self.selection_bar.setVisible(applies and not is_optional)
        self.selection_bar.offer_training(not prepares)
        self._toolbar.setVisible(not (self.selection_bar.isHidden() and self.rail.tabs.isHidden()))
        self.status.describe_next_run(prepares)
        if prepares:
            self.session.prepare_selection()

    def _show_ledger(self) -> None:
        self.show_page(self.corpus)
        self.corpus.tabs.setCurrentWidget(self.corpus.ledger)

    def _show_new_texts(self) -> None:
        self.banner.hide()
        self.show_page(self.new_texts)

    def _refresh_actions(self) -> None:
        session = self.session
        for control in (self.menus.save, self.save_button):
            control.setEnabled(session.is_open)
        for control in (self.menus.export, self.export_button):
            control.setEnabled(session.run is not None)
        self.menus.language.setEnabled(all(job.question or job.task is tasks.SAVE for job in session.runner.jobs))
        self.menus.undo.setEnabled(self.editor.can_undo)
        self.menus.undo.setText(self.editor.undo_title()[:80].replace("&", "&&"))
        self.menus.redo.setEnabled(self.editor.can_redo)


def _dragged_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
