"""Ask the user for files and places, and hand the answers on."""

from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from topicstudio.gui.state import library, tasks
from topicstudio.gui.state.new_texts import NewTexts
from topicstudio.gui.state.project_files import ProjectFiles
from topicstudio.gui.state.session import Session
from topicstudio.messages import _
from topicstudio.project.project import Project
from topicstudio.project.storage.schema import SUFFIX
from topicstudio.reading.formats import SUFFIXES
from topicstudio.report.contents import FORMATS
from topicstudio.report.protection.guard import Guard
from topicstudio.steps import Steps
from topicstudio.text.recipe import Recipe
from topicstudio.workflows import recipe_files
from topicstudio.workflows.export import Exported, guard_for, source_names, write_documents


class FileChooser(QObject):
    exported = Signal(Exported)

    def __init__(self, window: QWidget, session: Session, files: ProjectFiles, new_texts: NewTexts) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._files = files
        self._new_texts = new_texts
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        self._folder = documents if documents.is_dir() else Path.home()
        session.opened.connect(self._follow_input)

    def _follow_input(self) -> None:
        if (inputs := self._files.inputs) and inputs.paths:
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
        self._with_files(self._new_texts.read)

    def infer_folder(self) -> None:
        self._with_folder(self._new_texts.read)

    def export_new_documents(self) -> None:
        view = self._new_texts.view
        assert view
        kinds = {".csv": _("CSV table"), ".xlsx": _("Excel workbook")}
        name = _("{name} new texts", name=self._name())
        if path := self._ask_for_target(_("Save the new documents' topics"), kinds, name):
            self.start_export(path, lambda _project, guard: write_documents(view, path, guard))

    def start_export(self, target: Path, write: Callable[[Project, Guard], Steps[Exported]]) -> None:
        """Write to a place that a dialog has just returned. If a file is there, the user agreed to replace it."""
        inputs = self._files.inputs
        paths = [*(inputs.all_paths if inputs else ()), *self._new_texts.paths]
        overwrite = target.exists()

        def work(project: Project) -> Steps[Exported]:
            # A report that was saved into an input folder later on is not one of the inputs.
            was_read = target.name.lower() in self._input_names(project)
            guard = guard_for(project, overwrite, [path for path in paths if was_read or path.is_file()])
            return write(project, guard)

        self._session.start(tasks.EXPORT, work, self.exported.emit)

    def save_project(self) -> None:
        if path := self.project_target(self._session.project):
            self._files.save_as(path)

    def save_recipe(self) -> None:
        recipe = self._session.recipe
        if path := self._ask_for_target(_("Save the recipe"), {recipe_files.SUFFIX: _("Recipe")}, self._name()):
            self._session.start(tasks.EXPORT, lambda _project: recipe_files.write_recipe(recipe, path))

    def load_recipe(self) -> None:
        kinds = f"{_('Recipe')} (*{recipe_files.SUFFIX})"
        name, _kind = QFileDialog.getOpenFileName(self._window, _("Load a recipe"), str(self._folder), kinds)

        def use(loaded: Recipe) -> None:
            self._session.change_recipe(lambda own: own.taking_over(loaded))

        if name:
            self._session.runner.ask("recipe", lambda: recipe_files.read_recipe(Path(name)), use, tasks.Part.DOCUMENTS)

    def project_target(self, project: Project) -> Path | None:
        return self._ask_for_target(_("Save the project as"), {SUFFIX: _("Topic Studio project")}, project.path.stem)

    def export_target(self, suffix: str) -> Path | None:
        if suffix:
            name = (
                _("{name} settings", name=self._name()) if suffix == ".json" else _("{name} report", name=self._name())
            )
            return self._ask_for_target(_("Export"), {suffix: _(FORMATS[suffix])}, name)
        folder = self._ask_for_folder(_("Choose where to put the folder of tables"))
        return folder and library.unused_path(folder, library.file_name(_("{name} tables", name=self._name())))

    def figure_target(self, title: str) -> Path | None:
        kinds = {".png": "PNG, 300 dpi", ".svg": "SVG", ".pdf": "PDF"}
        return self._ask_for_target(_("Save the figure"), kinds, library.file_name(title))

    def _name(self) -> str:
        return self._session.project.path.stem

    def _input_names(self, project: Project) -> set[str]:
        new = self._new_texts.collection
        new_names = {source.name.rpartition("/")[2].lower() for source in new.documents.sources} if new else set()
        return source_names(project.study) | new_names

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

    def _free_name(self, name: str, suffixes: Collection[str]) -> str:
        """Return a name that, with any of the suffixes, is neither in the folder nor that of one of the inputs."""
        sources = self._input_names(self._session.project)

        def is_taken(file: str) -> bool:
            return file.lower() in sources or (self._folder / file).exists()

        names = (f"{name} {number}" if number > 1 else name for number in count(1))
        return next(name for name in names if not any(is_taken(name + suffix) for suffix in suffixes))

    def _ask_for_target(self, title: str, kinds: dict[str, str], name: str) -> Path | None:
        """Ask where to save a file. `kinds` gives the name of the format for each suffix."""
        filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
        first = next(iter(kinds))
        suggestion = str(self._folder / f"{self._free_name(name, kinds)}{first * (len(kinds) == 1)}")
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
