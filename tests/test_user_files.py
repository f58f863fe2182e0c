"""One table, saved in the ways that people save it."""

import csv
import gzip
import io
import json
import tempfile
import zipfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from advtopics import InputError
from advtopics.documents.user_files import ReadOptions, read_documents

ROWS = [
    ["id", "answer", "kind"],
    ["1", 'Slow, "very" slow;\nbut the café is lovely', "NA"],
    ["2", "null", "007"],
    ["3", "", "nan"],
    ["4", "Great staff, fair prices, long queues", ""],
]
EXPECTED = [(text, label or None) for _, text, label in ROWS[1:]]
RECORDS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


def delimited(rows=ROWS, **options):
    buffer = io.StringIO()
    csv.writer(buffer, **options).writerows(rows)
    return buffer.getvalue().encode()


def workbook(*sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


SHAPES = ("columns", "index", "split", "records", "table")
TITLED = [["Survey of customers, spring", "", ""], ["", "", ""], *ROWS[:3], ["", "", ""], [], *ROWS[3:], []]
SAME = {
    "plain.csv": delimited(),
    "excel.CSV": b"\xef\xbb\xbf" + delimited(delimiter=";"),
    "hinted.csv": b"sep=;\r\n" + delimited(delimiter=";"),
    "titled.csv": delimited(TITLED),
    "short title.csv": b"Survey of customers\n\n" + delimited(delimiter=";"),
    "mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "indexed.csv": pd.DataFrame(RECORDS).to_csv().encode(),
    "padded.csv": delimited([[*row, "", ""] for row in ROWS]),
    "tabs.tsv": delimited(delimiter="\t"),
    "packed.csv.gz": gzip.compress(delimited()),
    "packed.zip": zipped(**{"a.csv": delimited(), "__MACOSX/._a.csv": b"\0"}),
    "book.xlsx": workbook(TITLED),
    "lines.jsonl": "\r\n\r\n".join(map(json.dumps, RECORDS)).encode(),
    "array.json": json.dumps(RECORDS, indent=1).encode(),
    "two titles.csv": delimited([["Report", "Spring"], ["Exported", "2024-01-02"], [], *ROWS]),
    "unnamed last.csv": delimited([[*ROWS[0], ""], *([*row, "ok"] for row in ROWS[1:])]),
    "qualtrics.csv": delimited([ROWS[0], ["Number", "How was it?", "Kind"], ['{"ImportId":"Q"}'] * 3, *ROWS[1:]]),
    "surveymonkey.xlsx": workbook([ROWS[0], ["", "Open-Ended Response", "Response"], *ROWS[1:]]),
    "excel text.txt": delimited(delimiter="\t"),
    "renamed.txt": delimited(),
    "double spaced.csv": delimited(lineterminator="\r\r\n"),
    "wrapped.json": json.dumps({"count": 4, "result": {"data": RECORDS}}, indent=1).encode(),
    "lists.json": json.dumps(pd.DataFrame(RECORDS).to_dict("list")).encode(),
    **{f"{shape}.json": pd.DataFrame(RECORDS).to_json(orient=shape).encode() for shape in SHAPES},
    "nested.jsonl": "\n".join(json.dumps({"kind": r["kind"], "body": r | {"kind": None}}) for r in RECORDS).encode(),
    "table.parquet": pd.DataFrame(RECORDS).to_parquet(),
}


def read(folder, name, content, **options):
    (folder / name).write_bytes(content)
    return [(d.text, d.label) for d in read_documents([folder / name], ReadOptions(**options))[0]]


@pytest.mark.parametrize("name", SAME)
def test_the_same_documents(tmp_path, name):
    assert read(tmp_path, name, SAME[name], label_column="kind") == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    content = delimited().decode().encode(encoding)
    with pytest.raises(InputError, match="--encoding"):
        read(tmp_path, "a.csv", content)
    assert read(tmp_path, "a.csv", content, label_column="kind", encoding=encoding) == EXPECTED


def test_one_column_keeps_its_commas_and_empty_answers(tmp_path):
    content = b'comment\nslow, cold, late\n\n"fine, thanks"\ngood food\nfast, warm, kind\n\n'
    texts = ["slow, cold, late", "", "fine, thanks", "good food", "fast, warm, kind"]
    assert [text for text, _ in read(tmp_path, "a.csv", content)] == texts


def test_one_column_of_lists_keeps_its_cells_whole(tmp_path):
    for content in (b"keywords\nsoup; noise; staff\nbed; view; price\n", b"keywords\nsoup;noise\nbed;view\n"):
        assert [text for text, _ in read(tmp_path, "a.csv", content)] == content.decode().split("\n")[1:-1]


def test_a_question_is_a_header_over_answers(tmp_path):
    assert len(read(tmp_path, "a.csv", b"What did you think of it?\nthe soup was cold\nfine\n")) == 2


def test_a_workbooks_escaped_line_break_is_one(tmp_path):
    assert read(tmp_path, "a.xlsx", workbook([["text"], ["one_x000D_\ntwo"]])) == [("one\r\ntwo", None)]


def test_one_column_is_read_from_all_the_files(tmp_path):
    contents = {"jan.csv": "note,reply\ncold soup,\n", "feb.csv": "reply,note\nwe are very sorry about that,late\n"}
    contents["other.csv"] = "body\nslow\n"
    jan, feb, other = (tmp_path / name for name, text in contents.items() if (tmp_path / name).write_text(text))
    assert [document.text for document in read_documents([feb, jan], ReadOptions())[0]] == ["late", "cold soup"]
    with pytest.raises(InputError, match="do not agree on a text column"):
        read_documents([jan, other], ReadOptions())


def test_too_much_text_is_refused_before_it_is_all_read(tmp_path, monkeypatch):
    monkeypatch.setattr("advtopics.documents.document.MAX_DOCUMENTS", 1000)
    with pytest.raises(InputError, match="too much text"):
        read(tmp_path, "a.txt", b"soup\n" * 50_000 + b"\xff")


def test_plain_tsv_has_no_quoting(tmp_path):
    assert len(read(tmp_path, "a.tsv", b'n\ttext\n1\t"Lovely\n2\tcold\n3\t15"\n4\tslow\n')) == 4
    assert read(tmp_path, "a.tsv", b'n\ttext\n1\t"Wow" she said\n2\tso good\n') == [
        ('"Wow" she said', None),
        ("so good", None),
    ]


def test_a_document_a_line_and_a_folder(tmp_path):
    assert read(tmp_path, "a.txt", "\ufeffone\r\n\r\ntwo\u2028more\r\n".encode()) == [
        ("one", None),
        ("", None),
        ("two\u2028more", None),
    ]
    for name in ("b/2.txt", "a/1.md", ".DS_Store"):
        (tmp_path / "folder" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "folder" / name).write_text(f"in\n{name}")
    documents, _ = read_documents([tmp_path / "folder"], ReadOptions(label_column="folder"))
    assert [document[:2] for document in documents] == [("in\na/1.md", "a"), ("in\nb/2.txt", "b")]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", delimited(), {"text_columns": ["txt"]}, 'no column "txt". Its columns are: id, answer, kind'),
        ("a.csv", b"likes,dislikes\nthe good food,the long wait\n", {}, "no obvious text column.*likes, dislikes"),
        ("a.csv", b"text,text\na,b\n", {"text_columns": ["text"]}, "2 columns named"),
        ("a.csv", delimited(ROWS[4:] * 3), {}, "no header row"),
        ("a.csv", b"id,text\n1,good food\n2,slow, cold\n3,fine\n", {}, "record 2 has more"),
        ("a.csv", b'id,text\n1,"never closed\n2,fine\n', {}, "quotation mark"),
        ("a.csv", b"", {}, "is empty"),
        ("a.csv", b"id,text\n", {}, "no documents"),
        ("a.csv.gz", gzip.compress(delimited())[:-20], {}, "truncated"),
        ("a.xlsx", workbook(ROWS, ROWS), {}, "several sheets"),
        ("a.xlsx", b"id,text", {}, "not what its name says"),
        ("a.jsonl", b'{"text": "a"}\n{"text": ', {}, "line 2 is not JSON"),
        ("a.parquet", b"PAR1", {}, "not a Parquet"),
        ("a.csv", b"0,Great phone\n1,slow and cold soup\n2,fine\n", {}, "no header row"),
        ("a.csv", b"bad,Awful\ngood,warm soup\nbad,cold soup\nbad,slow\n", {}, "no header row"),
        ("a.csv", b"Why is it cold?\nWhere is my soup?\nIs it late?\n", {}, "no header row"),
        ("a.csv", b"id,Q1\nNumber,How was it\n1,slow\n2,cold\n3,fine\n", {}, "several rows that look like its header"),
        ("a.csv", b'id,text\n1,fine\n2,"Lovely\n3,cold\n4,15"\n5,slow\n', {}, "line 3: a quotation mark"),
        ("a.csv", b'id,text\n1,fine\n2,"Lovely\n3,cold\n4,slow\n', {}, "line 3: a quotation mark"),
        ("a.json", b'{"a": [{"text": "x"}], "b": [{"text": "y"}, {}]}', {}, "not clear where its documents are"),
        ("a.json", b'[["id", "text"], [1, "cold soup"]]', {}, "record 2 is not"),
        ("a.jsonl", b'{"text": [{"a": 1}]}', {}, "is a list, an object or bytes"),
        ("a.jsonl", b'{"id": ' + b"1" * 5000 + b"}", {}, "too many digits"),
        ("a.json", b"[" * 100_000, {}, "nested too deeply"),
        ("a.txt", b'{"text": "a"}\n{"text": "b"}\n', {}, "Name it .jsonl"),
        ("a.txt.gz", gzip.compress(b"a " * 5_000_001), {}, "line 1 is too long; the limit is 10,000,000"),
        ("a.docx", b"", {}, "cannot read this kind"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(tmp_path, name, content, options, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, name, content, **options)


@given(
    st.lists(st.text("ab ,;\t|\"'\né", min_size=1).filter(str.strip), min_size=1, max_size=8), st.sampled_from(",;\t")
)
def test_any_text_survives_any_delimiter(texts, delimiter):
    content = delimited([("id", "text"), *enumerate(texts)], delimiter=delimiter)
    with tempfile.TemporaryDirectory() as folder:
        assert read(Path(folder), "a.csv", content, text_columns=["text"]) == [(text.strip(), None) for text in texts]


@pytest.mark.parametrize("odd", ["#DIV/0!", "inf", "about 3"])
def test_an_odd_value_in_the_first_record_is_no_heading(tmp_path, odd):
    texts = [f"review number {word} of several" for word in ("one", "two", "three", "four", "five")]
    content = delimited([("id", "stars", "text"), *((n, n or odd, text) for n, text in enumerate(texts))])
    assert read(tmp_path, "a.csv", content) == [(text, None) for text in texts]
