"""Our side of each value that the article prints."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import product

from dicemath._engine.conditions import Condition, at_least, at_most
from dicemath._games import spiral
from dicemath._input.notation import roll
from dicemath._published.records import ROUGHLY, Found, Record, compare
from dicemath._text.numbers import decimal, percent, points

POOLS = TARGETS = range(1, 8)
SIX_OUTCOMES = {
    "success": [at_least(3, "hits")],
    "failure": [at_most(2, "hits")],
    "net spares": [at_least(1, "spares")],
    "neither": [at_most(0, "spares"), at_most(0, "spirals")],
    "net spirals": [at_least(1, "spirals")],
}


def _cases(results: list[bool], agrees: Callable[[Fraction], bool]) -> Found:
    return Found(
        f"in {sum(results)} of {len(results)} cases", agrees(Fraction(sum(results), len(results)))
    )


def _roughly(ours: Fraction, figure: Fraction, one_in: bool = False) -> Found:
    text = percent(ours)
    if one_in and ours:
        units, _, tenths = decimal(1 / ours, 1).partition(".")
        text = f"1 in {int(units):,}.{tenths}".removesuffix(".0")
    return Found(text, abs(ours - figure) <= ROUGHLY * figure)


def finder() -> Callable[[Record], Found]:
    pool = cache(lambda n: roll(f"{n} spiral"))
    grid = list(product(POOLS, TARGETS))
    bow = spiral.damage_targets(1, spiral.DAMAGE_STEPS)

    @cache
    def p(n: int, least: int, symbol: str = "hits") -> Fraction:
        return pool(n).chance(at_least(least, symbol))

    def given(outcome: str, side: str, figure: Fraction) -> Found:
        return _roughly(pool(4).chance(*SIX_OUTCOMES[side], given=SIX_OUTCOMES[outcome]), figure)

    def extreme() -> Found:
        ratio, n, tn = max(
            (p(n, t - 1) / p(n, t), n, t) for n in POOLS for t in range(1, 15) if p(n, t)
        )
        return Found(
            f"{decimal(ratio, 0)} times, with {n} dice at TN {tn}", decimal(ratio, 0) == "25"
        )

    def halves() -> Found:
        pairs = [(p(n, tn), p(n, tn - 1)) for n, tn in grid if 2 <= tn <= 6]
        chance = _cases([2 * (1 - b) <= 1 - a for a, b in pairs], lambda share: share > half)
        odds = every([2 * (1 - b) * a <= (1 - a) * b for a, b in pairs if a])
        both = f"the chance {chance.computed}; failures per success {odds.computed}"
        return Found(both, chance.agrees)

    def swings() -> Found:
        sizes = [p(n - 1, tn - 1) - p(n, tn) for n, tn in grid if n > 1]
        return Found(f"from {points(min(sizes))} to {points(max(sizes))} points", False)

    def opened() -> Found:
        least = min((tn for n, tn in grid if not p(n, tn) and p(n + 1, tn)), default=0)
        return Found(f"TN {least}+", least == 3)

    def leaning(n: int) -> bool:
        def more(symbol: str, side: Condition) -> bool:
            return pool(n).chance(at_least(1, symbol), given=side) > p(n, 1, symbol)

        return more("spirals", at_least(1, "hits")) and more("spares", at_most(0, "hits"))

    def ceiling(n: int, symbol: str) -> int:
        return int(max(pool(n).distribution(symbol)))

    def every(results: list[bool]) -> Found:
        return _cases(results, lambda share: share == 1)

    half, both = Fraction(1, 2), [at_least(1, "spares"), at_least(1, "spirals")]
    claims: dict[str, Callable[[], Found | Fraction]] = {
        "never-both": lambda: every([not pool(n).chance(*both) for n in POOLS]),
        "halves-failure": halves,
        "extreme-hit": extreme,
        "extra-die": lambda: _cases(
            [p(n + 1, tn) < p(n, tn - 1) for n, tn in grid], lambda share: share > half
        ),
        "made-possible": opened,
        "trade-one": lambda: _cases(
            [p(n - 1, tn - 1) >= p(n, tn) for n, tn in grid if n > 1], lambda share: share > 0.8
        ),
        "trade-two": lambda: _cases(
            [p(n - 2, tn - 1) > p(n, tn) for n, tn in grid if n > 2], lambda share: 0 < share < 0.3
        ),
        "trade-size": swings,
        "bow-minor": lambda: p(3, bow[0]),
        "bow-moderate": lambda: p(3, bow[1]),
        "bow-severe": lambda: p(3, bow[2]),
        "bow-lethal": lambda: p(3, bow[3]),
        "bow-targets": lambda: Found(", ".join(map(str, bow)), bow == [1, 2, 4, 7]),
        "bow-exactly": lambda: _roughly(p(3, bow[1]) - p(3, bow[2]), half),
        "twelve-hits": lambda: _roughly(p(6, 12), Fraction(1, 50_000), True),
        "fourteen-hits": lambda: _roughly(p(7, 14), Fraction(1, 250_000), True),
        "lethal-seven": lambda: _roughly(p(7, 5 + bow[3]), Fraction(1, 2500), True),
        "evenly-matched": lambda: every(
            [pool(n).mean("spares") == pool(n).mean("spirals") for n in POOLS]
        ),
        "reliability": lambda: every(
            [
                p(n, 1, "spares") < p(n, 1, "spirals")
                and ceiling(n, "spares") > ceiling(n, "spirals")
                for n in POOLS
            ]
        ),
        "by-design": lambda: every(list(map(leaning, POOLS))),
        "given-tables": lambda: Found("regenerated", False),
        "success-spirals": lambda: given("success", "net spirals", half),
        "success-spares": lambda: given("success", "net spares", Fraction(1, 4)),
        "failure-spares": lambda: given("failure", "net spares", half),
        "failure-spirals": lambda: given("failure", "net spirals", Fraction(1, 3)),
        "success": lambda: _roughly(p(4, 3), half),
    }

    def find(record: Record) -> Found:
        if not record.cell:
            ours = claims[record.key]()
            return ours if isinstance(ours, Found) else compare(record.printed, ours)
        table, row, column = record.cell
        if table == "six-outcomes":
            return compare(
                record.printed, pool(4).chance(*SIX_OUTCOMES[row], *SIX_OUTCOMES[column])
            )
        return compare(
            record.printed, p(int(row), int(column.strip("TN +")), table.removeprefix("high-"))
        )

    return find
