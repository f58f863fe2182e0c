"""The HTML page, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest
from planted import planted_texts

from advtopics import fit_topics

MARKUP = "</script><img src=x onerror=\"document.title='changed'\"><b>bold</b>"
PROBE = """<script>
const ask = word => { box.value = word; box.dispatchEvent(new Event("input")); return found.innerText; };
const seen = {absent: ask("<zebra>"), inflected: ask("Galaxies"),
  marked: document.querySelector("#map .match").textContent,
  circles: document.querySelectorAll("#map circle").length, curves: document.querySelectorAll("polyline").length,
  images: document.images.length, title: document.title, text: document.body.textContent,
  requests: performance.getEntriesByType("resource").length};
document.body.replaceChildren(Object.assign(document.createElement("pre"), {textContent: JSON.stringify(seen)}));
</script>"""


def test_the_page_works_offline_and_keeps_text_as_text(tmp_path):
    browser = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs Chromium")
    texts, labels = planted_texts()
    labels = [MARKUP if label == "sea" else label for label in labels]
    page = tmp_path / "page.html"
    texts = [f"{MARKUP} {text}" for text in texts]
    fit_topics(texts, 4, "tomcat-plus", labels=labels, settings={"n_steps": 20}).report(page, texts)
    assert not re.search(r"https?://", page.read_text())
    page.write_text(page.read_text().replace("</body>", PROBE + "</body>"))
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking", "--disable-sync"]
    flags += ["--disable-component-update", "--disable-quic", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    dom = subprocess.run([browser, *flags, "--dump-dom", page.as_uri()], capture_output=True, text=True, timeout=120)
    seen = json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom.stdout, re.DOTALL)[1]))
    assert (seen["circles"], seen["curves"], seen["images"], seen["requests"]) == (4, 5, 0, 0)
    assert seen["title"] == "4 topics in 240 documents" and seen["text"].count(MARKUP) == 4 * 5 + 1
    assert seen["inflected"].startswith("galaxy") and "No such word" in seen["absent"] and seen["marked"]
