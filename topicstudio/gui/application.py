"""Start the window."""

import gc
import os
import signal
import sys
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QLibraryInfo, QLocale, QTimer, QTranslator
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from topicstudio.gui.theme import apply_theme
from topicstudio.gui.window import Window
from topicstudio.messages import RESOURCES, InputError, language
from topicstudio.threads import tune_interpreter
from topicstudio.workflows.load import Inputs


def launch(paths: list[Path], sample: str | None) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError("There is no display for the window. `topicstudio train` and `export` need none.")
    application = QApplication(sys.argv[:1])
    set_up(application)
    window = Window()
    sys.excepthook = lambda _kind, error, _traceback: window.show_error(error)
    signal.signal(signal.SIGINT, lambda *_signal: window.close())
    window.show()
    if paths:
        window.session.open(paths)
    elif sample:
        window.session.read(Inputs(sample=sample))
    return application.exec()


def set_up(application: QApplication) -> None:
    application.setApplicationName("Topic Studio")
    application.setWindowIcon(QIcon(str(RESOURCES / "icons" / "logo.svg")))
    application.setStyle("Fusion")
    font = application.font()
    font.setPointSizeF(max(font.pointSizeF(), 10))
    application.setFont(font)
    apply_theme(application)
    application.styleHints().colorSchemeChanged.connect(lambda _scheme: apply_theme(application))
    if QLocale.system().language() == QLocale.Language.Chinese:
        language.set("zh")
        dialogs = QTranslator(application)
        dialogs.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        application.installTranslator(dialogs)
    _share_the_interpreter(application)


def _share_the_interpreter(application: QApplication) -> None:
    tune_interpreter()
    # A collection started by a worker could destroy Qt objects off their thread, and a full one halts every
    # thread for as long as it takes to visit each document. So only young objects are collected, from here.
    gc.disable()
    collector = QTimer(application, interval=100)
    collector.timeout.connect(lambda: gc.collect(1))
    collector.start()
    # Loading the Chinese dictionary holds the GIL for nearly 0.1 s, so it is done before there is a window to stall.
    import_module("rjieba")
