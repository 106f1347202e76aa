"""What each cleaning rule did, with a switch for it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QGridLayout, QScrollArea

from topicstudio.gui.dialogs.prompts import Prompt
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Part
from topicstudio.gui.widgets.basics import STRETCH, Line, button, column, label, panel
from topicstudio.gui.widgets.cells import RIGHT
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import _, listed
from topicstudio.project.preparation import tokens_in
from topicstudio.steps import Steps
from topicstudio.text.effects_of_rules import RuleEffect, effects_of_rules
from topicstudio.text.rules import RULES
from topicstudio.text.vocabulary import Census

EXAMPLES = 12


class CleaningTab(QScrollArea):
    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self._session = session
        self._effects: dict[str, RuleEffect] = {}
        self.switches = {key: QCheckBox(_(rule.name)) for key, rule in RULES.items()}
        self.examples = {key: Line("soft") for key in RULES}
        self.counts = {key: button("", partial(self._list, key), "link") for key in RULES}
        self.note = label(_("Text that is already segmented is taken as it is, so no rule applies."), "warning")
        grid = QGridLayout()
        grid.setVerticalSpacing(4)
        grid.setHorizontalSpacing(18)
        grid.setColumnStretch(1, 1)
        for place, (key, switch) in enumerate(self.switches.items()):
            switch.setToolTip(_(RULES[key].sentence))
            switch.setMinimumHeight(28)
            switch.toggled.connect(partial(self._switch, key))
            grid.addWidget(switch, place, 0)
            grid.addWidget(self.examples[key], place, 1)
            grid.addWidget(self.counts[key], place, 2, RIGHT)
        self.setWidget(panel(column(self.note, grid, STRETCH)))
        session.recipe_changed.connect(WhenShown(self, self._show_switches).request)
        session.corpus_changed.connect(WhenShown(self, self._find_effects).request)

    def _switch(self, rule: str, is_on: bool) -> None:
        self._session.change_recipe(lambda recipe: recipe.with_rules([rule], is_on))

    def _show_switches(self) -> None:
        splitting = self._session.recipe.splitting
        self.note.setVisible(splitting.segmented)
        for key, switch in self.switches.items():
            with QSignalBlocker(switch):
                switch.setChecked(key in splitting.rules)

    def _find_effects(self) -> None:
        study = self._session.study

        def work() -> Steps[dict[str, RuleEffect]]:
            return effects_of_rules(Census(tokens_in(study.tokens, study.scope), study.recipe), study.next_view.text)

        self._show({})
        self._session.runner.ask("cleaning", work, self._show, Part.CORPUS)

    def _show(self, effects: dict[str, RuleEffect]) -> None:
        self._effects = effects
        for key in RULES:
            effect = effects.get(key)
            count = effect.items.total() if effect else 0
            examples = listed(item for item, _count in effect.items.most_common(EXAMPLES)) if effect else ""
            self.examples[key].setText(examples or (_("Nothing found") if effect else ""))
            is_estimate = effect and effect.is_estimate
            text = _("about {count:,} times", count=count) if is_estimate else _("{count:,} times", count=count)
            self.counts[key].setText(text)
            self.counts[key].setVisible(count > 0)

    def _list(self, rule: str) -> None:
        items = self._effects[rule].items.most_common()
        table = Table(_(RULES[rule].name))
        table.setMinimumSize(520, 360)
        words = Column(_("Word"), lambda index: items[index][0])
        table.show_items(len(items), [words, Column(_("Count"), lambda index: f"{items[index][1]:,}", 100, RIGHT)])
        prompt = Prompt(self.window(), _(RULES[rule].name), _(RULES[rule].sentence), (table, 1))
        prompt.buttons.button(QDialogButtonBox.StandardButton.Cancel).hide()
