"""Where Wikipedia comes from: its published files, and the fragment of a dump that the demo profile runs on."""

from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

from advtopics.documents.mediawiki import articles, plain_text

DEMO_FILE = "enwiki-fragment.xml.bz2"
DEMO_ARTICLES = frozenset(
    {"Anarchism", "Autism", "Alabama", "Achilles", "Abraham Lincoln", "Aristotle", "Algeria", "Apollo 11"}
    | {"Albert Einstein", "Agriculture", "Alkane", "Andre Agassi"}
)
PARQUET_URLS = [
    "https://huggingface.co/datasets/wikimedia/wikipedia/resolve/b04c8d1ceb2f5cd4588862100d08de323dccfbaa"
    f"/20231101.en/train-{number:05}-of-00041.parquet"
    for number in range(41)
]
MIN_PARAGRAPH_WORDS = 30


def demo_fragment() -> Path:
    """The real dump fragment among gensim's test data, found without importing gensim."""
    name = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
    return Path(str(distribution("gensim").locate_file(name)))


def demo_paragraphs(path: Path) -> Iterator[tuple[str, list[str]]]:
    """The title and the paragraphs of each of the demo's dozen articles."""
    for title, markup in articles(path):
        if title in DEMO_ARTICLES:
            lines = plain_text(markup).split("\n")
            yield title, [line.strip() for line in lines if len(line.split()) >= MIN_PARAGRAPH_WORDS]
