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


def test_plain_tsv_has_no_quoting(tmp_path):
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
        ("a.csv", delimited(), {"text_column": "txt"}, 'no column "txt". Its columns are: id, answer, kind'),
        ("a.csv", b"likes,dislikes\nthe good food,the long wait\n", {}, "no obvious text column.*likes, dislikes"),
        ("a.csv", b"text,text\na,b\n", {"text_column": "text"}, "2 columns named"),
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
        ("a.docx", b"", {}, "cannot read this kind"),
    ],
    ids=range(14),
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
        assert read(Path(folder), "a.csv", content, text_column="text") == [(text.strip(), None) for text in texts]
