"""The Corpus and Words pages."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QLabel

from tests import samples
from tests.reading.test_reading import CHINESE, write
from topicstudio.gui.state import library
from topicstudio.project import queries
from topicstudio.workflows import preparing


def test_columns_and_the_order_of_dates_can_be_changed(user, tmp_path):
    rows = [
        [f"<b>{n}</b>", text, "fog and rain", "01/02/2024"] for n, (_, text) in enumerate(samples.texts(per_subject=3))
    ]
    window, page = user.window, user.window.corpus
    user.drop(samples.write_table(tmp_path / "t.csv", ["title", "story", "weather", "date"], rows))
    user.wait()
    assert "Text = story" in window.train.reading.text()
    assert "the day or the month" in window.train.reading.text()
    assert user.cells(page.tables.preview)[0] == rows[0][1][:200].strip()
    page.tables.text.options.actions()[2].trigger()
    user.pick(page.tables.dates.order, "Day first")
    user.wait()
    assert user.session.study.next_view.text(0) == f"{rows[0][1]}\n\nfog and rain"
    assert user.session.study.documents.dates[0] == "2024-02-01"
    assert len(library.recent_projects()) == 2
    user.go_to(window.documents)
    user.wait()
    assert window.documents.reading.title.text() == "<b>0</b>"
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in window.findChildren(QLabel) if label.text())


@pytest.mark.parametrize("alone", [True, False])
def test_naming_an_encoding_rescues_a_damaged_file_and_no_other_changes(user, folder, alone):
    path = write(folder / "damaged.txt", CHINESE.encode("gbk") * 3 + b"\0\xff" * 2 + CHINESE.encode("gbk"))
    before = user.session.study.next_view.text(35)
    user.drop(path if alone else folder)
    user.wait()
    if not alone:
        user.go_to(user.window.corpus)
    user.click(user.window.banner.offer if alone else user.window.corpus.name_encoding)
    user.dialog().encoding.setCurrentText("gb18030")
    user.wait(lambda: CHINESE in user.dialog().preview.toPlainText())
    user.dialog().accept()
    user.wait()
    assert user.session.study.next_view.text(0).startswith(CHINESE)
    assert "damaged characters: 4" in user.cells(user.window.corpus.notes, 1)
    assert alone or user.session.study.next_view.text(36) == before


def test_files_and_metadata_added_later_leave_earlier_runs_whole(user, folder, tmp_path):
    user.train(1, "labeled")
    user.wait()
    window = user.window
    user.drop(write(tmp_path / "copy.txt", (folder / "sea" / "12.txt").read_text()), across=0.1)
    user.wait()
    rows = [[f"{n}.txt", "new label"] for n in range(30)]
    user.drop(samples.write_table(tmp_path / "about.csv", ["file", "label"], rows), across=0.1)
    user.wait()
    user.go_to(window.corpus)
    window.corpus.tabs.setCurrentIndex(3)
    assert user.cells(window.corpus.duplicates, 1) == ["sea/12.txt"]
    user.click(window.corpus.set_duplicates_aside)
    user.wait()
    user.reopen()
    window = user.window
    assert "same words as document 13" in user.cells(window.corpus.ledger, 1)[0]
    assert (len(user.session.study.documents), user.session.study.documents.labels[0]) == (37, ("new label",))
    user.go_to(window.train)
    user.click(window.train.continue_)
    user.wait()
    assert (user.session.run.id, user.session.run.classes) == (2, ["garden", "sea", "经济"])
    assert len(user.cells(window.documents.table)) == 36


def test_filters_act_at_once_without_tokenising(user, monkeypatch, tmp_path):
    monkeypatch.setattr(preparing, "tokenise", None)
    page = user.window.words
    user.go_to(page)
    words = page.vocabulary

    def search(text):
        words.search.setText(text)
        user.wait()
        return user.cells(words.table)

    assert search("KEE") == ["keel"]
    user.click(words.stop)
    assert (search("keel"), words.answer.text()) == ([], "“keel” is one of your stop words.")
    user.click(words.keep)
    search("mast")
    user.click(words.merge)
    user.dialog().word.setText("keel")
    user.dialog().accept()
    user.wait()
    assert words.answer.text() == "“mast” is counted as “keel”. “keel” is in the vocabulary."

    user.session.edit_recipe(kept_words=())  # The merge has exempted “keel” from the limits.
    user.wait()
    page.form.min_documents.setValue(99)
    user.wait()
    assert "fewer than 99" in user.window.banner.message.text()
    assert page.form.min_documents.value() == 0

    user.click(page.form.stop_words)
    monkeypatch.setattr(
        QFileDialog, "getOpenFileName", lambda *_: (str(write(tmp_path / "list.txt", "Tulip\r\n", "utf-16")), "")
    )
    user.dialog().editor.setPlainText(user.dialog().editor.toPlainText().replace(" and ", " "))
    user.dialog().import_file()
    user.wait()
    user.dialog().accept()
    words.table.horizontalHeader().sectionClicked.emit(0)
    assert search("")[:2] == ["anchor", "and"]
    assert "tulip" not in search("")

    assert user.saved().recipe == user.session.study.corpus.recipe


def test_a_phrase_is_accepted_with_a_click_and_shows_in_the_preview(user, tmp_path):
    rows = [[f"{text}. Climate change" if n < 4 else text] for n, (_, text) in enumerate(samples.texts(words=10))]
    user.drop(samples.write_table(tmp_path / "t.csv", ["text"], rows))
    user.wait()
    page = user.window.words
    user.go_to(page)
    page.tabs.setCurrentWidget(page.phrases)
    user.wait()
    assert [cell.split(":")[0] for cell in user.cells(page.phrases.table)] == ["climate change"]
    table = page.phrases.table
    user.qtbot.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=table.visualRect(table.model().index(0, 0)).center()
    )
    page.tabs.setCurrentWidget(page.preview)
    user.wait()
    assert page.preview.before.prose.toPlainText() == rows[0][0]
    assert page.preview.after.prose.toPlainText().split() == [
        *rows[0][0].split(".")[0].split(" and the "),
        "climate_change",
    ]
    assert "climate change" in user.saved().corpus.vocabulary


def test_the_chinese_sample_is_labelled_dated_and_has_its_subjects(launch):
    user = launch()
    user.click(user.window.start.chinese_sample)
    user.wait()
    user.train(4)
    user.wait()
    assert all([*user.session.study.documents.dates, *user.session.study.documents.labels])
    user.go_to(user.window.clusters)
    user.wait()
    assert queries.known_clustering(user.session.view).nmi > 0.9
    user.window.close()


def test_reading_choices_hold_for_added_files_and_when_all_is_read_again(user, tmp_path):
    page = user.window.corpus
    user.drop(write(tmp_path / "first" / "a.txt", "fog\nrain").parent)
    user.wait()
    user.go_to(page)
    page.split.setCurrentIndex(2)
    page.read_again.click()
    user.wait()
    user.drop(write(tmp_path / "b.txt", "sun\nfog"), across=0.1)
    user.wait()
    added = user.session.study.documents.names
    assert added == ["a.txt:1", "a.txt:2", "b.txt:1", "b.txt:2"]
    assert "New duplicates: 1" in user.window.banner.message.text()
    page.read_again.click()
    user.wait()
    assert user.session.study.documents.names == added
