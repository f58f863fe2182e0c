"""What the benchmarks share: timing, a synthetic corpus, and printing a table."""

import subprocess
import sys
import time
from contextlib import suppress
from itertools import chain

import numpy as np
import psutil
from scipy import sparse


def seconds(function, *arguments, **keywords):
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def side_by_side(functions, rounds, calls=1):
    """Each function's median seconds a call. They take turns, so that a busy moment costs them alike."""
    times = [[seconds(lambda f=f: [f() for _ in range(calls)]) / calls for f in functions] for _ in range(rounds + 1)]
    return np.median(times[1:], axis=0)


def measured(*arguments):
    """Seconds of a Python process, and the peak GB of it and its workers together."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
            process.wait(0.2)  # looking more often would take time from the work
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, arguments)
    return time.perf_counter() - start, peak / 1e9


def zipf_counts(n_documents, n_words, length, seed=0):
    """Counts with Zipf's word frequencies and ``length`` tokens a document; 100 tokens is about 20 Newsgroups."""
    random, shares = np.random.default_rng(seed), 1 / (np.arange(n_words) + 30)
    words = random.choice(n_words, 1 << 22, p=shares / shares.sum()).astype(np.int32)
    words = words[random.integers(len(words), size=n_documents * length, dtype=np.int32)]
    starts = np.arange(0, len(words) + 1, length, dtype=np.int32)
    counts = sparse.csr_array((np.ones(len(words), np.float32), words, starts), shape=(n_documents, n_words))
    counts.sum_duplicates()
    return counts


def print_table(header, rows):
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()
