"""The Export dialog, and saving or copying a figure."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QGridLayout, QLineEdit, QMenu, QWidget

from topicstudio.gui.dialogs.file_chooser import FileChooser
from topicstudio.gui.state import library
from topicstudio.gui.state.session import Session
from topicstudio.gui.widgets.basics import column, field, label, panel, row
from topicstudio.messages import LANGUAGE_NAMES, _, language, speaking
from topicstudio.presentation.charts import Chart, shortened
from topicstudio.presentation.wording.selections import describe_selection
from topicstudio.project.project import Project
from topicstudio.report.contents import FORMATS, SECTIONS
from topicstudio.report.protection.guard import Guard
from topicstudio.report.subject import Options
from topicstudio.steps import Steps
from topicstudio.workflows.export import Exported, export, export_figure, picture_of

FROM_METADATA = ("trends", "evolution", "groups", "effects")


class ExportDialog(QDialog):
    """The title, the sections and greyscale are kept with the project."""

    def __init__(self, window: QWidget, session: Session, chooser: FileChooser) -> None:
        super().__init__(window)
        self._session = session
        self._chooser = chooser
        self.setWindowTitle(_("Export"))
        self.setMinimumWidth(540)
        self.format = QComboBox()
        for suffix, name in FORMATS.items():
            self.format.addItem(f"{_(name)} ({suffix})" if suffix else _(name), suffix)
        self.language = QComboBox()
        for code, name in LANGUAGE_NAMES.items():
            self.language.addItem(name, code)
        self.language.setCurrentIndex(self.language.findData(language.get()))
        self._report = self._report_choices()
        self.follows_selection = QCheckBox(_("Limit the findings and passages to the selection"))
        self._selection = label(role="caption", wrap=True)
        self._selection.setIndent(22)
        self.confidential = QCheckBox(_("Leave out texts, titles, metadata, my word lists and rare words"))
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        accept = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        accept.setText(_("Export…"))
        accept.setProperty("role", "primary")
        kinds = row((field(_("Format"), self.format), 2), (field(_("Language"), self.language), 1))
        limits = column(self.follows_selection, self._selection, self.confidential, spacing=6)
        self.setLayout(column(kinds, self._report, limits, self.buttons, spacing=14, margin=18))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(self._export)
        self.format.currentIndexChanged.connect(self._adapt)
        self.confidential.toggled.connect(self._adapt)
        session.opened.connect(self.reject)

    def ask(self) -> None:
        self._session.typing_must_end.emit()
        choices = self._session.study.choices
        self.title.setText(choices.title)
        self.greyscale.setChecked(choices.greyscale)
        for key, box in self.sections.items():
            box.setChecked(key not in choices.omitted_sections)
        self.follows_selection.setChecked(True)
        self._selection.setText(shortened(describe_selection(choices.selection), 300))
        for part in (self.follows_selection, self._selection):
            part.setVisible(bool(choices.selection))
        self._adapt()
        self.open()

    def _report_choices(self) -> QWidget:
        self.title = QLineEdit()
        self.sections = {key: QCheckBox(_(title)) for key, title in SECTIONS.items()}
        grid = QGridLayout()
        for place, box in enumerate(self.sections.values()):
            box.setChecked(True)
            grid.addWidget(box, place % 5, place // 5)
        self.greyscale = QCheckBox(_("Figures in greyscale, for print"))
        hint = _("Trends and groups follow your choices on the Trends page. Hidden topics are only in the data tables.")
        sections = column(label(_("Sections"), "caption"), grid, label(hint, "caption", wrap=True), spacing=8)
        return panel(column(field(_("Title"), self.title), sections, self.greyscale, spacing=8))

    def _adapt(self) -> None:
        study = self._session.study
        stability = study.run and study.run.entry.stability
        results = {
            "sweep": study.sweep,
            "stability": stability,
            "effects": study.choices.analyses,
            "evolution": study.run and study.run.entry.evolution,
            "classification": study.evaluation,
        }
        self.title.setPlaceholderText(_("Topic model") if self.confidential.isChecked() else study.name)
        self._report.setEnabled(self.format.currentData() not in ("", ".json"))
        for key, box in self.sections.items():
            was_run = bool(results.get(key, True))
            box.setEnabled(was_run and not (key in FROM_METADATA and self.confidential.isChecked()))
            box.setToolTip("" if was_run else _("This has not been run."))

    def _export(self) -> None:
        session = self._session
        omitted = tuple(key for key, box in self.sections.items() if not box.isChecked())
        session.choose(title=self.title.text(), omitted_sections=omitted, greyscale=self.greyscale.isChecked())
        run = session.study.open_run
        target = self._chooser.export_target(self.format.currentData())
        if not target or not run:
            return
        choices = session.study.choices
        if choices.selection and not self.follows_selection.isChecked():
            choices = replace(choices, selection=())
        options = Options(with_text=not self.confidential.isChecked(), choices=choices)
        code = self.language.currentData()

        def write(project: Project, guard: Guard) -> Steps[Exported]:
            with speaking(code):
                return (yield from export(project, project.study.load_run(run), target, options, guard))

        self._chooser.start_export(target, write)


class FigureMenu(QObject):
    def __init__(self, session: Session, chooser: FileChooser) -> None:
        super().__init__(session)
        self._session = session
        self._chooser = chooser

    def offer(self, menu: QMenu, chart: Chart) -> None:
        grey = bool(library.preference("greyscale"))
        menu.addAction(_("Save the figure…"), partial(self._save, chart, grey))
        menu.addAction(_("Copy the figure"), partial(self._copy, chart, grey))
        switch = menu.addAction(
            _("Save and copy in greyscale"), partial(library.set_preference, "greyscale", "" if grey else "on")
        )
        switch.setCheckable(True)
        switch.setChecked(grey)

    def _save(self, chart: Chart, greyscale: bool) -> None:
        if target := self._chooser.figure_target(chart.title):
            self._chooser.start_export(target, lambda _project, guard: export_figure(chart, target, greyscale, guard))

    def _copy(self, chart: Chart, greyscale: bool) -> None:
        def done(picture: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(picture))
            self._session.noted.emit(_("The figure is on the clipboard."))

        self._session.runner.ask("copy", partial(picture_of, chart, "png", greyscale), done)
