"""The one window: its frame, its menus, and moving between pages."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeySequence,
)
from PySide6.QtWidgets import QComboBox, QMainWindow, QMenu, QStackedWidget, QWidget

from topicstudio.corpus.documents import ReadingOptions
from topicstudio.corpus.reading import NothingUsable
from topicstudio.gui import library
from topicstudio.gui.dialogs import FileChooser
from topicstudio.gui.pages.classify import ClassifyPage
from topicstudio.gui.pages.clusters import ClustersPage
from topicstudio.gui.pages.corpus import CorpusPage
from topicstudio.gui.pages.documents import DocumentsPage
from topicstudio.gui.pages.new_texts import NewTextsPage
from topicstudio.gui.pages.start import StartPage
from topicstudio.gui.pages.topics import TopicsPage
from topicstudio.gui.pages.train import TrainPage
from topicstudio.gui.pages.words import WordsPage
from topicstudio.gui.rail import Rail
from topicstudio.gui.session import Session
from topicstudio.gui.status import StatusBar
from topicstudio.gui.widgets.banner import Banner
from topicstudio.gui.widgets.basics import Line, button, column, panel, row
from topicstudio.gui.widgets.drop_zones import DropZones
from topicstudio.gui.widgets.prompts import EncodingPrompt
from topicstudio.messages import InputError, _
from topicstudio.models.fit import Settings
from topicstudio.project.database import SUFFIX
from topicstudio.report.methods import describe_run
from topicstudio.workflows.load import Inputs

Key = QKeySequence.StandardKey


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Topic Studio")
        self.setAcceptDrops(True)
        self.session = session = Session(self)
        self.chooser = FileChooser(self, session)
        self.start = StartPage(session, self.chooser)
        self.corpus, self.words, self.train = CorpusPage(session, self.chooser), WordsPage(session), TrainPage(session)
        self.topics, self.documents = TopicsPage(session), DocumentsPage(session)
        self.clusters, self.classify = ClustersPage(session), ClassifyPage(session)
        self.new_texts, self.drop_zones = NewTextsPage(session, self.chooser), DropZones(self)
        self._build_menus()
        self._build_frame()
        self._connect()
        for child in self.findChildren(QWidget):
            child.setAcceptDrops(False)  # text boxes would take a dropped file's name, and the window never see it
        self.resize(self.screen().availableSize().boundedTo(QSize(1280, 760)))
        self.show_page(self.start)
        session.warm_up(Settings())

    def show_page(self, page: QWidget) -> None:
        self.pages.setCurrentWidget(page)
        self.rail.setVisible(page is not self.start)
        self.header.setVisible(page is not self.start)
        if page is not self.start:
            self.rail.buttons.button(self.pages.indexOf(page)).setChecked(True)

    def show_error(self, error: BaseException) -> None:
        if isinstance(error, NothingUsable) and error.reason and error.reason.code in ("encoding", "binary"):
            self.banner.say(str(error), "problem", (_("Encoding…"), partial(self._ask_for_encoding, error.paths)))
        elif isinstance(error, InputError | OSError):
            self.banner.say(str(error), "problem")
        elif isinstance(error, MemoryError):
            self.banner.say(_("Out of memory. Use fewer topics or fewer documents."), "problem")
        else:
            logging.getLogger(__name__).error("Unexpected error", exc_info=error)
            self.banner.say(
                _("Something went wrong, but your saved work is safe: {error}", error=repr(error)), "problem"
            )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if paths := _dragged_paths(event):
            if self.session.is_open and paths[0].suffix.lower() != SUFFIX:
                self.drop_zones.cover(trained=self.session.run is not None)
            self.dragMoveEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._take(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self.drop_zones.hide()

    def dropEvent(self, event: QDropEvent) -> None:
        (self.session.open, self.session.add, self.session.infer_files)[self._take(event)](_dragged_paths(event))
        self.drop_zones.hide()

    def _take(self, event: QDropEvent) -> int:
        """Accepts the files, and tells over which zone they are."""
        event.setDropAction(Qt.DropAction.CopyAction)  # never "move", after which the source would delete them
        event.accept()
        return self.drop_zones.point_at(event.position())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.runner.shut_down()

    def _build_menus(self) -> None:
        def add(menu: QMenu, text: str, action: Callable[[], object], keys: Key | str = "") -> QAction:
            entry = menu.addAction(text, action)
            entry.setShortcut(QKeySequence(keys))
            return entry

        menu = self.menuBar().addMenu(_("&File"))
        add(menu, _("Open files…"), self.chooser.open_files, Key.Open)
        add(menu, _("Open a folder…"), self.chooser.open_folder, "Ctrl+Shift+O")
        add(menu, _("Open the English sample"), lambda: self.session.read(Inputs()))
        add(menu, _("Open the Chinese sample"), lambda: self.session.read(Inputs(sample="zh")))
        self._recent = menu.addMenu(_("Recent projects"))
        self._recent.aboutToShow.connect(self._list_recent)
        menu.addSeparator()
        self.save_action = add(menu, _("Save as…"), self.chooser.save_project, Key.Save)
        self.export_menu = menu.addMenu(_("Export"))
        add(self.export_menu, _("HTML report…"), self.chooser.export_report, "Ctrl+E")
        add(self.export_menu, _("CSV tables…"), self.chooser.export_tables, "Ctrl+Shift+E")
        menu.addSeparator()
        add(menu, _("Quit"), self.close, "Ctrl+Q")

    def _build_frame(self) -> None:
        self.pages = QStackedWidget()
        railed: dict[QWidget, tuple[str, str]] = {
            self.corpus: (_("Corpus"), "files"),
            self.words: (_("Words"), "text-aa"),
            self.train: (_("Train"), "chart-line-up"),
            self.topics: (_("Topics"), "squares-four"),
            self.documents: (_("Documents"), "article"),
            self.clusters: (_("Clusters"), "circles-three"),
            self.classify: (_("Classify"), "tag"),
            self.new_texts: (_("New texts"), "file-plus"),
        }
        self._railed = list(railed)
        for page in (*self._railed, self.start):
            self.pages.addWidget(page)
        self.export_button = button(_("Export"), picture="export")
        self.export_button.setMenu(self.export_menu)
        self.save_button = button(_("Save as…"), self.chooser.save_project, picture="floppy-disk")
        self.rail = Rail(list(railed.values()), [self.save_button, self.export_button])
        self.name, self.place = Line("title"), Line("caption")
        self.runs = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.runs.setAccessibleName(_("Run"))
        self.header = panel(row((column(self.name, self.place, spacing=0), 1), self.runs))
        self.banner, self.status = Banner(), StatusBar(self.session)
        content = column(self.header, self.banner, (self.pages, 1), spacing=12, margin=16)
        self.setCentralWidget(panel(column((row(self.rail, (content, 1), spacing=0), 1), self.status, spacing=0)))

    def _connect(self) -> None:
        session = self.session
        self.rail.chosen.connect(lambda number: self.show_page(self._railed[number]))
        self.runs.activated.connect(lambda: session.select_run(self.runs.currentData()))
        self.train.ledger_wanted.connect(self._show_ledger)
        self.train.started.connect(self.banner.hide)
        self.train.topic_opened.connect(self._open_topic)
        for page in (self.documents, self.clusters, self.new_texts.browser):
            page.topic_opened.connect(self._open_topic)
        self.clusters.document_opened.connect(self._open_document)
        self.topics.training_wanted.connect(lambda: self.show_page(self.train))
        self.topics.quote_opened.connect(lambda quote: self._open_document(quote.document, quote.position))
        self.topics.documents_wanted.connect(self._list_documents)
        session.opened.connect(self._show_opened)
        session.study_changed.connect(self._refresh_header)
        session.run_changed.connect(self._refresh_header)
        session.exported.connect(self._announce_export)
        session.inferred_changed.connect(self._show_inferred)
        session.noted.connect(lambda text: self.banner.say(text, "news"))
        session.runner.failed.connect(self.show_error)
        session.runner.changed.connect(self._refresh_actions)

    def _ask_for_encoding(self, paths: Sequence[Path]) -> None:
        def answer(encoding: str) -> None:
            self.session.read(Inputs(paths, ReadingOptions(encoding=encoding)))

        EncodingPrompt(self, self.session.runner, Inputs(paths), frozenset(), answer)

    def _show_opened(self) -> None:
        self.banner.hide()
        self.show_page(self.topics if self.session.run else self.train)

    def _show_ledger(self) -> None:
        self.show_page(self.corpus)
        self.corpus.tabs.setCurrentWidget(self.corpus.ledger)

    def _open_topic(self, index: int) -> None:
        self.show_page(self.topics)
        self.topics.list.select(index)

    def _open_document(self, document: int, position: int = 0) -> None:
        self.show_page(self.documents)
        self.documents.open(document, position)

    def _show_inferred(self) -> None:
        if self.session.inferred:
            self.banner.hide()
            self.show_page(self.new_texts)

    def _list_documents(self, topic: int) -> None:
        self.show_page(self.documents)
        self.documents.sort_by_topic(topic)

    def _list_recent(self) -> None:
        self._recent.clear()
        for path in library.recent_projects():
            self._recent.addAction(path.stem.replace("&", "&&"), partial(self.session.open, [path]))

    def _refresh_header(self) -> None:
        study, run = self.session.study, self.session.run
        path = study.project.path
        self.setWindowTitle(f"{path.stem} – Topic Studio".replace("[*]", "[*][*]"))
        self.name.setText(path.stem)
        kept = _("Saved automatically. You will find it under Recent projects.")
        self.place.setText(kept if path.parent == library.folder() else _("Saved automatically in {path}", path=path))
        self.runs.clear()
        for entry in study.runs:
            self.runs.addItem(describe_run(entry), entry.number)
        self.runs.setCurrentIndex(self.runs.findData(run and run.number))
        self.runs.setVisible(bool(study.runs))

    def _refresh_actions(self) -> None:
        jobs = self.session.runner.jobs
        # While the file is being copied, a write to the old one would be lost.
        can_save = self.session.is_open and not self.session.runner.is_saving() and "evaluate" not in jobs
        self.save_action.setEnabled(can_save)
        self.save_button.setEnabled(can_save)
        self.pages.setEnabled(not jobs.keys() & {"save", "add"})
        self.export_menu.setEnabled(self.session.run is not None)
        self.export_button.setEnabled(self.session.run is not None)

    def _announce_export(self, path: Path) -> None:
        show = (_("Open"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
        self.banner.say(_("Exported to {path}", path=path), "news", show)


def _dragged_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
