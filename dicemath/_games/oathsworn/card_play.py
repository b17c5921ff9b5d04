"""The chances with cards, when every redraw token is spent as well as it can be."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property
from math import lcm, perm, prod
from typing import Any, NamedTuple

from flint import fmpz_poly

from dicemath._games.oathsworn.curves import CARD_BUDGET, Curves
from dicemath._games.oathsworn.position import (
    BLANKS,
    BONUS,
    FACES,
    VALUES,
    Dealt,
    Live,
    index_of,
    live_of,
    without,
)
from dicemath._games.oathsworn.pruning import Pruner
from dicemath._games.oathsworn.rules import COLOURS, COPIES, SIDES, Mix, Side, face_text
from dicemath._text.errors import DiceError

Stack = tuple[int, ...]  # how many cards there are of each kind; the criticals come last
KINDS = [sorted(set(sides)) for sides in SIDES]
DECK = COPIES * len(SIDES[0])


def _changed(stack: Stack, kind: int, by: int) -> Stack:
    return (*stack[:kind], stack[kind] + by, *stack[kind + 1 :])


def stacks(
    colour: int, discards: Sequence[Side], table: Sequence[Side] = ()
) -> tuple[Stack, Stack]:
    """The deck and the discards of one colour, when these cards are out."""
    deck = []
    for side in KINDS[colour]:
        copies, out = COPIES * SIDES[colour].count(side), [*discards, *table].count(side)
        if out > copies:
            raise DiceError(
                f"the {COLOURS[colour]} deck has {copies} cards showing {face_text(side)}, "
                f"but {out} are discarded or on the table"
            )
        deck.append(copies - out)
    return tuple(deck), tuple(discards.count(side) for side in KINDS[colour])


class _Cards(NamedTuple):
    """All that matters about one colour."""

    colour: int
    tokens: int
    deck: Stack
    discards: Stack  # empty once no reshuffle can happen
    live: Live
    initial: int  # draws that are due
    bonus: int


class _Pile:
    """One colour's cards, made once, with where they can go next and the points on the way."""

    def __init__(self, play: "CardPlay", cards: _Cards) -> None:
        self.play, self.cards = play, cards
        self.due = cards.initial + cards.bonus
        self.blanks = bisect_left(cards.live, BLANKS)
        self.points = sum(VALUES[face] for face in cards.live)

    @cached_property
    def draws(self) -> tuple[int, list[tuple[int, "_Pile", int]]]:
        """The size of the deck, and each next card: its copies, the pile after it, and points."""
        colour, tokens, deck, discards, live, initial, bonus = self.cards
        if not any(deck):
            deck, discards = discards, (0,) * len(discards)
        first = initial > 0
        initial, bonus = initial - first, bonus - (not first)
        draws = []
        for kind, (copies, (value, critical)) in enumerate(zip(deck, KINDS[colour])):
            if copies:
                shown = live if critical else tuple(sorted((*live, index_of(colour, value, first))))
                left = _changed(deck, kind, -1)
                cards = _Cards(colour, tokens, left, discards, shown, initial, bonus + critical)
                pile, points = self.play.pile(cards)
                draws.append((copies, pile, points + value * critical))
        return sum(deck), draws

    @cached_property
    def waiting(self) -> tuple["_Pile", int]:
        """After a token goes to another colour."""
        return self.play.pile(self.cards._replace(tokens=self.cards.tokens - 1))

    @cached_property
    def redraws(self) -> list[tuple["_Pile", int]]:
        """After a token goes to each card worth it: without a reshuffle, the lowest of a kind."""
        faces = self.cards.live[::-1]
        worth = {face if self.cards.discards else FACES[face].kind: face for face in faces}
        return [self.play.pile(_redrawn(self.cards, face)) for face in worth.values()]


def _redrawn(cards: _Cards, face: int) -> _Cards:
    colour, tokens, deck, discards, live, _, _ = cards
    kind, first = KINDS[colour].index((VALUES[face], False)), FACES[face].kind != BONUS
    discards = discards and _changed(discards, kind, 1)
    return _Cards(colour, tokens - 1, deck, discards, without(live, face), first, not first)


