"""The number of topics, with the rest of a model's settings folded away."""

from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from topicstudio.gui.theme import icon
from topicstudio.gui.widgets.basics import STRETCH, button, column, field, label, number_box, panel, row
from topicstudio.messages import _
from topicstudio.models.fit import Settings

OPTIMISED, CLASSIC, FIXED = range(3)


class SettingsForm(QWidget):
    def __init__(self, *actions: QWidget) -> None:
        super().__init__()
        # Wider than what is allowed: a box that refuses a number cannot say why.
        self.topics = number_box(0, 10**6, _("Fewer topics are broad, and more are fine-grained. Try a few values."))
        self.topics.setAccessibleName(_("Number of topics"))
        self.iterations = number_box(0, 10**6, _("How many times to go through the corpus."), _("Until converged"))
        self.seed = number_box(0, 2**31 - 1, _("The same seed gives the same topics."))
        self.priors = QComboBox()
        self.priors.addItems([_("Optimised"), _("Fixed at 50/K and 0.01"), _("Fixed at my values")])
        self.priors.setToolTip(
            _("How mixed documents and topics are expected to be. Optimised priors are learned from the corpus.")
        )
        self.alpha, self.beta = (
            QDoubleSpinBox(decimals=4, minimum=0.0001, maximum=1000, singleStep=value, value=value)
            for value in (0.1, 0.01)
        )
        self._values = panel(row(field("α", self.alpha), field("β", self.beta)))
        self._values.hide()
        self.priors.currentIndexChanged.connect(lambda choice: self._values.setVisible(choice == FIXED))
        fields = (field(_("Iterations"), self.iterations), field(_("Seed"), self.seed), field(_("Priors"), self.priors))
        self._more = panel(row(*fields, self._values, STRETCH))
        self.unfold = button(_("More settings"), role="quiet")
        self.unfold.setCheckable(True)
        self.unfold.toggled.connect(self._unfold)
        self._unfold(False)
        self.setLayout(
            column(row(label(_("Number of topics")), self.topics, *actions, STRETCH, self.unfold), self._more)
        )

    def settings(self) -> Settings:
        """Raises InputError for values that cannot be used."""
        topics, choice = self.topics.value(), self.priors.currentIndex()
        alpha, beta = {CLASSIC: (50 / max(topics, 1), 0.01), FIXED: (self.alpha.value(), self.beta.value())}.get(
            choice, (None, None)
        )
        return Settings(
            "lda", topics, self.iterations.value() or None, self.seed.value(), alpha, beta, choice == OPTIMISED
        )

    def _unfold(self, unfolded: bool) -> None:
        self._more.setVisible(unfolded)
        self.unfold.setIcon(icon("caret-up" if unfolded else "caret-down"))
