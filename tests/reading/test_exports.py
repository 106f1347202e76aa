"""Exports of the same kinds as in `cases`, with other names, languages and layouts. All are model-written."""

import gzip
import io
import json
import lzma
import tarfile
import zipfile
from email.message import EmailMessage

import pytest
import xlsxwriter
from fpdf import FPDF

from tests.reading.test_reading import write
from topicstudio.messages import InputError
from topicstudio.reading import archives
from topicstudio.reading.collect import read_collection
from topicstudio.reading.options import ReadingOptions, Roles
from topicstudio.reading.texts import compose_texts
from topicstudio.steps import finish

A, B, C, D = TEXTS = [
    "the ferry left late in fog",
    "roses need pruning in spring",
    "the tram was full again",
    "snow shut the pass",
]


class Read:
    def __init__(self, path, **options):
        collection = finish(read_collection([path], ReadingOptions(**options)))
        self.documents = collection.documents
        self.texts = compose_texts(self.documents, collection.stored_texts, {})
        self.source = self.documents.sources[0]
        self.notes = {note.code for note in self.source.notes}
        self.dates = list(self.documents.dates)


def lines(template):
    return "".join(template.format(n=n, text=text) + "\n" for n, text in enumerate(TEXTS, 1))


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        (
            "monkey.csv",
            "Respondent ID,Start Date,Which do you use?,,What went wrong?\n,,Bus,Rail,Open-Ended Response\n"
            + lines("10{n},03/1{n}/2020 02:15:00 PM,Bus,,{text}"),
            "What went wrong?",
        ),
        (
            "ticks.csv",
            "Wahl,Antwort\n" + lines('"option {n} is good, the buses are too slow, the fares are too high",{text}'),
            "Antwort",
        ),
        (
            "scholar.csv",
            "Authors,Title\n" + lines('"Aa{n}, Bb C; Dd{n}, Ee F; Gg{n}, Hh; Ii{n} Jj Kk Ll{n}",{text}'),
            "Title",
        ),
        ("two.csv", "id,text\n" + f"1,{A}\n2,{B}\ntext,id\n{C},3\n{D},4\n", "text"),
        ("lines.txt", lines("kind{n}\t{text}"), "text"),
        ("fast.txt", lines("__label__x __label__y{n} {text}"), "text"),
        (
            "split.json",
            json.dumps({"columns": ["n", "said"], "index": [0, 1, 2, 3], "data": list(enumerate(TEXTS))}),
            "said",
        ),
        ("lists.json", json.dumps({"n": [1, 2, 3, 4], "said": TEXTS}), "said"),
        ("index.json", json.dumps({str(n): {"said": text, "n": n} for n, text in enumerate(TEXTS)}), "said"),
        ("by_id.json", json.dumps({f"d{n}": text for n, text in enumerate(TEXTS)}), "text"),
        ("by_label.json", json.dumps({"sea": TEXTS[:1], "land": TEXTS[1:]}), "text"),
        ("rows.json", json.dumps([["id", "text"], *enumerate(TEXTS)]), "text"),
        (
            "pages.json",
            json.dumps([{"next": "x", "items": [{"body": t} for t in half]} for half in (TEXTS[:2], TEXTS[2:])]),
            "body",
        ),
        (
            "listing.json",
            json.dumps({"data": {"children": [{"kind": "t1", "data": {"body": t}} for t in TEXTS]}}),
            "data.body",
        ),
        (
            "own.jsonl",
            "".join(json.dumps({"said": t, "awards": [{"about": "a fine prize"}]}) + "\n" for t in TEXTS),
            "said",
        ),
        ("rows.xml", "<posts>" + lines('<row Id="{n}" Body="{text}"/>') + "</posts>", "Body"),
        ("docs.xml", lines("<doc><no>{n}</no><said><p>{text}</p></said></doc>"), "said"),
        (
            "feed.atom",
            '<feed xmlns="urn:a"><title>T</title>'
            + lines("<entry><id>{n}</id><summary>{text}</summary></entry>")
            + "</feed>",
            "summary",
        ),
    ],
)
def test_the_rows_and_the_text_column_are_found(tmp_path, name, content, column):
    found = Read(write(tmp_path / name, content))
    assert found.texts == TEXTS
    assert found.source.roles.text == (column,)


