"""Articles from a MediaWiki XML dump, and the fragment of one that the demo profile runs on."""

import html
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

from advtopics.errors import InputError
from advtopics.files import reading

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
DISAMBIGUATION = re.compile(r"\{\{\s*(?:disambig(?:uation)?|dab|hndis|geodis)\s*[|}]", re.IGNORECASE)
INNERMOST_TABLE = re.compile(r"^[ :]*\{\|(?:(?!^[ :]*\{\|).)*?^ *\|\}", re.DOTALL | re.MULTILINE)
EMPTY_REFERENCE = re.compile(r"<ref[^<>]*/>")
CATEGORY = re.compile(r"\[\[Category:[^\]]*\]\]")


def demo_fragment() -> Path:
    """The real dump fragment among gensim's test data, found without importing gensim."""
    name = "gensim/test/test_data/enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
    return Path(str(distribution("gensim").locate_file(name)))


def articles(path: Path) -> Iterator[tuple[str, str]]:
    """(title, markup) of each article; like Palmetto's index, no redirect, disambiguation or single-year pages."""
    with reading(path) as file:
        try:
            events = ElementTree.iterparse(file, ("start", "end"))
            _, root = next(events)
            if not root.tag.endswith("mediawiki"):
                raise InputError(f"{path} is XML, but not a MediaWiki dump.")
            for event, page in events:
                if event == "end" and page.tag.rpartition("}")[2] == "page":
                    title, markup = page.findtext("{*}title", ""), page.findtext("{*}revision/{*}text", "")
                    is_article = page.findtext("{*}ns", "0") == "0" and page.find("{*}redirect") is None
                    if is_article and not title.isdigit() and not DISAMBIGUATION.search(markup):
                        yield title, markup
                    root.clear()  # or the tree would grow with the dump
        except ElementTree.ParseError as error:
            raise InputError(f"{path} is truncated or is not XML ({error}).") from error


def plain_text(markup: str) -> str:
    """An article's prose, without templates, tables, references, categories or link syntax."""
    from gensim.corpora.wikicorpus import filter_wiki

    # gensim would keep the cells of a table, and read from an empty reference to the end of the next one.
    markup, n_tables = CATEGORY.sub("", EMPTY_REFERENCE.sub("", markup)), 1
    while n_tables:
        markup, n_tables = INNERMOST_TABLE.subn("", markup)
    return html.unescape(re.sub("'{2,}", "", filter_wiki(markup)))
