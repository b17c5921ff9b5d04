"""What the chapters on spiral dice need beyond a `Study`."""

from fractions import Fraction
from math import isqrt
from string import ascii_uppercase
from typing import NamedTuple

from dicemath._engine.conditions import at_least, at_most
from dicemath._engine.roll import Roll
from dicemath._engine.view import EVERYTHING, View
from dicemath._exhibits.study import entries, parameter
from dicemath._games.genesys import DICE as GENESYS_DICE
from dicemath._games.spiral import SPIRAL, damage_targets, die_by_die
from dicemath._input.notation import roll as read_roll
from dicemath._published.inference import candidates, one_die_counts
from dicemath._text.errors import DiceError, whole

__all__ = [
    "GENESYS_DICE",
    "SPIRAL",
    "candidates",
    "damage_targets",
    "damage_tiers",
    "die_by_die",
    "feel",
    "genesys_checks",
    "one_die_counts",
]


def damage_tiers(written: object) -> tuple[list[str], list[int]]:
    """The tiers of damage, and the steps between them, from the parameter `damage_steps`."""
    words = [str(word).strip() for word in entries(written)]
    if not 0 < len(words) <= 8 or not all(w.isdecimal() and 0 < int(w) < 100 for w in words):
        raise DiceError(
            f"damage_steps takes one to eight numbers, such as '1,2,3', not {written!r}"
        )
    tiers = ["minor", "moderate", "severe", "lethal", *(f"tier {n}" for n in range(5, 10))]
    return tiers[: len(words) + 1], list(map(int, words))


def genesys_checks(pools: str | list[str]) -> dict[str, Roll]:
    """The parameter `pools`, a list or set apart by commas, as rolls named A, B, C and so on."""
    with parameter("pools"):
        rolls = list(map(read_roll, entries(pools)))
        whole("their number", len(rolls), 1, 12)
        for roll in rolls:
            if roll.symbols != GENESYS_DICE[0].symbols:
                raise DiceError(f"{roll.notation!r} is not made of Genesys dice")
    return dict(zip(ascii_uppercase, rolls))


class Feel(NamedTuple):
    """A check's results on its two axes."""

    success: Fraction
    cells: dict[str, Fraction]  # success or failure, with a good side effect, a bad one, or neither
    corners: dict[str, Fraction]
    clean: Fraction  # success with a good side effect, or failure with a bad one
    correlation: Fraction | None


def feel(roll: Roll, symbol: str, target: int, good: str, bad: str) -> Feel:
    outcomes = {"success": at_least(target, symbol), "failure": at_most(target - 1, symbol)}
    sides = {
        "good": [at_least(1, good)],
        "bad": [at_least(1, bad)],
        "neither": [at_most(0, good), at_most(0, bad)],
    }
    cells = {f"{o}, {s}": roll.chance(outcomes[o], *sides[s]) for o in outcomes for s in sides}
    corners = {name: chance for name, chance in cells.items() if "neither" not in name}
    clean = cells["success, good"] + cells["failure, bad"]
    return Feel(
        roll.chance(outcomes["success"]), cells, corners, clean, _correlation(roll, symbol, good)
    )


def _correlation(roll: Roll, first: str, second: str) -> Fraction | None:
    """Of two net symbols in a finite roll. Its square root is taken to 20 digits."""
    reads = [roll._reading(first), roll._reading(second)]
    counts = View(roll._products, reads, ()).counts([None, None])
    (xs, ys), ways = counts.columns([EVERYTHING] * 2, 2)

    def spread(a: list[int], b: list[int]) -> int:
        sums = [sum(n * x for n, x in zip(ways, values)) for values in (a, b)]
        return counts.total * sum(n * x * y for n, x, y in zip(ways, a, b)) - sums[0] * sums[1]

    if not (both := spread(xs, xs) * spread(ys, ys)):
        return None
    return Fraction(reads[0].sign * reads[1].sign * spread(xs, ys) * 10**20, isqrt(both * 10**40))
