"""Asking for files and places."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QStandardPaths
from PySide6.QtWidgets import QFileDialog, QWidget

from topicstudio.corpus.formats import SUFFIXES
from topicstudio.gui import library
from topicstudio.gui.project_files import ProjectFiles
from topicstudio.gui.session import Session
from topicstudio.messages import _
from topicstudio.project.database import SUFFIX
from topicstudio.report.choices import FORMATS


class FileChooser:
    """Each method asks, and hands the answer to the session."""

    def __init__(self, window: QWidget, session: Session, files: ProjectFiles) -> None:
        self._window, self._session, self._files = window, session, files
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        self._folder = documents if documents.is_dir() else Path.home()
        session.opened.connect(self._follow_input)

    def _follow_input(self) -> None:
        if (inputs := self._session.inputs) and inputs.paths:
            self._folder = inputs.paths[0].absolute().parent

    def open_files(self) -> None:
        self._with_files(self._files.open)

    def open_folder(self) -> None:
        self._with_folder(self._files.open)

    def add_files(self) -> None:
        self._with_files(self._files.add)

    def add_folder(self) -> None:
        self._with_folder(self._files.add)

    def infer_files(self) -> None:
        self._with_files(self._session.infer_files)

    def infer_folder(self) -> None:
        self._with_folder(self._session.infer_files)

    def export_new_documents(self) -> None:
        if path := self._ask_for_target(
            _("Save the new documents' topics"),
            {".csv": _("CSV table"), ".xlsx": _("Excel workbook")},
            _("{name} new texts", name=self._name()),
        ):
            self._session.export_inferred(path)

    def save_project(self) -> None:
        if path := self._ask_for_target(_("Save the project as"), {SUFFIX: _("Topic Studio project")}):
            self._files.save_as(path)

    def export_target(self, suffix: str) -> Path | None:
        if suffix:
            return self._ask_for_target(_("Export"), {suffix: _(FORMATS[suffix])})
        folder = self._ask_for_folder(_("Choose where to put the folder of tables"))
        return folder and library.unused_path(folder, library.file_name(_("{name} tables", name=self._name())))

    def figure_target(self, title: str) -> Path | None:
        kinds = {".png": "PNG, 300 dpi", ".svg": "SVG", ".pdf": "PDF"}
        return self._ask_for_target(_("Save the figure"), kinds, library.file_name(title))

    def _name(self) -> str:
        return self._session.study.project.path.stem

    def _with_folder(self, use: Callable[[list[Path]], None]) -> None:
        if folder := self._ask_for_folder(_("Open a folder")):
            use([folder])

    def _with_files(self, use: Callable[[list[Path]], None]) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, SUFFIX))
        kinds = _("Texts, tables and projects") + f" ({patterns});;" + _("All files") + " (*)"
        names, _kind = QFileDialog.getOpenFileNames(self._window, _("Open files"), str(self._folder), kinds)
        if names:
            self._folder = Path(names[0]).parent
            use([Path(name) for name in names])

    def _ask_for_folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self._window, title, str(self._folder))
        return Path(name) if name else None

    def _ask_for_target(self, title: str, kinds: dict[str, str], name: str = "") -> Path | None:
        """`kinds` has the name of each suffix."""
        filters, first = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}, next(iter(kinds))
        suggestion = str(self._folder / f"{name or self._name()}{first * (len(kinds) == 1)}")
        name, chosen = QFileDialog.getSaveFileName(self._window, title, suggestion, ";;".join(filters))
        if not name:
            return None
        path = Path(name)
        self._folder = path.parent
        # The dialog asked about replacing the name as typed, and about no other.
        return (
            path
            if path.suffix.lower() in kinds
            else library.unused_path(path.parent, path.name, filters.get(chosen, first))
        )
