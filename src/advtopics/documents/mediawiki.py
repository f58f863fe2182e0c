"""Articles from a MediaWiki XML dump."""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from advtopics.errors import InputError
from advtopics.files import reading

DISAMBIGUATION = re.compile(r"\{\{\s*(?:disambig(?:uation)?|dab|hndis|geodis)\s*[|}]", re.IGNORECASE)
INNERMOST_TABLE = re.compile(r"^[ :]*\{\|(?:(?!^[ :]*\{\|).)*?^ *\|\}", re.DOTALL | re.MULTILINE)
EMPTY_REFERENCE = re.compile(r"<ref[^<>]*/>")
CATEGORY = re.compile(r"\[\[Category:[^\]]*\]\]")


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
