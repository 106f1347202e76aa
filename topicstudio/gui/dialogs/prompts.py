"""Small dialogs. They are opened, never run in a loop of their own, and hand their answer to a function."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QDialogButtonBox, QFileDialog, QLineEdit, QPlainTextEdit, QWidget

from topicstudio.gui.state.jobs import JobRunner
from topicstudio.gui.widgets.basics import Part, button, column, field, label, set_role
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.messages import _
from topicstudio.presentation.wording.inputs import SPLIT_NAMES
from topicstudio.project.project import Project
from topicstudio.reading.ledger import Reason
from topicstudio.workflows.load import Inputs, preview_encoding, read_list

ENCODINGS = ("utf-8", "gb18030", "big5", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "euc-kr", "iso2022_kr")


class Prompt(QDialog):
    def __init__(self, parent: QWidget, title: str, explanation: str, *parts: Part) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(560)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        set_role(self.buttons.button(QDialogButtonBox.StandardButton.Ok), "primary")
        self.setLayout(column(label(explanation, wrap=True), *parts, self.buttons, margin=16))
        self.open()


class ConfirmPrompt(Prompt):
    """Ask before something that cannot be undone. The title is also the text of the button that does it."""

    def __init__(self, parent: QWidget, title: str, explanation: str, action: Callable[[], object]) -> None:
        super().__init__(parent, title, explanation)
        confirm = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        confirm.setText(title)
        set_role(confirm, "danger")
        cancel = self.buttons.button(QDialogButtonBox.StandardButton.Cancel)
        cancel.setDefault(True)
        cancel.setFocus()
        self.accepted.connect(action)


class UnsavedPrompt(Prompt):
    def __init__(
        self, parent: QWidget, project: Project, save: Callable[[], object], discard: Callable[[], object]
    ) -> None:
        explanation = _("“{name}” could not be saved. {reason}", name=project.path.stem, reason=project.problem)
        super().__init__(parent, _("Not saved"), explanation)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(_("Save as…"))
        self.discard = button(_("Close it without saving"), self.reject)
        self.discard.clicked.connect(lambda: discard())
        self.buttons.addButton(self.discard, QDialogButtonBox.ButtonRole.DestructiveRole)
        self.accepted.connect(save)


class WordPrompt(Prompt):
    def __init__(
        self,
        parent: QWidget,
        title: str,
        explanation: str,
        answer: Callable[[str], object],
        text: str = "",
        may_be_empty: bool = False,
    ) -> None:
        word = QLineEdit(text)
        suggestions = Table(_("Suggestions"), 26, header=False, links=True)
        suggestions.hide()
        super().__init__(parent, title, explanation, word, suggestions)
        self.word = word
        self.suggestions = suggestions
        self.accepted.connect(lambda: answer(word.text().strip()) if may_be_empty or word.text().strip() else None)
        suggestions.selected.connect(lambda item: word.setText(self._suggested[item]))
        suggestions.doubleClicked.connect(self.accept)

    def suggest(self, words: list[str]) -> None:
        self._suggested = words
        self.suggestions.show_items(len(words), [Column(_("Suggestions"), words.__getitem__)])
        self.suggestions.setFixedHeight(26 * min(len(words), 8))
        self.suggestions.setVisible(bool(words))


class SplitPrompt(Prompt):
    """Ask how a lone text file is to be split, if it seems to hold many documents."""

    def __init__(self, parent: QWidget, name: str, hint: Reason, answer: Callable[[str], object]) -> None:
        split = QComboBox()
        for key, title in SPLIT_NAMES.items():
            split.addItem(_(title), key)
        split.setCurrentIndex(split.findData(hint.values["split"]))
        explanation = _(
            "“{name}” is one file, but seems to hold {count:,} documents.", name=name, count=hint.values["count"]
        )
        super().__init__(parent, _("Split the file"), explanation, field(_("One document is"), split))
        self.split = split
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText(_("Keep it whole"))
        self.accepted.connect(lambda: answer(split.currentData()) if split.currentData() != "file" else None)


class ClusterPrompt(WordPrompt):
    def __init__(self, parent: QWidget, address: str, answer: Callable[[str], object]) -> None:
        explanation = _(
            "This sends the corpus's word counts to the Dask scheduler at the address below. Words go as numbers, "
            "without their order. No text, word, title or metadata leaves this computer. "
            "Use only a cluster that you trust."
        )
        super().__init__(parent, _("Compare on a cluster"), explanation, answer, address)
        self.word.setPlaceholderText("tcp://host:8786")
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setText(_("Send the counts"))


class ListPrompt(Prompt):
    def __init__(
        self,
        parent: QWidget,
        runner: JobRunner,
        title: str,
        explanation: str,
        text: str,
        answer: Callable[[str], object],
    ) -> None:
        editor = QPlainTextEdit(text, tabChangesFocus=True)
        editor.setMinimumHeight(320)
        super().__init__(parent, title, explanation, (editor, 1))
        self.editor = editor
        self._runner = runner
        self.buttons.addButton(button(_("Import a file…"), self.import_file), QDialogButtonBox.ButtonRole.ResetRole)
        self.accepted.connect(lambda: answer(editor.toPlainText()))
        self.finished.connect(lambda: runner.withdraw("prompt"))

    def import_file(self) -> None:
        name, _kind = QFileDialog.getOpenFileName(self, _("Import a file…"))
        if name:
            self._runner.ask("prompt", partial(read_list, Path(name)), self._add)

    def _add(self, text: str) -> None:
        self.editor.setPlainText(f"{text.strip()}\n{self.editor.toPlainText()}")


class EncodingPrompt(Prompt):
    def __init__(
        self,
        parent: QWidget,
        runner: JobRunner,
        inputs: Inputs,
        names: frozenset[str],
        answer: Callable[[str], object],
    ) -> None:
        encoding = QComboBox()
        preview = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        encoding.addItems(ENCODINGS)
        preview.setMinimumHeight(260)
        scope = _("It applies to the files that could not be read.") if names else _("It applies to every text file.")
        explanation = _("Choose the encoding under which this text reads correctly.") + " " + scope
        super().__init__(parent, _("Name the encoding"), explanation, field(_("Encoding"), encoding), (preview, 1))
        self.encoding = encoding
        self.preview = preview

        def show(name: str) -> None:
            runner.ask("prompt", partial(preview_encoding, inputs, names, name), preview.setPlainText)

        encoding.currentTextChanged.connect(show)
        self.accepted.connect(lambda: answer(encoding.currentText()))
        self.finished.connect(lambda: runner.withdraw("prompt"))
        show(encoding.currentText())
