"""The search for the spiral die's faces: the one computation that reads printed values."""

from fractions import Fraction
from itertools import count, pairwise
from typing import NamedTuple

from dicemath._engine.die import Die
from dicemath._games import spiral
from dicemath._input.notation import roll
from dicemath._published.article import SIX_OUTCOMES
from dicemath._published.records import compare, document


class Candidate(NamedTuple):
    """A die that fits the one-die rows, against the table for TN 3 with 4 dice."""

    picking_error: Fraction  # in success with net spares
    testing_error: Fraction  # in failure with net spirals
    largest_error: Fraction
    die: Die


def _printed(table: str, row: str) -> list[str]:
    return str(document("article")["tables"][table]["rows"][row]).split()


def _chance(printed: str) -> Fraction:
    return Fraction(printed[:-1]) / 100 if printed != "-" else Fraction(0)


def one_die_counts() -> tuple[int, dict[int, int], dict[int, int]]:
    """The fewest sides that fit the one-die rows, and their counts by hits and net spares."""
    rows = {symbol: _printed(symbol, "1") for symbol in ("hits", "spares", "spirals")}
    cells = [cell for row in rows.values() for cell in row]
    sides = next(
        n
        for n in count(1)
        if all(compare(c, Fraction(round(n * _chance(c)), n)).agrees for c in cells)
    )

    def exactly(symbol: str, sign: int = 1) -> dict[int, int]:
        or_more = [round(sides * _chance(cell)) for cell in rows[symbol]]
        return {sign * n: a - b for n, (a, b) in enumerate(pairwise(or_more), 1) if a > b}

    hits, nets = exactly("hits"), exactly("spirals", -1) | exactly("spares")
    hits[0], nets[0] = sides - sum(hits.values()), sides - sum(nets.values())
    return sides, dict(sorted(hits.items())), dict(sorted(nets.items()))


def candidates() -> list[Candidate]:
    """Every pairing of hits with side effects, the best fit to one cell first."""
    columns = document("article")["tables"]["six-outcomes"]["columns"]
    found = []
    for sides in spiral.pairings(*one_die_counts()[1:]):
        die = spiral.die_of(sides)
        four = roll("4 spiral", die)
        errors = [
            abs(four.chance(*SIX_OUTCOMES[row], *SIX_OUTCOMES[column]) - _chance(printed))
            for row in ("success", "failure")
            for column, printed in zip(columns, _printed("six-outcomes", row))
        ]
        found.append(Candidate(errors[0], errors[-1], max(errors), die))
    return sorted(found, key=lambda candidate: candidate[:3])
