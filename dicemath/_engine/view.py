"""How one question sees a roll: only the axes that it asks about, each with its range."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import inf
from typing import Any, NamedTuple

from dicemath._engine.conditions import Condition
from dicemath._engine.counts import Grid, Line, Range, multiply
from dicemath._engine.distribution import Distribution, Tail
from dicemath._engine.parts import Axis, Factor, Pool
from dicemath._text.errors import DiceError, quoted

EVERYTHING = (-inf, inf)


class Reading(NamedTuple):
    """How a symbol is read: as sign × axis, and never below 0 if another symbol cancels it."""

    symbol: str
    axis: Axis  # turned so that explosions push it up
    sign: int
    floored: bool
    least: int  # a bound on the axis
    endless: bool

    @property
    def grows(self) -> bool:
        """Whether the symbol itself has no end."""
        return self.endless and (self.sign > 0 or not self.floored)

    def values(self, places: list[int]) -> list[int]:
        values = places if self.sign > 0 else [-place for place in places]
        return [v if v > 0 else 0 for v in values] if self.floored else values

    def range(self, condition: Condition) -> Range:
        low = -inf if condition.low is None else condition.low
        high = inf if condition.high is None else condition.high
        if self.floored:
            if high < 0:
                return 1, 0
            low = low if low > 0 else -inf
        return (low, high) if self.sign > 0 else (-high, -low)


def reading(pool: Pool, cancel: Iterable[tuple[str, str]], symbol: str) -> Reading:
    axis = Axis(symbol)
    for pair in cancel:
        axis = Axis(*pair) if symbol in pair else axis
    low, high = pool.span(axis)
    if low == -inf:
        if high == inf:
            raise DiceError(
                f"explosions can push {quoted(symbol)} both up and down, so its chances need "
                "not be fractions and cannot be given exactly; ask about another symbol"
            )
        axis, low, high = -axis, -high, inf
    sign = 1 if axis.plus == symbol else -1
    return Reading(symbol, axis, sign, None not in axis, int(low), high == inf)


class Products:
    """Multiplies a pool out. It keeps the last product, which the next question often needs too."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._last: tuple[object, Line | Grid] | None = None

    def get(self, axes: Sequence[Axis], caps: Sequence[int | None], listed: int) -> Line | Grid:
        if not self._last or self._last[0] != (axes, caps):
            self._last = None  # Let go of one large product before making the next.
            self._last = (axes, caps), multiply(self.pool.factors(axes, caps), caps, listed)
        return self._last[1]


class View:
    """The axes of the shown symbols come first, then those that are only conditioned on."""

    def __init__(
        self,
        products: Products,
        shown: Sequence[Reading],
        conditions: Sequence[tuple[Reading, Condition]],
    ) -> None:
        self.products, self.shown = products, shown
        self.readings = {r.axis: r for r in (*shown, *(r for r, _ in conditions))}
        self.axes = list(self.readings)
        self.ranges = self.ranges_of(conditions)

    def ranges_of(self, conditions: Iterable[tuple[Reading, Condition]]) -> list[Range]:
        ranges = dict.fromkeys(self.axes, EVERYTHING)
        for read, condition in conditions:
            (low, high), (least, most) = ranges[read.axis], read.range(condition)
            ranges[read.axis] = max(low, least), min(high, most)
        return list(ranges.values())

    def caps(self, wanted: Mapping[Axis, int], ranges: Sequence[Range] = ()) -> list[int | None]:
        """For each endless axis, a place from which on no range tells outcomes apart."""
        caps: list[int | None] = []
        for (axis, read), (low, high) in zip(self.readings.items(), ranges or self.ranges):
            places = [read.least + 1, low, high + 1 if high < inf else low, wanted.get(axis, low)]
            caps.append(int(max(places)) if read.endless else None)
        return caps

    def factors(self, caps: Sequence[int | None]) -> list[Factor]:
        return self.products.pool.factors(self.axes, caps)

    def counts(self, caps: Sequence[int | None]) -> Line | Grid:
        return self.products.get(self.axes, caps, len({read.axis for read in self.shown}))

    def _both_of_each_pair(self) -> bool:
        axes = [read.axis for read in self.shown]
        return len(axes) > 1 and all(axes.count(r.axis) == 1 + r.floored for r in self.shown)

    def table(self, ends: Mapping[Axis, int], given: bool, can_miss: bool) -> Distribution:
        """The shown symbols, with each endless one listed until its axis reaches its end."""
        # A cancelled symbol reads 0 on one side of the origin, so the list must pass the origin.
        ends = {r.axis: max(ends.get(r.axis, 0), 1) if r.floored else ends.get(r.axis, 0)
                for r in self.shown if r.endless}  # fmt: skip
        counts = self.counts(self.caps(ends))
        growing = [r for r in self.shown if r.grows]
        ranges = list(self.ranges)
        for read in growing:
            low, high = ranges[index := self.axes.index(read.axis)]
            ranges[index] = low, min(high, ends[read.axis] - 1)
        places, ways = counts.columns(ranges, len({read.axis for read in self.shown}))
        columns = [read.values(places[self.axes.index(read.axis)]) for read in self.shown]
        outcomes: Iterable[Any] = columns[0] if len(columns) == 1 else zip(*columns)
        # Places stay apart, and in order, unless a symbol is shown without the one that cancels it.
        if all(r.sign > 0 and not r.floored for r in self.shown) or self._both_of_each_pair():
            table = dict(zip(outcomes, ways))
        else:
            table = {}
            for outcome, count in zip(outcomes, ways):
                table[outcome] = table[outcome] + count if outcome in table else count
            table = {outcome: table[outcome] for outcome in sorted(table)}
        inside = counts.ways(self.ranges) if given or growing or can_miss else counts.total
        total = possible(inside) if given else counts.total
        tail = None
        if growing and (rest := inside - sum(ways)):
            up = {r.symbol: ends[r.axis] for r in growing if r.sign > 0}
            down = {r.symbol: -ends[r.axis] for r in growing if r.sign < 0}
            tail = Tail(Fraction(rest, total), up, down)
        miss = Fraction(total - inside, total) if can_miss and not given else None
        return Distribution(tuple(read.symbol for read in self.shown), table, total, miss, tail)


def possible(ways: Any) -> Any:
    """The weight of the given conditions, which must not be 0."""
    if not ways:
        raise DiceError("the given conditions can never all hold, so nothing follows from them")
    return ways
