"""A table of outcomes and their exact chances."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple

from dicemath._text.errors import listed
from dicemath._text.numbers import Exact, Share, percent, short
from dicemath._text.tables import html_table, plain_table


class Tail(NamedTuple):
    """All that an endless table does not list: the outcomes that pass any of these bounds."""

    chance: Fraction
    at_least: dict[str, int]
    at_most: dict[str, int]

    def label(self, named: bool) -> str:
        sides = [(self.at_least, "more"), (self.at_most, "less")]
        return listed(
            (f"{n} or {word}" + f" {s}" * named for side, word in sides for s, n in side.items()),
            "or",
        )


class Distribution(Mapping[Any, Fraction]):
    """Each possible outcome with its chance; those of one symbol are in rising order.

    An outcome is a number, or a tuple of numbers if there are several `symbols`. `ways` holds
    the same chances as integers over `total`. With `miss` and `tail` they sum to exactly 1.
    """

    def __init__(
        self,
        symbols: tuple[str, ...],
        ways: dict[Any, int],
        total: int,
        miss: Fraction | None = None,
        tail: Tail | None = None,
    ) -> None:
        self.symbols, self.ways, self.total, self.miss, self.tail = symbols, ways, total, miss, tail

    def __getitem__(self, outcome: Any) -> Fraction:
        return Fraction(self.ways[outcome], self.total)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.ways)

    def __len__(self) -> int:
        return len(self.ways)

    def _rows(self) -> Iterator[tuple[str, Exact]]:
        """Every row as people read it, with the miss and the tail."""
        tail = [(self.tail.label(len(self.symbols) > 1), self.tail.chance)] if self.tail else []
        first = self.tail is not None and not self.tail.at_least
        if self.miss is not None:
            yield "miss", self.miss
        yield from tail * first
        for outcome, ways in self.ways.items():
            yield str(outcome).strip("()"), Share(ways, self.total)
        yield from tail * (not first)

    def _table(self) -> list[list[str]]:
        rows = [[name, percent(p), short(p)] for name, p in islice(self._rows(), 201)]
        if len(rows) > 200:
            rows[-1] = [f"the first 200 rows of {len(self):,}", "", ""]
        return [[", ".join(self.symbols), "chance", "exactly"], *rows]

    def __repr__(self) -> str:
        return "\n".join(plain_table(self._table()))

    def _repr_html_(self) -> str:
        header, *rows = self._table()
        return html_table(header, rows)
