"""The recipe's controls. Each change takes effect at once."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QWidget

from topicstudio.gui.dialogs.file_chooser import FileChooser
from topicstudio.gui.dialogs.prompts import ListPrompt
from topicstudio.gui.state.session import Session
from topicstudio.gui.widgets.basics import STRETCH, NumberBox, button, column, field, label, row
from topicstudio.gui.widgets.checklist import Checklist
from topicstudio.gui.widgets.when_shown import WhenShown
from topicstudio.messages import N_, _
from topicstudio.presentation.wording.recipes import language_name
from topicstudio.text.recipe import split_synonyms, split_terms, split_words
from topicstudio.text.stopwords import known_languages, stop_list

SWITCHES = {
    "lemmas": (N_("Reduce words to lemmas"), N_("Count “cities” as “city” and “ran” as “run”.")),
    "drop_numbers": (N_("Drop numbers and single letters"), N_("Single Chinese characters stay if they are nouns.")),
    "simplify": (N_("Fold Traditional Chinese to Simplified"), N_("For modelling only; you always read the original.")),
    "fold_width": (N_("Fold full-width forms"), N_("Count ＧＤＰ as GDP.")),
    "drop_mail_headers": (N_("Remove mail headers"), N_("The subject's words stay.")),
    "drop_quoted_replies": (N_("Remove quoted replies"), N_("Lines that start with > or |.")),
    "segmented": (N_("Already segmented"), N_("The text has spaces between its words, and is split only there.")),
}
PARTS = {
    "": N_("All"),
    "n": N_("Nouns"),
    "nv": N_("Nouns, verbs"),
    "na": N_("Nouns, adjectives"),
    "nva": N_("Nouns, verbs, adjectives"),
}


class RecipeForm(QWidget):
    def __init__(self, session: Session, chooser: FileChooser) -> None:
        super().__init__()
        self._session = session
        edit = session.edit_recipe
        automatic = _("Automatic")
        self._language_names = {code: language_name(code) for code in known_languages()}
        self.min_documents = NumberBox(0, 10**6, _("Rarer words are dropped."), automatic)
        self.max_share = NumberBox(0, 100, _("More common words are dropped."), automatic, "%")
        self.chunk_words = NumberBox(
            -1, 10**6, _("Long documents are split into passages of this many words; 0 keeps them whole."), automatic
        )
        for box in (self.min_documents, self.max_share, self.chunk_words):
            box.setKeyboardTracking(False)
        self.min_documents.valueChanged.connect(lambda value: edit(min_documents=value or None))
        self.max_share.valueChanged.connect(lambda value: edit(max_share=value / 100 or None))
        self.chunk_words.valueChanged.connect(lambda value: edit(chunk_words=None if value < 0 else value))
        self.parts = QComboBox(minimumContentsLength=8)
        self.languages = Checklist()
        self.parts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for key, name in PARTS.items():
            self.parts.addItem(_(name), key)
        self.parts.activated.connect(lambda: edit(parts_of_speech=self.parts.currentData()))
        self.languages.changed.connect(lambda: edit(languages=tuple(self.languages.chosen)))
        self.switches = {name: QCheckBox(_(text)) for name, (text, _tip) in SWITCHES.items()}
        for name, switch in self.switches.items():
            switch.setToolTip(_(SWITCHES[name][1]))
            switch.toggled.connect(lambda on, name=name: edit(**{name: on}))
        self.stop_words = button("", self._edit_stop_words)
        self.kept_words = button("", self._edit_kept_words)
        self.synonyms = button("", self._edit_synonyms)
        self.dictionary = button("", self._edit_dictionary)
        self.save = button(_("Save…"), chooser.save_recipe, "link")
        self.save.setToolTip(_("Keep this recipe in a file, for another project."))
        self.load = button(_("Load…"), chooser.load_recipe, "link")
        self.setLayout(
            column(
                row(label(_("Recipe"), "heading"), STRETCH, self.load, self.save),
                _pair(field(_("Minimum documents"), self.min_documents), field(_("Maximum share"), self.max_share)),
                _pair(field(_("Passage length"), self.chunk_words), field(_("Chinese words to keep"), self.parts)),
                field(_("Stop lists"), self.languages),
                _pair(self.stop_words, self.kept_words),
                _pair(self.synonyms, self.dictionary),
                column(*self.switches.values(), spacing=7),
                STRETCH,
                margin=10,
            )
        )
        session.recipe_changed.connect(WhenShown(self, self._show_recipe).request)

    def _show_recipe(self) -> None:
        recipe = self._session.recipe
        blockers = [
            QSignalBlocker(child)
            for child in (self.min_documents, self.max_share, self.chunk_words, *self.switches.values())
        ]
        self.min_documents.setValue(min(recipe.min_documents or 0, 10**6))
        self.max_share.setValue(round(100 * (recipe.max_share or 0)))
        self.chunk_words.setValue(-1 if recipe.chunk_words is None else recipe.chunk_words)
        for name, switch in self.switches.items():
            switch.setChecked(getattr(recipe if hasattr(recipe, name) else recipe.splitting, name))
        for blocker in blockers:
            blocker.unblock()
        self.parts.setCurrentIndex(self.parts.findData(recipe.parts_of_speech))
        used = self._session.study.corpus.limits.languages
        names = self._language_names
        self.languages.offer({code: names[code] for code in (*used, *sorted(names, key=names.__getitem__))}, used)
        for control, name, entries in (
            (self.stop_words, _("Stop words"), recipe.stop_words),
            (self.kept_words, _("Words to keep"), recipe.kept_words),
            (self.synonyms, _("Synonyms"), recipe.synonyms),
            (self.dictionary, _("Dictionary"), recipe.splitting.dictionary),
        ):
            control.setText(f"{name} ({len(entries):,})…" if entries else f"{name}…")

    def _ask(self, title: str, explanation: str, text: str, answer: Callable[[str], object]) -> None:
        ListPrompt(self, self._session.runner, title, explanation, text, answer)

    def _edit_stop_words(self) -> None:
        recipe = self._session.recipe
        lists = (
            sorted(stop_list(language) - set(recipe.kept_words))
            for language in self._session.study.corpus.limits.languages
        )
        listed = [word for words in lists for word in words if split_words(word) == (word,)]

        def answer(text: str) -> None:
            words = split_words(text)
            added, removed = set(words) - set(listed), set(listed) - set(words)
            self._session.edit_recipe(
                stop_words=tuple(word for word in words if word in added),
                kept_words=(*recipe.kept_words, *sorted(removed)),
            )

        explanation = _(
            "Your own come first, then those of the stop lists. Add any, or delete those that should be modelled."
        )
        self._ask(_("Stop words"), explanation, f"{' '.join(recipe.stop_words)}\n\n{' '.join(listed)}", answer)

    def _edit_kept_words(self) -> None:
        text = " ".join(self._session.recipe.kept_words)
        answer = partial(self._set, "kept_words", split_words)
        self._ask(
            _("Words to keep"), _("These are modelled even if they are rare, common or on a stop list."), text, answer
        )

    def _edit_synonyms(self) -> None:
        text = "\n".join(map(", ".join, self._session.recipe.synonyms))
        answer = partial(self._set, "synonyms", split_synonyms)
        self._ask(_("Synonyms"), _("One group on each line, parted by commas. All count as the first."), text, answer)

    def _edit_dictionary(self) -> None:
        text = "\n".join(self._session.recipe.splitting.dictionary)
        answer = partial(self._set, "dictionary", split_terms)
        self._ask(_("Dictionary"), _("Terms and phrases that stay whole, one on each line."), text, answer)

    def _set(self, name: str, parse: Callable[[str], tuple], text: str) -> None:
        self._session.edit_recipe(**{name: parse(text)})


def _pair(left: QWidget | QLayout, right: QWidget | QLayout) -> QLayout:
    return row((left, 1), (right, 1))
