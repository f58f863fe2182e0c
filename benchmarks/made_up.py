"""A mirror of made-up files with the formats and sizes of the upstream corpora. The words mean nothing."""

import gzip
import io
import json
import tarfile
import zipfile
from itertools import product

import numpy as np
import pyarrow
from pyarrow import compute, csv
from scipy import sparse
from scipy.io import savemat

from advtopics.corpora.manifest import manifests
from advtopics.corpora.readers import HUFFPOST_CLASSES

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aiou"]
STOP_WORDS = ["the", "of", "and", "to", "in", "is", "for", "that", "with", "on"]
STOP_SHARE, N_WORDS, BLOCK = 0.45, 700_000, 50_000


class Language:
    """Words with Zipf's frequencies. Each corpus's seed words are among the common ones."""

    def __init__(self):
        seeds = sorted({word for m in manifests().values() for entry in m.seed_words for word in entry.split()})
        made = ("".join(parts) for n in (2, 3, 4) for parts in product(SYLLABLES, repeat=n))
        self.words = [*seeds, *(next(made) for _ in range(N_WORDS - len(seeds)))]
        self.array, self.random = pyarrow.array(self.words + STOP_WORDS), np.random.default_rng(0)

    def draw(self, n_words, size):
        shares = 1 / (np.arange(n_words) + 30) ** 1.15
        return np.searchsorted(np.cumsum(shares / shares.sum())[:-1], self.random.random(size))

    def lengths(self, n_documents, mean):
        return 1 + self.random.gamma(2, (mean - 0.5) / 2, n_documents).astype(int)

    def texts(self, n_documents, mean_length):
        for first in range(0, n_documents, BLOCK):
            starts = np.append(0, self.lengths(min(BLOCK, n_documents - first), mean_length).cumsum())
            stop_words = N_WORDS + self.random.integers(len(STOP_WORDS), size=starts[-1])
            ids = np.where(self.random.random(starts[-1]) < STOP_SHARE, stop_words, self.draw(N_WORDS, starts[-1]))
            yield from compute.binary_join(pyarrow.ListArray.from_arrays(starts, self.array.take(ids)), " ").to_pylist()

    def counts(self, n_documents, n_words, mean_length):
        starts = np.append(0, self.lengths(n_documents, mean_length).cumsum())
        entries = np.ones(starts[-1], np.int32), self.draw(n_words, starts[-1]), starts
        counts = sparse.csr_array(entries, shape=(n_documents, n_words))
        counts.sum_duplicates()
        return counts


def lines(texts):
    return b"".join(f"{text}\n".encode() for text in texts)


def write_tar(path, members):
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, content in members:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def write_zhang(language, path, n_classes, sizes, length):
    def rows(size):
        return lines(f'"{1 + n % n_classes}","","{text}"' for n, text in enumerate(language.texts(size, length)))

    write_tar(path, ((f"csv/{name}.csv", rows(size)) for name, size in zip(("train", "test"), sizes, strict=True)))


def write_nyt(language, folder, n_documents, n_words=102_660):
    blocks = [language.counts(min(BLOCK, n_documents - n), n_words, 272) for n in range(0, n_documents, BLOCK)]
    counts = sparse.vstack(blocks).tocoo()
    with gzip.open(folder / "docword.nytimes.txt.gz", "wb", compresslevel=1) as file:
        file.write(lines([n_documents, n_words, counts.nnz]))
        table = pyarrow.table([counts.row + 1, counts.col + 1, counts.data], ["document", "word", "count"])
        csv.write_csv(table, file, csv.WriteOptions(include_header=False, delimiter=" "))
    named = (word if n < n_words - 58_218 else f"zzz_{word}" for n, word in enumerate(language.words[:n_words]))
    (folder / "vocab.nytimes.txt").write_bytes(lines(named))


def write_mirror(mirror, scale=1.0):
    """``scale`` multiplies each corpus's number of documents. Wikipedia is small whatever it is."""
    language = Language()

    def folder(name):
        (mirror / "corpora" / name).mkdir(parents=True, exist_ok=True)
        return mirror / "corpora" / name

    def scaled(size):
        return max(600, round(scale * size))

    write_nyt(language, folder("nyt"), scaled(300_000))
    write_zhang(language, folder("yahoo") / "yahoo_answers_csv.tar.gz", 10, [scaled(1_400_000), scaled(60_000)], 92)
    write_zhang(language, folder("dbpedia") / "dbpedia_csv.tar.gz", 14, [scaled(560_000), scaled(70_000)], 50)
    write_zhang(language, folder("agnews") / "ag_news_csv.tar.gz", 4, [scaled(120_000), scaled(7600)], 38)

    sizes = {"train/train.article.txt.gz": 3_803_957, "train/valid.article.filter.txt": 189_651, "Giga/input.txt": 1951}
    parts = ((f"sumdata/{name}", lines(language.texts(scaled(size), 31))) for name, size in sizes.items())
    packed = ((name, gzip.compress(text, 1) if name.endswith(".gz") else text) for name, text in parts)
    write_tar(folder("gigaword") / "summary.tar.gz", packed)

    posts = enumerate(language.texts(scaled(18_846), 250))
    named = ((f"20news-{'train' if n % 7 < 4 else 'test'}/g{n % 20}/{n}", f"\n\n{text}".encode()) for n, text in posts)
    write_tar(folder("20ng") / "20news-bydate.tar.gz", named)

    (folder("stackoverflow") / "title_StackOverflow.txt").write_bytes(lines(language.texts(scaled(20_000), 9)))
    (folder("stackoverflow") / "label_StackOverflow.txt").write_bytes(lines(n % 20 for n in range(scaled(20_000))))

    classes = [*sorted(HUFFPOST_CLASSES), *["OTHER"] * 9]
    headlines = enumerate(language.texts(scaled(209_527), 10))
    records = ({"headline": text, "category": classes[n % 20], "date": "2015-01-01"} for n, text in headlines)
    with zipfile.ZipFile(folder("huffpost") / "news-category-dataset.zip", "w") as archive:
        archive.writestr("News_Category_Dataset_v3.json", lines(map(json.dumps, records)))

    grolier = language.counts(scaled(30_991), 15_276, 200).T.astype(float)
    words = np.array(language.words[:15_276], object)
    savemat(folder("grolier") / "grolier15276.mat", {"grolier": grolier, "words": words})

    (mirror / "wikipedia").mkdir(exist_ok=True)
    (mirror / "wikipedia/articles.txt").write_bytes(lines(language.texts(scaled(5000), 400)))
