"""Keeping the highest or lowest of several rolls.

Sort the outcomes by v, the value of the lowest roll kept. Every kept roll scores v, those above
v add their excess, and it does not matter what the dropped ones show. That takes one polynomial
for each v, where listing the sorted rolls would take exponentially many.
"""

from collections.abc import Sequence
from math import comb, inf, log2, prod

from flint import fmpz, fmpz_poly

from dicemath._engine.counts import Line, Shape
from dicemath._engine.limits import check_size, check_work
from dicemath._engine.parts import Axis, Factor, Part


def _alike(poly: fmpz_poly, count: int, keep: int, v: int, below: fmpz) -> fmpz_poly:
    """The excess over v of `count` rolls of one kind, where the lowest kept is v."""
    equal, dropped = poly[v], count - keep
    # `rest` counts the ways for `others` rolls to be at most v, with at most `dropped` below it.
    rest, too_low = (equal + below) ** dropped, below ** (dropped + 1)
    weights = []
    for others in range(dropped, count):
        rest = rest * (equal + below) - too_low
        too_low = too_low * equal * (others + 1) // (others + 1 - dropped)
        weights.append(rest * comb(count, others + 1))
    return fmpz_poly(weights[::-1])(poly.right_shift(v) - equal)


def _mixed(polys: list[fmpz_poly], keep: int, v: int, belows: list[fmpz]) -> fmpz_poly:
    """The same for rolls of any kinds, tracking how many are above v and how many below."""
    states = {(0, 0): fmpz_poly(1)}
    for poly, below in zip(polys, belows):
        steps = [(0, 0, poly[v]), (0, 1, below)]
        excess = poly.right_shift(v) - poly[v] if keep > 1 else 0
        before, states = states, {}
        for (high, low), ways in before.items():
            for up, down, step in [*steps, (1, 0, excess)]:
                if step and high + up < keep and low + down <= len(polys) - keep:
                    key = high + up, low + down
                    states[key] = ways * step + states.get(key, 0)
    return sum(states.values(), fmpz_poly())


def keep_highest(kinds: Sequence[tuple[fmpz_poly, int]], keep: int) -> fmpz_poly:
    """The ways to each sum of the `keep` highest, given each kind's ways and its number."""
    polys = [poly for poly, _ in kinds]
    length = max(map(len, polys))
    bits = sum(count * log2(int(poly(1))) for poly, count in kinds)
    check_size(keep * length, bits, 8)
    steps = 150 if len(kinds) == 1 else 20 * len(kinds) * keep * (len(kinds) - keep + 1)
    values = min(length, sum(sum(map(bool, poly.coeffs())) for poly in polys))
    check_work(keep * length * values * (bits / 64 + 1) * (steps if keep > 1 else 5))
    result, belows = fmpz_poly(), [fmpz(0)] * len(polys)
    for v in range(length):
        if any(poly[v] for poly in polys):
            if len(kinds) == 1:
                excess = _alike(*kinds[0], keep, v, belows[0])
            else:
                excess = _mixed(polys, keep, v, belows)
            result += excess.left_shift(v * keep)
            belows = [below + poly[v] for below, poly in zip(belows, polys)]
    return result


class Keep:
    """The sum of the highest or lowest of some rolls: many of one part, or one each of several."""

    def __init__(self, members: Sequence[Part], copies: int, keep: int, highest: bool) -> None:
        self.members, self.copies, self.keep, self.highest = members, copies, keep, highest
        self.symbols = tuple({symbol: None for part in members for symbol in part.symbols})

    @property
    def explodes(self) -> bool:
        return any(part.explodes for part in self.members)

    def _sign(self, axis: Axis) -> int:
        return axis.of(dict.fromkeys(self.symbols, 1)) if self.keep else 0

    def span(self, axis: Axis) -> tuple[float, float]:
        if not (sign := self._sign(axis)):
            return 0, 0
        lows, highs = zip(*(part.span(axis) for part in self.members))
        if -inf in lows and inf in highs:
            return -inf, inf
        descending = self.highest == (sign > 0)
        low, high = (sorted(ends * self.copies, reverse=descending) for ends in (lows, highs))
        return sum(low[: self.keep]), sum(high[: self.keep])

    def factors(self, axes: Sequence[Axis], caps: Sequence[int | None]) -> list[Factor]:
        signs = [self._sign(axis) for axis in axes]
        if not any(signs):
            return []
        index = next(i for i, sign in enumerate(signs) if sign)
        axis, cap = axes[index], caps[index]
        # Endless members are expanded upward, so turn the axis if they run down it.
        turn = -1 if any(part.span(axis)[0] == -inf for part in self.members) else 1
        axis = axis if turn > 0 else -axis
        high = self.span(axis)[1]
        least = int(min(part.span(axis)[0] for part in self.members))
        # One kept roll at its cap takes the sum past its own, so nothing beyond matters.
        own_cap = max(int(cap or 0) if high == inf else int(high) + 1, self.keep * least + 1)
        own_cap -= (self.keep - 1) * least
        lines = []
        for part in self.members:
            part_cap = max(own_cap, 1 + int(part.span(axis)[0])) if part.explodes else None
            lines.append(Line(Shape(part.factors([axis], [part_cap]), 1), part_cap))
        low = min(line.low for line in lines)
        top = max(line.low + line.poly.degree() for line in lines)
        check_size(top - low, 64, len(lines))
        polys = [line.poly.left_shift(line.low - low) for line in lines]
        start, step = self.keep * low, 1
        if self.highest != (signs[index] * turn > 0):
            polys = [fmpz_poly([p[i] for i in range(top - low, -1, -1)]) for p in polys]
            start, step = self.keep * top, -1
        ways = keep_highest([(poly, self.copies) for poly in polys], self.keep).coeffs()
        before, after = (0,) * index, (0,) * (len(axes) - index - 1)
        terms = {
            (*before, turn * (start + step * i), *after): int(n) for i, n in enumerate(ways) if n
        }
        total = prod(line.total for line in lines) ** self.copies
        return [Factor(terms, {(0,) * len(axes): total}, 1, index if high == inf else None)]
