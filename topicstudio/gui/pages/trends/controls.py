"""How time is divided, smoothed, split and adjusted. All of it is kept with the project."""

from contextlib import suppress

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from topicstudio.analysis.findings.evolution.stages import read_starts
from topicstudio.analysis.findings.groups import PERIODS, Period
from topicstudio.gui.state.session import Session
from topicstudio.gui.widgets.basics import STRETCH, button, choice, column, label, menu_text, panel, row
from topicstudio.gui.widgets.field_choice import offer_fields
from topicstudio.messages import InputError, _
from topicstudio.presentation.wording.selections import field_name
from topicstudio.presentation.wording.trends import period_name

OFFERED_PERIODS = (None, *PERIODS)
OWN_PERIODS = len(OFFERED_PERIODS)  # This is the last entry in the list of periods.
WINDOWS = (1, 3, 5, 7, 13)


class TrendControls(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._remedy: str | None = None
        self.period = choice(_("Period"), 10)
        self.period.addItems([_("Automatic"), *map(period_name, PERIODS), _("My own periods")])
        self.starts = QLineEdit(placeholderText=_("Such as 1949, 1978"))
        self.starts.setToolTip(_("Years in which a period begins, such as 1949, 1978"))
        self.starts.setFixedWidth(140)
        self.smoothing = choice(_("Smoothing"), 11)
        self.smoothing.addItems([_("Not smoothed"), *(_("Mean of {count}", count=count) for count in WINDOWS[1:])])
        self.smoothing.setToolTip(_("Make each point the mean of some neighbouring periods."))
        self.split_by = choice(_("Split by"), 10)
        self.adjust_for = choice(_("Adjust for"), 10)
        self.adjust_for.setToolTip(_("Show the trends as if every period had the same mix of this column's groups."))
        self.date_range = button(_("Date range…"), session.links.date_range.emit, "link")
        self.warning = label(wrap=True)
        self.adjust = button("", lambda: self._choose(adjust_for=self._remedy), "link")
        self._caution = panel(row((self.warning, 1), self.adjust, margin=6), "caution")
        self._caution.hide()
        by_column = (label(_("Split by"), "soft"), self.split_by, label(_("Adjust for"), "soft"), self.adjust_for)
        self._by_column = panel(row(*by_column, spacing=8))
        in_time = (label(_("Period"), "soft"), self.period, self.starts, self.smoothing)
        self.setLayout(
            column(row(*in_time, self._by_column, STRETCH, self.date_range, spacing=8), self._caution, spacing=8)
        )
        self.period.activated.connect(self._choose_period)
        self.starts.editingFinished.connect(self._choose_period)
        self.smoothing.activated.connect(lambda place: self._choose(smoothing=WINDOWS[place]))
        self.split_by.activated.connect(lambda: self._choose(split_by=self.split_by.currentData()))
        self.adjust_for.activated.connect(lambda: self._choose(adjust_for=self.adjust_for.currentData()))

    def show_choices(self) -> None:
        choices = self._session.study.choices
        is_own = choices.period not in OFFERED_PERIODS
        self.period.setCurrentIndex(OWN_PERIODS if is_own else OFFERED_PERIODS.index(choices.period))
        self.starts.setText(choices.stages)
        self.starts.setVisible(is_own)
        self.smoothing.setCurrentIndex(WINDOWS.index(choices.smoothing) if choices.smoothing in WINDOWS else -1)
        self.date_range.setVisible(len(self._session.study.documents.dates.values) > 1)

    def offer(self, fields: list[str], split_by: str | None, adjust_for: str | None) -> None:
        offer_fields(self.split_by, fields, split_by, _("(none)"))
        offer_fields(self.adjust_for, fields, adjust_for, _("(none)"))
        self._by_column.setVisible(bool(fields))

    def warn(self, warning: str, remedy: str | None) -> None:
        """The remedy is the field to adjust for, if that can help."""
        self._remedy = remedy
        self.warning.setText(warning)
        self.adjust.setText(menu_text(_("Adjust for {name}", name=field_name(remedy or "")), 40))
        self.adjust.setVisible(bool(remedy))
        self._caution.setVisible(bool(warning))

    def _choose_period(self) -> None:
        is_own = self.period.currentIndex() == OWN_PERIODS
        period = _read_stages(self.starts.text()) if is_own else OFFERED_PERIODS[self.period.currentIndex()]
        self.starts.setVisible(is_own)
        self._choose(period=period, stages=self.starts.text())

    def _choose(self, **changes: object) -> None:
        self._session.choose(**changes)
        self.changed.emit()


def _read_stages(text: str) -> Period | None:
    with suppress(InputError):
        return Period(starts=tuple(sorted({int(start[:4]) for start in read_starts(text)})))
    return None
