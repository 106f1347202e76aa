"""One topic on one screen: its words, its place, its trend, its neighbours and its passages."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QMenu

from topicstudio.analysis.findings.trends import Breakdown
from topicstudio.analysis.topics.diagnostics import Diagnosis
from topicstudio.analysis.topics.topic_map import TopicMap
from topicstudio.gui.charts.view import ChartView
from topicstudio.gui.pages.topics.health import Health
from topicstudio.gui.pages.topics.word_bars import WordBars
from topicstudio.gui.pages.topics.word_shifts import WordShifts
from topicstudio.gui.state import tasks
from topicstudio.gui.state.editor import Editor
from topicstudio.gui.state.session import Session
from topicstudio.gui.state.trainer import Trainer
from topicstudio.gui.widgets.basics import STRETCH, Line, button, column, label, row, tabs
from topicstudio.gui.widgets.mix import Mix
from topicstudio.gui.widgets.prose import Quotes
from topicstudio.messages import _
from topicstudio.presentation.charts import COMPACT
from topicstudio.presentation.evidence import Quote, quotes
from topicstudio.presentation.run_charts import topic_bubbles
from topicstudio.presentation.trend_charts import group_bars, trend_lines
from topicstudio.presentation.wording.selections import field_name
from topicstudio.presentation.wording.themes import describe_theme
from topicstudio.project import queries, trends
from topicstudio.project.queries import Listing
from topicstudio.project.run import PassageId
from topicstudio.project.view import View

SHOWN_QUOTES = 10
RELATED = 3
SHOWN_GROUPS = 4


class TopicDetail(QFrame):
    def __init__(self, session: Session, editor: Editor, trainer: Trainer) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
        self._editor = editor
        self.index = 0
        links = session.links
        self._context: tuple[TopicMap, str | None, Breakdown] | None = None
        self._related_title = label(
            _("Related topics"), "heading", tip=_("How far their words overlap with this topic's.")
        )
        self._trend_title = label(role="heading")
        self.health = Health(session, editor, trainer)
        self.diagnosis: Diagnosis | None = None
        self.theme = Line("caption")
        self.number = label(role="title")
        self.share = label(role="soft")
        self.carried = label(role="badge")
        self.carried.setToolTip(_("You typed this name or note for a matching topic. Check that it still fits."))
        self.carried.setFixedHeight(20)
        self.name = self._line("given_name", "title", _("Topic name"), _("Click to rename this topic."), 200)
        self.note = self._line("note", "note", _("Add a note…"), _("Your note goes into the report."), 2000)
        self.fix = button(_("Fix"), role="menu")
        self._menu = QMenu(self)
        self.fix.setMenu(self._menu)
        self.words = WordBars(links)
        self.quotes = Quotes(links)
        self._quoted: object = None  # These are the choices of passages under which the quotes were found.
        self.quotes.star_wanted.connect(partial(self._toggle, "starred"))
        self.quotes.swap_wanted.connect(partial(self._toggle, "passed_over"))
        self.shifts = WordShifts(session)
        self.related = Mix(_("Related topics"))
        self.map = ChartView(_("Topic map"))
        self.trend = ChartView(_("Share over time"), COMPACT)
        self.all_documents = button(
            _("All documents by this topic"), lambda: links.documents.emit(Listing(order=self.index)), "link"
        )
        self.all_trends = button(_("Trends"), lambda: links.trend.emit(self.index), "link")
        place = column(
            label(
                _("Topic map"),
                "heading",
                tip=_("Topics with similar words lie near each other, and area shows share. Scroll to zoom."),
            ),
            (self.map, 1),
            spacing=4,
        )
        beside = column(
            row(self._trend_title, STRETCH, self.all_trends),
            (self.trend, 1),
            self._related_title,
            self.related,
            spacing=4,
        )
        self.reading = tabs({_("Best passages"): self.quotes, _("Words over time"): self.shifts}, self.all_documents)
        evidence = column((row((place, 4), (beside, 5), spacing=14), 1), (self.reading, 1))
        head = column(
            row(self.number, (self.name, 1), self.carried, self.share, self.fix, spacing=6),
            row((self.note, 1), self.health.summary),
            self.theme,
            self.health,
            spacing=2,
        )
        self.setLayout(column(head, (row((self.words, 3), (evidence, 7), spacing=18), 1), margin=14, spacing=6))
        self._menu.aboutToShow.connect(self._offer_fixes)
        self.related.opened.connect(links.topic)
        self.related.menu_wanted.connect(lambda menu, index: links.topic_menu.emit(menu, index))
        self.map.picked.connect(lambda place: links.topic.emit(session.view.trained.shown[place]))
        self.map.pick_menu_wanted.connect(
            lambda menu, place: links.topic_menu.emit(menu, session.view.trained.shown[place])
        )
        self.trend.picked.connect(self._list_group)

    def _line(self, field: str, role: str, name: str, tip: str, length: int) -> QLineEdit:
        line = QLineEdit(maxLength=length, placeholderText=name)
        line.setProperty("role", role)
        line.setAccessibleName(name)
        line.setToolTip(tip)
        line.editingFinished.connect(partial(self._annotate, field, line))
        pause = QTimer(line, singleShot=True, interval=1500)  # A crash must not take a note that is being typed.
        line.textEdited.connect(lambda: pause.start())
        pause.timeout.connect(partial(self._annotate, field, line))
        line.returnPressed.connect(line.clearFocus)  # Undo is then the project's, and not the line's.
        self._session.typing_must_end.connect(partial(self._annotate, field, line))
        self._session.typing_must_end.connect(line.clearFocus)
        runner = self._session.runner
        # A fix is about to open another run, which would cut the typing short.
        runner.changed.connect(lambda: line.setEnabled(not runner.jobs_of(tasks.FIX)))
        return line

    def forget(self) -> None:
        self._context = None
        self.diagnosis = None
        self._session.runner.withdraw("topic context")
        self.related.show_items(0)
        for view in (self.map, self.trend):
            view.show_chart(None)

    def show_topic(self, index: int) -> None:
        view, runner = self._session.view, self._session.runner
        for line in (self.name, self.note):
            line.clearFocus()
        self.index = index
        self._quoted = None
        self.quotes.show_quotes([], view.trained.topics[index].colour)
        self.show_annotations()
        self._show_theme(view, index)
        self.words.show_topic(view.trained, index)
        self.shifts.show_topic(index)
        self.reading.setTabVisible(1, len(view.documents.dates.values) > 2)

        def find_context() -> tuple[TopicMap, str | None, Breakdown]:
            return queries.topic_map(view), *trends.main_breakdown(view)

        if not self._context and not runner.is_asking("topic context"):
            runner.ask("topic context", find_context, self._show_context, tasks.Part.VIEW)

    def show_annotations(self) -> None:
        run = self._session.view.trained
        topic = run.topics[self.index]
        share = _("{share:.1%} of all words", share=run.fit.shares[self.index])
        self.carried.setText(_("carried over from run {run}", run=topic.carried_from))
        self.carried.setVisible(topic.carried_from is not None)
        self.number.setText(f"{topic.number}")
        self.share.setText(f"{topic.class_name[:30]}  ·  {share}" if topic.class_name else share)
        for line, text in ((self.name, topic.name), (self.note, topic.note)):
            if not line.hasFocus():
                line.setText(text)
                line.setCursorPosition(0)
        self.health.show_topic(self.index, self.diagnosis)
        if self._context:
            self._show_context(self._context)
        if self._quoted != (topic.starred, topic.passed_over):
            self._quoted = topic.starred, topic.passed_over
            self._find_quotes()

    def _find_quotes(self) -> None:
        view, index = self._session.view, self.index
        topic = view.trained.topics[index]

        def work() -> list[Quote]:
            return quotes(view, index, SHOWN_QUOTES, queries.selected(view) if view.selection else None)

        def show(found: list[Quote]) -> None:
            self.quotes.starred = topic.starred
            self.quotes.show_quotes(found, topic.colour)

        self._session.runner.ask("quotes", work, show, tasks.Part.VIEW)

    def _toggle(self, field: str, passage: PassageId) -> None:
        passages = getattr(self._session.view.trained.topics[self.index], field)
        others = tuple(each for each in passages if each != passage)
        self._editor.annotate(self.index, **{field: others if passage in passages else (*others, passage)})

    def _show_theme(self, view: View, index: int) -> None:
        run = view.trained
        theme = -1 if run.fit.topic_themes is None else int(run.fit.topic_themes[index])
        self.theme.setVisible(theme >= 0)
        self.theme.clear()
        self._session.runner.withdraw("theme")
        if theme >= 0:
            self._session.runner.ask(
                "theme",
                lambda: describe_theme(run.settings.themes[theme], queries.theme_support(view)[theme]),
                self.theme.setText,
                tasks.Part.VIEW,
            )

    def edit_name(self) -> None:
        self.name.setFocus()
        self.name.selectAll()

    def _show_context(self, context: tuple[TopicMap, str | None, Breakdown]) -> None:
        self._context = context
        found, field, trend = context
        run = self._session.view.trained
        self.map.show_chart(topic_bubbles(run, found, self.index), keep_zoom=True)
        self._trend_title.setText(_("Share over time") if field is None else _("Share by label"))
        if len(trend.means) < 2:
            self.trend.show_chart(None, _("This needs documents with different dates."))
        elif field is None:
            self._groups = trend.groups
            self.trend.show_chart(trend_lines(run, trend, [self.index]))
        else:
            highest = trend.highest(self.index, SHOWN_GROUPS)
            self._groups = highest.groups
            self.trend.show_chart(group_bars(run, highest, [self.index], field_name(field)))
        self._related_title.setVisible(len(run.shown) > 1)
        nearest = found.related(self.index, len(run.topics))
        self.related.show_shares(
            found.overlaps[self.index], run.topics, nearest[[not run.topics[k].hidden for k in nearest]][:RELATED]
        )

    def _annotate(self, field: str, line: QLineEdit) -> None:
        """A name that the user has emptied gives way to the automatic one."""
        if line.isModified() and self._session.run:
            line.setModified(False)
            self._editor.annotate(self.index, **{field: " ".join(line.text().split())})
        if self._session.run and not line.hasFocus() and not line.text():
            line.setText(self._session.run.topics[self.index].name if line is self.name else "")

    def _offer_fixes(self) -> None:
        self._menu.clear()
        self._menu.addAction(_("Rename"), self.edit_name)
        self._session.links.topic_menu.emit(self._menu, self.index)

    def _list_group(self, bar: int, period: int) -> None:
        place = bar + period  # One of the two is always 0.
        group = self._groups.names[place], self._groups.members[place]
        self._session.links.documents.emit(Listing(group=group, order=self.index))
