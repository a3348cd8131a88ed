"""The three tables for pandas."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from castlist.cast import Cast
from castlist.exports.tables import TABLES
from castlist.methods import needing_extra

if TYPE_CHECKING:
    from pandas import DataFrame

_TYPES = {str: "string", int: "Int64", float: "float64", bool: "bool"}


class DataFrames(NamedTuple):
    characters: DataFrame
    mentions: DataFrame
    appearances: DataFrame


def data_frames(cast: Cast) -> DataFrames:
    """A column's type does not depend on its cells, so the frames of any casts concatenate."""
    with needing_extra("pandas"):
        import pandas as pd

    frames = {
        title: pd.DataFrame(list(table.rows(cast)), columns=list(table.columns)).astype(
            {column: _TYPES[kind] for column, kind in table.columns.items()}
        )
        for title, table in TABLES.items()
    }
    return DataFrames(**frames)
