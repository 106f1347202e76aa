"""What was read, which columns were taken for what, and what was set aside."""

from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QWidget

from topicstudio.corpus.documents import ReadingOptions, Source
from topicstudio.gui.session import Session
from topicstudio.gui.widgets.basics import STRETCH, button, card, choice, column, field, label, panel, row
from topicstudio.gui.widgets.table import Column, Table
from topicstudio.messages import _
from topicstudio.report.build import corpus_facts
from topicstudio.report.methods import ROLES, describe_reading

ENCODINGS = ("utf-8", "gb18030", "big5", "utf-16", "cp1252")
SHOWN_NOTES = 4


class CorpusPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._facts = [(label(role="caption"), label(role="figure")) for _fact in range(5)]
        self.notes = label(wrap=True)
        self.roles = {role: choice(_(name), 6) for role, name in ROLES.items()}
        self.encoding = QComboBox()
        self.encoding.addItem(_("Automatic"), None)
        for encoding in ENCODINGS:
            self.encoding.addItem(encoding, encoding)
        self.read_again = button(_("Read again"), self._read_again)
        self.read_again.setToolTip(
            _("Read the same files with these choices. If there are runs, they stay in a project of their own.")
        )
        self._columns = panel(row(*((field(_(ROLES[role]), box), 1) for role, box in self.roles.items())))
        self._choices = panel(
            row((self._columns, 100), field(_("Encoding"), self.encoding), column(STRETCH, self.read_again), STRETCH)
        )
        self.ledger, self._all_modelled = (
            Table(_("Set aside")),
            label(_("Nothing: every document is modelled."), "soft"),
        )
        self.setLayout(
            column(
                row(*((card(column(*fact, spacing=2)), 1) for fact in self._facts), spacing=12),
                card(label(_("How it was read"), "heading"), self.notes, self._choices),
                (card(label(_("Set aside"), "heading"), self._all_modelled, (self.ledger, 100), STRETCH), 1),
                spacing=12,
            )
        )
        session.study_changed.connect(self._show_study)
        session.opened.connect(self._show_choices)

    def _show_study(self) -> None:
        study = self._session.study
        for (caption, figure), (name, value) in zip(self._facts, corpus_facts(study.corpus).figures, strict=True):
            caption.setText(name)
            figure.setText(f"{value:,}")
        set_aside = (study.corpus.document_tokens == 0).nonzero()[0]
        self.ledger.show_items(
            set_aside,
            [
                Column(_("Document"), lambda position: study.documents[position].id, 260),
                Column(_("Reason"), lambda position: str(study.view().reason(position))),
            ],
        )
        self.ledger.setVisible(len(set_aside) > 0)
        self._all_modelled.setVisible(len(set_aside) == 0)

    def _show_choices(self) -> None:
        study, inputs = self._session.study, self._session.inputs
        notes = describe_reading(study.sources)[:SHOWN_NOTES]
        sample = _("The State of the Union addresses, from the American Presidency Project.")
        self.notes.setText(
            "\n".join(notes)
            or (_("Each file is one document, and subfolders are labels.") if study.sources else sample)
        )
        self._choices.setVisible(bool(inputs and inputs.paths))
        self.encoding.setCurrentIndex(max(self.encoding.findData(inputs and inputs.options.encoding), 0))
        self._table = next((source for source in study.sources if source.header), Source("", ""))
        self._columns.setVisible(bool(self._table.header))
        for role, box in self.roles.items():
            box.clear()
            if role != "text":
                box.addItem(_("(none)"), "")
            for name in self._table.header:
                box.addItem(name, name)
            box.setCurrentIndex(box.findData(self._table.columns.name(role)))

    def _read_again(self) -> None:
        inputs = self._session.inputs
        assert inputs
        # Roles left as they were stay guesses, since other tables may name their columns otherwise.
        chosen = {
            role: box.currentData()
            for role, box in self.roles.items()
            if box.currentData() != self._table.columns.name(role)
        }
        if "text" in chosen:
            chosen["text"] = (chosen["text"],)
        options = ReadingOptions(replace(inputs.options.columns, **chosen), self.encoding.currentData())
        self._session.read_again(options)