class CardPlay:
    """Positions and their curves, for targets up to `top`; any of `mixes` may be asked about."""

    def __init__(
        self,
        top: int,
        mixes: Sequence[Mix],
        tokens: int,
        blanks_only: bool,
        discards: Sequence[Sequence[Side]],
        table: Sequence[Dealt] = (),
    ) -> None:
        self.tokens, self.blanks_only, self._pruner = tokens, blanks_only, Pruner(tokens)
        out = [dealt.initial + dealt.bonus for dealt in table] or [[]] * len(COLOURS)
        self._stacks = [stacks(c, discards[c], out[c]) for c in range(len(COLOURS))]
        scale = 1
        for (deck, _), most in zip(self._stacks, map(max, zip(*mixes))):
            # Draws come from the deck as it is, and after that from a reshuffle of any size.
            draws, size = most + tokens + COPIES if most else 0, sum(deck)
            scale *= perm(size, min(draws, size)) * lcm(*range(1, DECK + 1)) ** max(draws - size, 0)
        advice = "use fewer cards, colours or redraws, or dice with --policy blanks"
        self.curves = Curves(top, scale, CARD_BUDGET, advice)
        self._piles: dict[_Cards, tuple[_Pile, int]] = {}
        self._known: dict[tuple[_Pile, ...], int] = {}

    def close(self) -> None:
        self._piles.clear()
        self._known.clear()

    def expect(self, mixes: Sequence[Mix]) -> None:
        """Refuse at once if the ways to deal these mixes alone would not fit the budget."""
        dealt = cache(self._dealt)
        positions = 0
        for mix in mixes if self.tokens else ():
            ways = prod((dealt(c, n) for c, n in enumerate(mix) if n), start=fmpz_poly(1))
            positions += int(ways.truncate(self.tokens + 2)(1))
        # Each token spent leads on to at least about as many positions again.
        self.curves.expect(positions * (1 + self.tokens))

    def _dealt(self, colour: int, cards: int) -> fmpz_poly:
        """How many piles a deal can end in, as a polynomial in their blanks."""
        first, _ = self.pile(_Cards(colour, self.tokens, *self._stacks[colour], (), cards, 0))
        piles, ends = {first}, set()
        while piles:
            ends |= {pile for pile in piles if not pile.due}
            piles = {after for pile in piles if pile.due for _, after, _ in pile.draws[1]}
        return fmpz_poly([sum(pile.blanks == n for pile in ends) for n in range(self.tokens + 2)])

    def start(self, mix: Mix) -> int:
        """The curve before anything is drawn."""
        hand = [_Cards(c, self.tokens, *self._stacks[c], (), n, 0) for c, n in enumerate(mix) if n]
        return self._from(hand[::-1], 0)

    def resume(self, table: Sequence[Dealt], reroll: int | None = None) -> int:
        """The curve with these cards on the table, after a token is spent on one if it is named."""
        hand, certain = [], 0
        for colour, dealt in enumerate(table):
            live, points = live_of(colour, dealt)
            cards = _Cards(colour, self.tokens, *self._stacks[colour], live, 0, dealt.owed)
            if reroll is not None:
                spent = cards._replace(tokens=self.tokens - 1)
                cards = _redrawn(cards, reroll) if reroll in live else spent
            hand += [cards] * bool(dealt.initial)
            certain += points
        return self._from(hand, certain)

    def _from(self, hand: list[_Cards], certain: int) -> int:
        piles = [self.pile(cards) for cards in hand]
        curve = self._curve(tuple(pile for pile, _ in piles)) if hand else self.curves.certain(0)
        return self.curves.bank(curve, certain + sum(points for _, points in piles))

    def pile(self, cards: _Cards) -> tuple[_Pile, int]:
        """The pile for these cards with all that cannot matter forgotten, and the points freed."""
        if cards not in self._piles:
            self.curves.spend()
            colour, tokens, deck, discards, live, initial, bonus = cards
            blanks = min(bisect_left(live, BLANKS), tokens + 2)
            if not any(deck) and not any(discards):
                bonus = 0  # With no card left at all, a bonus draw adds nothing.
            if not deck or initial + bonus + tokens + deck[-1] <= sum(deck):
                discards = ()
            if self.blanks_only:
                live = tuple(face for face in live if not VALUES[face])
            if not tokens or blanks > tokens + 1:
                live = (0,) * blanks
            elif not discards:
                live = self._pruner.unpack(self._pruner.prune(self._pruner.pack(live)[0], tokens))
            least: Any = colour, tokens, deck, discards, live, initial, bonus
            if not tokens + initial + bonus:
                least = 0, 0, (), (), live, 0, 0
            least = _Cards(*least)
            pile = _Pile(self, least) if least == cards else self.pile(least)[0]
            self._piles[cards] = pile, sum(VALUES[face] for face in cards.live) - pile.points
        return self._piles[cards]

    def _curve(self, piles: tuple[_Pile, ...]) -> int:
        curve = self._known.get(piles)
        if curve is None:
            blanks, tokens = sum([pile.blanks for pile in piles]), piles[0].cards.tokens
            if blanks > tokens + 1:
                return 0
            self.curves.spend()
            curve = self._known[piles] = self._work_out(piles, blanks, tokens)
        return curve

    def _work_out(self, piles: tuple[_Pile, ...], blanks: int, tokens: int) -> int:
        bank = self.curves.bank
        for place, pile in enumerate(piles):
            if pile.due:
                size, draws = pile.draws
                before, after, total = piles[:place], piles[place + 1 :], 0
                for copies, drawn, points in draws:
                    total += copies * bank(self._curve((*before, drawn, *after)), points)
                return total // size
        best = self.curves.certain(sum([pile.points for pile in piles])) if blanks < 2 else 0
        if tokens:
            waiting, freed = zip(*[pile.waiting for pile in piles])
            for place, pile in enumerate(piles):
                others = sum(freed) - freed[place]
                for redrawn, points in pile.redraws:
                    curve = self._curve((*waiting[:place], redrawn, *waiting[place + 1 :]))
                    best = self.curves.better(best, bank(curve, points + others))
        return best
