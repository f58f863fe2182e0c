"""The ``preprocess`` stage."""

from pathlib import Path
from typing import Any

from advtopics.corpora.manifest import Manifest, manifests
from advtopics.corpora.prepare import Preparation, prepare_bags, prepare_text, with_test_split
from advtopics.corpora.readers import BAG_READERS, TEXT_READERS
from advtopics.documents.user_files import ReadOptions, read_documents
from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.params import Params
from advtopics.files import write_json
from advtopics.progress import say
from advtopics.text.tokeniser import Tokeniser


def preprocess(params: Params, name: str) -> None:
    """Prepare a corpus for each of its studies, and describe the results in ``datasets.json``."""
    folder, described = paths.PROCESSED / name, {}
    for study in params.corpora[name].studies if params.is_used(name) else []:
        try:
            described[study] = _prepare(params, name, study, folder / study)
        except InputError:
            raise
        except (ValueError, KeyError, IndexError) as error:
            raise InputError(
                f"The files in {paths.RAW / name} are not in {name}'s upstream format ({error!r})."
            ) from error
        say(f"{name}, {study}: {described[study]['n_train']:,} to train on, {described[study]['n_words']:,} words")
    write_json(folder / paths.DATASETS_FILE, described)


def _prepare(params: Params, name: str, study: str, folder: Path) -> dict[str, Any]:
    corpus, profile = params.corpora[name], params.active
    manifest = manifests().get(name) or Manifest(name, "The user's own.")
    # TIGAN's paper does not lemmatise.
    tokeniser = Tokeniser(corpus.language, study == "topics", tuple(corpus.stop_words))
    how = Preparation(study, tokeniser, profile.max_documents, profile.max_vocabulary, corpus.vocabulary)
    if name in BAG_READERS:
        dataset, description = prepare_bags(name, paths.RAW / name, manifest, how)
    elif name in TEXT_READERS:
        dataset, description = prepare_text(TEXT_READERS[name](paths.RAW / name), manifest, how)
    else:
        options = ReadOptions(corpus.text_column, corpus.label_column, corpus.encoding)
        documents, _ = read_documents([corpus.source], options)
        dataset, description = prepare_text(with_test_split(documents), manifest, how)
    dataset.save(folder)
    return description | {"title": manifest.title, "open_text": manifest.open_text}
