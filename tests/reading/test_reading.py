import csv
import io
import json
import random
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstudio.messages import InputError
from topicstudio.reading import entries
from topicstudio.reading.collect import read_collection
from topicstudio.reading.formats.delimited import read_delimited
from topicstudio.reading.options import ReadingOptions, Roles
from topicstudio.reading.tables import unique_names
from topicstudio.reading.texts import compose_texts
from topicstudio.steps import finish

CHINESE = "今年的粮食产量比去年增加了很多，农民的收入也有明显提高，市场价格保持稳定。"
ROWS = [
    ["a1", 'The ferry left late; "fog", they said.', "sea"],
    ["a2", "Roses need pruning in March,\nand feeding in June.", "garden"],
    ["a3", CHINESE * 3, "经济"],
]


class Document(NamedTuple):
    id: str
    title: str
    labels: tuple
    date: str
    metadata: dict


class Reading:
    """A collection row by row, which is easier to compare than its columns."""

    def __init__(self, collection):
        table = collection.documents
        columns = table.metadata({})
        metadata = [{name: column.shown(row) for name, column in columns.items()} for row in range(len(table))]
        self.documents = list(
            map(Document, table.names, table.titles, table.labels, table.dates, metadata, strict=False)
        )
        self.texts = compose_texts(table, collection.stored_texts, {})
        self.sources = [source for source in table.sources if source.kind != "unreadable"]
        self.problems = [table.problem(row) for row in range(len(table))]


def read(*paths, encoding=None, split="file", **roles):
    return Reading(finish(read_collection(paths, ReadingOptions(Roles(**roles), encoding=encoding, split=split))))


def write(path, content, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
    return path


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def reasons(collection):
    rows = zip(collection.documents, collection.problems, collection.texts, strict=True)
    return {document.id: problem.code if problem else "empty" for document, problem, text in rows if not text}


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("above", "header", "ending", "encoding"),
    [
        ([], ["id", "text", "label"], "\n", "utf-8"),
        ([], ["ID", " Text", "LABEL "], "\r\n", "utf-8-sig"),
        ([["Survey of 2024"], []], ["id", "text", "label"], "\r\n", "utf-16"),
        ([["Survey, final", "", ""], ["", "", ""]], ["编号", "内容", "类别"], "\r\n", "gb18030"),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(tmp_path, separator, above, header, ending, encoding):
    text = as_csv([*above, header, ROWS[0], [], ["", "", ""], *ROWS[1:]], delimiter=separator, lineterminator=ending)
    collection = read(write(tmp_path / "table.CSV", text, encoding))
    found = [
        [document.id, text, *document.labels]
        for document, text in zip(collection.documents, collection.texts, strict=True)
    ]
    assert found == ROWS


@given(
    st.lists(st.text('ab ,;"\t\n|中\u2028', min_size=1).filter(str.strip), min_size=1, max_size=8),
    st.sampled_from(",;\t"),
)
def test_any_text_survives_a_table(texts, separator):
    text = as_csv([["id", "text"], *enumerate(texts)], delimiter=separator, lineterminator="\n")
    table = read_delimited(list(io.StringIO(text)), ReadingOptions())
    assert [row["text"].strip() for row in table.rows] == [text.strip() for text in texts]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("text\nfog, rain, wind\nsun\n", ["fog, rain, wind", "sun"]),
        ("sep=;\nid;text\n1;fog, rain\n", ["fog, rain"]),
        ("1,fog all day\n2,sun at last\n", ["fog all day", "sun at last"]),
        ("pos,fog all day\nneg,sun at last\npos,more rain\n", ["fog all day", "sun at last", "more rain"]),
        ("kind,body\ntext,fog all day\ntext,sun at last\n", ["fog all day", "sun at last"]),
        ('id\ttext\n1\t"Fog," he said\n2\t"sun\n3\train\n', ['"Fog," he said', '"sun', "rain"]),
        (
            "Remarks\nGood food, slow service\nNice staff, dirty tables\n",
            ["Good food, slow service", "Nice staff, dirty tables"],
        ),
        ("fog all day\nsun at last\n", ["fog all day", "sun at last"]),
        ("Name,Please describe your stay.\nA,fog all day\n", ["fog all day"]),
        ("name,2023,comment\nA,4,fog all day\n", ["fog all day"]),
        ("id,comment\n1,fog all day\nDate,Text\n", ["fog all day", "Text"]),
        ("n,word\n1,fog\n2,sun\n", ["fog", "sun"]),
        ("id,text,\n1,fog all day,\n", ["fog all day"]),
        ("url,note\nhttp://a.example/one.two.three.four,thick fog\n", ["thick fog"]),
    ],
)
def test_tables_as_people_type_them(tmp_path, content, texts):
    assert read(write(tmp_path / "t.csv", content)).texts == texts


