"""Selections, exclusions, roles, runs and kept choices, in the window."""

import pytest
from PySide6.QtWidgets import QFileDialog

from tests import samples
from tests.gui.test_exploring import topic_of
from topicstudio.analysis.findings.groups import Period
from topicstudio.gui.state import tasks
from topicstudio.project.choices import Choices
from topicstudio.reading.options import Roles
from topicstudio.workflows.columns import change_roles


@pytest.fixture
def analyst(user, tmp_path):
    """The user has trained on a table whose dates have no role yet."""
    rows = [
        (f"Letter {n}", text, subject, f"{2001 + n % 3}-05-06 14:{n:02}", n, "north" if n % 2 else "south", "same")
        for n, (subject, text) in enumerate(samples.texts())
    ]
    header = ["title", "text", "kind", "sent", "pages", "coast", "constant"]
    user.drop(samples.write_table(tmp_path / "letters.csv", header, rows))
    user.wait()
    user.session.start(tasks.CHANGE_DOCUMENTS, lambda project: change_roles(project, {"letters.csv": Roles(date="")}))
    user.wait()
    user.train()
    user.wait()
    return user


def from_selection_menu(user, text):
    menu = user.window.selection_bar.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(text)).trigger()


def select_values(user, column, *values):
    from_selection_menu(user, f"By {column}")
    dialog = user.dialog()
    listed = [dialog.table.model().index(row, 0).data() for row in range(len(dialog.table.items))]
    for value in values:
        user.click_at(*user.cell(dialog.table, listed.index(value)))
    dialog.accept()
    user.wait()


def listed_documents(user):
    user.cells(user.window.documents.table)
    user.wait()
    return user.window.documents.table.items.tolist()


def export_tables(user, monkeypatch, folder):
    folder.mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    user.click(user.window.export_button)
    user.pick(user.window.export.format, "Folder")
    user.window.export.accept()
    user.wait()
    return next(folder.iterdir())


def test_one_selection_serves_the_list_the_trends_and_training_and_can_be_kept(analyst):
    window, bar = analyst.window, analyst.window.selection_bar
    analyst.go_to(window.documents)
    select_values(analyst, "coast", "north")
    from_selection_menu(analyst, "By words")
    analyst.dialog().query.setText("keel OR tulip")
    analyst.dialog().accept()
    from_selection_menu(analyst, "By sent")
    analyst.dialog().highest.setText("soon")
    analyst.dialog().accept()
    assert "not a clear date" in analyst.dialog().problem.text()
    analyst.dialog().highest.setText("2002")
    analyst.dialog().accept()
    texts = [text for _subject, text in samples.texts()]
    wanted = [n for n, text in enumerate(texts) if n % 2 and n % 3 < 2 and ("keel" in text or "tulip" in text)]
    assert (listed_documents(analyst), bar.count.text()) == (wanted, f"{len(wanted)} of 36")
    analyst.cells(window.groups.list)
    analyst.pick(window.groups.by, "kind")
    analyst.wait()
    assert len(window.groups.chart.chart.y_names) == 2
    from_selection_menu(analyst, "Name and keep")
    analyst.dialog().word.setText("North & early")
    analyst.dialog().accept()
    analyst.train(2)
    analyst.wait()
    assert analyst.session.run.corpus.document_tokens.nonzero()[0].tolist() == wanted
    assert window.train.train.text() == f"Train on {len(wanted)} documents"
    assert "coast = north" in window.header.runs.currentText()
    analyst.click(bar.clear)
    analyst.train(2)
    analyst.wait()
    assert analyst.session.run.corpus.modelled_documents == 36
    analyst.reopen()
    from_selection_menu(analyst, "North && early")
    assert listed_documents(analyst) == wanted
    analyst.click(analyst.window.selection_bar.chips[0].cross)
    assert set(listed_documents(analyst)) > set(wanted)


def test_a_selection_of_nothing_is_not_trained_on(analyst):
    from_selection_menu(analyst, "By words")
    analyst.dialog().query.setText("zebra")
    analyst.dialog().accept()
    analyst.train()
    analyst.wait()
    assert (len(analyst.session.study.runs), analyst.window.banner.isVisible()) == (1, True)


