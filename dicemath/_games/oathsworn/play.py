"""Questions of play, for dice and cards alike: the chances of mixes, and what to reroll."""

from collections.abc import Sequence
from contextlib import closing
from fractions import Fraction
from typing import NamedTuple

from dicemath._games.oathsworn.card_play import DECK, CardPlay
from dicemath._games.oathsworn.dice_play import DicePlay
from dicemath._games.oathsworn.position import FACES, Dealt, Shown, live_of
from dicemath._games.oathsworn.rules import COLOURS, STEPS, Mix, Side, mix_text, upgrades
from dicemath._text.errors import DiceError

MAX_DICE = 40
MAX_TARGET = 300
MAX_TOKENS = 10


class Rules(NamedTuple):
    redraws: int = 0
    blanks_only: bool = False
    discards: Sequence[Sequence[Side]] | None = None  # for each colour; None means dice


def _solver(
    mixes: Sequence[Mix], top: int, rules: Rules, table: Sequence[Dealt] = ()
) -> DicePlay | CardPlay:
    if rules.discards is None:
        return DicePlay(top, mixes, rules.redraws, rules.blanks_only)
    return CardPlay(top, mixes, rules.redraws, rules.blanks_only, rules.discards, table)


def choices(mixes: Sequence[Mix], empower: int, cards: bool) -> list[Mix]:
    """The mixes worth comparing once Empower tokens are spent, the smallest first.

    An upgrade never hurts a die, so dice use every step; a stronger deck may be a poorer one.
    """
    found = []
    for mix in mixes:
        levels = list(upgrades(mix, STEPS * empower))
        found += [mix for level in levels for mix in level] if cards else levels[-1]
    fitting = [mix for mix in found if not cards or max(mix) <= DECK]
    if not fitting:
        raise DiceError(f"a deck has {DECK} cards, too few to draw {mix_text(mixes[0])}")
    return fitting


def chances(mixes: Sequence[Mix], top: int, rules: Rules) -> dict[Mix, list[Fraction]]:
    """For each mix, the chance of each target from 0 to `top`, played for that target."""
    with closing(_solver(mixes, top, rules)) as solver:
        solver.expect(mixes)
        return {mix: solver.curves.read(solver.start(mix)) for mix in mixes}


def rerolls(
    table: Sequence[Dealt], top: int, rules: Rules
) -> tuple[list[Fraction], dict[Shown, list[Fraction]]]:
    """The chances from the faces on the table, and after spending a token on each of them."""
    faces = {face for c in range(len(COLOURS)) for face in live_of(c, table[c])[0]}
    if not rules.redraws or any(dealt.owed for dealt in table):
        faces = set()
    mix = tuple(len(dealt.initial) for dealt in table)
    with closing(_solver([mix], top, rules, table)) as solver:
        return solver.curves.read(solver.resume(table)), {
            FACES[face]: solver.curves.read(solver.resume(table, face))
            for face in sorted(faces)
            if not (rules.blanks_only and FACES[face].value)
        }
