"""While files are dragged over a trained project: the two things that dropping them can mean."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QFrame, QWidget

from topicstudio.gui.widgets.basics import STRETCH, column, label, panel, row
from topicstudio.messages import _


class DropZones(QFrame):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._zones = (
            _zone(_("Start a new project"), _("The open project is saved, and stays under Recent projects.")),
            _zone(_("Apply this model"), _("Find the topics of these texts. The model stays as it is.")),
        )
        self.setLayout(row(*((zone, 1) for zone in self._zones), spacing=20, margin=28))
        self.setAutoFillBackground(True)
        self.hide()

    def cover(self) -> None:
        self.setGeometry(self.window().rect())
        self.raise_()
        self.show()

    def point_at(self, position: QPointF) -> bool:
        """Highlights the zone under the pointer, and tells whether that is "Apply this model"."""
        applies = self.isVisible() and position.x() > self.width() / 2
        for zone, chosen in zip(self._zones, (not applies, applies), strict=True):
            zone.setProperty("chosen", chosen)
            zone.style().polish(zone)
        return applies


def _zone(title: str, explanation: str) -> QFrame:
    lines = label(title, "hero"), label(explanation, "soft", wrap=True)
    for line in lines:
        line.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return panel(column(STRETCH, *lines, STRETCH, margin=24), "drop")