def test_modelling_a_topics_documents_gives_its_subtopics(analyst):
    sea = topic_of(analyst, "keel")
    analyst.window.editor.annotate(sea, given_name="Sea")
    analyst.cells(analyst.window.topics.list)
    analyst.choose(*analyst.cell(analyst.window.topics.list, sea), "Model the documents")
    analyst.wait()
    run = analyst.session.run
    assert (run.id, run.corpus.document_tokens.nonzero()[0].tolist()) == (2, list(range(12, 24)))
    assert "Sea" not in [topic.name for topic in run.topics]


def test_an_excluded_document_comes_back_with_undo_and_a_removed_one_is_gone(analyst):
    page = analyst.window.documents
    listed_documents(analyst)
    analyst.choose(*analyst.cell(page.table, 4), "Exclude this document")
    analyst.wait()
    assert (4 in listed_documents(analyst), page.reading.document) == (False, 5)
    assert "excluded" in analyst.cells(analyst.window.corpus.ledger, 1)[0]
    analyst.window.menus.undo.trigger()
    analyst.wait()
    assert (len(listed_documents(analyst)), analyst.session.study.corpus.modelled_documents) == (36, 36)
    page.table.select(4, 5)
    analyst.choose(*analyst.cell(page.table, 4), "Remove these 2 documents")
    analyst.dialog().accept()
    saved = analyst.saved()
    assert analyst.cells(page.table)[3:5] == ["Letter 3", "Letter 6"]
    assert (len(saved.texts.all()), len(saved.run.document_topics), len(saved.runs)) == (34, 34, 2)


def test_a_new_role_or_type_leaves_the_run_and_its_names_in_place(analyst):
    analyst.window.editor.annotate(0, given_name="Mine")
    analyst.reopen()
    window, before = analyst.window, analyst.session.run
    analyst.go_to(window.trends)
    analyst.click(window.trends.remedy)
    analyst.wait()
    assert [count for count in window.trends.chart.chart.counts if count] == [12, 12, 12]
    assert analyst.cells(window.documents.table, 1)[7] == "2002-05-06 14:07:00"
    analyst.go_to(window.corpus)
    analyst.pick(window.corpus.tables.roles["label"], "coast")
    analyst.wait()
    assert analyst.cells(window.documents.table, 1)[:2] == ["south", "north"]
    analyst.go_to(window.corpus)
    window.corpus.tabs.setCurrentWidget(window.corpus.columns)
    types = window.corpus.columns.table
    analyst.choose(*analyst.cell(types, analyst.cells(types).index("pages")), "Number")
    analyst.cells(window.groups.list)
    assert [*map(window.groups.by.itemText, range(window.groups.by.count()))] == ["Label", "kind", "pages"]
    analyst.pick(window.groups.by, "pages")
    analyst.wait()
    assert [name.split()[0] for name in window.groups.chart.chart.y_names][:3] == ["0–4", "5–9", "10–14"]
    assert (analyst.session.run.result is before.result, analyst.saved().run.topics[0].name) == (True, "Mine")


def test_names_follow_to_a_retrained_run_and_undo_takes_them_back(analyst):
    analyst.window.editor.annotate(topic_of(analyst, "keel"), given_name="Sea", note="Ships")
    analyst.window.train.form.seed.setValue(7)
    analyst.train()
    analyst.wait()
    sea, detail = topic_of(analyst, "keel"), analyst.window.topics.detail
    analyst.session.links.topic.emit(sea)
    assert (detail.name.text(), detail.note.text(), detail.carried.isVisible()) == ("Sea", "Ships", True)
    analyst.click(analyst.window.status.undo)
    assert (detail.note.text(), detail.carried.isVisible()) == ("", False)
    assert [topic.given_name for run in analyst.saved().listed_runs for topic in run.topics if topic.note] == ["Sea"]
    analyst.window.menus.redo.trigger()
    assert analyst.saved().run.topics[sea].carried_from == 1


def test_undoing_a_fix_erases_nothing_that_was_typed_on_its_parent(analyst):
    editor = analyst.window.editor
    analyst.window.context_menus.stop("tulip")
    analyst.wait()
    analyst.pick(analyst.window.header.runs, "Run 1")
    analyst.wait()
    editor.annotate(0, given_name="keel, mast, tide", note="Typed")
    analyst.pick(analyst.window.header.runs, "Run 2")
    analyst.wait()
    editor.undo()
    analyst.wait()
    analyst.window.context_menus.stop("keel")
    saved = analyst.saved()
    assert {(saved.runs[run].topics[0].name, saved.runs[run].topics[0].note) for run in (1, 3)} == {
        ("keel, mast, tide", "Typed")
    }


