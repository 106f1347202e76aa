"""What the banner says about errors, exports and interrupted work, each with the button that follows it up."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QUrl
from PySide6.QtGui import QDesktopServices

from topicstudio.gui.dialogs.encoder import EncoderPrompt
from topicstudio.gui.dialogs.prompts import EncodingPrompt, SplitPrompt
from topicstudio.gui.shell.errors import ErrorDialog
from topicstudio.gui.state import library
from topicstudio.messages import InputError, _
from topicstudio.project.lock import ProjectLock
from topicstudio.project.storage.file import FileChanged
from topicstudio.project.storage.schema import DamagedProject
from topicstudio.reading.collect import NothingUsable
from topicstudio.reading.documents import Documents
from topicstudio.reading.options import ReadingOptions
from topicstudio.workflows.encoding import EncoderMissing
from topicstudio.workflows.export import Exported
from topicstudio.workflows.load import Inputs

if TYPE_CHECKING:
    from topicstudio.gui.shell.window import Window


class Notices(QObject):
    def __init__(self, window: Window) -> None:
        super().__init__(window)
        self._window = window
        self._banner = window.banner
        self._session = window.session
        self._shown_problem = ""
        self._session.opened.connect(self._greet)
        self._session.saving_changed.connect(self._show_saving)
        self._session.noted.connect(lambda text: self._banner.say(text, "news"))
        self._session.runner.failed.connect(self.show_error)
        window.files.first_read.connect(self._ask_to_split_input)
        window.applied.arrived.connect(self._ask_to_split_new_texts)
        window.chooser.exported.connect(self._announce_export)

    @cached_property
    def errors(self) -> ErrorDialog:
        return ErrorDialog(self._window)

    def show_error(self, error: BaseException) -> None:
        window, say = self._window, self._banner.say
        is_about_saving = self._session.is_open and error is self._session.project.problem
        if isinstance(error, NothingUsable) and error.reason and error.reason.code in ("encoding", "binary"):
            say(str(error), "problem", (_("Encoding…"), partial(self._ask_for_encoding, error.paths)))
        elif isinstance(error, FileChanged) or is_about_saving:
            say(str(error), "problem", (_("Save as…"), window.chooser.save_project))
        elif isinstance(error, EncoderMissing):
            say(str(error), "problem", (_("Get the encoder…"), partial(self._ask_for_encoder, error.identity)))
        elif isinstance(error, DamagedProject):
            say(str(error), "problem", (_("Rescue"), partial(window.files.rescue, error.path)))
        elif isinstance(error, InputError | OSError):
            say(str(error), "problem")
        elif isinstance(error, MemoryError):
            say(_("Out of memory. Use fewer topics or fewer documents."), "problem")
        elif not self.errors.report(error):
            say(_("The same error came up again: {error}", error=repr(error)), "problem")

    def offer_unclosed(self) -> None:
        """Offer the project that was open when the app was killed, unless another window has it."""
        path = Path(library.preference("open"))
        if path in library.recent_projects():
            with suppress(InputError), ProjectLock(path):
                text = _(
                    "Topic Studio was not closed properly. “{name}” is saved up to its last finished step.",
                    name=path.stem,
                )
                self._banner.say(text, "news", (_("Open"), partial(self._window.files.open, [path])))

    def _greet(self) -> None:
        self._banner.hide()
        if self._session.study.checkpoint:
            text = _("A training was cut off. It can go on from its last checkpoint.")
            self._banner.say(text, "news", (_("Resume"), self._resume))

    def _ask_to_split_input(self) -> None:
        files = self._window.files
        if inputs := files.inputs:
            self._ask_to_split(
                self._session.study.documents, lambda split: files.read_again(replace(inputs.options, split=split))
            )

    def _ask_to_split_new_texts(self) -> None:
        applied = self._window.applied
        if applied.collection and (paths := applied.latest_paths):
            self._ask_to_split(applied.collection.documents, partial(applied.read, paths))

    def _ask_to_split(self, documents: Documents, answer: Callable[[str], object]) -> None:
        source = documents.sources[0]
        if hint := next((note for note in source.notes if note.code == "many_records"), None):
            SplitPrompt(self._window, source.name, hint, answer)

    def _resume(self) -> None:
        self._banner.hide()
        self._window.show_page(self._window.train)
        self._window.trainer.resume()

    def _show_saving(self) -> None:
        if problem := self._session.project.problem:
            self._shown_problem = str(problem)
            self.show_error(problem)
        elif self._banner.message.text() == self._shown_problem:
            self._banner.hide()

    def _ask_for_encoding(self, paths: Sequence[Path]) -> None:
        def answer(encoding: str) -> None:
            self._window.files.read(Inputs(paths, ReadingOptions(encoding=encoding)))

        EncodingPrompt(self._window, self._session.runner, Inputs(paths), frozenset(), answer)

    def _ask_for_encoder(self, identity: str) -> None:
        def announce(installed: str) -> None:
            if installed == identity:
                self._banner.say(_("The encoder is ready. You can try again now."), "news")
            else:
                self._banner.say(_("That is another encoder than {name}, which is needed.", name=identity), "problem")

        EncoderPrompt(self._window, self._session, identity, announce, is_needed=True)

    def _announce_export(self, exported: Exported) -> None:
        show = (_("Open"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(exported.path)))
        self._banner.say(" ".join([*exported.notes, _("Exported to {path}", path=exported.path)]), "news", show)
