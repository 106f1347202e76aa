import gc
import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from topicstudio.gui.application import set_up
from topicstudio.gui.window import Window
from topicstudio.models.chain import Chain


@pytest.fixture(scope="package", autouse=True)
def as_launched(qapp):
    set_up(qapp)
    yield
    gc.enable()


class User:
    """Works the real window through events."""

    def __init__(self, qtbot):
        self.qtbot, self.window = qtbot, Window()
        self.session = self.window.session
        qtbot.addWidget(self.window)
        self.window.show()
        qtbot.waitExposed(self.window)

    def wait(self, condition=None):
        """By default, until all work is done."""
        self.qtbot.waitUntil(lambda: bool(condition() if condition else not self.session.runner.jobs), timeout=60_000)

    def drop(self, *paths, across=0.5):
        """On the native window, so that Qt itself finds the widget under the pointer."""
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(
                QPointF(self.window.width() * across, 500),
                actions,
                files,
                Qt.MouseButton.LeftButton,
                Qt.KeyboardModifier.ShiftModifier,
            )
            QApplication.sendEvent(self.window.windowHandle(), event)
            assert event.isAccepted()
            assert event.dropAction() == Qt.DropAction.CopyAction

    def click(self, button):
        self.wait(lambda: button.isVisible() and button.isEnabled())
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def go_to(self, page):
        self.click(self.window.rail.buttons.button(self.window.pages.indexOf(page)))

    def train(self, topics=3, model="lda"):
        self.go_to(self.window.train)
        self.window.train.form.model.setCurrentIndex(self.window.train.form.model.findData(model))
        self.window.train.form.topics.setValue(topics)
        self.click(self.window.train.train)

    def cells(self, table, column=0):
        """Goes to the table's page first, since a page is filled when it is seen."""
        pages = map(self.window.pages.widget, range(self.window.pages.count()))
        page = next(page for page in pages if page.isAncestorOf(table))
        if not page.isVisible():
            self.go_to(page)
        return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


@pytest.fixture
def launch(qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICSTUDIO_HOME", str(tmp_path / "home"))
    return lambda: User(qtbot)


@pytest.fixture
def user(launch, folder):
    """With the folder dropped and read."""
    user = launch()
    user.drop(folder)
    user.wait()
    yield user
    user.window.close()


@pytest.fixture
def gate(user, monkeypatch):
    """Holds the training in its 30th sweep until it is set, so that no test races with the sampler."""
    gate, sweep, sweeps = threading.Event(), Chain.sweep, []

    def held(chain, *given, **named):
        if len(chain.counts.assignments) > 1000:  # not the toy corpus that compiles the kernels
            sweeps.append(None)
            if len(sweeps) == 30:
                gate.wait(60)
        sweep(chain, *given, **named)

    monkeypatch.setattr(Chain, "sweep", held)
    yield gate
    gate.set()
