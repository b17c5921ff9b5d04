"""Multiply factors out: the ways to reach each outcome, as integers over one total.

An endless axis is expanded as a series up to its cap, and the cap itself then stands for "this
or more". Its ways are all that is left of the ratio's value at 1, so no tail is ever lost.
"""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from itertools import compress
from math import comb, inf, log2, prod
from operator import mul
from typing import Any

import flint
from flint import fmpq, fmpq_poly, fmpq_series, fmpz, fmpz_mpoly, fmpz_mpoly_ctx, fmpz_poly

from dicemath._engine.limits import check_size, check_work
from dicemath._engine.parts import Factor, Terms

Range = tuple[float, float]  # both ends included


class Shape:
    """How large a product of factors is, found before multiplying."""

    def __init__(self, factors: Sequence[Factor], axes: int) -> None:
        self.factors = factors
        self.lows, self.lengths, self.bits = [0] * axes, [1] * axes, 0.0
        self.shifts = []  # the least exponents of each factor
        for top, bottom, power, _ in factors:
            self.shifts.append(shift := [min(column) for column in zip(*top)])
            for axis, column in enumerate(zip(*top, *(bottom if len(bottom) > 1 else ()))):
                self.lows[axis] += power * shift[axis]
                self.lengths[axis] += power * (max(column) - min(column))
            self.bits += power * log2(sum(map(abs, bottom.values())))
        self.dense = self.terms = prod(self.lengths)
        if self.dense > 1000:  # Dice with few faces may leave most of the box empty.
            sparse = 1
            for top, bottom, power, _ in factors:
                kinds = max(len(top), len(bottom)) - 1
                sparse *= comb(power + kinds, kinds) if min(power, kinds) < 60 else self.dense
            self.terms = min(self.dense, sparse)

    @property
    def large(self) -> int:
        """How many of the factors are more than a shift."""
        return sum(len(factor.top) > 1 for factor in self.factors)

    def series_bits(self, caps: Sequence[int | None]) -> float:
        """The bits of a count, once every explosion that fits under the caps is counted."""
        bits = self.bits
        for axis, cap in enumerate(caps):
            if cap is not None:
                steps = {
                    (min(key[axis] for key in bottom if key[axis]), max(bottom.values()))
                    for _, bottom, _, _ in self.factors
                    if any(key[axis] for key in bottom)
                }
                bits += sum((cap - self.lows[axis]) / step * log2(sides) for step, sides in steps)
        return bits


def line_of(terms: Terms, shift: int = 0) -> fmpz_poly:
    coefficients = [0] * (max(terms)[0] - shift + 1)
    for (exponent,), count in terms.items():
        coefficients[exponent - shift] = count
    return fmpz_poly(coefficients)


def series(top: fmpz_poly, bottom: fmpz_poly, length: int) -> fmpq_poly:
    """The first terms of top / bottom."""
    saved, flint.ctx.cap = flint.ctx.cap, length
    try:
        ratio = fmpq_series(top, prec=length) / fmpq_series(bottom, prec=length)
        return fmpq_poly(ratio.numer().coeffs(), ratio.denom())
    finally:
        flint.ctx.cap = saved


def _line_ratio(shape: Shape) -> tuple[fmpz_poly, fmpz_poly]:
    # A power of a short polynomial needs no scratch space; other products use an FFT, which does.
    if shape.dense > 1000:
        short = all(len(f.top) < f.power / 2 for f in shape.factors if f.power > 1)
        check_size(shape.dense, shape.bits, 3 if short and shape.large < 2 else 7)
    tops = [line_of(f.top, shift[0]) ** f.power for f, shift in zip(shape.factors, shape.shifts)]
    bottoms = [line_of(f.bottom) ** f.power for f in shape.factors]
    return _product(tops or [fmpz_poly(1)]), _product(bottoms or [fmpz_poly(1)])


