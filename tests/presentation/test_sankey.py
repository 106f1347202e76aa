import itertools

import numpy as np
import pytest

from topicstudio.presentation.charts import Bar, Look, Ribbon, Sankey
from topicstudio.presentation.charts.marks import Area, Rectangles
from topicstudio.presentation.charts.sankey import BAR, RIBBON, SLOT_PIXELS
from topicstudio.presentation.charts.sankey_order import crossings, untangled
from topicstudio.presentation.charts.scene import Scale


def crowded(name):
    """Six stages of twenty topics, each of which goes on as a random one of the next stage."""
    rng = np.random.default_rng(0)
    bars = [Bar(stage, share, name, "#000000", "") for stage in range(6) for share in rng.dirichlet(np.full(20, 0.5))]
    ribbons = [
        Ribbon(20 * stage + one, 20 * stage + 20 + other, rng.uniform(0.3, 1))
        for stage in range(5)
        for one, other in enumerate(rng.permutation(20).tolist())
    ]
    return Sankey("", list("abcdef"), bars, ribbons)


@pytest.mark.parametrize(
    "name", ["1.1 administration, appropriations, treasury", "1.1 社会主义, 国民经济, 五年计划, 改革开放"]
)
@pytest.mark.parametrize("slot_pixels", [SLOT_PIXELS, 26, 45])
def test_no_labels_overlap(name, slot_pixels):
    scale = Scale(120, slot_pixels)
    labels = list(crowded(name).scene(Look()).labels(scale))
    for one, other in itertools.combinations(labels, 2):
        assert int(one.x) != int(other.x) or abs(one.y - other.y) * scale.y >= one.size
    assert max(sum(1 if letter > "\u2e80" else 0.56 for letter in each.text) * each.size for each in labels) < 113


def test_lineages_that_never_meet_do_not_cross():
    chart = crowded("a")
    columns = [bar.column for bar in chart.bars]
    edges = [(each.source, each.target) for each in chart.ribbons]
    assert crossings(np.arange(120).reshape(6, 20).tolist(), columns, edges) > 200
    assert crossings(untangled(columns, edges), columns, edges) == 0


def test_height_is_share_and_width_is_strength():
    bars = [Bar(stage, share, "a", "#000000", "") for stage in (0, 1) for share in (0.6, 0.4)]
    chart = Sankey("", ["a", "b"], bars, [Ribbon(0, 2, 0.3), Ribbon(1, 3, 0.6)])
    marks = chart.scene(Look()).marks
    heights = [mark.boxes[0, 3] for mark in marks if isinstance(mark, Rectangles)]
    widths = [(mark.high - mark.low).max() for mark in marks if isinstance(mark, Area)]
    assert (heights[0] / heights[1], widths[1] / widths[0]) == pytest.approx((1.5, 2))
    picks = [chart.pick(x, chart.middles[1], Scale(100, 20)) for x in (0.01, 0.8)]
    assert [(pick.row, pick.column) for pick in picks] == [(1, BAR), (1, RIBBON)]
