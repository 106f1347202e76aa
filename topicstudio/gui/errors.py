"""Faults of our own: logged, and shown with details to copy. The app carries on."""

import logging
import platform
import traceback
from contextlib import closing, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QWidget

from topicstudio import __version__
from topicstudio.gui import library
from topicstudio.gui.widgets.basics import button, column, label
from topicstudio.messages import _


def log_path() -> Path:
    return library.folder() / "errors.log"


def _log(details: str) -> None:
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        with closing(
            RotatingFileHandler(log_path(), maxBytes=10**6, backupCount=1, encoding="utf-8", errors="replace")
        ) as log:
            log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            log.emit(logging.makeLogRecord({"msg": details}))


class ErrorDialog(QDialog):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setWindowTitle(_("Something went wrong"))
        self.resize(680, 420)
        self._seen: set[str] = set()
        self.details, buttons = (
            QPlainTextEdit(readOnly=True, tabChangesFocus=True),
            QDialogButtonBox(QDialogButtonBox.StandardButton.Close),
        )
        self.copy = button(
            _("Copy the details"), lambda: QGuiApplication.clipboard().setText(self.details.toPlainText())
        )
        buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)
        text = _(
            "Topic Studio met an unexpected error. Your saved work is safe, and you can go on. "
            "These details are also in {path}.",
            path=log_path(),
        )
        self.setLayout(column(label(text, wrap=True), (self.details, 1), buttons, margin=16))

    def report(self, error: BaseException) -> bool:
        """Returns whether it is new. One that comes from painting would otherwise return with each repaint."""
        details = "".join([f"Topic Studio {__version__}, {platform.platform()}\n", *traceback.format_exception(error)])
        if details in self._seen:
            return False
        self._seen.add(details)
        _log(details)
        self.details.setPlainText(details)
        self.show()
        return True