def test_an_open_quotation_mark_does_not_swallow_rows(tmp_path):
    with pytest.raises(InputError, match=r"t\.csv.*line 3"):
        read(write(tmp_path / "t.csv", 'id,text\n1,fog\n2,"sun\n3,rain\n4,"hail"\n'))


def test_bad_rows_keep_their_place(tmp_path):
    collection = read(write(tmp_path / "t.csv", "id,text\nx,fog\ny,\nz,sun, rain\nx,hail\nw,snow\n"))
    assert [document.id for document in collection.documents] == ["x", "y", "row 3", "x_2", "w"]
    assert reasons(collection) == {"y": "empty", "row 3": "extra_cells"}


def test_columns_can_be_named(tmp_path):
    path = write(tmp_path / "t.csv", "Key,Head,Body,Tags,When\nk,Fog,All day long,a; b,2019\n")
    collection = read(path, text=("head", "Body"), label="tags", date="When", id="Key")
    (document,) = collection.documents
    assert (document.id, document.labels, document.date, collection.texts) == (
        "k",
        ("a", "b"),
        "2019",
        ["Fog\n\nAll day long"],
    )
    with pytest.raises(InputError, match=r"no column “story”.*Key, Head"):
        read(path, text=("story",))


def test_a_label_is_one_label_however_it_is_typed(tmp_path):
    collection = read(write(tmp_path / "t.csv", "text,label\na,CAFÉ\nb,café\nc,cafe\u0301 \nd,café\n"))
    assert {document.labels for document in collection.documents} == {("café",)}


def test_json_lines(tmp_path):
    lines = [
        json.dumps({"id": 7, "text": "fog\u2028rain \ud83d", "labels": ["a", "b"], "user": {"stars": 4}}),
        "",
        "{broken",
        json.dumps({"ID": 8, "Text": None}),
    ]
    collection = read(write(tmp_path / "t.jsonl", "\r\n".join(lines)))
    assert collection.texts[0] == "fog\u2028rain ?"
    assert (collection.documents[0].labels, collection.documents[0].metadata["user.stars"]) == (("a", "b"), "4")
    assert reasons(collection) == {"row 2": "bad_json", "8": "empty"}


def test_a_folder_accounts_for_every_file(tmp_path):
    root = tmp_path / "all"
    for name, content in {
        "sea/10.txt": "fog",
        "sea/2": "rain\r\nwind",
        "sea/empty.txt": " \n",
        "sea/noise.txt": random.Random(0).randbytes(2000),
        "sea/paper.pdf": "%PDF-1.4",
        "农业/一.txt": CHINESE.encode("gbk"),
        ".DS_Store": "litter",
        "__MACOSX/sea/2": "litter",
    }.items():
        write(root / "unpacked" / name, content)
    collection = read(root)
    used = [(d.title, d.labels, text) for d, text in zip(collection.documents, collection.texts, strict=True) if text]
    assert used == [("2", ("sea",), "rain\nwind"), ("10", ("sea",), "fog"), ("一", ("农业",), CHINESE)]
    assert list(reasons(collection).values()) == ["empty", "binary", "damaged"]


def test_folders_dropped_together_are_labels(tmp_path):
    paths = [write(tmp_path / name / "1.txt", "fog").parent for name in ("pos", "neg")]
    assert [(document.id, document.labels) for document in read(*paths).documents] == [
        ("pos/1.txt", ("pos",)),
        ("neg/1.txt", ("neg",)),
    ]


def test_a_named_encoding_rescues_damaged_text_but_not_noise(tmp_path):
    write(tmp_path / "damaged.txt", CHINESE.encode("gbk") + b"\xff" + CHINESE.encode("gbk"))
    write(tmp_path / "noise.txt", bytes(range(128, 256)) * 9 + bytes(500))
    collection = read(tmp_path, encoding="gb18030")
    assert collection.texts[0] == f"{CHINESE}\ufffd{CHINESE}"
    assert (collection.sources[0].notes[-1].values["count"], reasons(collection)) == (1, {"noise.txt": "encoding"})


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(entries, "MAX_GIGABYTES", 0)
    with pytest.raises(InputError, match="split it"):
        read(write(tmp_path / "big.txt", "fog"))


@given(st.lists(st.sampled_from(["a", "a_2", "a_3", "b", ""])))
def test_names_become_unique_and_first_ones_stay(names):
    unique = unique_names(names)
    assert len(set(unique)) == len(names)
    assert all(unique[names.index(name)] == name for name in names)
