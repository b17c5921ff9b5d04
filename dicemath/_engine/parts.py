"""What every part of a roll provides, and the sum of parts.

A part's outcomes are a product of *factors*. Each is a ratio of polynomials, with one variable
for each *axis* that a question asks about. An axis is a symbol, less the symbol that cancels it.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

Terms = dict[tuple[int, ...], int]  # a polynomial: exponents, which may be negative, to counts


class Axis(NamedTuple):
    plus: str | None
    minus: str | None = None

    def __neg__(self) -> "Axis":
        return Axis(self.minus, self.plus)

    def of(self, values: Mapping[str, int]) -> int:
        """Where these symbols lie along the axis."""
        return self.along([values])[0] if values else 0

    def along(self, faces: Iterable[Mapping[str, int]]) -> list[int]:
        plus, minus = self.plus or "", self.minus or ""
        return [face.get(plus, 0) - face.get(minus, 0) for face in faces]


class Factor(NamedTuple):
    """The chances (top / bottom) ** power. Unless something explodes, `bottom` is a constant."""

    top: Terms
    bottom: Terms
    power: int
    capped: int | None = None  # an axis on which the factor is right only below the cap


class Part(Protocol):
    @property
    def symbols(self) -> tuple[str, ...]:
        """The symbols that can be other than 0."""

    @property
    def explodes(self) -> bool: ...

    def span(self, axis: Axis) -> tuple[float, float]:
        """Bounds on the outcomes along an axis, infinite where explosions push that way."""

    def factors(self, axes: Sequence[Axis], caps: Sequence[int | None]) -> list[Factor]:
        """The outcomes, along axes that all have a lower bound.

        Values from an axis's cap upward need not be told apart.
        """


class Pool:
    """A sum: parts that are added, parts that are subtracted, and automatic symbols."""

    def __init__(self, parts: Sequence[tuple[int, Part]], constant: Mapping[str, int]) -> None:
        self.parts = parts  # each with its sign
        self.constant = constant
        names = [symbol for _, part in parts for symbol in part.symbols]
        self.symbols = tuple(dict.fromkeys([*names, *constant]))

    @property
    def explodes(self) -> bool:
        return any(part.explodes for _, part in self.parts)

    def span(self, axis: Axis) -> tuple[float, float]:
        low: float = axis.of(self.constant)
        high = low
        for sign, part in self.parts:
            least, most = part.span(axis if sign > 0 else -axis)
            low, high = low + least, high + most
        return low, high

    def factors(self, axes: Sequence[Axis], caps: Sequence[int | None]) -> list[Factor]:
        factors = []
        for sign, part in self.parts:
            own = axes if sign > 0 else [-axis for axis in axes]
            # A part reaches the cap, whatever the others roll, once it makes up for their least.
            own_caps = caps
            if self.constant or len(self.parts) > 1:
                own_caps = [
                    cap if cap is None else int(cap - self.span(axis)[0] + part.span(mine)[0])
                    for axis, mine, cap in zip(axes, own, caps)
                ]
            factors += part.factors(own, own_caps)
        if self.constant:
            shift = tuple(axis.of(self.constant) for axis in axes)
            factors.append(Factor({shift: 1}, {(0,) * len(axes): 1}, 1))
        return factors
