"""Cleaning by rule and by hand, and choosing quotes, in the window."""

from PySide6.QtWidgets import QFileDialog

from tests import samples
from topicstudio.cli import main
from topicstudio.project.project import Project


def drop_posts(user, tmp_path):
    rows = [
        [f"@shop{n % 2} {text}", f"author {n // 3}", 2001 + n % 3] for n, (_subject, text) in enumerate(samples.texts())
    ]
    user.drop(table := samples.write_table(tmp_path / "posts.csv", ["text", "author", "year"], rows))
    user.wait()
    return table


def test_a_rule_shows_what_it_removed_and_a_pattern_stops_what_it_matches(launch, tmp_path, monkeypatch):
    user = launch()
    table = drop_posts(user, tmp_path)
    page = user.window.words
    user.go_to(page)
    page.tabs.setCurrentWidget(page.cleaning)
    user.wait(lambda: page.cleaning.counts["social"].text() == "36 times")
    assert "shop0" in page.cleaning.examples["social"].text()
    page.cleaning.switches["social"].click()
    user.wait(lambda: "shop0" in user.session.study.corpus.word_ids)

    page.tabs.setCurrentWidget(page.vocabulary)
    page.vocabulary.search.setText("sh?p*")
    user.wait(lambda: page.vocabulary.answer.text() == "2 words match.")
    user.click(page.vocabulary.stop)
    user.wait(lambda: "shop0" not in user.session.study.corpus.word_ids)
    recipe = user.session.study.recipe
    assert recipe.stop_words == ("shop0", "shop1")

    saved = tmp_path / "posts.recipe"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(saved), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(saved), ""))
    user.click(page.form.save)
    user.wait(saved.exists)
    assert main(["train", str(table), "-o", str(tmp_path / "other.topics"), "-k", "3", "--recipe", str(saved)]) == 0
    assert Project.open(tmp_path / "other.topics").study.recipe == recipe
    drop_posts(user, tmp_path)
    user.session.edit_recipe(stop_words=("keel",))
    user.go_to(page)
    user.click(page.form.load)
    user.wait(lambda: user.session.study.recipe == recipe.changed(stop_words=("keel", "shop0", "shop1")))


def test_rows_are_joined_by_a_column(launch, tmp_path):
    user = launch()
    drop_posts(user, tmp_path)
    words = len(user.session.study.corpus.passages.words)
    page = user.window.corpus
    user.go_to(page)
    user.pick(page.join_by, "Joined by author")
    user.click(page.read_again)
    user.wait(lambda: len(user.session.study.documents) == 12)
    study = user.session.study
    assert len(study.corpus.passages.words) == words
    assert (set(study.documents.cells["joined_rows"]), set(study.documents.cells["year"])) == ({"3"}, {""})


def test_quotes_are_starred_and_swapped_for_good(launch, tmp_path):
    user = launch()
    drop_posts(user, tmp_path)
    user.train()
    user.session.links.topic.emit(0)
    shown = user.window.topics.detail.quotes
    user.wait(lambda: shown.quotes)
    first, second, third = shown.quotes[:3]
    assert (first.title, first.details) == (f"Document {first.document + 1}", str(2001 + first.document % 3))
    shown.star_wanted.emit(third.passage)
    user.wait()
    shown.swap_wanted.emit(first.passage)
    user.wait(lambda: shown.quotes[:2] == [third, second])
    user.reopen()
    topic = user.session.run.topics[0]
    assert (topic.starred, topic.passed_over) == ((third.passage,), (first.passage,))
