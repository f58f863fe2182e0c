"""``advtopics fit``."""

import re
import shlex
import textwrap
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from advtopics.cli.options import Device, Encoding, Files, Seed, TextColumns, source_name
from advtopics.cli.output import say_near_duplicates, say_without_topic, show_topics
from advtopics.errors import InputError
from advtopics.models.registry import DEFAULT_MODEL, MODELS, estimator_class
from advtopics.progress import say

FILE_ENDINGS = (".txt", ".csv", ".tsv", ".xlsx", ".json", ".lst", ".list", ".md", ".gz")
FAMILIES = {
    "Our models": ("graph",),
    "The papers' models": ("adversarial.tomcat", "adversarial.stomcat", "adversarial.tigan"),
}


def _model_list() -> str:
    listed = {
        title: [m.name for m in MODELS.values() if m.module.startswith(homes)] for title, homes in FAMILIES.items()
    }
    listed["Their baselines, and other peers"] = [name for name in MODELS if name not in sum(listed.values(), [])]
    style: dict[str, Any] = {"initial_indent": "  ", "subsequent_indent": "  ", "break_on_hyphens": False}
    # \b keeps the lines as they are, so that no name is broken at a hyphen.
    return "\n\n".join(f"\b\n{title}:\n{textwrap.fill(', '.join(names), **style)}" for title, names in listed.items())


MODEL_LIST = _model_list()


def _themes(entries: list[str]) -> dict[str, str]:
    themes: dict[str, str] = {}
    for entry in entries:
        if not (found := re.fullmatch(r"(.+)[:：](.*)", entry, re.DOTALL)):
            raise InputError(
                f'--theme takes a name, a colon and words, such as "Fees: fee, charge", and not "{entry}".'
            )
        themes[found[1].strip()] = f"{themes.get(found[1].strip(), '')},{found[2]}"
    return themes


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


def _word_lists(given: list[str] | None, encoding: str) -> list[str]:
    """Each entry is a file, or words with commas between them. One that is named like a file must be one."""
    from advtopics.documents.lines import read_text

    def is_file(entry: str) -> bool:
        return (
            entry.lower().endswith(FILE_ENDINGS) or entry.startswith(("/", "./", "../")) or Path(entry[:200]).is_file()
        )

    return [read_text(Path(entry), encoding) if is_file(entry) else entry for entry in given or []]


def fit(
    files: Files,
    output: Annotated[Path, Option("--output", "-o", metavar="MODEL", help="The folder to save the model in.")],
    k: Annotated[int | None, Option("-k", help="How many topics. [default: chosen from the documents]")] = None,
    text_columns: TextColumns = None,
    themes: Annotated[
        list[str] | None,
        Option("--theme", metavar='"NAME: WORD, WORD"', help="A theme to make sure of. It can be repeated."),
    ] = None,
    encoder: Annotated[
        str | None,
        Option(metavar="NAME_OR_FOLDER", help="A sentence encoder, such as all-MiniLM-L6-v2: slower, more accurate."),
    ] = None,
    model: Annotated[str, Option(help="One of those below.")] = DEFAULT_MODEL,
    label_column: Annotated[
        str | None, Option(help="Labels, to compare with; only supervised models learn them.")
    ] = None,
    seed: Seed = 0,
    device: Device = "auto",
    encoding: Encoding = "utf-8",
    language: Annotated[
        list[str] | None,
        Option(
            help="A code such as de, or several, such as de,en; or none. [default: found from the text]",
            show_default=False,
        ),
    ] = None,
    stop_words: Annotated[
        list[str] | None, Option(help="Words or phrases to leave out: a list with commas, or a file.")
    ] = None,
    keep_words: Annotated[
        list[str] | None, Option(help="Words to keep although a stop list has them, likewise.")
    ] = None,
    phrases: Annotated[bool, Option(help="Whether frequent pairs, such as credit_card, are words.")] = True,
    vocabulary_size: Annotated[
        int | None, Option(help="How many of the commonest words to keep. [default: 10,000; other models' 3,000]")
    ] = None,
    sentences: Annotated[bool, Option(help="Whether a TIGAN also learns to write sentences.")] = True,
    settings: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="A setting of the model.")] = None,
) -> None:
    """Find topics in documents, print them and save the model.

    \b
    Four choices matter, and each has a good default:
      -k             how many topics
      --text-column  where the text is
      --theme        themes that you already know of
      --encoder      more accurate topics, for a download and some minutes
    """
    from advtopics.documents.user_files import ReadOptions, read_documents
    from advtopics.topics.saving import check_destination

    check_destination(output)
    known = _themes(themes or [])
    word_lists = {"stop_words": _word_lists(stop_words, encoding), "keep_words": _word_lists(keep_words, encoding)}
    documents, columns = read_documents(files, ReadOptions(text_columns or [], label_column, encoding))
    source = " and ".join(f'"{column}"' for column in columns)
    say(f"Read {len(documents):,} documents" + (f" from {source}." if columns else "."))
    from advtopics.text.vectorizer import BagOfWords
    from advtopics.topics.fitting import fit_topics

    size = estimator_class(model).vocabulary_size if vocabulary_size is None else vocabulary_size
    fitted = fit_topics(
        [document.text for document in documents],
        k,
        model,
        labels=[document.label for document in documents] if label_column else None,
        encoder=encoder,
        themes=known,
        seed=seed,
        vectorizer=BagOfWords(size, ",".join(language or ["auto"]), True, **word_lists, phrases=phrases),
        device=device,
        sentences=sentences,
        progress=True,
        settings=_settings(settings or []),
    )
    about = fitted.about
    about["text_columns"], about["source"] = columns, source_name(files, columns)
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
    say_without_topic(about["n_empty"], about.get("n_unfitting", 0), about["n_documents"])
    if about["warning"]:
        say(f"Warning: {about['warning']} Try fewer topics or another model.")
    say_near_duplicates(fitted, output)
    explore = ["advtopics", "report", str(output), *map(str, files if len(files) <= 3 else []), "-o", "topics.html"]
    say(f"Saved {output}. To explore it: {shlex.join(explore)}")
