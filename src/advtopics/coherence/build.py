"""Building an index: in parallel, in bounded memory, and resumably."""

import os
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock, Timeout
from joblib import Parallel, cpu_count, delayed, parallel_config

from advtopics.coherence.index import BUILD_FILE, FORMAT_VERSION, HEADER_FILE, Index, shard_path
from advtopics.coherence.shard import Shard, is_whole, write_shard
from advtopics.coherence.sources import ShardTexts, shard_texts, source_format
from advtopics.documents.mediawiki import plain_text
from advtopics.errors import InputError
from advtopics.files import (
    SCRATCH,
    digest,
    read_json,
    read_versioned,
    remove,
    sha256,
    visible_files,
    write_json,
    write_versioned,
)
from advtopics.processes import end_with_parent
from advtopics.progress import track
from advtopics.text.tokeniser import Tokeniser

SHARD_CHARACTERS = 22_000_000
MAX_WORKERS = 4  # one reader cannot feed more, and each costs about 300 MB
LOCK_FILE = ".lock"
REQUEST = "recipe"  # the format's name for the digest of the sources and settings


def _index_shard(path: Path, shard: ShardTexts, tokeniser: Tokeniser) -> None:
    write_shard(path, tokeniser.encode(map(plain_text, shard.texts) if shard.is_markup else shard.texts))


def build_index(
    sources: Iterable[str | Path] | str | Path,
    folder: str | Path,
    tokeniser: Tokeniser | None = None,
    *,
    skip_titles: frozenset[str] = frozenset(),
    shard_characters: int = SHARD_CHARACTERS,
    progress: bool = False,
) -> Index:
    """Index MediaWiki XML, Parquet, JSON Lines or plain text (a document a line) into ``folder``.

    The same call resumes an interrupted build, mends a damaged shard, and returns a finished index at once.
    ``skip_titles`` names articles of an XML dump to leave out.
    """
    given = [Path(source) for source in ([sources] if isinstance(sources, str | Path) else sources)]
    paths = [path for source in given for path in (visible_files(source) if source.is_dir() else [source])]
    folder, tokeniser = Path(folder), tokeniser or Tokeniser()
    for path in paths:
        source_format(path)
    tokeniser = _tokeniser_for(folder, tokeniser)
    request = digest([sha256(path) for path in paths], tokeniser.settings(), sorted(skip_titles), shard_characters)
    _claim(folder, request)
    try:
        with FileLock(folder / LOCK_FILE, timeout=0):
            if not _is_finished(folder):
                write_json(folder / BUILD_FILE, {REQUEST: request})
                remove(folder / HEADER_FILE)
                work = shard_texts(paths, shard_characters, skip_titles)
                small = len(paths) == 1 and paths[0].stat().st_size < shard_characters / 8
                n_shards = _write_shards(folder, work, tokeniser, 1 if small else MAX_WORKERS, progress)
                _finish(folder, n_shards, request, tokeniser)
    except Timeout as error:
        raise InputError(f"Another process is building {folder}.") from error
    except InputError:
        if not shard_path(folder, 0).exists():  # nothing to resume: let a corrected call use the folder
            remove(folder / BUILD_FILE)
        raise
    return Index(folder)


def _tokeniser_for(folder: Path, tokeniser: Tokeniser) -> Tokeniser:
    """An index of format 1 is opened, or mended, with the version of the tokeniser that it has."""
    is_first = (folder / HEADER_FILE).exists() and Index(folder).tokeniser.version == 1
    return Tokeniser.stored(tokeniser.settings() | {"version": 1}) if is_first else tokeniser


def _is_finished(folder: Path) -> bool:
    if not (folder / HEADER_FILE).exists():
        return False
    n_shards = len(read_versioned(folder / HEADER_FILE, "index", FORMAT_VERSION)["shards"])
    return all(is_whole(shard_path(folder, number)) for number in range(n_shards))


def _claim(folder: Path, request: str) -> None:
    """Accept only an empty folder, an unfinished build, or this very index."""
    if (folder / HEADER_FILE).exists():
        if read_versioned(folder / HEADER_FILE, "index", FORMAT_VERSION)[REQUEST] != request:
            raise InputError(f"{folder} holds an index of other sources or settings. Delete it or choose another.")
    elif (folder / BUILD_FILE).exists():
        if read_json(folder / BUILD_FILE)[REQUEST] != request:
            raise InputError(f"{folder} holds an unfinished build of other sources. Delete it or choose another.")
    elif folder.exists() and any(entry.name != LOCK_FILE for entry in folder.iterdir()):
        raise InputError(f"{folder} is not empty and is not an index. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)


def _write_shards(folder: Path, work: Iterable[ShardTexts], tokeniser: Tokeniser, workers: int, progress: bool) -> int:
    for leftover in folder.glob(f"{SCRATCH}*"):
        remove(leftover)
    tasks = (
        delayed(_index_shard)(shard_path(folder, number), shard, tokeniser)
        for number, shard in enumerate(work)
        if not is_whole(shard_path(folder, number))
    )
    with parallel_config("loky", initializer=end_with_parent, initargs=(os.getpid(),)):
        pool = Parallel(min(workers, cpu_count()), return_as="generator", batch_size=1, pre_dispatch="n_jobs + 1")
        for _ in track(pool(tasks), "Indexing", show=progress):
            pass
    return len(list(folder.glob("shard-*.arrow")))


def _finish(folder: Path, n_shards: int, request: str, tokeniser: Tokeniser) -> None:
    digests, n_tokens, n_documents = [], 0, 0
    for number in range(n_shards):
        shard = Shard(shard_path(folder, number))
        digests.append(shard.digest)
        n_tokens += int(shard.document_starts[-1])
        n_documents += len(shard.document_starts) - 1
    if n_tokens == 0:
        for number in range(n_shards):
            remove(shard_path(folder, number))
        raise InputError("The sources hold no words to index.")
    header = {
        "id": digest(digests, tokeniser.settings()),
        "n_tokens": n_tokens,
        "n_documents": n_documents,
        "tokeniser": tokeniser.settings(),
        REQUEST: request,
        "shards": digests,
    }
    write_versioned(folder / HEADER_FILE, "index", FORMAT_VERSION, header)  # last: it alone makes the folder an index
    remove(folder / BUILD_FILE)
