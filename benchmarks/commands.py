"""An analyst's commands on a small and a large sheet, and whether a theme of 0.3% of the rows is found.

python benchmarks/commands.py [ROWS...]    the default is 3000 300000

The text is made up: 30 themes, of sizes that fall as Zipf's law has them, and the rare one. Half of a row's 40 words
are its theme's. If Chromium is installed, the page is opened too.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from harness import measured, print_table, seconds

N_THEMES, THEME_WORDS, COMMON_WORDS, LENGTH = 30, 300, 20_000, 40
RARE_SHARE = 0.003


def zipf(n, offset):
    return 1 / (np.arange(n) + offset) / (1 / (np.arange(n) + offset)).sum()


def sheet(n_rows):
    random = np.random.default_rng(0)
    syllables = [first + second for first in "bdfgklmnprtvz" for second in "aiou"]
    n_words = COMMON_WORDS + (N_THEMES + 1) * THEME_WORDS
    words = np.array(["".join(word) for word in random.choice(syllables, (n_words, 4))], object)
    themes = random.choice(N_THEMES, n_rows, p=zipf(N_THEMES, 5))
    themes[random.permutation(n_rows)[: int(RARE_SHARE * n_rows)]] = N_THEMES
    shape = n_rows, LENGTH // 2
    own = COMMON_WORDS + THEME_WORDS * themes[:, None] + random.choice(THEME_WORDS, shape, p=zipf(THEME_WORDS, 5))
    rows = random.permuted(np.hstack([own, random.choice(COMMON_WORDS, shape, p=zipf(COMMON_WORDS, 30))]), axis=1)
    days = pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(730 * 1440, size=n_rows), "min")
    columns = {"text": [" ".join(row) for row in words[rows]], "day": days.strftime("%d/%m/%Y %H:%M")}
    columns |= {"region": random.choice(list("ABCDEFGH"), n_rows), "rare": themes == N_THEMES}
    return pd.DataFrame(columns), words[COMMON_WORDS]


def in_browser(path, word):
    """Seconds to open the page, to show a topic, and to search."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        yield "the page opens", seconds(page.goto, path.as_uri())
        for step, fragment in (("a first topic", "topic=1"), ("a first search", f"q={word}")):
            yield step, seconds(page.evaluate, f"history.pushState(null, '', '#{fragment}'); show()")


def timings(n_rows, folder):
    table, word = sheet(n_rows)
    table.to_csv(source := folder / "sheet.csv", index=False)
    model, page, labelled = folder / "model", folder / "page.html", folder / "labelled.csv"
    commands = {
        "fit --theme": ["fit", source, "-o", model, "--theme", f"Known: {word}"],
        "fit": ["fit", source, "-o", model],
        "edit": ["edit", model, "-o", model, "--merge", "1,2", "--name", "0=Largest"],
        "transform": ["transform", model, source, "-o", labelled],
        "report --by --time": ["report", model, source, "-o", page, "--by", "region", "--time", "day"],
    }
    cells = {
        name: "{:.1f} s, {:.2f} GB".format(*measured("-m", "advtopics.cli", *given)) for name, given in commands.items()
    }
    if shutil.which("chromium"):
        cells |= {step: f"{elapsed:.2f} s" for step, elapsed in in_browser(page, word)}
    topics = pd.read_csv(labelled, usecols=["topic"])["topic"].fillna(-1)
    is_found = topics == topics[table["rare"]].mode()[0]
    both = (is_found & table["rare"]).sum()
    return cells | {
        "the rare theme's recall, precision": f"{both / table['rare'].sum():.0%}, {both / is_found.sum():.0%}"
    }


if __name__ == "__main__":
    sizes = [int(given) for given in sys.argv[1:]] or [3000, 300_000]
    with tempfile.TemporaryDirectory() as scratch:
        found = pd.DataFrame({f"{n_rows:,} rows": timings(n_rows, Path(scratch)) for n_rows in sizes})
    print_table(["", *found], found.itertuples())
