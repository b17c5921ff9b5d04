"""The chance of conditions on a roll, or its distribution and summary."""

import re
from collections.abc import Sequence
from typing import Any

from dicemath._engine.conditions import Condition
from dicemath._engine.distribution import Distribution
from dicemath._engine.roll import Roll
from dicemath._text.errors import DiceError, quoted
from dicemath._text.numbers import Share

Answer = dict[str, Any]  # Exact values in it are Fractions or Shares, which JSON gets as strings.

MAX_ROWS = 500_000
MAX_DIGITS = 500_000_000


def read_bound(text: str) -> tuple[int, str | None]:
    """The number and symbol of a condition.

    >>> read_bound("hits = 3"), read_bound("-2")
    ((3, 'hits'), (-2, None))
    """
    symbol, _, number = text.rpartition("=")
    if not re.fullmatch(r"\s*[-+]?[0-9]{1,15}\s*", number):
        raise DiceError(f"a condition is a whole number or SYMBOL=NUMBER, not {quoted(text)}")
    return int(number), symbol.strip() or None


def chance(roll: Roll, conditions: Sequence[Condition], given: Sequence[Condition]) -> Answer:
    return {
        "pool": roll.notation,
        "conditions": list(map(str, conditions)),
        "given": list(map(str, given)),
        "probability": roll.chance(*conditions, given=given),
    }


def distributions(
    rolls: Sequence[Roll],
    symbols: Sequence[str],
    given: Sequence[Condition],
    up_to: int | None = None,
    exactly: bool = False,
) -> list[Answer]:
    """Each roll's table. Endless tables of one symbol all run to the same value."""
    for roll in rolls:
        if len(names := symbols or roll._shown()) > 1 and (shape := roll._shape(names)):
            _check_output(shape.terms // 2, shape.bits * exactly)  # about half a box is filled
    tables = [roll.distribution(*symbols, given=given, up_to=up_to) for roll in rolls]
    if up_to is None and len(tables) > 1 and all(len(t.symbols) == 1 for t in tables):
        ends = [end for table in tables if table.tail for end in table.tail.at_least.values()]
        if ends and not any(table.tail and table.tail.at_most for table in tables):
            lasts = [last for table in tables if (last := max(table)) < max(ends) + 200]
            up_to = max(max(ends) - 1, *lasts)
            return distributions(rolls, symbols, given, up_to, exactly)
    for table in tables:
        _check_output(len(table), table.total.bit_length() * exactly)
    return [_described(roll, table, given) for roll, table in zip(rolls, tables)]


def _check_output(rows: int, bits: float) -> None:
    if rows > MAX_ROWS or rows * bits * 0.55 > MAX_DIGITS:
        raise DiceError(
            f"the table is too large: about {rows:,} rows, where the limit is {MAX_ROWS:,} rows "
            f"or {MAX_DIGITS // 10**6} MB; ask about one --symbol, a condition, or fewer dice"
        )


def _described(roll: Roll, table: Distribution, given: Sequence[Condition]) -> Answer:
    single = len(table.symbols) == 1
    notes: list[str] = []
    summaries = {symbol: _summary(roll, symbol, given, notes) for symbol in table.symbols}
    first = summaries[table.symbols[0]]
    return {
        "pool": roll.notation,
        "symbols": list(table.symbols),
        "given": list(map(str, given)),
        "outcomes": [
            {
                "values": dict(zip(table.symbols, [outcome] if single else outcome)),
                "probability": Share(ways, table.total),
            }
            for outcome, ways in table.ways.items()
        ],
        "miss": table.miss,
        "tail": table.tail
        and {
            "label": table.tail.label(not single),
            "at_least": table.tail.at_least,
            "at_most": table.tail.at_most,
            "probability": table.tail.chance,
        },
        **(first if single else dict.fromkeys(first)),
        "summaries": summaries,
        "notes": list(dict.fromkeys(notes)),
    }


def _summary(roll: Roll, symbol: str, given: Sequence[Condition], notes: list[str]) -> Answer:
    summary: Answer = dict.fromkeys(["mean", "variance", "median", "mode", "modes"])
    try:
        median, modes = roll._middle(symbol, given)
        summary.update(median=str(median), mode=str(modes[0]), modes=list(map(str, modes)))
        mean, square = roll._moments(symbol, given)
        summary.update(mean=mean, variance=square - mean * mean)
    except DiceError as error:
        notes.append(f"Left out of the summary: {error}.")
    return summary
