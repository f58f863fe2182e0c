"""A table, and its forms in Markdown, LaTeX and CSV."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from advtopics.documents.csv_output import csv_text
from advtopics.reporting import escaping

WRAP_FROM = 45  # characters in a column that LaTeX must break into lines


def number(value: float, digits: int, sign: str = "") -> str:
    return f"{value:{sign}z.{digits}f}".replace("-", "−")


@dataclass(frozen=True)
class Cell:
    """Our value beside the paper's."""

    value: float | None = None
    spread: float | None = None  # standard deviation between seeds
    seeds: str = ""
    paper: float | None = None
    note: str = ""  # why there is no value, or what is wrong with it
    digits: int = 3
    outdated: bool = False  # the note says why

    def lines(self) -> list[str]:
        ours = ""
        if self.value is not None:
            spread = "" if self.spread is None else f" ± {self.spread:.{self.digits}f}"
            ours = number(self.value, self.digits) + spread + (f" ({self.seeds})" if self.seeds else "")
        paper = "" if self.paper is None else f"paper {number(self.paper, self.digits)}"
        return [line for line in (ours, self.note, paper) if line]

    def fields(self) -> list[Any]:
        value, spread, paper = (None if v is None else round(v, 6) for v in (self.value, self.spread, self.paper))
        return [value, spread, self.seeds.replace("–", " to "), paper, self.note]


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    header: list[str]
    rows: Sequence[Sequence[Cell | str]]

    def _lines(self) -> list[list[list[str]]]:
        rows: list[Sequence[Cell | str]] = [self.header, *self.rows]
        return [[cell.lines() if isinstance(cell, Cell) else [cell] for cell in row] for row in rows]

    def markdown(self) -> str:
        header, *rows = (["<br>".join(map(escaping.markdown, cell)) for cell in row] for row in self._lines())
        body = "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])
        return f"{escaping.markdown(self.caption)}\n\n{body}"

    def latex(self) -> str:
        """A ``longtable`` with ``booktabs`` rules."""
        lines = self._lines()
        wide = [
            max(len(line) for cell in column for line in [*cell, ""]) > WRAP_FROM for column in zip(*lines, strict=True)
        ]
        width = (0.85 - 0.1 * wide.count(False)) / max(1, wide.count(True))
        columns = "".join(rf"p{{{max(width, 0.15):.2f}\linewidth}}" if is_wide else "l" for is_wide in wide)
        header, *rows = (" & ".join(map(_stacked, row)) + r" \\" for row in lines)
        caption = rf"\caption*{{\textbf{{{escaping.latex(self.title)}.}} {escaping.latex(self.caption)}}} \\"
        top = [rf"\begin{{longtable}}{{{columns}}}", caption, r"\toprule", header, r"\midrule"]
        return "\n".join([*top, *rows, r"\bottomrule", r"\end{longtable}", ""])

    def csv(self) -> str:
        """Each of our cells becomes five columns."""
        measured = [any(isinstance(row[n], Cell) for row in self.rows) for n in range(len(self.header))]
        endings = ("", " sd", " seeds", " paper", " note")
        header = []
        for name, is_measured in zip(self.header, measured, strict=True):
            header += [name + ending for ending in endings] if is_measured else [name]
        rows = ([f for cell in row for f in (cell.fields() if isinstance(cell, Cell) else [cell])] for row in self.rows)
        return csv_text([header, *rows])


def _stacked(lines: list[str]) -> str:
    escaped = r" \\ ".join(map(escaping.latex, lines))
    return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{escaped}\end{{tabular}}" if len(lines) > 1 else escaped