@pytest.mark.parametrize(
    ("name", "record"),
    [
        ("a.ris", "Record #{n} of 4\nProvider: X\n\nTY  -  JOUR\nTI  -  T{n}\nPY  -  201{n}\nAB  -  {text}\nER  -\n"),
        ("a.bib", '@article{{same,\n title = {{{{T{n}}}}},\n date = {{201{n}-03}},\n abstract = "{text}"\n}}'),
        ("a.txt", "【篇名】T{n}\n【发表时间】201{n}-01-02\n【摘要】{text}\n"),
        ("a.txt", "Title: T{n}\nYear: 201{n}\nAbstract: {text}\n"),
        (
            "a.txt",
            "T{n}\n120 words\n5 March 201{n}\nThe Courier\nCOUR\nEnglish\n(c) The Courier\n\n"
            "{text}\n\nDocument COUR00002019030{n}ef350001r\n",
        ),
    ],
)
def test_records_in_one_file_are_told_apart(tmp_path, name, record):
    found = Read(write(tmp_path / name, lines(record)))
    assert found.texts == [f"T{n}\n\n{text}" for n, text in enumerate(TEXTS, 1)]
    assert [date[:4] for date in found.dates] == ["2011", "2012", "2013", "2014"]


@pytest.mark.parametrize(
    "content",
    [
        "Interviewer: how was it\nGuest: fine\n" * 3,
        "From: a@b.org\nSubject: fog\n\nThe ferry was late.\n",
        "\tAn indented paragraph.\n" * 5,
        "We met at 10:30 and left at 11:45.\nThe score was 3:10 by 12:15.\nIt rained.\n",
    ],
)
def test_ordinary_texts_are_left_as_they_are(tmp_path, content):
    assert Read(write(tmp_path / "a.txt", content)).texts == [content]


def test_a_header_of_statements_is_known_by_the_repeated_answers_below_it(tmp_path):
    content = "I like the line very much.,Tell us all about your last trip.\n" + lines("Agree,{text}")
    assert Read(write(tmp_path / "a.csv", content)).texts == TEXTS


def test_a_surveys_column_is_known_by_its_code_and_by_its_question(tmp_path):
    path = write(
        tmp_path / "a.csv", "Day,Score,Q7,Q8\nDay,Your score,Why?,And then?\n" + lines("2020-01-0{n},{n},x,{text}")
    )
    assert [Read(path, roles=Roles((name,))).source.roles.text for name in ("q7", "Why?")] == [("Q7: Why?",)] * 2


