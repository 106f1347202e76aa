"""Texts that the open run is applied to. They are in the project only if the user keeps them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from topicstudio.gui.state import tasks
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Part
from topicstudio.messages import _
from topicstudio.project.run import Run
from topicstudio.project.view import View
from topicstudio.reading.documents import Collection
from topicstudio.reading.options import ReadingOptions
from topicstudio.steps import Stage, Steps
from topicstudio.workflows import infer
from topicstudio.workflows.load import Inputs


class NewTexts(QObject):
    changed = Signal()
    arrived = Signal()  # Texts that the user has just brought are ready to be shown.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.collection: Collection | None = None
        self.are_kept = False
        self.paths: list[Path] = []  # No export may replace these files.
        self.latest_paths: Sequence[Path] = ()
        self._inferred: View | None = None
        session.opened.connect(self._start_afresh)
        session.view_changed.connect(self._forget_topics)

    @property
    def view(self) -> View | None:
        """The new texts under the open run, with its current names."""
        inferred, run = self._inferred, self._session.run
        if not inferred or not run:
            return None
        return replace(inferred, run=Run(replace(run.entry, clustering=None), inferred.trained.result))

    def take_over(self, other: NewTexts) -> None:
        self.collection = other.collection
        self.are_kept = other.are_kept
        self.paths = other.paths
        self._inferred = other._inferred
        self.changed.emit()

    def paste(self, text: str) -> None:
        self._infer(_at_once(lambda: infer.pasted(text)), are_kept=False, on_done=self.arrived.emit)

    def read(self, paths: Sequence[Path], split: str = "file") -> None:
        self.paths += paths
        self.latest_paths = paths
        reading = infer.read_new(
            self._session.study, self._session.view.trained, Inputs(paths, ReadingOptions(split=split))
        )
        self._infer(reading, are_kept=False, on_done=self.arrived.emit)

    def refresh(self) -> None:
        """Apply the open run to the latest texts, or else to the kept ones, unless that has been done."""
        collection = self.collection
        if self._inferred or not self._session.run or self._session.runner.is_asking("infer"):
            return
        if collection:
            self._infer(_at_once(lambda: collection), self.are_kept)
        else:
            self.show_kept()

    def show_kept(self) -> None:
        study = self._session.study
        if study.new_texts and study.run:
            self._infer(_at_once(lambda: infer.kept_texts(study)), are_kept=True)

    def keep(self) -> None:
        collection = self.collection
        assert collection
        self.are_kept = self._session.start(
            tasks.KEEP_TEXTS, lambda project: infer.keep_texts(project, collection), lambda _all: self.show_kept()
        )
        self.changed.emit()

    def remove_kept(self) -> None:
        self._session.start(tasks.KEEP_TEXTS, infer.forget_texts, lambda _none: self._clear())

    def _infer(self, reading: Steps[Collection], are_kept: bool, on_done: Callable[[], object] | None = None) -> None:
        run = self._session.view.trained

        def work() -> Steps[tuple[Collection, View]]:
            collection = yield from reading
            return collection, (yield from infer.infer_documents(run, collection))

        def show(found: tuple[Collection, View]) -> None:
            self.collection, self._inferred = found
            self.are_kept = are_kept
            if not self._session.run or self._session.run.result is not run.result:
                self._inferred = None  # The texts need not be brought again because another run was opened.
                self.refresh()
            self.changed.emit()
            if on_done:
                on_done()

        self._session.runner.ask("infer", work, show, Part.NEW_TEXTS)

    def _forget_topics(self) -> None:
        self._inferred = None
        self.changed.emit()

    def _clear(self) -> None:
        self._session.runner.withdraw("infer")
        self.collection = None
        self.are_kept = False
        self._forget_topics()

    def _start_afresh(self) -> None:
        self.paths = []
        self._clear()


def _at_once(read: Callable[[], Collection | None]) -> Steps[Collection]:
    yield Stage(_("Starting"))
    collection = read()
    assert collection
    return collection
