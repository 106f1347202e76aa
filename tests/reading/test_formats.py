"""Each format, from files that the tests write themselves; and the real ones, where they are at hand."""

import io
import json
import tarfile
import zipfile
from datetime import date
from pathlib import Path

import docx
import pytest
import xlsxwriter
from fpdf import FPDF

from tests.benchmarks import datasets
from tests.reading.test_reading import CHINESE, ROWS, read, reasons, write
from topicstudio.messages import InputError
from topicstudio.reading import archives
from topicstudio.steps import finish
from topicstudio.text.recipe import Recipe
from topicstudio.workflows.load import Inputs, new_study, read_inputs


def corpus_of(path):
    return finish(new_study(finish(read_inputs(Inputs([path]))), Recipe())).corpus


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def pdf(*pages, password=None):
    document = FPDF()
    document.set_font("helvetica")
    if password:
        document.set_encryption(password, password)
    for text in pages:
        document.add_page()
        document.cell(50, text=text)
    return bytes(document.output())


def test_a_workbook_reads_like_its_csv(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet, day = book.add_worksheet(), book.add_format({"num_format": "dd/mm/yy"})
        sheet.write_row(0, 1, ["Survey"])
        sheet.write_row(2, 1, ["ID", "Text", "Label", "Date", "Stars"])
        for number, (row, when) in enumerate(zip(ROWS, (date(2019, 3, 5), 2019, 43529), strict=True)):
            sheet.write_row(3 + 2 * number, 1, [*row, None, 4])
            sheet.write(3 + 2 * number, 4, when, day if number == 0 else None)
        book.add_worksheet()
        book.add_worksheet("Read me").write(0, 0, "Exported last week from the survey")
    found = read(tmp_path / "book.xlsx")
    assert [note.code for note in found.sources[0].notes] == ["cover_sheet", "title_lines"]
    assert [[d.id, text, *d.labels] for d, text in zip(found.documents, found.texts, strict=True)] == ROWS
    assert [(d.date, d.metadata["Stars"]) for d in found.documents] == [
        ("2019-03-05", "4"),
        ("2019", "4"),
        ("2019-03-05", "4"),
    ]


def test_an_open_document_spreadsheet_with_two_sheets(tmp_path):
    def sheet(name, *cells):
        rows = "".join(
            f'<table:table-row><table:table-cell office:value-type="string">'
            f"<text:p>{cell}</text:p></table:table-cell></table:table-row>"
            for cell in cells
        )
        return f'<table:table table:name="{name}">{rows}</table:table>'

    sheets = sheet("A", "text", "fog") + sheet("B", "text", "sun")
    content = f"<office:document-content><office:spreadsheet>{sheets}</office:spreadsheet></office:document-content>"
    files = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": content,
    }
    found = read(write(tmp_path / "b.ods", zipped(files)))
    assert ([document.id for document in found.documents], found.texts) == (["b.ods#A:1", "b.ods#B:1"], ["fog", "sun"])


def test_word_with_a_table(tmp_path):
    document = docx.Document()
    document.add_paragraph("Thick ").add_run("fog")
    document.add_table(1, 2).rows[0].cells[1].text = CHINESE
    document.add_paragraph("Sun")
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx").texts[0].split() == ["Thick", "fog", CHINESE, "Sun"]


def test_a_web_page_and_a_book(tmp_path):
    page = "<title>Sea &amp; sky</title><style>p{}</style><nav>Home</nav>"
    page += "<p>Thick <b>f</b>og</p><ul><li>rain<li>wind</ul><script>x</script>"
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
        "b/p.opf": '<package><title>Tides</title><item id="1" href="z%20z.xhtml"/><item id="2" href="a.xhtml"/>'
        '<itemref idref="1"/><itemref idref="2"/></package>',
        "b/a.xhtml": "<html><head><title/></head><body><p>second</p></body></html>",
        "b/z z.xhtml": "<p>first</p>",
    }
    found = read(write(tmp_path / "a.html", page), write(tmp_path / "b.epub", zipped(files)))
    assert found.texts == ["Thick fog\nrain\nwind", "first\n\nsecond"]
    assert [document.title for document in found.documents] == ["Sea & sky", "Tides"]


