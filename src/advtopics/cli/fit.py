"""``advtopics fit``."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from advtopics.cli.options import Encoding, Files, Seed, TextColumn
from advtopics.cli.output import say_empty, show_topics
from advtopics.errors import InputError
from advtopics.models.registry import DEFAULT_MODEL, MODELS
from advtopics.progress import say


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
    from advtopics.documents.tables import read_text

    is_file = (entry.endswith(".txt") or Path(entry[:200]).is_file() for entry in given)
    return [read_text(Path(entry), encoding) if file else entry for entry, file in zip(given, is_file, strict=True)]


def fit(
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The folder to save the model in.")],
    model: Annotated[str, Option(help=", ".join(MODELS))] = DEFAULT_MODEL,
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
    from advtopics.documents.user_files import ReadOptions, read_documents
    from advtopics.topics.saving import check_destination

    check_destination(output)
    documents, column = read_documents(files, ReadOptions(text_column, label_column, encoding))
    say(f"Read {len(documents):,} documents" + (f' from the column "{column}".' if column else "."))
    from advtopics.text.vectorizer import BagOfWords
    from advtopics.topics.fitting import fit_topics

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
    show_topics(fitted, 10)
    coherence = sum(about["coherence"]) / len(about["coherence"])
    print(f"\nCoherence {coherence:.3f} (NPMI in these documents), diversity {about['diversity']:.2f}.")
    if scores := about.get("scores"):
        print("Voted accuracy {voted:.3f}, one-to-one accuracy {one_to_one:.3f}, NMI {nmi:.3f}.".format(**scores))
        if "accuracy" in scores:
            print(
                f"Classifier accuracy {scores['accuracy']:.3f} on its own training documents; expect less on new ones."
            )
    say_empty(about["n_empty"], about["n_documents"])
    if about["warning"]:
        say(f"Warning: {about['warning']} Try fewer topics or another model.")
    say(f"Saved {output}. To explore it: advtopics report {output} -o topics.html")
