import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.test_reading import read, write
from topicstudio.corpus.dates import EXCEL_EPOCH, read_dates

SPELLINGS = [
    "{0:%Y-%m-%d}",
    "{0:%Y/%m/%d} 10:30",
    "{0.year}年{0.month}月{0.day}日",
    "{0.day} {0:%B %Y}",
    "{0:%b} {0.day}, {0.year}",
    "{0:%Y%m%d}",
    "{0:%Y-%m-%d}T23:00:00Z",
    "{0:%a, %d %b %Y} 23:00:00 GMT",
]


@given(st.dates(EXCEL_EPOCH.replace(1930), EXCEL_EPOCH.replace(2100)))
def test_a_date_reads_alike_in_every_spelling(day):
    cells = [*(spelling.format(day) for spelling in SPELLINGS), str((day - EXCEL_EPOCH).days)]
    assert read_dates(cells, None) == (dict.fromkeys(cells, day.isoformat()), [])


@pytest.mark.parametrize(
    ("cells", "day_first", "dates", "notes"),
    [
        (["2019", "２０１９年３月", "March 2019", "3/2019"], None, ["2019", "2019-03", "2019-03", "2019-03"], []),
        (["01/02/2024", "25.12.2023"], None, ["2024-02-01", "2023-12-25"], []),
        (["01/02/2024", "12/25/23"], None, ["2024-01-02", "2023-12-25"], []),
        (["01/02/2024", "03/03/2024"], None, [None, "2024-03-03"], ["ambiguous_dates"]),
        (["01/02/2024", "13/01/2024", "01/13/2024"], None, [None, "2024-01-13", "2024-01-13"], ["ambiguous_dates"]),
        (["01/02/2024"], True, ["2024-02-01"], []),
        (["soon", "2019-02-30", "5 March", ""], None, [None] * 4, ["bad_dates"]),
    ],
)
def test_a_column_of_dates(cells, day_first, dates, notes):
    found, noted = read_dates(cells, day_first)
    assert ([found.get(cell) for cell in cells], [note.code for note in noted]) == (dates, notes)


def test_a_table_that_names_the_files_is_joined_and_all_that_does_not_match_is_listed(tmp_path):
    for name in ("a/One.txt", "a/two.txt", "a/same.txt", "b/same.txt", "b/left.txt"):
        write(tmp_path / name, "fog")
    rows = [
        "Year;File;Category;Place",
        "2019;one;x;Dover",
        "5 March 2020; TWO.TXT ;;Hull",
        ";b\\same.txt;y;",
        ";same;;",
        ";one.txt;z;",
        ";lost;;",
    ]
    write(tmp_path / "about.csv", "\n".join(rows))
    found = read(tmp_path)
    described = {d.id: (d.date, d.labels, d.metadata.get("Place")) for d in found.documents}
    assert described == {
        "a/One.txt": ("2019", ("x",), "Dover"),
        "a/same.txt": ("", ("a",), None),
        "a/two.txt": ("2020-03-05", ("a",), "Hull"),
        "b/left.txt": ("", ("b",), None),
        "b/same.txt": ("", ("y",), ""),
    }
    assert [(note.code, *note.values.values()) for note in found.sources[-1].notes] == [
        ("joined", 3, "File"),
        ("ambiguous_key", "same"),
        ("repeated_key", "one.txt"),
        ("unmatched_key", "lost"),
        ("unlisted_file", "a/same.txt"),
        ("unlisted_file", "b/left.txt"),
    ]


def test_a_table_of_texts_beside_numbered_files_is_not_metadata(tmp_path):
    write(tmp_path / "1.txt", "fog")
    write(tmp_path / "more.csv", "n,review\n1,sun at last\n2,rain at last\n3,wind at last\n")
    assert len(read(tmp_path).documents) == 4
