"""The ``download`` stages. Their outputs are links, so DVC sees a change to a file in a mirror as a changed output."""

from pathlib import Path

from advtopics.corpora.download import corpus_files, wikipedia_files
from advtopics.corpora.manifest import manifests
from advtopics.errors import InputError
from advtopics.experiments import paths
from advtopics.experiments.params import Params
from advtopics.experiments.reference import has_pulled_index
from advtopics.experiments.store import Store, workspace
from advtopics.files import write_text


def _mirror(params: Params) -> Path | None:
    mirror = None if params.mirror is None else (workspace() / Path(params.mirror).expanduser()).resolve()
    if mirror and not mirror.is_dir():
        raise InputError(f"params.yaml: mirror: {mirror} is not a folder.")
    return mirror


def link_files(folder: Path, files: dict[str, Path]) -> None:
    write_text(folder / ".files", "".join(f"{name}\n" for name in files))  # DVC needs a file even if there is no link
    for name, target in files.items():
        (folder / name).unlink(missing_ok=True)
        (folder / name).symlink_to(target.resolve())


def download_corpus(params: Params, name: str) -> None:
    """A user's own corpus needs no link: it is read where it lies."""
    wanted = params.is_used(name) and name in manifests()
    link_files(paths.RAW / name, corpus_files(name, _mirror(params), Store.default().downloads) if wanted else {})


def download_wikipedia(params: Params) -> None:
    downloads = Store.default().downloads
    if params.profile == "demo":
        link_files(paths.WIKIPEDIA, corpus_files("demo", None, downloads))
    elif params.mirror is None and not (downloads / "wikipedia").exists() and has_pulled_index(params):
        link_files(paths.WIKIPEDIA, {})  # the index is all that Wikipedia is for
    else:
        link_files(paths.WIKIPEDIA, wikipedia_files(params.active.wikipedia_files, _mirror(params), downloads))
