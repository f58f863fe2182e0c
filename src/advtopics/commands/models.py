"""Fitting a model to a person's files, and using it."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from advtopics.errors import InputError
from advtopics.models.registry import DEFAULT_MODEL, MODEL_NAMES
from advtopics.progress import say

if TYPE_CHECKING:
    from advtopics.saving import SavedModel

Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="CSV, TSV, xlsx, JSON Lines, Parquet, text, or a folder.")
]
Model = Annotated[Path, Argument(metavar="MODEL", help="A folder written by `fit`.")]
TextColumn = Annotated[str | None, Option(help="The column of text, if it is not obvious.")]
Encoding = Annotated[str, Option(help="Of text files; Excel's are cp1252 and utf-16.")]
Seed = Annotated[int, Option(min=0, max=2**32 - 1)]


def _settings(assignments: list[str]) -> dict[str, Any]:
    import json

    settings = {}
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f'--set takes NAME=VALUE, not "{assignment}".')
        try:
            settings[name] = json.loads(value)
        except ValueError:
            settings[name] = {"True": True, "False": False, "None": None}.get(value, value)
    return settings


def _stop_words(given: list[str], encoding: str) -> list[str]:
    from advtopics.corpora.tables import read_text

    is_file = (entry.endswith(".txt") or Path(entry[:200]).is_file() for entry in given)
    return [read_text(Path(entry), encoding) if file else entry for entry, file in zip(given, is_file, strict=True)]


def _check_output(output: Path, model: Path, sources: list[Path]) -> None:
    from advtopics.saving import OWN_FILES

    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if output.resolve() in (path.resolve() for path in [*sources, *(model / name for name in OWN_FILES)]):
        raise InputError(f"{output} is one of this command's inputs. Write to another file.")


def _show(saved: "SavedModel", top: int) -> None:
    from rich.console import Console
    from rich.table import Column, Table

    numbers = (Column(name, justify="right") for name in ("Topic", "Documents", "Coherence"))
    table = Table(*numbers, Column("Words", overflow="fold"), box=None, pad_edge=False)
    for topic, words in enumerate(saved.words(top)):
        size = f"{saved.about['sizes'][topic]:,}" if "sizes" in saved.about else ""
        table.add_row(str(topic), size, f"{saved.about['coherence'][topic]:.2f}", " ".join(words))
    Console(markup=False, highlight=False, width=None if sys.stdout.isatty() else 10_000).print(table)


def _say_empty(n_empty: int, n_documents: int) -> None:
    if n_empty:
        say(f"{n_empty:,} of {n_documents:,} documents have no known word, and so no topic.")


def fit(
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The folder to save the model in.")],
    model: Annotated[str, Option(help=", ".join(MODEL_NAMES))] = DEFAULT_MODEL,
    k: Annotated[int | None, Option("-k", help="Topics. [default: one for every 25 documents, from 2 to 20]")] = None,
    text_column: TextColumn = None,
    label_column: Annotated[
        str | None, Option(help="Labels, to compare with; only supervised models learn them.")
    ] = None,
    seed: Seed = 0,
    device: Annotated[str, Option(help="auto, cpu or cuda.")] = "auto",
    encoding: Encoding = "utf-8",
    language: Annotated[str, Option(help="A code such as de, for stop words and lemmas; or none.")] = "en",
    stop_words: Annotated[list[str] | None, Option(help="Extra stop words: a comma-separated list, or a file.")] = None,
    vocabulary_size: Annotated[int, Option(help="How many of the commonest words to keep.")] = 3000,
    sentences: Annotated[bool, Option(help="Whether a TIGAN also learns to write sentences.")] = True,
    settings: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="A setting of the model.")] = None,
) -> None:
    """Find topics in documents, print them and save the model."""
    from advtopics.corpora.user_files import ReadOptions, read_documents
    from advtopics.saving import check_destination

    check_destination(output)
    documents, column = read_documents(files, ReadOptions(text_column, label_column, encoding))
    say(f"Read {len(documents):,} documents" + (f' from the column "{column}".' if column else "."))
    from advtopics.text.vectorizer import BagOfWords
    from advtopics.topics import fit_topics

    fitted = fit_topics(
        [document.text for document in documents],
        k,
        model,
        labels=[document.label for document in documents] if label_column else None,
        seed=seed,
        vectorizer=BagOfWords(vocabulary_size, language, stop_words=_stop_words(stop_words or [], encoding)),
        device=device,
        sentences=sentences,
        progress=True,
        settings=_settings(settings or []),
    )
    about = fitted.about
    about["text_column"] = column
    fitted.save(output)
    _show(fitted, 10)
    coherence = sum(about["coherence"]) / len(about["coherence"])
    print(f"\nCoherence {coherence:.3f} (NPMI in these documents), diversity {about['diversity']:.2f}.")
    if scores := about.get("scores"):
        print("Voted accuracy {voted:.3f}, one-to-one accuracy {one_to_one:.3f}, NMI {nmi:.3f}.".format(**scores))
        if "accuracy" in scores:
            print(
                f"Classifier accuracy {scores['accuracy']:.3f} on its own training documents; expect less on new ones."
            )
    _say_empty(about["n_empty"], about["n_documents"])
    if about["warning"]:
        say(f"Warning: {about['warning']} Try fewer topics or another model.")
    say(f"Saved {output}. To explore it: advtopics report {output} -o topics.html")


def topics(model: Model, top: Annotated[int, Option(min=1, help="Words for each topic.")] = 10) -> None:
    """Print a model's topics. When piped: a topic a line, its words separated by spaces."""
    from advtopics.saving import SavedModel

    saved = SavedModel.read(model)
    if sys.stdout.isatty():
        _show(saved, top)
    else:
        print("\n".join(" ".join(words) for words in saved.words(top)))


def transform(
    model: Model,
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="OUT.csv")],
    text_column: TextColumn = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a CSV with a row for each document: its main topic, from 0, and each topic's share."""
    from advtopics.corpora.user_files import ReadOptions, read_documents
    from advtopics.files import atomic
    from advtopics.reporting.escaping import write_csv
    from advtopics.topics import load_topics

    _check_output(output, model, files)
    fitted = load_topics(model)
    documents, _ = read_documents(files, ReadOptions(text_column, None, encoding, fitted.about.get("text_column")))
    texts = [document.text for document in documents]
    frame = fitted.transform(texts).round(6).assign(text=texts).rename_axis("document")
    with atomic(output) as scratch:
        write_csv(frame, scratch)
    _say_empty(int(frame["topic"].isna().sum()), len(frame))
    say(f"Wrote {len(frame):,} rows to {output}.")


def report(model: Model, output: Annotated[Path, Option("--output", "-o", metavar="OUT.html")]) -> None:
    """Write a page for exploring a model's topics. It works offline."""
    from advtopics.reporting.page import write_page
    from advtopics.saving import SavedModel

    _check_output(output, model, [])
    write_page(SavedModel.read(model), output)
    say(f"Wrote {output}.")


def generate(
    model: Model,
    topic: Annotated[int, Option(help="The topic's number, from 0.")],
    number: Annotated[int, Option("--number", "-n", min=1, max=1000, help="Of sentences.")] = 5,
    seed: Seed = 0,
) -> None:
    """Print sentences that a TIGAN writes for one topic."""
    from advtopics.topics import load_topics

    print("\n".join(load_topics(model).sentences(topic, number, seed)))
