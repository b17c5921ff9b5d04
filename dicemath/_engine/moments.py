"""Means and mean squares of endless axes, from derivatives at 1 and so with no depth to choose."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpz_mpoly

from dicemath._engine.counts import Grid, Range, Shape, grid_ratio
from dicemath._engine.parts import Factor, Terms

Moments = tuple[Fraction, Fraction, Fraction]  # the sums of p, of p·x and of p·x²


def _shifted(moments: Moments, by: Fraction | int) -> Moments:
    mass, first, second = moments
    return mass, first + by * mass, second + 2 * by * first + by * by * mass


def _cumulants(terms: Terms) -> Moments:
    mass, first, second = (sum(n * key[0] ** j for key, n in terms.items()) for j in range(3))
    mean = Fraction(first, mass)
    return Fraction(mass), mean, Fraction(second, mass) - mean * mean


def free_moments(factors: Sequence[Factor]) -> Moments:
    """The moments of one axis. Means and variances add, so nothing is multiplied out."""
    mass, mean, variance = Fraction(1), Fraction(0), Fraction(0)
    for top, bottom, power, _ in factors:
        above, below = _cumulants(top), _cumulants(bottom)
        mass *= (above[0] / below[0]) ** power
        mean += power * (above[1] - below[1])
        variance += power * (above[2] - below[2])
    return _shifted((mass, Fraction(0), mass * variance), mean)


def moments_within(
    factors: Sequence[Factor], caps: Sequence[int | None], ranges: Sequence[Range]
) -> Moments:
    """The moments of the first axis, over the outcomes whose other axes are in their ranges."""

    def derivatives(poly: fmpz_mpoly) -> list[fmpz_mpoly]:
        x = poly.context().gen(0)
        once = x * poly.derivative(0)
        return [p.subs({0: 1}) for p in (poly, once, x * once.derivative(0))]

    shape = Shape(factors, len(caps))
    (p, p1, p2), (q, q1, q2) = map(derivatives, grid_ratio(shape, copies=5))
    slope = p1 * q - p * q1
    ratios = [(p, q), (slope, q**2), ((p2 * q - p * q2) * q - 2 * q1 * slope, q**3)]
    shape.lengths[0] = 1
    grids = [Grid(shape, [None, *caps[1:]], ratio) for ratio in ratios]
    mass, first, second = (Fraction(grid.ways(ranges), grid.total) for grid in grids)
    return _shifted((mass, first, second), shape.lows[0])
