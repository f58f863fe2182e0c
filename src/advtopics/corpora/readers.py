"""One streaming reader for each upstream format. Each takes the folder that holds the corpus's files."""

import csv
import gzip
import html
import io
import json
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

import numpy as np
from scipy import sparse

from advtopics.corpora import wikipedia
from advtopics.documents.document import Document
from advtopics.errors import InputError
from advtopics.files import reading

HUFFPOST_CLASSES = frozenset(
    {"POLITICS", "WELLNESS", "ENTERTAINMENT", "TRAVEL", "STYLE & BEAUTY", "PARENTING", "HEALTHY LIVING"}
    | {"QUEER VOICES", "FOOD & DRINK", "BUSINESS", "COMEDY"}
)
HUFFPOST_LAST_DAY = "2018-05-26"  # the end of the release that TIGAN used
SUBJECT = re.compile(r"^Subject:(?:\s*Re:)*(.*)", re.MULTILINE | re.IGNORECASE)
# Headers quoted in a body name the group too, and attribution lines name posters and nothing else.
QUOTED_HEADER = re.compile(r"[\s>|:]*(?:newsgroups|followup-to|xref|archive-name|[\w-]+-archive-name|path):", re.I)
ATTRIBUTION = re.compile(r"[\s>|:]*In article\b")
GROUP_NAME = re.compile(r"(?:alt|comp|misc|rec|sci|soc|talk)\.[a-z]")
SIGNATURE_LINES = 10


class Bags(NamedTuple):
    """A corpus published as word counts alone."""

    counts: sparse.csr_array  # the chosen documents only
    words: list[str]
    size: int  # of the whole source, in the unit of its manifest's ``size``


# Given the number of documents in a source, returns the sorted numbers of those to keep.
Chooser = Callable[[int], np.ndarray]


