"""A position's chance for every target at once, packed into one integer.

Field u of a curve is the chance, times a common scale, of ending without a miss and with at
least u points beyond those already certain. Adding, shifting and taking the better of two plays
are then a few big-integer operations each, for all the targets together.
"""

from fractions import Fraction

from dicemath._text.errors import DiceError

# Budgets, in positions. A position counts once more for each 16,000 bits of its curve.
DICE_BUDGET = 800_000
CARD_BUDGET = 300_000


class Curves:
    def __init__(self, top: int, scale: int, budget: int, advice: str) -> None:
        self.top, self.scale = top, scale
        self.width = scale.bit_length() + 6  # room to add up a deck's worth, and a guard bit
        self.field = (1 << self.width) - 1
        self.mask = (1 << self.width * (top + 1)) - 1
        self.ones = self.mask // self.field
        self._guards = self.ones << self.width - 1
        self._runs = [self.ones >> self.width * (top + 1 - n) for n in range(top + 2)]
        self._cost = 1 + self.width * top / 16_000
        self._budget, self._left, self._advice = budget, float(budget), advice

    def spend(self) -> None:
        """Count one more position against the budget."""
        self._left -= self._cost
        if self._left < 0:
            self.expect(0)

    def expect(self, positions: float) -> None:
        """Refuse now if this many more positions would not fit the budget."""
        if self._left < positions * self._cost:
            raise DiceError(
                f"working this out takes more than the budget of {self._budget:,} positions; "
                + self._advice
            )

    def certain(self, points: int) -> int:
        """The curve of stopping with these points."""
        return self.scale * self._runs[min(points, self.top) + 1]

    def bank(self, curve: int, points: int) -> int:
        """The curve with some more points made certain."""
        if not points:
            return curve
        if points > self.top:
            points = self.top
        return (curve << self.width * points) & self.mask | (curve & self.field) * self._runs[
            points
        ]

    def better(self, first: int, second: int) -> int:
        """The larger of the two in every field."""
        difference = (first | self._guards) - second
        ahead = difference & self._guards
        return second + (difference & ahead - (ahead >> self.width - 1))

    def read(self, curve: int) -> list[Fraction]:
        fields = (curve >> self.width * u & self.field for u in range(self.top + 1))
        return [Fraction(field, self.scale) for field in fields]
