"""Make docs/page.png from the notebook's example: Wikipedia paragraphs (CC BY-SA). It needs Chromium."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    os.chdir(folder)
    for cell in json.loads((ROOT / "notebooks" / "your_text.ipynb").read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]))
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1240, "height": 940})
    page.goto(Path(folder, "my-topics.html").as_uri())
    page.locator("nav a", has_text="Space flight").click()
    page.locator(".chart").wait_for()
    page.screenshot(path=ROOT / "docs" / "page.png")