def _product(polynomials: list[Any]) -> Any:
    return polynomials[0] if len(polynomials) == 1 else reduce(mul, sorted(polynomials, key=len))


class Line:
    """Counts along one axis, as a dense polynomial."""

    def __init__(self, shape: Shape, cap: int | None) -> None:
        self.low = shape.lows[0]
        if cap is not None and cap - self.low > 200:
            check_size(cap - self.low, shape.series_bits([cap]), 16)
        self.poly, bottom = _line_ratio(shape)
        total = bottom[0]
        if cap is not None and bottom.degree():
            length = max(cap - self.low, 1)
            chances = series(self.poly, bottom, length)
            chances[length] = fmpq(self.poly(1), bottom(1)) - chances(1)
            self.poly, total = chances.numer(), chances.denom()
        self.total = int(total)

    def _within(self, ranges: Sequence[Range]) -> tuple[fmpz_poly, int]:
        low, high = ranges[0]
        if low <= self.low and high == inf:
            return self.poly, self.low
        length = len(self.poly)
        start = int(min(max(low - self.low, 0), length))
        stop = int(max(min(high - self.low + 1, length), 0))
        poly = self.poly.truncate(stop) if stop < length else self.poly
        return poly.right_shift(start) if start else poly, self.low + start

    def ways(self, ranges: Sequence[Range]) -> int:
        return int(self._within(ranges)[0](1))

    def columns(self, ranges: Sequence[Range], shown: int) -> tuple[list[list[int]], list[int]]:
        """The possible outcomes in order, as a column for each shown axis, and their ways."""
        poly, low = self._within(ranges)
        ways = list(map(int, poly.coeffs()))
        return [list(compress(range(low, low + len(ways)), ways))], list(filter(None, ways))


def far_below(shape: Shape, value: int) -> Fraction:
    """The chance of less than `value` on one axis, in steps that each halve the distance.

    This is one coefficient of top / (bottom · (1 − x)), by the method of Bostan and Mori.
    """
    check_size(shape.dense, 400 * shape.series_bits([value]), 1)
    top, bottom = _line_ratio(shape)
    bottom *= fmpz_poly([1, -1])
    index = value - 1 - shape.lows[0]
    while index:
        mirror = bottom(fmpz_poly([0, -1]))
        top = fmpz_poly((top * mirror).coeffs()[index % 2 :: 2])
        bottom = fmpz_poly((bottom * mirror).coeffs()[::2])
        common = top.content().gcd(bottom.content())
        top, bottom, index = top // common, bottom // common, index // 2
    return Fraction(int(top[0]), int(bottom[0]))


def grid_ratio(shape: Shape, copies: float = 1.5) -> tuple[fmpz_mpoly, fmpz_mpoly]:
    check_size(shape.terms, shape.bits, max(copies, 6 if shape.large > 1 else 0))
    check_work(shape.terms * sum(len(f.top) for f in shape.factors) * (shape.bits / 64 + 20))
    ring = fmpz_mpoly_ctx.get(("x", len(shape.lows)), "lex")
    tops, bottoms = [ring.constant(1)] * (not shape.factors), [ring.constant(1)]
    for (top, bottom, power, _), shift in zip(shape.factors, shape.shifts):
        terms = {tuple([e - s for e, s in zip(key, shift)]): n for key, n in top.items()}
        tops.append(ring.from_dict(terms) ** power)
        bottoms.append(ring.from_dict(bottom) ** power)
    return _product(tops), _product(bottoms)


def _expand(top: fmpz_mpoly, bottom: fmpz_mpoly, ends: list[fmpz_mpoly]) -> tuple[fmpz_mpoly, fmpz]:
    """top / bottom without the multiples of `ends`, over a total, by Newton's iteration."""

    def cut(poly: fmpz_mpoly) -> fmpz_mpoly:
        for end in ends:
            poly %= end
        return poly

    bottom = cut(bottom)
    inverse, total = bottom**0, bottom.coefficient(len(bottom) - 1)
    while not (error := total - cut(bottom * inverse)).is_zero():
        inverse, total = inverse * total + cut(inverse * error), total * total
        common = reduce(fmpz.gcd, inverse.coeffs(), total)
        inverse, total = inverse / common, total // common
    return cut(cut(top) * inverse), total


