import numpy as np
import pytest

from topicstudio.analysis.findings.groups import Dates, Groups, Period
from topicstudio.analysis.findings.trends import break_down
from topicstudio.messages import InputError
from topicstudio.reading.file_dates import dates_in_names

DATES = ["1999-12-31", "", "2000", "2000-02", "2000-01-03", "2011-07-04"]


def listed(period):
    groups = Dates(DATES).groups(period)
    return {name: members.tolist() for name, members in zip(groups.names, groups.members, strict=True) if len(members)}


def test_periods_hold_the_dates_that_are_exact_enough():
    assert listed(Period()) == {"1999": [0], "2000": [2, 3, 4], "2011": [5]}
    assert listed(Period("Y", 10)) == {"1990–1999": [0], "2000–2009": [2, 3, 4], "2010–2019": [5]}
    assert listed(Period("M", 3)) == {"1999 Q4": [0], "2000 Q1": [3, 4], "2011 Q3": [5]}
    assert listed(Period("D", 7)) == {"1999-12-27": [0], "2000-01-03": [4], "2011-07-04": [5]}
    assert listed(Period(starts=(1900, 2000, 2005, 2050))) == {"1999": [0], "2000–2004": [2, 3, 4], "2005–2011": [5]}
    with pytest.raises(InputError, match="longer"):
        listed(Period("D"))
    assert Dates(["", ""]).groups(Dates(["", ""]).suggested_period()).names == []


def test_years_come_from_file_names_only_if_most_have_one():
    assert dates_in_names(["1790-a.pdf", "b/2019年报告.txt:3", "notes.txt"]) == ["1790", "2019", ""]
    for names in (["1999", "2000"], ["a.csv:1999", "a.csv:2000"], ["19990.txt", "x1999.txt"], ["1999.txt", "7.txt"]):
        assert dates_in_names(names) == ["", ""]


def test_one_document_has_no_interval_and_none_has_no_mean():
    found = break_down(np.array([[0.2, 0.8]]), Groups(["a", "b"], [np.array([0]), np.arange(0)]))
    assert found.means[0].tolist() == [0.2, 0.8]
    assert np.isnan(found.means[1]).all()
    assert np.isnan(found.lows).all()