def test_each_file_that_cannot_be_read_has_its_true_reason(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_FILES", 3)
    compound, locked = b"\xd0\xcf\x11\xe0" + bytes(99), bytearray(zipped({"a.txt": "fog"}))
    locked[locked.index(b"PK\x01\x02") + 8] |= 1
    files = {
        "good.pdf": (pdf("Thick fog", ""), None),
        "scan.pdf": (pdf(""), "scanned"),
        "locked.pdf": (pdf("fog", password="x"), "password"),
        "cut.pdf": (pdf("fog")[:99], "damaged"),
        "old.doc": (compound, "damaged"),
        "locked.docx": (compound + "EncryptedPackage".encode("utf-16-le"), "password"),
        "cut.xlsx": (zipped({"a": "b"})[:40], "damaged"),
        "many.zip": (zipped(dict.fromkeys("abcd", "fog")), "unpacks_too_large"),
        "alone.ldac": ("1 0:2\n", "no_vocabulary"),
        "~$lock.docx": ("litter", None),
    }
    for name, (content, _) in files.items():
        write(tmp_path / name, content)
    write(tmp_path / "locked.zip", bytes(locked))
    write(tmp_path / "outer.zip", zipped({"inner.zip": zipped({"a.txt": "fog"})}))
    found = read(tmp_path)
    expected = {name: reason for name, (_, reason) in files.items() if reason}
    assert reasons(found) == expected | {"locked.zip/a.txt": "password", "outer.zip/inner.zip": "nested_archive"}
    assert [text for text in found.texts if text] == ["Thick fog"]
    assert [note.code for note in found.sources[0].notes] == ["scanned_pages"]


def test_an_archive_reads_like_its_folder_even_with_names_in_gbk(tmp_path):
    names = ["农业新闻/粮食产量增加.txt", "经济新闻/市场价格稳定.txt"]
    placeholders = [str(number) * len(name.encode("gbk")) for number, name in enumerate(names)]
    data = zipped({**dict.fromkeys(placeholders, CHINESE), "__MACOSX/._a": "litter", "x/.DS_Store": "litter"})
    for name, placeholder in zip(names, placeholders, strict=True):
        data = data.replace(placeholder.encode(), name.encode("gbk"))
        write(tmp_path / "folder" / name, CHINESE)
    assert read(write(tmp_path / "a.zip", data)).documents == read(tmp_path / "folder").documents


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.ris",
            "TY  - JOUR\nTI  - Fog\nAB  - Thick fog\nat sea\nKW  - sea fog\nKW  - ships\nPY  - 2019///\nER  - \n",
        ),
        (
            "savedrecs.txt",
            "FN Web of Science\nVR 1.0\nPT J\nTI Fog\nDE sea fog; ships\nAB Thick fog\n   at sea\nPY 2019\nER\n\nEF",
        ),
        (
            "savedrecs.txt",
            "FN\tWeb of Science\nVR\t1.0\nPT\tJ\nTI\tFog\nDE\tsea fog; ships\nAB\tThick fog\nat sea\nPY\t2019\nER\t\n",
        ),
        ("savedrecs.txt", "PT\tAU\tTI\tDE\tAB\tPY\nJ\t\tFog\tsea fog; ships\tThick fog at sea\t2019\n"),
        (
            "CNKI.txt",
            "RT Journal Article\nSR 1\nT1 Fog\nYR 2019\nK1 sea fog\n ships\n\nAB Thick fog\nat sea\nDS CNKI\n",
        ),
    ],
)
def test_literature_exports(tmp_path, name, content):
    found = read(write(tmp_path / name, content))
    (document,) = found.documents
    assert (document.title, document.date, found.texts) == ("Fog", "2019", ["Fog\n\nThick fog at sea"])
    assert document.metadata["keywords"].replace("; ", ";") == "sea fog;ships"


