"""Start the window."""

import os
import signal
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEvent, QLibraryInfo, QLocale, QTimer, QTranslator, Signal
from PySide6.QtGui import QFileOpenEvent, QFontDatabase, QIcon
from PySide6.QtWidgets import QApplication

from topicstudio.gui.overrides import guard_overrides
from topicstudio.gui.shell.errors import log_crashes
from topicstudio.gui.shell.garbage import take_over_collection
from topicstudio.gui.shell.window import Window
from topicstudio.gui.state import library
from topicstudio.gui.theme import follow_scheme
from topicstudio.messages import LANGUAGES, N_, RESOURCES, InputError, _, language
from topicstudio.models.fit import Settings
from topicstudio.presentation.fonts import THAI_FONT, chinese_font
from topicstudio.threads import tune_interpreter
from topicstudio.workflows.load import Inputs


def launch(paths: list[Path], sample: str | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display for the window. `topicstudio train` and `export` need none.")
    log_crashes()
    application = FileOpeningApplication(sys.argv[:1])
    set_up(application)
    studio = Application()
    # The error may come from the middle of painting, when no widget may be shown or moved.
    sys.excepthook = lambda _kind, error, _traceback: QTimer.singleShot(0, partial(studio.show_error, error))
    signal.signal(signal.SIGINT, lambda *_signal: QTimer.singleShot(0, studio.window.close))
    application.files_opened.connect(lambda paths: studio.window.files.open(paths))
    window = studio.window
    if paths:
        window.files.open(paths)
    elif sample:
        window.files.read(Inputs(sample=sample))
    return application.exec()


class FileOpeningApplication(QApplication):
    """macOS hands over a double-clicked project, or the files dropped on the icon, as events, one for each."""

    files_opened = Signal(list)
    _paths: tuple[Path, ...] = ()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._paths += (Path(event.file()),)
            QTimer.singleShot(100, self._hand_over)
        return super().event(event)

    def _hand_over(self) -> None:
        paths, self._paths = self._paths, ()
        if paths:
            self.files_opened.emit(list(paths))


class _DialogTranslator(QTranslator):
    """This is Qt's own Chinese translation, with the two labels of its file dialog that it lacks."""

    def translate(self, context: str, source: str, *details: Any) -> Any:
        own = {"&Look in:": N_("Look in:"), "Files of &type:": N_("Files of type:")}.get(source)
        return _(own) if own else super().translate(context, source, *details) or None


class Application:
    """It holds the window, and builds that anew around the same project when the language changes."""

    def __init__(self) -> None:
        self._translator = _DialogTranslator()
        self.window = self._new_window()
        self.window.notices.offer_unclosed()
        self.window.show()

    def show_error(self, error: BaseException) -> None:
        self.window.notices.show_error(error)

    def _new_window(self) -> Window:
        system = "zh" if QLocale.system().language() == QLocale.Language.Chinese else "en"
        chosen = library.preference("language")
        language.set(chosen if chosen in LANGUAGES else system)
        QApplication.removeTranslator(self._translator)
        if language.get() == "zh":
            self._translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
            QApplication.installTranslator(self._translator)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.setStyleSheet("")  # Under a style sheet, a widget is styled anew whenever a layout takes it.
        window = Window()
        follow_scheme()
        QTimer.singleShot(0, window, partial(_prepare, window))
        window.language_chosen.connect(self._replace_window)
        return window

    def _replace_window(self) -> None:
        old = self.window
        self.window = self._new_window()
        self.window.restoreGeometry(old.saveGeometry())
        self.window.show()
        self.window.take_over(old)
        old.close()
        old.deleteLater()


def set_up(application: QApplication) -> None:
    guard_overrides()
    application.setApplicationName("Topic Studio")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "logo.svg")))
    application.setStyle("Fusion")
    application.setDesktopFileName("topicstudio")
    scripts = QFontDatabase.WritingSystem
    if not all(map(QFontDatabase.families, (scripts.SimplifiedChinese, scripts.Japanese, scripts.Korean))):
        QFontDatabase.addApplicationFont(str(chinese_font()))
    if not QFontDatabase.families(scripts.Thai):
        QFontDatabase.addApplicationFont(str(THAI_FONT))
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    application.setFont(font)
    application.styleHints().colorSchemeChanged.connect(lambda _scheme: follow_scheme())
    _share_the_interpreter(application)


def _share_the_interpreter(application: QApplication) -> None:
    tune_interpreter()
    take_over_collection(application)


def _prepare(window: Window) -> None:
    """Load what the first training will need, now that the window is up."""
    window.repaint()
    import_module("rjieba")  # This holds the GIL for 0.1 s on any thread, so it is done before the user acts.
    window.trainer.warm_up(Settings())
    window.session.runner.ask("plots", partial(import_module, "topicstudio.gui.charts.plot"))
