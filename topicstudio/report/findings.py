"""What the analyses found, in sentences."""

import numpy as np

from topicstudio.analysis.groups import Period
from topicstudio.analysis.trends import Breakdown, Slopes
from topicstudio.messages import _, ngettext
from topicstudio.project.queries import LABEL


def field_name(field: str) -> str:
    return _("Label") if field == LABEL else field


def period_name(period: Period) -> str:
    names = {
        Period("D"): _("Day"),
        Period("D", 7): _("Week"),
        Period("M"): _("Month"),
        Period("M", 3): _("Quarter"),
        Period(): _("Year"),
    }
    return names.get(period) or _("{count} years", count=period.length)


def describe_change(slopes: Slopes, topic: int) -> str:
    return f"{('', '↑ ', '↓ ')[int(slopes.directions[topic])]}{100 * slopes.changes[topic]:+.1f}".replace("-", "−")


def describe_breakdown(found: Breakdown, modelled: int) -> str:
    method = _("Each document counts once. Intervals are 95%, from resampling documents.")
    left_out = modelled - np.count_nonzero(np.bincount(np.concatenate(found.groups.members)))
    if not left_out:
        return method
    return (
        method
        + " "
        + ngettext(
            "{n} document is left out, since its value is missing, too vague or rare.",
            "{n} documents are left out, since their value is missing, too vague or rare.",
            int(left_out),
        )
    )
