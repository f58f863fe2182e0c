"""The docs' Python and commands run as printed. tests/test_bench.py runs their YAML and their files under DVC."""

import json
import lzma
import shlex
from pathlib import Path

import pandas as pd
import pytest
from examples import examples
from planted import planted_texts

TEXTS, CATEGORIES = planted_texts()
TEXTS = [f"{text[:-1]} at a fee or charge." if n % 40 == 0 else text for n, text in enumerate(TEXTS)]
DATES = [f"2024-{1 + n % 12}-15" for n in range(len(TEXTS))]


@pytest.mark.parametrize("code", examples("python").scripts(), ids=lambda code: code[:50])
def test_a_python_example_runs_on_the_readers_own_data(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("wiki-00.jsonl.xz").write_bytes(lzma.compress("\n".join(json.dumps({"text": t}) for t in TEXTS).encode()))
    exec(code, {"texts": TEXTS, "categories": CATEGORIES, "dates": DATES})


def test_the_commands_from_a_sheet_to_a_page(command):
    pd.DataFrame({"message": TEXTS, "category": CATEGORIES, "date": DATES}).to_excel("messages.xlsx", index=False)
    lines = [line for code in examples("sh") if "messages.xlsx" in code for line in code.splitlines()]
    for line in lines:
        if line.startswith("advtopics"):
            command(*shlex.split(line, comments=True)[1:])
    assert {"Fees", "Deliveries"} < set(pd.read_excel("labelled.xlsx")["topic_name"])
    assert "Deliveries" in Path("topics.html").read_text()
