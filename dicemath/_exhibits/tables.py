"""Tables of exact values: how they are made, how they read, and their data."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

import pandas as pd

from dicemath._text.numbers import decimal, exact, percent, points, significant

Style = str | Mapping[str, str]  # for the fractions of a whole table, or of some columns


def _rough(chance: Fraction) -> str:
    return "<1%" if 0 < chance < Fraction(1, 200) else percent(chance, 0)


STYLES: dict[str, Callable[[Fraction], str]] = {
    "percent": percent,
    "rough": _rough,
    "points": points,
    "number": lambda value: decimal(value, 2).replace("-", "−"),
    "precise": lambda value: significant(value, 3),
    "exact": exact,
}


def table(rows: Iterable[Mapping[str, Any]], keys: int = 1) -> pd.DataFrame:
    """A table from rows of named cells, of which the first `keys` name the row."""
    records = list(rows)
    columns = list(dict.fromkeys(column for row in records for column in row))
    cells = [[row.get(column) for column in columns] for row in records]
    return pd.DataFrame(cells, columns=columns, dtype=object).set_index(columns[:keys])


def grid(
    cell: Callable[[Any, Any], Any],
    name: str,
    rows: Iterable[Any],
    heading: str,
    columns: Iterable[Any],
) -> pd.DataFrame:
    """A table of `cell(row, column)`. `name` heads the rows; `{}` in `heading` is the column."""
    headings = {column: heading.replace("{}", str(column), 1) for column in columns}
    index = pd.Index(list(rows), name=name, dtype=object)
    cells = [[cell(row, column) for column in headings] for row in index]
    return pd.DataFrame(cells, index, list(headings.values()), dtype=object)


def flat(frame: pd.DataFrame) -> tuple[list[str], list[list[Any]]]:
    """The header and the rows, with the index as the first columns."""
    header = [str(name) for name in (*frame.index.names, *frame.columns)]
    keys = [key if isinstance(key, tuple) else (key,) for key in frame.index.tolist()]
    return header, [[*key, *row] for key, row in zip(keys, frame.to_numpy(dtype=object).tolist())]


def text_of(value: Any, style: str = "percent") -> str:
    if isinstance(value, Fraction):
        return STYLES[style](value)
    if isinstance(value, int):
        return (f"{value:,}" if abs(value) > 9999 else str(value)).replace("-", "−")
    return "" if value is None else str(value)


def texts(header: list[str], rows: list[list[Any]], style: Style) -> list[list[str]]:
    styles = [style if isinstance(style, str) else style.get(name, "percent") for name in header]
    return [list(map(text_of, row, styles)) for row in rows]


def data(header: list[str], rows: list[list[Any]]) -> dict[str, Any]:
    """For JSON. A number is a pair: its decimal value, and its exact one if that says more."""

    def cell(value: Any) -> Any:
        if isinstance(value, Fraction):
            return [significant(value), exact(value)]
        if isinstance(value, int):
            return [significant(value), exact(value) if abs(value) >= 10**15 else None]
        return None if value is None else str(value)

    return {"header": header, "rows": [list(map(cell, row)) for row in rows]}
