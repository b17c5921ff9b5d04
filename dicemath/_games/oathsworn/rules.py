"""The four colours, the miss rule, Empower, and faces as players write them."""

import re
from collections.abc import Iterator, Sequence
from math import inf, prod

from flint import fmpz_poly

from dicemath._engine.die import VALUE, Die, Face
from dicemath._engine.parts import Axis, Factor, Terms
from dicemath._text.errors import DiceError, quoted

Side = tuple[int, bool]  # a value, and whether it is a critical
Mix = tuple[int, ...]  # a number of dice of each colour

COLOURS = ("white", "yellow", "red", "black")
COPIES = 3  # cards of each side in a deck
MOST_WHITE = 10  # in a story check
STEPS = 3  # upgrades for each Empower token


def read_faces(text: str) -> list[Side]:
    """Faces written as numbers, with a star on a critical.

    >>> read_faces("0, 1,2*")
    [(0, False), (1, False), (2, True)]
    """
    faces = []
    for word in re.findall(r"[^\s,|]+", re.sub(r"\s\*", "*", text[:2000])):
        if not (match := re.fullmatch(r"([0-9]{1,3})(\*?)", word)):
            raise DiceError(f"{quoted(word)} is not a face; write faces as in 0,1,2*")
        faces.append((int(match[1]), bool(match[2])))
    return faces


def face_text(side: Side) -> str:
    return f"{side[0]}{'*' * side[1]}"


# Side by side, each colour is at least the one before it; best play's pruning relies on that.
SIDES = [
    read_faces(text) for text in ("0 0 1 1 2 2*", "0 0 1 2 3 3*", "0 0 2 3 3 4*", "0 0 3 3 4 5*")
]
DICE = [
    Die(colour, [Face(value, 1, critical) for value, critical in sides])
    for colour, sides in zip(COLOURS, SIDES)
]


def mix_text(mix: Mix) -> str:
    return " + ".join(f"{n} {colour}" for n, colour in zip(mix, COLOURS) if n) or "0 white"


def upgrades(mix: Mix, steps: int) -> Iterator[list[Mix]]:
    """The mixes reached by 0, 1, 2, ... upgrade steps, until the steps or the room run out."""
    level = [mix]
    while level and steps >= 0:
        yield level
        reached = {
            (*m[:c], m[c] - 1, m[c + 1] + 1, *m[c + 2 :]) for m in level for c in range(3) if m[c]
        }
        level, steps = sorted(reached), steps - 1


def _terms(poly: fmpz_poly) -> Terms:
    return {(i,): int(n) for i, n in enumerate(poly.coeffs()) if n}


def _ratio(sides: Sequence[Side]) -> tuple[fmpz_poly, fmpz_poly, fmpz_poly]:
    """One die's chances as (first roll not blank, first roll blank) over one denominator."""
    x = fmpz_poly([0, 1])
    last = sum((x**value for value, critical in sides if not critical), fmpz_poly())
    bottom = len(sides) - sum((x**value for value, critical in sides if critical), fmpz_poly())
    blank = last[0] * bottom
    return last * len(sides) - blank, blank, bottom * len(sides)


_RATIOS = [_ratio(sides) for sides in SIDES]


class Hand:
    """Oathsworn dice rolled together. The misses are left out of its chances."""

    symbols = (VALUE,)
    explodes = True

    def __init__(self, mix: Mix, sides: Sequence[Sequence[Side]] = ()) -> None:
        """`sides` are the faces of each colour, if they are not the game's."""
        self.mix, self._ratios = mix, list(map(_ratio, sides)) or _RATIOS

    def span(self, axis: Axis) -> tuple[float, float]:
        return 0, inf if any(self.mix) else 0

    def factors(self, axes: Sequence[Axis], caps: Sequence[int | None]) -> list[Factor]:
        """No die is blank, or one is; so all but one die of each colour is a common factor."""
        used = [(n, *ratio) for n, ratio in zip(self.mix, self._ratios) if n]
        none, one = fmpz_poly(1), fmpz_poly()
        for n, scores, blank, _ in used:
            none, one = none * scores, one * scores + none * blank * n
        bottom = prod((ratio[-1] for ratio in used), start=fmpz_poly(1))
        common = [
            Factor(_terms(scores), _terms(under), n - 1) for n, scores, _, under in used if n > 1
        ]
        return [*common, Factor(_terms(none + one), _terms(bottom), 1)]