def test_runs_are_named_and_deleted(analyst):
    analyst.window.context_menus.stop("tulip")
    analyst.wait()
    page = analyst.window.runs
    analyst.go_to(page)
    analyst.click(page.delete)
    analyst.dialog().accept()
    analyst.wait()
    analyst.click(page.rename)
    analyst.dialog().word.setText("Final <b>")
    analyst.dialog().accept()
    assert [(run.id, run.name) for run in analyst.saved().listed_runs] == [(2, "Final <b>")]
    assert analyst.window.header.runs.currentText().startswith("Final <b>")
    assert not analyst.window.menus.undo.isEnabled()
    analyst.click(page.delete)
    analyst.dialog().accept()
    assert (analyst.saved().runs, analyst.window.export_button.isEnabled()) == ({}, False)


def test_choices_are_kept_and_exported_and_never_pass_into_another_project(analyst, folder, tmp_path, monkeypatch):
    page = analyst.window.trends
    analyst.go_to(page)
    analyst.click(page.remedy)
    analyst.wait()
    analyst.pick(page.controls.period, "My own")
    analyst.qtbot.keyClicks(page.controls.starts, "2003\r")
    analyst.wait()
    page.list.select(2)
    page.kind.setCurrentIndex(1)
    analyst.reopen()
    page = analyst.window.trends
    analyst.cells(page.list)
    assert (page.controls.starts.text(), page.kind.currentIndex(), page.list.selected_items().tolist()) == (
        "2003",
        1,
        [2],
    )
    assert analyst.session.study.choices.period == Period(starts=(2003,))
    trends = samples.read_table(export_tables(analyst, monkeypatch, tmp_path / "out") / "trends.csv")
    assert {row["period"] for row in trends} == {"2001–2002", "2003"}
    analyst.drop(folder)
    analyst.wait()
    analyst.train()
    analyst.cells(page.list)
    assert (analyst.saved().choices, page.controls.starts.text(), page.kind.currentIndex()) == (Choices(), "", 0)


def test_switching_language_keeps_undo_back_and_the_selection(analyst):
    analyst.session.links.topic.emit(2)
    analyst.window.editor.annotate(2, given_name="Mine")
    analyst.session.links.document.emit(7, 0)
    select_values(analyst, "coast", "north")
    analyst.window.documents.open(7)
    analyst.wait()
    analyst.window.menus.language.actions()[2].trigger()
    analyst.wait()
    window = analyst.window
    assert (window.documents.isVisible(), window.documents.reading.document) == (True, 7)
    assert window.documents.table.items.tolist() == list(range(1, 36, 2))
    analyst.click(window.header.back)
    assert (window.topics.isVisible(), window.topics.detail.name.text()) == (True, "Mine")
    window.menus.undo.trigger()
    assert analyst.saved().run.topics[2].given_name == ""


def test_new_texts_can_be_kept_and_follow_the_open_run(analyst):
    page = analyst.window.new_texts
    analyst.go_to(page)
    for text in ("keel and mast", "tulip"):
        page.text.setPlainText(text)
        analyst.click(page.find_topics)
        analyst.click(page.keep)
        analyst.wait()
    analyst.train(2)
    analyst.wait()
    analyst.reopen()
    page = analyst.window.new_texts
    assert analyst.cells(page.browser.table) == ["keel and mast", "tulip"]
    assert (analyst.window.applied.view.run.document_topics.shape, len(analyst.session.study.documents)) == ((2, 2), 36)
    analyst.click(page.remove)
    analyst.dialog().accept()
    assert (analyst.saved().new_texts, page.browser.isVisible()) == (None, False)


def test_the_documents_page_names_no_hidden_topic(analyst):
    analyst.window.editor.annotate(topic_of(analyst, "keel"), given_name="Secret", hidden=True)
    page = analyst.window.documents
    listed_documents(analyst)
    page.open(12)
    analyst.wait()
    shown = [*analyst.cells(page.table, page.table.model().columnCount() - 1), *analyst.cells(page.reading.mix)]
    assert "Secret" not in "".join([*shown, page.reading.reader.prose.toHtml()])
