"""The chances with dice, when every redraw token is spent as well as it can be."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from functools import cache
from math import prod

from dicemath._games.oathsworn.curves import DICE_BUDGET, Curves
from dicemath._games.oathsworn.position import (
    BLANKS,
    BONUS,
    FACES,
    INITIAL,
    VALUES,
    Dealt,
    Live,
    index_of,
    live_of,
    prune,
    without,
)
from dicemath._games.oathsworn.rules import SIDES, Mix

Due = tuple[int, ...]  # dice still to roll: twice the colour, plus 1 if the die is initial

_CRITICAL = [value for sides in SIDES for value, critical in sides if critical]
_ROLLS = [
    list(Counter(index_of(colour, v, first) for v, critical in sides if not critical).items())
    for colour, sides in enumerate(SIDES)
    for first in (False, True)
]
_DUE = [2 * face.colour + (face.kind != BONUS) for face in FACES]
_GROUP = [(face.colour, face.kind == INITIAL, face.kind == BONUS) for face in FACES]


@cache
def _tables(colour: int, dice: int, tokens: int) -> int:
    """How many different tables these dice can leave, once pruned."""
    faces = [face for die in (2 * colour, 2 * colour + 1) for face, _ in _ROLLS[die]]
    tables: set[Live] = {()}
    for _ in range(dice):
        grown = {tuple(sorted((*live, face))) for live in tables for face in faces}
        counted = ((live, bisect_left(live, BLANKS)) for live in grown)
        tables = {prune(live, tokens, n)[0] for live, n in counted if n <= tokens + 1}
        if len(tables) > DICE_BUDGET / 20:
            return DICE_BUDGET
    return len(tables)


class DicePlay:
    """Positions and their curves, for targets up to `top`; any of `mixes` may be asked about."""

    def __init__(self, top: int, mixes: Sequence[Mix], tokens: int, blanks_only: bool) -> None:
        # A roll that matters is an initial die, a redraw, or a bonus roll short of the target.
        least = min((_CRITICAL[c] for mix in mixes for c, n in enumerate(mix) if n), default=1)
        rolls = max(map(sum, mixes)) + tokens + top // least + 1
        budget, advice = DICE_BUDGET, "use fewer dice, colours or redraws, or --policy blanks"
        if blanks_only or not tokens:
            budget, advice = 10 * DICE_BUDGET, "use fewer dice or tokens, or a nearer target"
        self.curves = Curves(top, 6**rolls, budget, advice)
        self.tokens, self.blanks_only = tokens, blanks_only
        self._known: dict[tuple[Live, Due, int], int] = {}
        # The curve after a token is spent, by tokens left, by die, and by the other faces unpruned.
        self._spent: list[list[dict[Live, int]]] = [[{} for _ in _ROLLS] for _ in range(tokens)]
        if tokens > 2 and not blanks_only:
            # Beyond two tokens little is pruned across colours, so the tables nearly multiply.
            tables = [prod(_tables(c, n, tokens) for c, n in enumerate(mix)) for mix in mixes]
            self.curves.expect((max(tables) + sum(tables) / 2) * (tokens - 2))

    def start(self, mix: Mix) -> int:
        """The curve before anything is rolled. Strong dice go first, to prune the weak sooner."""
        due = tuple(2 * colour + 1 for colour in (3, 2, 1, 0) for _ in range(mix[colour]))
        return self._curve((), due, self.tokens)

    def resume(self, table: Sequence[Dealt], reroll: int | None = None) -> int:
        """The curve with these faces on the table, after a token is spent on one if it is named."""
        parts = [live_of(colour, dealt) for colour, dealt in enumerate(table)]
        live = tuple(sorted(face for faces, _ in parts for face in faces))
        if reroll is None:
            due = tuple(2 * colour for colour, dealt in enumerate(table) for _ in range(dealt.owed))
            curve = self._curve(live, due, self.tokens)
        else:
            curve = self._curve(without(live, reroll), (_DUE[reroll],), self.tokens - 1)
        return self.curves.bank(curve, sum(points for _, points in parts))

    def _curve(self, live: Live, due: Due, tokens: int) -> int:
        blanks = bisect_left(live, BLANKS)
        if blanks > tokens + 1:
            return 0
        certain = 0
        if self.blanks_only:
            certain = sum([VALUES[face] for face in live])
            live = tuple([face for face in live if not VALUES[face]])
        live, points = prune(live, tokens, blanks)
        key = live if tokens else (0,) * blanks, due, tokens
        curve = self._known.get(key)
        if curve is None:
            self.curves.spend()
            curve = self._roll(*key) if due else self._choose(key[0], blanks, tokens)
            self._known[key] = curve
        return self.curves.bank(curve, points + certain)

    def _choose(self, live: Live, blanks: int, tokens: int) -> int:
        """Stop, or reroll; among faces of one colour and kind, only the lowest needs trying."""
        curves = self.curves
        best = curves.certain(sum([VALUES[face] for face in live])) if blanks < 2 else 0
        group = None
        for place, face in enumerate(live if tokens else ()):
            if group != (group := _GROUP[face]):
                rest, spent = live[:place] + live[place + 1 :], self._spent[tokens - 1][_DUE[face]]
                if (curve := spent.get(rest)) is None:
                    curve = spent[rest] = self._curve(rest, (_DUE[face],), tokens - 1)
                if curve:
                    best = curves.better(best, curve)
        return best

    def _roll(self, live: Live, due: Due, tokens: int) -> int:
        curves, die, later = self.curves, due[0], due[1:]
        total = 0
        for face, sides in _ROLLS[die]:
            place = bisect_left(live, face)
            total += sides * self._curve((*live[:place], face, *live[place:]), later, tokens)
        critical = _CRITICAL[die // 2]
        if die % 2:
            bonus = self._curve(live, (die - 1, *later), tokens)
            return (total + curves.bank(bonus, critical)) // 6
        # A critical on a bonus die leads back to this position, nearer the target. So what is
        # lost by falling short is a geometric series, summed here by doubling.
        safe = (total & curves.field) // 5 * curves.ones
        lost, step, rarity = (5 * safe - total) // 6, critical, 6
        while step < curves.top:
            lost += (lost << curves.width * step & curves.mask) // rarity
            step, rarity = 2 * step, rarity * rarity
        return safe - lost