@pytest.mark.parametrize(("name", "separator"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_stray_quotation_marks_merge_no_rows(tmp_path, name, separator):
    texts = ['"Great phone', "it broke", 'the screen is 6"', "fine"]
    found = Read(
        write(tmp_path / name, "".join(f"{n}{separator}{text}\n" for n, text in [("id", "text"), *enumerate(texts)]))
    )
    assert (found.texts, found.notes) == (texts, {"stray_quotes"})


def test_a_cell_of_several_lines_stays_one(tmp_path):
    found = Read(write(tmp_path / "a.csv", 'id,text\n1,"Hello\nThanks, Ann"\n2,"Hi\nThanks,Bo"\n'))
    assert (found.texts, found.notes) == (["Hello\nThanks, Ann", "Hi\nThanks,Bo"], {"joined_lines"})


def test_a_hidden_sheet_is_left_out_with_a_note(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["text", *TEXTS])
        hidden = book.add_worksheet("lookup")
        hidden.write_column(0, 0, ["text", "an old draft"])
        hidden.hide()
    found = Read(tmp_path / "a.xlsx")
    assert (found.texts, found.notes) == (TEXTS, {"hidden_sheet"})


@pytest.mark.parametrize(
    ("header", "cells", "date"),
    [
        ("x", "201{n}", "2011"),
        ("wann", "{n}. Mai 2020", "2020-05-01"),
        ("x", "160000000{n}", "2020-09-13T12:26:41"),
        ("birthday,x", "198{n}-01-01,2020/1/{n}", "2020-01-01"),
        ("时间,x", "8{n}秒,2020年1月{n}日", "2020-01-01"),
        ("zip", "4400{n}", ""),
        ("price", "201{n}.5", ""),
        ("version", "1.2.1{n}", ""),
        ("user_id", "160000000{n}", ""),
    ],
)
def test_dates_are_found_by_their_content_and_other_numbers_are_not(tmp_path, header, cells, date):
    assert Read(write(tmp_path / "a.csv", f"text,{header}\n" + lines("{text}," + cells))).dates[0] == date


def test_a_date_in_a_files_name_is_a_column(tmp_path):
    for name in ("1790-a.txt", "2019-03-05 b.txt", "c.txt"):
        write(tmp_path / "in" / name, A)
    column = Read(tmp_path / "in").documents.columns["date"]
    assert (column.type, list(column.dates)) == ("date", ["1790", "2019-03-05", ""])


@pytest.mark.parametrize(
    ("content", "split"),
    [
        (lines("{text}.") * 2, "line"),
        (lines("{text}.\nAnd more.\n") * 2, "paragraph"),
        (lines("{text}\n\nmore\n-----") * 2, "divider"),
        ("a line of a book that is wrapped at about the same width as\n" * 30, None),
    ],
)
def test_a_lone_file_that_seems_to_hold_many_records_says_so(tmp_path, content, split):
    path = write(tmp_path / "a.txt", content)
    assert [note.values for note in Read(path).source.notes] == [{"count": 8, "split": split}] * bool(split)
    assert len(Read(path, split=split or "file").texts) == (8 if split else 1)


def test_the_user_can_overrule_what_a_file_was_taken_for(tmp_path):
    content = lines("kind{n}\t{text}")
    path = write(tmp_path / "a.txt", content)
    assert [Read(path, read_as=kind).texts for kind in ("text", "table", "rows")] == [[content], TEXTS[1:], TEXTS]


@pytest.mark.parametrize(
    "content",
    [
        "WEBVTT\n\nNOTE by a program\n\n" + lines("c-{n}\n00:0{n}.000 --> 00:0{n}.900\n<v Ann>{text}</v>\n"),
        lines("{n}\n00:00:0{n},000 --> 00:00:0{n},900\nAnn Lee: <i>{text}</i> [Music]\n"),
        lines("Ann Lee   0:0{n}\n{text}\n"),
        lines("[Ann Lee] 10:01:0{n}\n{text}\n"),
        lines("张三(00:01:0{n}): {text}"),
        lines("[00:01:0{n}] Speaker 1: {text}"),
    ],
)
def test_only_the_spoken_words_of_a_transcript_are_kept(tmp_path, content):
    assert Read(write(tmp_path / "a.txt", content)).texts == ["\n".join(TEXTS)]


def test_a_mail_is_decoded_whatever_its_name_and_its_parts(tmp_path):
    mail = EmailMessage()
    mail["From"], mail["Subject"], mail["Date"] = "a@example.org", "港口", "Sat, 05 Mar 2016 10:20:00 +0800"
    mail.set_content("<p>朱镕基谈渔业</p><style>p {}</style>", subtype="html", charset="gb18030", cte="base64")
    mail.add_attachment(b"secret words", "application", "pdf", filename="a.pdf")
    (tmp_path / "17").write_bytes(bytes(mail).replace(b"gb18030", b"gb2312"))
    found = Read(tmp_path / "17")
    assert found.texts[0].endswith("\n\n朱镕基谈渔业")
    assert (found.documents.titles, found.dates, found.notes) == (["港口"], ["2016-03-05T10:20:00"], {"attachments"})


def packed(path, members):
    with zipfile.ZipFile(path, "w") as package:
        for name, content in members.items():
            package.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "space",
    [
        "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
        "http://purl.oclc.org/ooxml/wordprocessingml/main",
    ],
)
def test_words_nested_runs_are_read_once(tmp_path, space):
    def run(text):
        return f'<r><t xml:space="preserve">{text}</t></r>'

    body = (
        f"<p><hyperlink><ins>{run('new ')}</ins></hyperlink><del><r><delText>old</delText></r></del>"
        f"<sdt><sdtContent><sdt><sdtContent><ins>{run('inner ')}</ins></sdtContent></sdt></sdtContent></sdt>"
        f"<sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent>{run('Click here')}</sdtContent></sdt>"
        f"<r><ruby><rt>{run('かん')}</rt><rubyBase>{run('漢')}</rubyBase></ruby></r></p>"
    )
    members = {
        "_rels/.rels": '<Relationships><Relationship Type="x/officeDocument" Target="word/document.xml"/>'
        "</Relationships>",
        "word/document.xml": f'<document xmlns="{space}"><body>{body}</body></document>',
    }
    assert Read(packed(tmp_path / "a.docx", members)).texts == ["new inner 漢"]


def test_rtf_and_opendocument_are_read(tmp_path):
    assert Read(write(tmp_path / "a.doc", r"{\rtf1\ansi caf\'e9 {\b fog}\par sun}")).texts == ["café fog\nsun"]
    space = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<o:document-content xmlns:o="{space}:office:1.0" xmlns:t="{space}:text:1.0"><o:body><o:text>'
        f"<t:p>{A}</t:p><t:list><t:list-item><t:p>{B}</t:p></t:list-item></t:list>"
        "</o:text></o:body></o:document-content>"
    )
    members = {"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content}
    assert Read(packed(tmp_path / "a.odt", members)).texts == [f"{A}\n{B}"]


def pdf_of(path, pages):
    document = FPDF()
    document.set_font("helvetica")
    for page in pages:
        document.add_page()
        document.multi_cell(0, 8, page)
    document.output(path)
    return path


def test_a_pdf_keeps_the_hyphen_of_a_compound_and_loses_its_running_heads(tmp_path):
    pages = [
        f"Journal of Fog, page {n}\n{text} as a well-\nknown migra-\ntion {text[:7]} showed\n{n}"
        for n, text in enumerate(TEXTS)
    ]
    text = Read(pdf_of(tmp_path / "a.pdf", pages)).texts[0]
    assert (text.count("well-known migration"), "Journal" in text) == (4, False)


@pytest.mark.parametrize("pages", [1, 4])
def test_a_pdf_with_only_a_stamp_needs_ocr(tmp_path, pages):
    with pytest.raises(InputError, match="OCR"):
        Read(
            pdf_of(tmp_path / "a.pdf", ["This content downloaded from 192.0.2.1\nAll use subject to the terms"] * pages)
        )


@pytest.mark.parametrize("suffix", [".tar", ".tar.gz", ".tar.xz"])
def test_a_tar_archive_is_a_folder_without_its_links(tmp_path, suffix):
    with tarfile.open(tmp_path / f"a{suffix}", f"w:{suffix[5:]}") as archive:
        for name, text in (("sea/1.txt", A), ("../land/2.txt", B)):
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
        link = tarfile.TarInfo("sea/3.txt")
        link.type, link.linkname = tarfile.SYMTYPE, "1.txt"
        archive.addfile(link)
    assert sorted(Read(tmp_path / f"a{suffix}").texts) == sorted([A, B])


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".xz", lzma)])
def test_a_compressed_file_is_read_within_the_limit(tmp_path, monkeypatch, suffix, module):
    path = tmp_path / f"a.csv{suffix}"
    path.write_bytes(module.compress(("text\n" + lines("{text}") * 100).encode()))
    monkeypatch.setattr(archives, "TRUSTED_BYTES", 100)
    assert Read(path).texts == TEXTS * 100
    monkeypatch.setattr(archives, "MAX_GIGABYTES", 1e-6)
    with pytest.raises(InputError, match="larger than"):
        Read(path)


def test_xml_loads_no_other_file_and_expands_no_bomb(tmp_path):
    other = write(tmp_path / "other.txt", "private")
    entities = f'<!ENTITY x SYSTEM "{other.as_uri()}"><!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">'
    found = Read(write(tmp_path / "a.xml", f"<!DOCTYPE d [{entities}]><d><p>fog &x; &a; &b; R&D &eacute;</p></d>"))
    assert found.texts == ["fog &x; ha &b; R&D é"]


@pytest.mark.parametrize(
    ("name", "remedy"), [("a.jpg", "OCR"), ("a.mp3", "transcribed"), ("a.rar", "unpack"), ("a.rds", "CSV")]
)
def test_an_unreadable_format_is_refused_with_its_own_remedy(tmp_path, name, remedy):
    with pytest.raises(InputError, match=f"{name}.*{remedy}"):
        Read(write(tmp_path / name, "x"))
