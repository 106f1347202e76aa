import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from tests.simulated_effects import write_survey
from topicstudio.analysis.findings.effects.question import Question, Variable
from topicstudio.presentation.charts import GroupedBars, Lines
from topicstudio.project.selection import DATE, ColumnCondition


@pytest.fixture
def analyst(launch, tmp_path):
    user = launch()
    user.drop(write_survey(tmp_path / "survey.csv"))
    user.wait()
    user.train(2)
    user.wait()
    return user


def sea(user):
    return next(index for index in range(2) if "harbour" in user.session.run.word_list(index, 10))


def trigger(user, menu, *texts):
    menu.aboutToShow.emit()
    for text in texts:
        action = next(action for action in menu.actions() if text in action.text())
        menu = next((each for each in menu.findChildren(QMenu) if each.menuAction() == action), None)
    action.trigger()
    user.wait()


def ask(user, interest, *controls):
    page = user.window.effects
    user.go_to(page)
    user.wait()
    user.pick(page.form.interest, interest)
    user.wait()
    for control in controls:
        trigger(user, page.form.controls.options, control)
    return page


def test_a_question_is_put_together_answered_checked_and_found_again(analyst):
    page = ask(analyst, "treatment", "age", "party")
    analyst.pick(page.form.cluster, "author")
    trigger(analyst, page.form.forms_menu, "age", "Smooth")
    trigger(analyst, page.form.forms_menu, "party", "red")
    variables = (Variable("treatment"), Variable("age", "smooth"), Variable("party", "category", "red"))
    assert analyst.session.study.choices.question == Question(variables, cluster_by="author")
    assert "3 more are left out for a missing value" in page.caption.text()
    assert len(analyst.cells(page.findings)) == 2

    analyst.click_chart(page.plot.view, 0, -1)
    analyst.wait()
    assert "points lower" in page.detail.sentence.text()
    analyst.qtbot.keyClick(page.plot, Qt.Key.Key_Up)
    analyst.wait()
    assert page.plot.topics[0] == sea(analyst)
    assert page.plot.view.chart.values[0] == pytest.approx(20, abs=4)
    assert "points higher for treatment = 1" in page.detail.sentence.text()
    treated, untreated = page.detail.sides
    assert "anchor" in treated.text.words["Says more"]
    assert "anchor" not in untreated.text.words["Says more"]
    column = analyst.session.view.documents.columns["treatment"].numbers
    assert [{column[quote.document] for quote in side.text.quotes} for side in page.detail.sides] == [{1}, {0}]

    analyst.click(page.check)
    analyst.wait()
    assert "holds in 10" in (sentence := page.detail.sentence.text())
    analyst.reopen()
    page = analyst.window.effects
    analyst.go_to(page)
    analyst.wait()
    assert sentence in analyst.cells(page.findings)
    analyst.pick(page.form.shares, "As fitted")
    analyst.wait()
    assert "holds in" not in page.detail.sentence.text()
    analyst.click(page.detail.sides[0].documents)
    assert analyst.window.documents.isVisible()


def test_an_interaction_a_selection_and_a_kept_analysis(analyst):
    page = ask(analyst, "Date")
    assert isinstance(page.detail.chart.chart, Lines)
    assert page.findings.items.size
    analyst.pick(page.form.moderator, "party")
    analyst.wait()
    assert page.comparison.count() == 4
    assert not page.findings.items.size
    assert [series.name for series in page.detail.chart.chart.series] == ["party = blue", "party = red"]
    trigger(analyst, page.kept_menu, "Keep")
    analyst.pick(page.form.interest, "party")
    analyst.wait()
    assert isinstance(page.detail.chart.chart, GroupedBars)
    analyst.session.choose(selection=(ColumnCondition("party", "=", ("red",)),))
    analyst.wait()
    assert page.reason.isVisible()
    assert "the same “party”" in page.reason.text()
    trigger(analyst, page.kept_menu, "date * party")
    assert not analyst.session.selection
    assert page.comparison.count() == 4
    assert len(analyst.saved().choices.kept_analyses) == 1
    trigger(analyst, page.kept_menu, "Forget", "date")
    assert not analyst.saved().choices.kept_analyses


