"""Every outcome of each pool size of one die, as CSV."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, compress, groupby, repeat
from math import inf
from operator import add, truediv

from flint import fmpz_poly

from dicemath._engine.counts import Shape, grid_ratio, line_of
from dicemath._engine.die import Dice, Die
from dicemath._engine.limits import MAX_DICE, check_size
from dicemath._engine.parts import Axis, Terms
from dicemath._games.box import Cancel, cancelling
from dicemath._text.errors import DiceError, quoted, whole
from dicemath._text.numbers import Share, exact, significant
from dicemath._text.tables import csv_line

MAX_BYTES = 50 * 10**9

Rows = dict[
    tuple[int, ...], fmpz_poly
]  # the ways along the last axis, for each place on the others


class Outcomes:
    """The tables of `least` to `most` dice. Each pool is the one before, times the die."""

    def __init__(self, die: Die, cancel: Cancel, least: int, most: int, exact: bool) -> None:
        whole("--min", least, 0, MAX_DICE)
        whole("--max", most, least, MAX_DICE)
        self.die, self.sizes, self.exact = die, range(least, most + 1), exact
        pairs = {s: pair for pair in cancelling([die], cancel, [*die.symbols]) for s in pair}
        owners = [Axis(*pairs.get(symbol, [symbol])) for symbol in die.symbols]
        self.axes = list(dict.fromkeys(owners))
        if any(inf in map(abs, Dice(die._faces, 1).span(axis)) for axis in self.axes):
            raise DiceError(f"{quoted(die.name)} explodes, so its outcomes never end; use odds")
        # A face that explodes but shows nothing is only a reroll.
        self._sides = sum(face.sides for face in die.faces if not face.explodes)
        # Each column is an axis, times a sign, and floored at 0 if its symbol is cancelled.
        self._columns = [
            (self.axes.index(a), a.of({s: 1}), s in pairs) for s, a in zip(die.symbols, owners)
        ]
        largest = self._shape(most)
        others = Shape(Dice(die._faces, most).factors(self.axes[:-1], ()), len(self.axes) - 1)
        check_size(others.terms * largest.lengths[-1], largest.bits, 1.5)
        check_size(largest.lengths[-1], largest.bits * (1 + 6 * exact), 4)
        step = max(len(self.sizes) // 200, 1)
        shapes = [self._shape(n) for n in self.sizes[::step]]
        self.rows = step * sum(shape.terms for shape in shapes)  # at most, roughly
        self.bytes = step * sum(
            int(shape.terms * (22 + 4 * len(owners) + 0.6 * shape.bits * exact)) for shape in shapes
        )
        if self.bytes > MAX_BYTES:
            raise DiceError(
                f"that could write {self.bytes / 1e9:,.0f} GB, and the limit is "
                f"{MAX_BYTES // 10**9} GB; narrow --min and --max"
            )

    def _shape(self, dice: int) -> Shape:
        return Shape(Dice(self.die._faces, dice).factors(self.axes, ()), len(self.axes))

    def _rows(self, dice: int) -> Rows:
        poly, rows = grid_ratio(self._shape(dice))[0], {}
        for place, group in groupby(range(len(poly)), lambda i: poly.monomial(i)[:-1]):
            terms: Terms = {(int(poly.monomial(i)[-1]),): int(poly.coefficient(i)) for i in group}
            rows[tuple(map(int, place))] = line_of(terms)
        return rows

    def files(self) -> Iterator[tuple[str, Iterator[bytes]]]:
        """Each file's name and contents. A die's name cannot steer the path."""
        stem = re.sub(r"[^\w-]+", "_", self.die.name).strip("-_")[:50] or "die"
        die, rows = self._rows(1), self._rows(self.sizes[0])
        for dice in self.sizes:
            yield f"{stem}-{dice}.csv", self._lines(dice, rows)
            if dice < self.sizes[-1]:
                before, rows = rows, {}
                while before:
                    place, row = before.popitem()
                    for step, face in die.items():
                        key = tuple(map(add, place, step))
                        rows[key] = rows[key] + row * face if key in rows else row * face

    def _lines(self, dice: int, rows: Rows) -> Iterator[bytes]:
        header = ["dice", *self.die.symbols, "probability", *["ways", "total"] * self.exact]
        yield csv_line(header).encode()
        total, shape, last = self._sides**dice, self._shape(dice), len(self.axes) - 1
        # Dividing integers rounds correctly, so a float serves until it would underflow.
        floats = total.bit_length() < 1000
        ending = ("%.15g" if floats else "%s") + f",%s,{exact(total)}" * self.exact + "\n"

        def cell(column: int, place: int) -> str:
            axis, sign, floored = self._columns[column]
            value = (place + shape.lows[axis]) * sign
            return f"{max(value, 0) if floored else value},"

        # One template for each place on the last axis, with gaps for the other axes' cells.
        axes = [axis for axis, _, _ in self._columns]
        templates = [
            f"{dice},"
            + "".join(cell(c, place) if a == last else f"<{c}>" for c, a in enumerate(axes))
            + ending
            for place in range(shape.lengths[last])
        ]
        for place in sorted(rows):
            counts = rows[place].coeffs()
            text, ways = "".join(compress(templates, counts)), list(filter(None, counts))
            for column, axis in enumerate(axes):
                if axis != last:
                    text = text.replace(f"<{column}>", cell(column, place[axis]))
            chances: Iterable[object] = map(truediv, map(int, ways), repeat(total))
            if not floats:
                chances = (significant(Share(int(count), total)) for count in ways)
            fields = chain.from_iterable(zip(chances, ways)) if self.exact else chances
            yield (text % tuple(fields)).encode()
