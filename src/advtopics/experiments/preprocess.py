"""The ``preprocess`` stage."""

from pathlib import Path
from typing import Any

from advtopics.corpora.manifest import Manifest, manifests
from advtopics.corpora.prepare import Preparation, prepare_bags, prepare_text, with_test_split
from advtopics.corpora.readers import BAG_READERS, TEXT_READERS
from advtopics.documents.user_files import ReadOptions, read_documents
from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.code import code_digest
from advtopics.experiments.params import Corpus, Params, Profile
from advtopics.files import digest, write_json
from advtopics.progress import say
from advtopics.text.lemmas import dictionary_versions
from advtopics.text.tokeniser import Tokeniser


def preprocess(params: Params, name: str) -> None:
    """Prepare a corpus for each of its studies, and describe the results in ``datasets.json``."""
    folder, corpus, described = paths.PROCESSED / name, params.corpora[name], {}
    for study in corpus.studies:
        try:
            about = _prepare(name, corpus, _preparation(corpus, study, params.active), folder / study)
        except InputError:
            raise
        except (ValueError, KeyError, IndexError) as error:
            raise InputError(
                f"The files in {paths.RAW / name} are not in {name}'s upstream format ({error!r})."
            ) from error
        described[study] = about | {"preparation": preparation_id(name, corpus, study, params.active)}
        say(f"{name}, {study}: {about['n_train']:,} to train on, {about['n_words']:,} words")
    write_json(folder / paths.DATASETS_FILE, described)


def preparation_id(name: str, corpus: Corpus, study: str, profile: Profile) -> str:
    """A digest of the code and the parameters that prepare a corpus. It needs none of the corpus's files."""
    how, manifest = _preparation(corpus, study, profile), _manifest(name)
    reader = TEXT_READERS.get(name) or BAG_READERS.get(name) or read_documents
    others = ("TEXT_READERS", "BAG_READERS", "manifests", read_documents.__name__)
    code = code_digest(_prepare, _preparation, ignoring=others), code_digest(reader)
    sizes = how.max_documents, how.max_vocabulary, how.vocabulary_size(manifest), how.train_size(manifest)
    columns = corpus.text_column, corpus.label_column, corpus.encoding
    words = how.tokeniser.settings(), dictionary_versions()
    return digest(code, sizes, manifest.balance, None if name in manifests() else corpus.source, columns, words)


def _manifest(name: str) -> Manifest:
    return manifests().get(name) or Manifest(name, "The user's own.")


def _preparation(corpus: Corpus, study: str, profile: Profile) -> Preparation:
    tokeniser = Tokeniser(corpus.language, study == "topics", tuple(corpus.stop_words))  # TIGAN does not lemmatise
    return Preparation(study, tokeniser, profile.max_documents, profile.max_vocabulary, corpus.vocabulary)


def _prepare(name: str, corpus: Corpus, how: Preparation, folder: Path) -> dict[str, Any]:
    manifest = _manifest(name)
    if name in BAG_READERS:
        dataset, description = prepare_bags(name, paths.RAW / name, manifest, how)
    elif name in TEXT_READERS:
        dataset, description = prepare_text(TEXT_READERS[name](paths.RAW / name), manifest, how)
    else:
        options = ReadOptions([corpus.text_column] if corpus.text_column else [], corpus.label_column, corpus.encoding)
        documents, _ = read_documents([corpus.source], options)
        dataset, description = prepare_text(with_test_split(documents), manifest, how)
    dataset.save(folder)
    return description | {"title": manifest.title, "open_text": manifest.open_text}