def test_cnkis_xls_is_an_html_table(tmp_path):
    header = "<tr><td>Title-题名</td><td>Summary-摘要</td><td>PubTime-发表时间</td></tr>"
    row = f"<tr><td>粮食</td><td>{CHINESE}</td><td>2019-03-05 10:00</td></tr>"
    found = read(write(tmp_path / "CNKI.xls", f"<html><table>{header}{row}{header}{row}</table></html>"))
    assert [(document.title, document.date) for document in found.documents] == [("粮食", "2019-03-05T10:00:00")] * 2
    assert found.texts == [CHINESE] * 2


@pytest.mark.parametrize(
    "files",
    [
        {"a.dat": "2 0:2 2:1\n2 1:1 2:3\n", "vocab.txt": "the\nnew_york\nc++\n"},
        {"docword.a.txt": "2\n3\n4\n1 1 2\n1 3 1\n2 2 1\n2 3 3\n", "vocab.a.txt": "the\nnew_york\nc++\n"},
        {"a.dat": "2\nthe the c++\nnew_york c++ c++ c++\n"},
    ],
)
def test_ready_counts_are_taken_as_they_are(tmp_path, files):
    paths = [write(tmp_path / "counts" / name, content) for name, content in files.items()]
    for path in (paths[0], paths[0].parent, write(tmp_path / "a.zip", zipped(files))):
        corpus = corpus_of(path)
        assert corpus.vocabulary == ["c++", "the", "new_york"]
        assert corpus.passages.counts().toarray().tolist() == [[1, 2, 0], [3, 0, 1]]


@pytest.mark.parametrize("content", ["1 5:1\n", "1 0:1\n3 0:1\n", "1 0:99999999999999\n"])
def test_counts_that_do_not_fit_are_refused(tmp_path, content):
    write(tmp_path / "vocab.txt", "fog\n")
    with pytest.raises(InputError, match=r"line \d|larger than"):
        read(write(tmp_path / "a.dat", content))


RECORDS = [{"text": "fog"}, {"text": "sun"}]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "value", [RECORDS, ["fog", "sun"], {"n": 2, "data": {"items": RECORDS}}, dict(enumerate(RECORDS))]
)
def test_json_in_its_usual_shapes(tmp_path, value, indent):
    assert read(write(tmp_path / "a.json", json.dumps(value, indent=indent))).texts == ["fog", "sun"]


@pytest.mark.parametrize(("split", "texts"), [("paragraph", ["fog\nrain", "sun"]), ("line", ["fog", "rain", "sun"])])
def test_a_text_file_by_paragraph_or_line(tmp_path, split, texts):
    path = write(tmp_path / "a.md", "fog\r\nrain\r\n \r\n\r\nsun\r\n")
    assert read(path, split=split).texts == texts


def test_excels_unicode_text_is_a_table(tmp_path):
    assert read(write(tmp_path / "a.txt", "id\ttext\r\n1\tfog\r\n2\tsun\r\n", "utf-16")).texts == ["fog", "sun"]


@pytest.mark.skipif(not datasets.FOLDER, reason="needs TOPICSTUDIO_CORPORA")
def test_real_files(tmp_path):
    for name in ("formats", "bow"):
        with tarfile.open(Path(datasets.FOLDER, f"{name}.tar.xz")) as archive:
            archive.extractall(tmp_path, filter="data")
    found = read(tmp_path / "formats")
    assert sorted(code for code in reasons(found).values() if code != "empty") == [
        "encoding",
        "no_text_column",
    ]
    for name, records in (("CNKI", 410), ("savedrecs.txt", 17), ("tab_variant", 648)):
        assert sum(name in document.id for document in found.documents) == records
    by_language = {}
    for document, text in zip(found.documents, found.texts, strict=True):
        if "zip/UDHR" in document.id and text:
            by_language.setdefault(document.title.split("_")[1], set()).add(text[:9])
    assert {len(openings) for openings in by_language.values()} == {1}, "a text reads alike in every encoding"
    for name, tokens in (("ap", 435_838), ("kos", 467_714), ("reuters", 84_010)):
        assert len(corpus_of(tmp_path / "bow" / name).passages.words) == tokens
