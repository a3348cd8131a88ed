"""The three tables as CSV files that are safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Mapping
from io import StringIO

from castlist.cast import Cast
from castlist.exports.pieces import Pieces, writable
from castlist.exports.tables import TABLES

_FORMULA = tuple("=+-@＝＋－＠")


def write(casts: Mapping[str, Cast]) -> Pieces:
    for title, table in TABLES.items():
        # Excel takes a file for UTF-8 only if it begins with the byte order mark.
        yield f"{title}.csv", "\ufeff" + ",".join(["story", *table.columns]) + "\r\n"
        for name, cast in casts.items():
            yield f"{title}.csv", _lines((name, *row) for row in table.rows(cast))


def _lines(rows: Iterable[Iterable[object]]) -> str:
    """All text is quoted, so that a program that also splits at semicolons keeps it whole."""
    file = StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(_FORMULA) + writable(value)
