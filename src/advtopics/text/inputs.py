"""Checking the documents that a caller gives."""

from collections.abc import Iterable, Mapping
from datetime import date, time
from numbers import Number
from typing import Any

import numpy as np

from advtopics.documents.document import MAX_CHARACTERS, TOO_LONG, cell_text, check_amount
from advtopics.errors import InputError

Text = str | list[str]  # a document, or its tokens


def as_documents(given: Iterable[Any]) -> list[Text]:
    """All texts, or all lists of tokens. A missing value is an empty document, and a number or date is read as text."""
    if isinstance(given, str | bytes | Mapping) or getattr(given, "ndim", 1) != 1:
        raise InputError(f"Expected a list or a column of documents, got one {type(given).__name__}.")
    documents, n_characters = list[Text](), 0
    for number, document in enumerate(given, 1):
        documents.append(document if isinstance(document, str) else _converted(document, number))
        if len(documents[-1]) > MAX_CHARACTERS:
            raise InputError(f"Document {number} {TOO_LONG}")
        n_characters += len(documents[-1])
    check_amount(len(documents), n_characters)
    if not are_tokens(documents):
        return documents
    if any(document and isinstance(document, str) for document in documents):
        raise InputError("Some documents are texts and some are lists of tokens. Give one kind.")
    return [document or [] for document in documents]


def are_tokens(documents: list[Text]) -> bool:
    return any(isinstance(document, list) for document in documents)


def as_text(document: Text) -> str:
    return document if isinstance(document, str) else " ".join(document)


def _converted(document: Any, number: int) -> Text:
    if isinstance(document, list | tuple | np.ndarray) and all(isinstance(token, str) for token in document):
        return [str(token) for token in document]
    if str(document) in ("None", "nan", "<NA>", "NaT"):
        return ""
    if isinstance(document, Number | date | time | np.bool_):
        return cell_text(document)
    raise InputError(f"Document {number} is {type(document).__name__}, not text or a list of words.")
