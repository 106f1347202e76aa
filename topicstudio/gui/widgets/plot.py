"""The log-likelihood as training goes."""

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor

from topicstudio.gui.theme import colours, tint
from topicstudio.messages import _
from topicstudio.models.fit import Trace


class TracePlot(pg.PlotWidget):
    def __init__(self) -> None:
        super().__init__(background=None, enableMenu=False)
        self.setAccessibleName(_("Log-likelihood per word"))
        self.setToolTip(
            _("How well the topics explain the words. Higher is better; it levels off as the model settles.")
        )
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.showGrid(y=True, alpha=0.15)
        self.getAxis("left").setWidth(48)
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(maxTickLevel=0, tickLength=0, tickTextOffset=8)
            self.getAxis(side).setTickDensity(1.4)
            self.getAxis(side).enableAutoSIPrefix(False)
        self.curve = self.plot(antialias=True)
        self.level = pg.InfiniteLine(
            angle=0, label=_("Word frequency alone"), labelOpts={"position": 0.98, "anchors": [(1, 1), (1, 1)]}
        )
        self.level.setToolTip(_("The unigram model, which has no topics. The gap above it is what the topics explain."))
        self.addItem(self.level, ignoreBounds=True)
        self._recolour()

    def show_trace(self, trace: Trace, end: int) -> None:
        """`end` is where the run is expected to finish, so that the line grows across the plot."""
        values = trace.log_likelihoods
        self.curve.setData(list(trace.iterations), list(values))
        self.setXRange(0, max(end, 1), padding=0.03)
        self.level.setValue(trace.baseline)
        low = min(*values, trace.baseline)
        self.setYRange(low, max(*values, trace.baseline, low + 0.01), padding=0.08)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and "level" in vars(self):
            self._recolour()
        super().changeEvent(event)

    def _recolour(self) -> None:
        scheme = colours()
        self.curve.setPen(pg.mkPen(scheme.accent, width=2.2))
        self.level.setPen(pg.mkPen(scheme.soft, style=Qt.PenStyle.DashLine))
        self.level.label.setColor(scheme.soft)
        for side in ("left", "bottom"):
            self.getAxis(side).setPen(tint(scheme.soft, 0))
            self.getAxis(side).setTickPen(QColor(scheme.soft))
            self.getAxis(side).setTextPen(QColor(scheme.soft))
        self.setLabel("bottom", _("Iteration"), color=scheme.soft)
