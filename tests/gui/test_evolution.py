from PySide6.QtCore import Qt

from tests.simulated_evolution import write_dated
from topicstudio.gui.pages.evolution.views import LINEAGE, SIMILARITIES, STRENGTH, TOPICS


def test_an_evolution_is_traced_read_named_and_kept(launch, tmp_path):
    user = launch()
    user.drop(write_dated(tmp_path / "dated.csv", documents=200, length=50, words="flat"))
    user.wait()
    user.train(12)
    user.wait(lambda: user.session.run)
    page = user.window.evolution
    user.go_to(page)
    user.wait(lambda: page.form.plan)
    assert {"2010", "2020"} < set(page.form.plan.starts)

    page.form.starts.selectAll()
    user.qtbot.keyClicks(page.form.starts, "2010, 2300")
    user.wait()
    assert "2300– is too thin" in page.form.sizes.text()
    assert not page.form.trace.isEnabled()
    page.form.starts.selectAll()
    user.qtbot.keyClicks(page.form.starts, "2010, 2020")
    user.wait()
    assert "2010–2019 (200 documents)" in page.form.sizes.text()
    user.click(page.form.trace)
    user.wait(lambda: page.story)
    assert page.caption.text().startswith("New topics: 1; splits: 1; merges: 1; topics that end: 1.")

    links, diagram = page.story.links, page.views.diagram
    parent = next(node for node in links.nodes[0] if links.fate(node) == "splits")
    user.click_chart(diagram, 0.02, diagram.chart.middles[parent[1]])
    user.wait()
    assert "splits" in page.detail.summary.text()
    assert len(page.detail.text.quotes) == 5
    page.detail.name.selectAll()
    user.qtbot.keyClicks(page.detail.name, "<b>Parent")
    user.qtbot.keyClick(page.detail.name, Qt.Key.Key_Return)
    assert diagram.chart.bars[parent[1]].name.endswith("<b>Parent")

    user.click(page.detail.follow)
    assert page.views.tabs.currentIndex() == LINEAGE
    assert [each.title[:4] for each in page.views.lineage.lists] == ["2000", "2010", "2010", "2020", "2020"]
    for tab in (TOPICS, SIMILARITIES, STRENGTH):
        page.views.tabs.setCurrentIndex(tab)
    assert user.cells(page.views.topics, 4).count("splits") == 1
    assert page.views.similarities.chart.marked.sum() == 9
    assert page.views.strength.chart.values.shape == (12, 3)

    page.views.link_chosen.emit(links.outgoing[parent][0])
    assert list(page.detail.text.words) == ["Kept", "Gained", "Lost"]
    assert all(page.detail.text.words.values())
    page.threshold.setValue(90)
    assert "splits: 0; merges: 0" in page.caption.text()

    user.reopen()
    page = user.window.evolution
    user.go_to(page)
    user.wait(lambda: page.story)
    assert (page.story.name(parent), page.threshold.value(), page.form.starts.text()) == ("<b>Parent", 90, "2010, 2020")
    user.click(page.reset)
    assert "splits: 1" in page.caption.text()

    user.go_to(user.window.topics)
    detail = user.window.topics.detail
    detail.reading.setCurrentWidget(detail.shifts)
    user.wait(lambda: detail.shifts.lists)
    assert [each.title for each in detail.shifts.lists] == ["2000–2009", "2010–2019", "2020–2029"]
