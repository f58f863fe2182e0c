"""The corpora's upstream files, sizes and terms, as recorded in ``manifest.yaml``."""

from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

import yaml


@dataclass(frozen=True)
class Manifest:
    title: str
    terms: str
    open_text: bool = False  # whether sentences generated from it may be published
    size: int | None = None  # documents upstream (NYT: entries); a source with any other number is a sample
    downloads: dict[str, dict[str, str | None]] = field(default_factory=dict)  # file name -> URL -> SHA-256
    manual: str = ""  # what a person must do when no download works
    train_documents: int | None = None  # ToMCAT's Table 1
    vocabulary: int = 2000  # likewise
    balance: bool = False
    seed_words: list[str] = field(default_factory=list)  # for keyword enrichment: one entry a class


@cache
def manifests() -> dict[str, Manifest]:
    entries = yaml.safe_load(files("advtopics.corpora").joinpath("manifest.yaml").read_text("utf-8"))
    return {name: Manifest(**entry) for name, entry in entries.items()}
