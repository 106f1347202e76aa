"""A tab that follows the corpus, and does its work only while it is seen."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from topicstudio.gui.session import Session
from topicstudio.text.corpus import Corpus


class CorpusTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._shown: Corpus | None = None
        session.study_changed.connect(self._catch_up)

    def refresh(self) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._catch_up()

    def _catch_up(self) -> None:
        if self.isVisible() and self._shown is not self.session.study.corpus:
            self._shown = self.session.study.corpus
            self.refresh()
