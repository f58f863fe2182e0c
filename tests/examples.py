"""The code that the docs print."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FILE = re.compile(r"# (\S+\.py)\n")


class Examples(list):
    def files(self):
        """Those that open with the path that they belong at."""
        return {found[1]: code for code in self if (found := FILE.match(code))}

    def scripts(self):
        return [code for code in self if not FILE.match(code)]


def examples(language):
    pages = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
    return Examples(code for page in pages for code in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S))