def _members(path: Path) -> Iterator[tuple[PurePosixPath, IO[bytes]]]:
    with reading(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            name = PurePosixPath(member.name)
            if member.isfile() and not name.name.startswith(".") and (file := archive.extractfile(member)):
                yield name, file


def clean_post(message: str) -> str:
    """A Usenet post's subject and body, without headers, attribution lines, addresses, group names or signature."""
    header, _, body = message.replace("\r\n", "\n").partition("\n\n")
    lines = body.rstrip().split("\n")
    for number in range(max(len(lines) - SIGNATURE_LINES, 1), len(lines)):
        if lines[number].startswith("--") and not lines[number].strip("- "):
            del lines[number:]
            break
    kept = SUBJECT.findall(header)[:1] + [
        line
        for line in lines
        if not (line.rstrip().endswith(("writes:", "wrote:")) or ATTRIBUTION.match(line) or QUOTED_HEADER.match(line))
    ]
    words = " ".join(kept).split()
    return " ".join(word for word in words if "@" not in word and not ("." in word and GROUP_NAME.search(word)))


def read_newsgroups(folder: Path) -> Iterator[Document]:
    for name, file in _members(folder / "20news-bydate.tar.gz"):
        split, group, _ = name.parts[-3:]
        yield Document(clean_post(file.read().decode("latin-1")), group, held_out=split.endswith("test"))


def _clean_agnews(text: str) -> str:
    # A line break is a bare backslash, and entities have lost their ampersand.
    text = re.sub(r" ?(?<!&)\b(quot|amp|lt|gt|nbsp);| ?(?<!&)(#\d+);", r"&\1\2;", text.replace("\\", " "))
    return re.sub(r"</?[A-Za-z][^<>]*>", " ", html.unescape(text.replace("&quot;", ' " ')))


def _clean_yahoo(text: str) -> str:
    return text.replace("\\n", " ").replace("<br />", " ")


def _read_zhang(folder: Path, archive: str, clean: Callable[[str], str] = str) -> Iterator[Document]:
    """The CSV archives of Zhang et al. (2015): a class number, then text fields."""
    for name, file in _members(folder / archive):
        if name.name in ("train.csv", "test.csv"):
            for label, *fields in csv.reader(io.TextIOWrapper(file, "utf-8", newline="")):
                yield Document(clean(" ".join(fields)).strip(), label, held_out=name.stem == "test")


def read_agnews(folder: Path) -> Iterator[Document]:
    return _read_zhang(folder, "ag_news_csv.tar.gz", _clean_agnews)


def read_dbpedia(folder: Path) -> Iterator[Document]:
    return _read_zhang(folder, "dbpedia_csv.tar.gz")


def read_yahoo(folder: Path) -> Iterator[Document]:
    return _read_zhang(folder, "yahoo_answers_csv.tar.gz", _clean_yahoo)


def read_stackoverflow(folder: Path) -> Iterator[Document]:
    titles, labels = ((folder / f"{part}_StackOverflow.txt").read_bytes().splitlines() for part in ("title", "label"))
    if len(titles) != len(labels):
        raise InputError(f"{folder} holds {len(titles)} titles but {len(labels)} labels: one file is truncated.")
    for title, label in zip(titles, labels, strict=True):
        yield Document(title.decode(), label.decode().strip())


def read_huffpost(folder: Path) -> Iterator[Document]:
    """Headlines alone. Records outside TIGAN's eleven classes and years have no label, and are only counted."""
    with reading(folder / "news-category-dataset.zip") as stream, zipfile.ZipFile(stream) as archive:
        for line in archive.open(max(name for name in archive.namelist() if name.endswith(".json"))):
            record = json.loads(line)
            used = record["category"] in HUFFPOST_CLASSES and record["date"] <= HUFFPOST_LAST_DAY
            yield Document(record["headline"], record["category"] if used else None)


def read_gigaword(folder: Path) -> Iterator[Document]:
    for name, file in _members(folder / "summary.tar.gz"):
        if name.name in ("train.article.txt.gz", "valid.article.filter.txt") or name.match("Giga/input.txt"):
            for line in gzip.GzipFile(fileobj=file) if name.suffix == ".gz" else file:
                yield Document(re.sub(r"<unk>|\bUNK\b|-[lr][rcs]b-", " ", line.decode()).strip())


def read_demo(folder: Path) -> Iterator[Document]:
    """Paragraphs labelled by article; every fourth is held out."""
    for title, paragraphs in wikipedia.demo_paragraphs(folder / wikipedia.DEMO_FILE):
        for number, paragraph in enumerate(paragraphs):
            yield Document(paragraph, title, held_out=number % 4 == 3)


def read_nyt(folder: Path, choose: Chooser) -> Bags:
    """UCI's format: three header lines, then ``document word count`` counted from 1. Names (``zzz_``) are left out."""
    from pyarrow import csv as arrow_csv

    path = folder / "docword.nytimes.txt.gz"
    words = (folder / "vocab.nytimes.txt").read_text("utf-8").splitlines()
    with reading(path) as file:
        n_documents, n_words, n_entries = (int(file.readline()) for _ in range(3))
        if n_words != len(words):
            raise InputError(f"{path} is for {n_words} words, but its vocabulary file has {len(words)}.")
        chosen = choose(n_documents)
        row = np.full(n_documents + 1, -1, np.int32)
        row[chosen + 1] = np.arange(len(chosen))
        parts, n_read = [], 0
        names = arrow_csv.ReadOptions(column_names=["document", "word", "count"])
        for block in arrow_csv.open_csv(file, names, arrow_csv.ParseOptions(delimiter=" ")):
            document, word, count = (column.to_numpy() for column in block.columns)
            parts.append(np.array([row[document], word - 1, count], np.int32)[:, row[document] >= 0])
            n_read += len(document)
    if n_read != n_entries:
        raise InputError(f"{path} promises {n_entries} entries but holds {n_read}: it is truncated.")
    rows, columns, values = np.concatenate(parts, axis=1)
    counts = sparse.csr_array((values, (rows, columns)), shape=(len(chosen), n_words))
    return Bags(counts, ["" if word.startswith("zzz_") else word for word in words], n_entries)


def read_grolier(folder: Path, choose: Chooser) -> Bags:
    """Roweis' MATLAB file, in either orientation. Its empty documents are left out before sampling."""
    from scipy.io import loadmat

    content = loadmat(folder / "grolier15276.mat", squeeze_me=True, spmatrix=False)
    words = [str(word) for word in content["words"]]
    counts = content["grolier"]
    counts = sparse.csr_array(counts.T if counts.shape[0] == len(words) else counts, dtype=np.int32)
    filled = np.flatnonzero(np.diff(counts.indptr))
    return Bags(counts[filled[choose(len(filled))]], words, counts.shape[0])


TEXT_READERS: dict[str, Callable[[Path], Iterator[Document]]] = {
    "demo": read_demo,
    "20ng": read_newsgroups,
    "agnews": read_agnews,
    "dbpedia": read_dbpedia,
    "yahoo": read_yahoo,
    "stackoverflow": read_stackoverflow,
    "huffpost": read_huffpost,
    "gigaword": read_gigaword,
}
BAG_READERS: dict[str, Callable[[Path, Chooser], Bags]] = {"nyt": read_nyt, "grolier": read_grolier}
