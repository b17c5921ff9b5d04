"""A roll, and the questions that it answers. Nothing is computed until one is asked."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import inf

from dicemath._engine.conditions import Condition
from dicemath._engine.counts import Range, Shape, far_below, multiply
from dicemath._engine.distribution import Distribution
from dicemath._engine.moments import free_moments, moments_within
from dicemath._engine.parts import Pool
from dicemath._engine.view import EVERYTHING, Products, Reading, View, possible, reading
from dicemath._text.errors import DiceError, find, listed, quoted, whole

Given = Iterable[Condition] | Condition
TAIL = Fraction(1, 10_000)  # by default, an endless table is listed until this much is left


class Roll:
    """Dice ready to be asked about; made by `dicemath.roll`.

    A symbol may be left out of any question when the roll shows only one.
    """

    def __init__(
        self,
        notation: str,
        pool: Pool,
        symbols: Sequence[str],
        cancel: Sequence[tuple[str, str]] = (),
        can_miss: bool = False,
    ) -> None:
        self.notation, self.symbols = notation, tuple(symbols)
        self._pool, self._cancel, self._can_miss = pool, cancel, can_miss
        self._readings: dict[str | None, Reading] = {}
        self._products = Products(pool)

    def __repr__(self) -> str:
        return f"roll({self.notation!r})"

    def chance(self, *conditions: Condition, given: Given = ()) -> Fraction:
        """The chance that all the conditions hold, knowing that those given do."""
        known = self._conditions(given)
        view = View(self._products, (), self._conditions(conditions) + known)
        if not view.axes:
            return Fraction(1)
        outer = view.ranges_of(known)
        wanted = {
            axis: cap for axis, cap in zip(view.axes, view.caps({}, outer)) if cap is not None
        }
        caps = view.caps(wanted)
        if len(caps) == 1 and (cap := caps[0]) is not None and cap > 2000:
            shape = Shape(factors := view.factors(caps), 1)
            if cap - shape.lows[0] > 50 * shape.dense and all(f.capped is None for f in factors):
                far = _far(shape, view.ranges[0])
                return Fraction(far, possible(_far(shape, outer[0])) if known else 1)
        counts = view.counts(caps)
        total = possible(counts.ways(outer)) if known else counts.total
        return Fraction(counts.ways(view.ranges), total)

    def distribution(
        self, *symbols: str, given: Given = (), up_to: int | None = None
    ) -> Distribution:
        """The outcomes of these symbols together; of all that the roll shows if none is named.

        An endless symbol is listed as far as `up_to`, and the rest is the table's `tail`.
        """
        shown = [self._reading(symbol) for symbol in symbols or self._shown()]
        read = shown[0]
        if len(shown) == 1 and not (given or read.floored or read.endless or self._can_miss):
            counts = self._products.get([read.axis], [None], 1)  # The product is the table itself.
            (values,), ways = counts.columns([EVERYTHING], 1)
            return Distribution((read.symbol,), dict(zip(values, ways)), counts.total)
        shown = list(dict.fromkeys(shown))
        known = self._conditions(given)
        ends = {
            read.axis: self._end(read, known, TAIL)
            if up_to is None
            else whole("up_to", up_to) * read.sign + 1
            for read in shown
            if read.grows
        }
        return View(self._products, shown, known).table(ends, bool(known), self._can_miss)

    def mean(self, symbol: str | None = None, *, given: Given = ()) -> Fraction:
        """The average. Here, as in the other summaries, a miss scores 0."""
        return self._moments(symbol, given)[0]

    def variance(self, symbol: str | None = None, *, given: Given = ()) -> Fraction:
        """The average squared distance from the mean."""
        mean, square = self._moments(symbol, given)
        return square - mean * mean

    def median(self, symbol: str | None = None, *, given: Given = ()) -> int:
        """The least value that at least half of all rolls do not exceed."""
        return self._middle(symbol, given)[0]

    def mode(self, symbol: str | None = None, *, given: Given = ()) -> int:
        """The likeliest value; the least of them if several tie."""
        return self._middle(symbol, given)[1][0]

    def _shown(self) -> list[str]:
        return [s for s in self.symbols if s in self._pool.symbols] or [self.symbols[0]]

    def _shape(self, symbols: Sequence[str]) -> Shape | None:
        """The size of these symbols' table before it is made, unless it is endless."""
        view = View(self._products, [*map(self._reading, symbols)], ())
        caps = view.caps({})
        return Shape(view.factors(caps), len(caps)) if set(caps) == {None} else None

    def _reading(self, symbol: str | None) -> Reading:
        if symbol is None and len(self.symbols) == 1:
            symbol = self.symbols[0]
        elif symbol is None:
            symbol, *others = self._shown()
            if others:
                names = listed(map(quoted, self._shown()), "or")
                raise DiceError(f"{quoted(self.notation)} has several symbols; name one: {names}")
        if symbol not in self.symbols:
            try:
                symbol = find("symbol", symbol, self.symbols)
            except DiceError as error:
                raise DiceError(f"{quoted(self.notation)}: {error}") from None
        if symbol not in self._readings:
            self._readings[symbol] = reading(self._pool, self._cancel, symbol)
        return self._readings[symbol]

    def _conditions(self, conditions: Given) -> list[tuple[Reading, Condition]]:
        several = isinstance(conditions, Iterable) and not isinstance(conditions, Condition | str)
        pairs = []
        for condition in conditions if several else [conditions]:
            if not isinstance(condition, Condition):
                raise DiceError(f"{condition!r} is not a condition, such as at_least(3, 'hits')")
            pairs.append((self._reading(condition.symbol), condition))
        return pairs

    def _end(self, read: Reading, known: list[tuple[Reading, Condition]], rest: Fraction) -> int:
        """The first place on a growing symbol's axis from which on at most `rest` is left."""
        view, length = View(self._products, [read], known), 32
        start = int(max(read.least, view.ranges[0][0]))
        while True:
            table = view.table({read.axis: start + length}, bool(known), self._can_miss)
            left = table.tail.chance * table.total if table.tail else 0
            enough = rest * table.total
            if left <= enough and table:
                for value in sorted(table, reverse=read.sign > 0):
                    if (left := left + table.ways[value]) > enough:
                        break
                return int(value * read.sign + 1)
            length *= 2

    def _middle(self, symbol: str | None, given: Given) -> tuple[int, list[int]]:
        """The median, and every mode."""
        read, known, rest = self._reading(symbol), self._conditions(given), TAIL
        while True:
            ends = {read.axis: self._end(read, known, rest)} if read.grows else {}
            table = View(self._products, [read], known).table(ends, bool(known), self._can_miss)
            ways = dict(table.ways)
            if table.miss:
                ways[0] = ways.get(0, 0) + int(table.miss * table.total)
            most = max(ways.values())
            tail = int(table.tail.chance * table.total) if table.tail else 0
            if tail < most:  # No value in the tail can tie with the likeliest one listed.
                break
            rest = Fraction(most, 2 * table.total)
        below = tail if read.sign < 0 else 0
        for median in sorted(ways):
            if 2 * (below := below + ways[median]) >= table.total:
                break
        return median, sorted(value for value, count in ways.items() if count == most)

    def _moments(self, symbol: str | None, given: Given) -> tuple[Fraction, Fraction]:
        """The mean and the mean square."""
        read, known = self._reading(symbol), self._conditions(given)
        view = View(self._products, [read], known)
        plain = not known and not read.floored
        if not plain and not (read.grows and view.ranges[0][1] == inf):
            table = view.table({read.axis: int(view.caps({})[0] or 0)}, bool(known), self._can_miss)
            first, second = (sum(v**j * n for v, n in table.ways.items()) for j in (1, 2))
            return Fraction(first, table.total), Fraction(second, table.total)
        caps = view.caps({read.axis: 1} if read.floored else {})
        factors = view.factors(caps)
        if any(factor.capped == 0 for factor in factors):
            raise DiceError("the mean and variance of kept exploding dice are not computed")
        ranges = [EVERYTHING, *view.ranges[1:]]
        sums = list(moments_within(factors, caps, ranges) if ranges[1:] else free_moments(factors))
        if not plain:
            # Take back the finitely many places that are ruled out, or that read as 0.
            counts, low = multiply(factors, caps), view.ranges[0][0]
            ranges[0] = -inf, max(low - 1, -1 if read.floored else -inf)
            (places,), ways = counts.columns(ranges, 1)
            sums[0] -= Fraction(sum(n for p, n in zip(places, ways) if p < low), counts.total)
            for j in (1, 2):
                sums[j] -= Fraction(sum(p**j * n for p, n in zip(places, ways)), counts.total)
        total = possible(sums[0]) if known else 1
        return read.sign * sums[1] / total, sums[2] / total


def _far(shape: Shape, within: Range) -> Fraction:
    """The chance of a range on one endless axis, far beyond what could be listed."""

    def below(value: float) -> Fraction:
        if value == inf:
            return free_moments(shape.factors)[0]
        return far_below(shape, int(value)) if value > shape.lows[0] else Fraction(0)

    return max(below(within[1] + 1) - below(within[0]), Fraction(0))
