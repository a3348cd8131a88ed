"""Tables of figures, as Markdown or JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from castlist.evaluation.bootstrap import Estimate

Cell = Estimate | float | None


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: dict[str, Sequence[Cell]]
    decimals: int = 1

    def markdown(self) -> str:
        lines = [["", *self.columns], ["---"] * (len(self.columns) + 1)]
        lines += [[name, *map(self._text, cells)] for name, cells in self.rows.items()]
        return "\n".join([f"## {self.title}\n", *(f"| {' | '.join(line)} |" for line in lines)])

    def _text(self, cell: Cell) -> str:
        if isinstance(cell, Estimate):
            return "{:.{n}f} ({:.{n}f} to {:.{n}f})".format(*cell, n=self.decimals)
        return "–" if cell is None else f"{cell:,}"


Outcome = tuple[list[str], list[Table]]  # Notes on the method, and the figures.


def as_markdown(notes: Sequence[str], tables: Sequence[Table]) -> str:
    return "\n\n".join([" ".join(notes), *(table.markdown() for table in tables)])


def as_json(notes: Sequence[str], tables: Sequence[Table]) -> str:
    plain = {
        table.title: {
            name: {
                column: cell._asdict() if isinstance(cell, Estimate) else cell
                for column, cell in zip(table.columns, cells, strict=True)
            }
            for name, cells in table.rows.items()
        }
        for table in tables
    }
    return json.dumps({"notes": notes, "tables": plain}, indent=1)
