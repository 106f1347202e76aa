"""One topic of a stage with its words and passages, or one link with the words that it keeps, gains and loses."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from topicstudio.analysis.findings.evolution.links import Link, Node
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.tasks import Part
from topicstudio.gui.widgets.basics import STRETCH, button, column, label, row
from topicstudio.gui.widgets.prose import Quotes
from topicstudio.messages import _
from topicstudio.presentation.evidence import Quote
from topicstudio.presentation.evolution_story import Story
from topicstudio.presentation.wording.evolution import COMPARED_WORDS, describe_events, word_changes
from topicstudio.project.kept_evolution import code_of
from topicstudio.workflows.evolution import with_name


class EvolutionDetail(QWidget):
    lineage_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: tuple[Story, Node] | None = None
        self.code = label(role="heading")
        self.name = QLineEdit(maxLength=200, placeholderText=_("Topic name"))
        self.name.setProperty("role", "name")
        self.name.setAccessibleName(_("Topic name"))
        self.name.setToolTip(_("Click to rename this topic."))
        self.summary = label(role="soft", wrap=True)
        self.text = Quotes(session.links)
        self.follow = button(_("Follow its lineage"), self.lineage_wanted.emit, "link")
        self.in_run = button("", self._open_match, "link")
        head = row(self.code, (self.name, 1), spacing=4)
        self.setLayout(
            column(head, self.summary, (self.text, 1), row(self.follow, STRETCH, self.in_run, spacing=0), spacing=6)
        )
        self.name.editingFinished.connect(self.keep_name)
        self.name.returnPressed.connect(self.name.clearFocus)
        session.typing_must_end.connect(self.keep_name)

    def show_topic(self, story: Story, node: Node) -> None:
        is_same = self._shown and self._shown[0].kept.found is story.kept.found and self._shown[1] == node
        if not is_same:
            self.keep_name()
        self._shown = story, node
        topic = story.kept.topic(node)
        self._show_head(code_of(node), is_topic=True)
        if not self.name.isModified():
            self.name.setText(story.name(node))
            self.name.setCursorPosition(0)
        share = _("{share:.1%} of {stage}", share=topic.share, stage=story.stage_name(node))
        self.summary.setText(f"{share}  ·  {describe_events(story.links, node)}")
        self.in_run.setText(_("Topic {number}", number=topic.match))
        self.in_run.setVisible(topic.match is not None)

        def show(quotes: Sequence[Quote]) -> None:
            self.text.show_quotes(quotes, story.colours[node], {_("Top words"): topic.top_words(COMPARED_WORDS)})

        if not is_same:
            show([])
        self._session.runner.ask(self, lambda: list(story.quotes(node)), show, Part.VIEW)

    def show_link(self, story: Story, link: Link) -> None:
        self.forget()
        self._show_head(f"{code_of(link.source)} → {code_of(link.target)}", is_topic=False)
        ends = [f"{story.stage_name(node)}  {story.name(node)}" for node in (link.source, link.target)]
        self.summary.setText("\n".join([*ends, f"{_('Similarity')} {link.similarity:.2f}"]))
        self.text.show_quotes([], story.colours[link.source], word_changes(story, link))

    def forget(self) -> None:
        self.keep_name()
        self._shown = None
        self._session.runner.withdraw(self)

    def keep_name(self) -> None:
        """A name that the user has emptied gives way to the automatic one."""
        if not (self._shown and self.name.isModified()):
            return
        self.name.setModified(False)
        story, node = self._shown
        name = " ".join(self.name.text().split())
        self._session.change(lambda study: with_name(study, story.view.trained.id, story.kept.plan, node, name))

    def _show_head(self, code: str, is_topic: bool) -> None:
        self.code.setText(code)
        for part in (self.name, self.follow, self.in_run):
            part.setVisible(is_topic)

    def _open_match(self) -> None:
        if self._shown and (match := self._shown[0].match(self._shown[1])):
            self._session.links.topic.emit(self._shown[0].view.trained.topics.index(match))