def _capped(
    top: fmpz_mpoly, bottom: fmpz_mpoly, lengths: list[tuple[int, int]], ends: list[fmpz_mpoly]
) -> tuple[fmpz_mpoly, fmpz]:
    """top / bottom, with all from each (axis, length) onward gathered at that length."""
    if not lengths:
        if bottom.is_constant() and not ends:
            return top, bottom.coefficient(0)
        return _expand(top, bottom, ends)
    (axis, length), *others = lengths
    end = top.context().gen(axis) ** length
    near, near_total = _capped(top, bottom, others, [*ends, end])
    every, every_total = _capped(top.subs({axis: 1}), bottom.subs({axis: 1}), others, ends)
    total = near_total.lcm(every_total)
    near *= total // near_total
    return near + end * (every * (total // every_total) - near.subs({axis: 1})), total


class Grid:
    """Counts along any number of axes, as a sparse polynomial."""

    def __init__(
        self,
        shape: Shape,
        caps: Sequence[int | None],
        ratio: tuple[fmpz_mpoly, fmpz_mpoly] | None = None,
    ) -> None:
        self.lows = shape.lows
        lengths = [(i, max(c - self.lows[i], 1)) for i, c in enumerate(caps) if c is not None]
        if lengths:
            sizes = (dict(enumerate(shape.lengths)) | dict(lengths)).values()
            terms, bits = prod(sizes), shape.series_bits(caps)
            check_size(terms, bits, 8 * 2 ** len(lengths))
            check_work(terms * (bits / 64 + 1) * 500 * 2 ** len(lengths))
        self.poly, total = _capped(*(ratio or grid_ratio(shape)), lengths, [])
        self.total = int(total)

    def _within(self, ranges: Sequence[Range], shown: int) -> tuple[fmpz_mpoly, list[int]]:
        """The counts inside the ranges, summed over all but the first `shown` axes."""
        poly, lows = self.poly, list(self.lows)
        for axis, degree in reversed(list(enumerate(map(int, poly.degrees())))):
            low, high = (end - lows[axis] for end in ranges[axis])
            x = poly.context().gen(axis)
            if high < degree:
                poly %= x ** int(max(high + 1, 0))
            if low > 0:
                poly //= x ** int(low)
                lows[axis] += int(low)
            if axis >= shown:
                poly = poly.subs({axis: 1})
        return poly, lows

    def ways(self, ranges: Sequence[Range]) -> int:
        return int(sum(self._within(ranges, 0)[0].coeffs()))

    def columns(self, ranges: Sequence[Range], shown: int) -> tuple[list[list[int]], list[int]]:
        """The possible outcomes in order, as a column for each shown axis, and their ways."""
        poly, lows = self._within(ranges, shown)
        exponents = poly.monoms()[::-1]
        columns = [[int(e[axis]) + low for e in exponents] for axis, low in enumerate(lows[:shown])]
        del exponents
        return columns, list(map(int, map(poly.coefficient, reversed(range(len(poly))))))


def multiply(factors: Sequence[Factor], caps: Sequence[int | None], shown: int = 0) -> Line | Grid:
    """The product of the factors, of which the first `shown` axes are going to be listed."""
    shape = Shape(factors, len(caps))
    if len(caps) == 1 and (caps[0] is not None or shape.dense < 8 * shape.terms):
        return Line(shape, caps[0])
    if shown == len(caps):
        check_size(shape.terms, 2 * shape.bits + 1600, 1)  # FLINT's copy, Python's, and the keys
    return Grid(shape, caps)