def test_the_answer_follows_another_run(analyst):
    page = ask(analyst, "treatment")
    analyst.train(3)
    analyst.wait()
    analyst.go_to(page)
    analyst.wait()
    assert len(page.plot.view.chart.rows) == 3


def test_a_trend_is_warned_of_adjusted_smoothed_split_and_limited(analyst):
    page = analyst.window.trends
    controls = page.controls
    analyst.cells(page.list)
    page.open(sea(analyst))

    def rise():
        analyst.wait()
        line = page.chart.chart.series[0].y
        return np.polyfit(np.linspace(0, 1, len(line)), line, 1)[0]

    assert "mix of “party”" in controls.warning.text()
    raw = rise()
    analyst.click(controls.adjust)
    assert raw - rise() == pytest.approx(0.2 * 0.76, abs=0.05)  # The red party's effect, times its growth.
    assert not controls.warning.isVisible()
    rough = page.chart.chart.series[0].y
    analyst.pick(controls.smoothing, "Mean of 5")
    analyst.wait()
    assert np.abs(np.diff(page.chart.chart.series[0].y)).mean() < np.abs(np.diff(rough)).mean() / 2
    analyst.pick(controls.split_by, "treatment")
    analyst.wait()
    untreated, treated = page.chart.chart.series
    assert np.mean(treated.y - untreated.y) == pytest.approx(0.2, abs=0.05)
    analyst.click(controls.date_range)
    analyst.dialog().lowest.setText("2010")
    analyst.dialog().accept()
    analyst.wait()
    assert analyst.session.selection == (ColumnCondition(DATE, ">=", ("2010",)),)
    assert page.chart.chart.x_names[0] == "2010"
    choices = analyst.saved().choices
    assert (choices.adjust_for, choices.smoothing, choices.split_by) == ("party", 5, "treatment")
    page.chart.picked.emit(1, 0)
    assert analyst.window.documents.isVisible()


def test_groups_have_all_chosen_bars_a_table_a_second_column_and_lead_to_effects(analyst):
    page = analyst.window.groups
    analyst.cells(page.list)
    analyst.pick(page.by, "treatment")
    analyst.wait()
    assert sorted(text[0] for text in analyst.cells(page.list, 2)) == ["+", "−"]
    page.list.select(0, 1)
    assert len(page.chart.chart.series) == 2
    page.kind.setCurrentIndex(2)
    assert analyst.cells(page.table, 2) == ["200"] * 4
    page.kind.setCurrentIndex(0)
    analyst.pick(page.then_by, "party")
    analyst.wait()
    page.open(0)
    assert sorted(series.name for series in page.chart.chart.series) == ["blue", "red"]
    analyst.session.choose(question=(earlier := Question((Variable("age"), Variable("party")))))
    analyst.click(page.test)
    analyst.wait()
    assert analyst.window.effects.comparison.currentText() == "treatment: 1 against 0"
    assert analyst.session.study.choices.kept_analyses[0].question == earlier


def test_a_words_page_shows_its_use_by_period_and_by_group(analyst):
    analyst.session.links.word.emit("anchor")
    analyst.wait()
    use = analyst.window.word.use
    assert len(use.chart.chart.x_names) == 20
    analyst.pick(use.by, "treatment")
    analyst.wait()
    view = analyst.session.view
    parts = np.array([view.text(each).split().count("anchor") / 30 for each in range(400)])
    treated = view.documents.columns["treatment"].numbers == 1
    np.testing.assert_allclose(use.chart.chart.series[0].y, [parts[~treated].mean(), parts[treated].mean()])
