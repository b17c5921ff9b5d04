"""The faces on the table that a token could be spent on, and which of them never need one.

A face *stands in* for another if its colour is no weaker, its value no higher, and its reroll
no riskier. With r tokens, a face that has a chain of r stand-ins can be left alone: the chapter
on redraws has the proof.
"""

from typing import NamedTuple

from dicemath._games.oathsworn.rules import SIDES, Side

BLANK, BONUS, INITIAL = range(3)  # kinds of face, from the safest to reroll to the riskiest


class Shown(NamedTuple):
    """A face that is not a critical."""

    kind: int
    colour: int
    value: int


class Dealt(NamedTuple):
    """One colour's faces on the table, and the number of bonus rolls still owed."""

    initial: list[Side]
    bonus: list[Side]
    owed: int


# Positions hold indices into FACES, where a face comes after all that can stand in for it.
FACES = sorted(
    {
        Shown(kind, colour, value)
        for colour, sides in enumerate(SIDES)
        for value, critical in sides
        for kind in (BONUS, INITIAL if value else BLANK)
        if not critical
    },
    key=lambda face: (face.kind, -face.colour, face.value),
)
VALUES = [face.value for face in FACES]
BLANKS = len(SIDES)  # the indices below this are the initial blanks
_STAND_INS = [
    sum(
        1 << index
        for index, other in enumerate(FACES)
        if other.kind <= face.kind and other.colour >= face.colour and other.value <= face.value
    )
    for face in FACES
]

Live = tuple[int, ...]


def index_of(colour: int, value: int, initial: bool) -> int:
    return FACES.index(Shown((INITIAL if value else BLANK) if initial else BONUS, colour, value))


def live_of(colour: int, dealt: Dealt) -> tuple[Live, int]:
    """The faces that could be rerolled, and the points from criticals."""
    faces = [(side, True) for side in dealt.initial] + [(side, False) for side in dealt.bonus]
    live = [index_of(colour, value, first) for (value, critical), first in faces if not critical]
    return tuple(sorted(live)), sum(value for (value, critical), _ in faces if critical)


def without(live: Live, face: int) -> Live:
    place = live.index(face)
    return live[:place] + live[place + 1 :]


def prune(live: Live, tokens: int, blanks: int) -> tuple[Live, int]:
    """The faces still worth a token, and the points of the others. The blanks come first."""
    spare = tokens - blanks + 1 if blanks else tokens  # all but one blank needs a token
    if not spare:
        return live[:blanks], sum([VALUES[face] for face in live])
    kept, points = list(live[:blanks]), 0
    # chains[n] marks the faces that end a chain of n + 1, or might as well.
    chains = [0] * spare
    if blanks:
        chains[0] = 1 << live[blanks - 1]  # The weakest blank is the one that may be left over.
    for face in live[blanks:]:
        stand_ins, length = _STAND_INS[face], spare
        while length and not chains[length - 1] & stand_ins:
            length -= 1
        if length == spare:
            points += VALUES[face]
        else:
            chains[length] |= 1 << face
            kept.append(face)
    return tuple(kept), points
