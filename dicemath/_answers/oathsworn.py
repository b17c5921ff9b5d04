"""Oathsworn as it is played: the chance of a target, the best pool, and what to reroll."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import pairwise

from dicemath._answers.odds import Answer
from dicemath._engine.die import VALUE
from dicemath._games.box import Box
from dicemath._games.oathsworn import play, rules
from dicemath._games.oathsworn.position import BONUS, Dealt
from dicemath._games.oathsworn.rules import COLOURS, Mix, Side, face_text, mix_text
from dicemath._input.notation import Parser
from dicemath._text.errors import DiceError, find, quoted, whole

Faces = Mapping[str, str] | Sequence[str]  # by colour, or each as "white=0,1,2*"


def oathsworn_chance(
    pool: str,
    target: int,
    *,
    bonus: int = 0,
    empower: int = 0,
    redraws: int = 0,
    policy: str = "best",
    cards: bool = False,
    discards: Faces = (),
    rolled: Faces = (),
) -> Fraction:
    """The chance of reaching an Oathsworn target. The options are those of `dicemath oathsworn`.

    >>> oathsworn_chance("4 white", 6, redraws=1)
    Fraction(365, 729)
    """
    question = Question(pool, bonus, empower, redraws, policy, cards, discards, rolled)
    return Fraction(question.target(target)["probability"])


def _read_pool(pool: str) -> tuple[list[Mix], int]:
    """The mixes that a pool stands for, and its flat bonus."""
    mixes, bonus = [], 0
    for white in range(rules.MOST_WHITE + 1):
        parser = Parser(pool, Box(rules.DICE), ("best", white))
        bonus = parser.roll()._pool.constant.get(VALUE, 0)
        if parser.oathsworn is None:
            raise DiceError(f"{quoted(pool)} has no Oathsworn dice, such as 3 white + 1 red")
        mixes.append(tuple(parser.mix))
        if not parser.varies:
            break
        if white == 1 and mixes[1] != (mixes[0][0] + 1, *mixes[0][1:]):
            raise DiceError(
                "'best' chooses the number of white dice only, as in best white + 1 red"
            )
    counted = "the number of dice" + ", with ten white for best," * (len(mixes) > 1)
    whole(counted, sum(mixes[-1]), 1, play.MAX_DICE)
    return [mix for mix in mixes if any(mix)], bonus


def _by_colour(option: str, given: Faces) -> list[list[Side]]:
    faces: list[list[Side]] = [[] for _ in COLOURS]
    entries = [f"{c}={text}" for c, text in given.items()] if isinstance(given, Mapping) else given
    for entry in entries if isinstance(entries, list | tuple) else [entries]:
        name, equals, text = str(entry).partition("=")
        if not equals:
            raise DiceError(f"{option} takes COLOUR=FACES, as in white=0,1,2*, not {quoted(name)}")
        colour = COLOURS.index(find("colour", name, COLOURS))
        for side in rules.read_faces(text):
            if side not in rules.SIDES[colour]:
                known = ", ".join(map(face_text, sorted(set(rules.SIDES[colour]))))
                raise DiceError(
                    f"{option}: {COLOURS[colour]} has no {face_text(side)}, only {known}"
                )
            faces[colour].append(side)
    return faces


def _dealt(colour: str, dice: int, faces: list[Side]) -> Dealt:
    """The initial faces come first; each later one must be the bonus of an earlier critical."""
    if len(faces) < dice:
        raise DiceError(f"rolled: the pool has {dice} {colour}, but {len(faces)} are given")
    owed = dice
    for _, critical in faces:
        if not owed:
            raise DiceError(
                f"rolled: too many {colour} faces; give the {dice} initial, "
                "then one for each critical"
            )
        owed += critical - 1
    return Dealt(faces[:dice], faces[dice:], owed)


class Question:
    """A pool and its rules, to be asked about one target, a defence, or every target."""

    def __init__(
        self,
        pool: str,
        bonus: int = 0,
        empower: int = 0,
        redraws: int = 0,
        policy: str = "best",
        cards: bool = False,
        discards: Faces = (),
        rolled: Faces = (),
    ) -> None:
        self.pools, written = _read_pool(pool)
        self.bonus = whole("bonus", whole("bonus", bonus) + written, -play.MAX_TARGET, 1000)
        self.empower = whole("empower", empower, 0, play.MAX_TOKENS)
        if discards and not cards:
            raise DiceError("discards are cards; add --cards")
        self.rules = play.Rules(
            whole("redraws", redraws, 0, play.MAX_TOKENS),
            find("policy", policy, ["best", "blanks"]) == "blanks",
            _by_colour("discards", discards) if cards else None,
        )
        if cards:
            from dicemath._games.oathsworn.card_play import stacks

            for colour, faces in enumerate(self.rules.discards or ()):
                stacks(colour, faces)
        self.table: list[Dealt] = []
        if rolled:
            if len(self.pools) > 1 or empower:
                raise DiceError(
                    "with faces rolled, write the pool as it was rolled: no best or empower"
                )
            self.table = list(map(_dealt, COLOURS, self.pools[0], _by_colour("rolled", rolled)))
        self.mixes = play.choices(self.pools, empower, cards)
        self.about: Answer = {"asked": pool.strip(), "bonus": self.bonus, "empower": empower}
        self.about |= {"redraws": redraws, "policy": policy, "cards": bool(cards)}

    def target(self, target: int) -> Answer:
        target = whole("target", target, 0)
        (row,) = self._rows([target])
        return self.about | row

    def every_target(self, targets: Sequence[int] = ()) -> Answer:
        rows = self._rows(targets or range(1, self._reach() + 1))
        return self.about | {"targets": rows}

    def defence(self, defence: int) -> Answer:
        """Each row is at least that loss, so the last one holds the whole tail."""
        defence = whole("defence", defence, 1, play.MAX_TARGET)
        losses = range(1, max(self._reach() // defence, 1) + 1)
        rows = self._rows([loss * defence for loss in losses])
        rows = [{"hit_points": loss, **row, "exactly": None} for loss, row in zip(losses, rows)]
        if len(self.mixes) == 1 and not self.rules.redraws:  # only then is there one way to play
            for row, more in pairwise(rows):
                row["exactly"] = row["probability"] - more["probability"]
        return self.about | {
            "defence": defence,
            "no_loss": 1 - rows[0]["probability"],
            "losses": rows,
        }

    def _reach(self) -> int:
        """How far a table goes: every die at its best, and two more."""
        tops = [max(sides)[0] for sides in rules.SIDES]
        reach = max(
            sum(n * top for n, top in zip(mix, tops)) + 2 * max(t for n, t in zip(mix, tops) if n)
            for mix in self.mixes
        )
        return max(min(reach, play.MAX_TARGET) + self.bonus, 1)

    def _rows(self, targets: Sequence[int]) -> list[Answer]:
        needs = [max(target - self.bonus, 0) for target in targets]
        top = whole("the target, less the bonus,", max(needs), high=play.MAX_TARGET)
        if self.table:
            return [{"target": t} | row for t, row in zip(targets, self._advice(needs, top))]
        curves = play.chances(self.mixes, top, self.rules)
        rows = []
        for target, need in zip(targets, needs):
            options = {mix: curve[need] for mix, curve in curves.items()}
            best = max(options, key=options.__getitem__)
            # Upgrades change the colours but not the number of dice.
            white = sum(best) - sum(self.pools[0][1:])
            row = {"target": target, "probability": options[best], "pool": mix_text(best)}
            row["white"] = white
            if len(targets) == 1:
                row["choices"] = [
                    {"pool": mix_text(m), "probability": p} for m, p in options.items()
                ]
            rows.append(row)
        return rows

    def _advice(self, needs: Sequence[int], top: int) -> list[Answer]:
        now, after = play.rerolls(self.table, top, self.rules)
        points = sum(value for dealt in self.table for value, _ in dealt.initial + dealt.bonus)
        missed = sum(dealt.initial.count((0, False)) for dealt in self.table) > 1
        rows = []
        for need in needs:
            options: list[Answer] = [
                {"colour": COLOURS[face.colour], "face": face.value, "bonus": face.kind == BONUS}
                | {"probability": curve[need]}
                for face, curve in after.items()
            ]
            options.sort(key=lambda option: -option["probability"])
            if (points >= need and not missed) or not now[need]:
                action = "stop"
            else:
                action = "resolve" if any(dealt.owed for dealt in self.table) else "reroll"
            rows.append(
                {"probability": now[need], "pool": mix_text(self.pools[0]), "action": action}
                | {"reroll": options[0] if action == "reroll" else None, "options": options}
            )
        return rows
