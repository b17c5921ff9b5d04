"""Dice notation, as players type it.

sum   = [sign] term (sign term)*
term  = number | number symbol | [number] die ["!" | "!!"] [keep] | "{" sum ("," sum)* "}" [keep]
      | "(" sum ")"
die   = "d" number | "d%" | "dF" | name | '"' name '"'
keep  = ("kh" | "kl" | "dh" | "dl" | "k") [number]
"""

import re
import unicodedata
from collections.abc import Iterable
from typing import NoReturn

from dicemath._engine import limits
from dicemath._engine.die import VALUE, Dice, Die
from dicemath._engine.keep import Keep
from dicemath._engine.parts import Part, Pool
from dicemath._engine.roll import Roll
from dicemath._games.box import Box, Cancel, automatic, box, cancelling
from dicemath._games.oathsworn import rules
from dicemath._text.errors import DiceError, listed, quoted, tidy, unknown
from dicemath._text.tables import width

MAX_LENGTH = 1000
MAX_DEPTH = 20

_NUMBER = re.compile(r"[0-9]+")
_PLAIN = re.compile(r"d\s*(?:([0-9]+)|%|f(?![a-ce-jl-z]))")
_KEEP = re.compile(r"(?:k\s*[hl]?|d\s*[hl])(?![a-z])")
_WORD = re.compile(r'"([^"]*)"|[^\s+\-−,{}()!"]+')
_DICE = re.compile(r"dic?e\b")
_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}


def roll(notation: str, dice: Iterable[Die] | Die = (), cancel: Cancel = ()) -> Roll:
    """The roll that `notation` describes, such as `4d6kh3` or `4 spiral + 1 hits`.

    `dice` are your own, to be named in it. Each of `cancel` is a pair of symbols that cancel,
    as a tuple or as `"boons:banes"`.

    >>> roll("4d6kh3").mean()
    Fraction(15869, 1296)
    """
    return Parser(notation, box(dice)).roll(cancel)


class Parser:
    """Reads one roll. `variable` names a word, such as N, that stands for a number of dice."""

    def __init__(self, notation: str, dice: Box, variable: tuple[str, int] | None = None) -> None:
        if not isinstance(notation, str):
            raise DiceError(f"a roll is written as text, such as '3d6', not {notation!r}")
        if len(notation) > MAX_LENGTH:
            raise DiceError(f"a roll may be {MAX_LENGTH:,} characters long, not {len(notation):,}")
        self.notation, self.dice, self.variable = notation, dice, variable
        self.text = unicodedata.normalize("NFC", notation).lower()
        self.at = self.count = self.faces = 0
        self.varies = False
        self.used: list[Die] = []
        self.automatic: list[tuple[int, str]] = []  # each symbol added by name, and where
        self.mix = [0] * len(rules.COLOURS)
        self.oathsworn: int | None = None  # where the first Oathsworn dice are
        self.ordinary = self.plain = False

    def roll(self, cancel: Cancel = (), elsewhere: Iterable[str] = ()) -> Roll:
        """`cancel` may also name the symbols of other rolls, given in `elsewhere`."""
        pool = self._sum(0)
        if self._next():
            self._fail("expected + or −, or the end of the roll")
        symbols = [VALUE] * self.plain + [s for die in self.used for s in die.symbols]
        symbols = list(dict.fromkeys(symbols)) or [VALUE]
        for at, symbol in self.automatic:
            if symbol not in symbols:
                hint = f"; did you mean {quoted(symbol[:-1])}?" * (symbol[:-1] in self.dice)
                self._fail(f"{quoted(symbol)} is a symbol, and none of these dice has it{hint}", at)
        if self.oathsworn is not None:
            if self.ordinary:
                self._fail("Oathsworn dice cannot be mixed with other dice", self.oathsworn)
            pool = Pool([(1, rules.Hand(tuple(self.mix))), *pool.parts], pool.constant)
        pairs = cancelling(self.used, cancel, [*symbols, *elsewhere]) if self.used or cancel else []
        return Roll(self.notation.strip(), pool, symbols, pairs, self.oathsworn is not None)

    def _fail(self, message: str, at: int | None = None) -> NoReturn:
        at = self.at if at is None else at
        text = self.notation if len(self.notation) == len(self.text) else self.text
        text = "".join(c if c.isprintable() else " " for c in text)
        before, after = text[max(at - 40, 0) : at], text[at : at + 30]
        raise DiceError(
            f"{message} (at character {at + 1})\n  {before}{after}\n  {' ' * width(before)}^"
        )

    def _next(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while (mark := self.text[self.at : self.at + 1]).isspace():
            self.at += 1
        return mark

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self._next() and pattern.match(self.text, self.at):
            self.at = match.end()
        return match or None

    def _number(self) -> int | None:
        if not (match := self._take(_NUMBER)):
            return None
        if int(match[0]) > limits.MAX_VALUE:
            self._fail(f"a number may be at most {limits.MAX_VALUE:,}", match.start())
        return int(match[0])

    def _sum(self, depth: int) -> Pool:
        if depth > MAX_DEPTH:
            self._fail(f"groups may be nested {MAX_DEPTH} deep at most")
        parts: list[tuple[int, Part]] = []
        constant: dict[str, int] = {}
        named: list[tuple[str, int]] = []
        numbers, first, bare = 0, True, None
        while (mark := self._next()) in _SIGNS or first:
            self.at += mark in _SIGNS
            sign, first = _SIGNS.get(mark, 1), False
            self._next()
            start, term = self.at, self._term(depth)
            if isinstance(term, int):
                numbers, bare = numbers + sign * term, start
            elif isinstance(term, tuple):
                named.append((term[0], sign * term[1]))
            elif isinstance(term, rules.Hand):
                if sign < 0 or depth:
                    self._fail("Oathsworn dice cannot be subtracted, grouped or kept", start)
                self.mix = [a + b for a, b in zip(self.mix, term.mix)]
                self.oathsworn = start if self.oathsworn is None else self.oathsworn
            elif sign < 0 and term.explodes:
                self._fail("an exploding die cannot be subtracted", start)
            else:
                parts.append((sign, term))
        for given in named:
            for symbol, number in automatic(self.used, *given).items():
                constant[symbol] = constant.get(symbol, 0) + number
        if bare is not None:
            symbols = Pool(parts, constant).symbols or (VALUE,)
            if len(symbols) > 1 and VALUE not in symbols:
                names = listed(map(quoted, symbols), "or")
                self._fail(f"expected a symbol after this number: {names}", bare)
            symbol = VALUE if VALUE in symbols else symbols[0]
            constant[symbol] = constant.get(symbol, 0) + numbers
            self.plain |= symbol == VALUE
        return Pool(parts, constant)

    def _term(self, depth: int) -> Part | int | tuple[str, int]:
        """Dice, a plain number, or a number of one symbol."""
        start = self.at
        if (opening := self._next()) in ("{", "("):
            return self._group(depth, "}" if opening == "{" else ")")
        count, name = self._number(), self._name()
        if count is None and not name and self.variable:
            word, value = self.variable
            if match := re.compile(word + r"(?![a-ce-z])").match(self.text, self.at):
                self.at, self.varies, count = match.end(), True, value
                name = self._name()
        if name in self.dice:
            self._take(_DICE)
            return self._named(self.dice[name], 1 if count is None else count, start)
        if name:
            self.automatic.append((start, name))
            return name, 1 if count is None else count
        if match := self._take(_PLAIN):
            return self._plain(match, 1 if count is None else count, start)
        if match := self._take(_WORD):
            word = match[0].strip('"')
            if word == "d":
                self._fail("expected the number of sides, % or F")
            if word[:1].isalpha() or match[1] is not None:
                symbols = [symbol for die in self.used for symbol in die.symbols]
                self._fail(
                    unknown("die or symbol" if symbols else "die", word, [*self.dice, *symbols]),
                    match.start(),
                )
            self.at = match.start()
        if count is None:
            self._fail("expected a number or dice, such as 3d6 or 4 spiral")
        return count

    def _name(self) -> str:
        """The longest name of a die or symbol that comes next."""
        mark, names = self._next(), self.dice.names
        rest = self.text[self.at :]
        if mark == '"' and (match := _WORD.match(rest)) and tidy(match[1] or "") in names:
            self.at += match.end()
            return tidy(match[1])
        # A name that could be notation, such as "2" or "+1", needs its quotes.
        spaced = " ".join(rest.split())
        if not spaced.startswith(names) or mark in "0123456789+-,{}()":
            return ""
        plain = _PLAIN.match(rest)
        for name in filter(spaced.startswith, names):
            words = (
                re.match(r"\s+".join(map(re.escape, name.split())), rest) if " " in name else None
            )
            end = words.end() if words else len(name)
            if plain and plain.end() > end:  # as in "d 6", where a symbol is named d
                break
            if not rest[end : end + 1].isalnum() or _KEEP.match(rest, end):
                self.at += end
                return name
        return ""

    def _plain(self, match: re.Match[str], count: int, start: int) -> Part:
        sides = int(match[1]) if match[1] else 100
        self.faces += sides
        if not sides or self.faces > limits.MAX_FACES:
            limit = f"{limits.MAX_FACES:,}"
            self._fail(
                f"a die needs a side, and a roll's kinds of dice may have {limit} in all", start
            )
        values = range(-1, 2) if match[0].endswith("f") else range(1, sides + 1)
        marks = 0
        while marks < 2 and self._next() == "!":
            self.at, marks = self.at + 1, marks + 1
        if marks and len(values) == 1:
            self._fail("every side of this die explodes, so its roll never ends", start)
        last = values[-1] if marks else None
        self.plain = True
        faces = [({VALUE: value}, 1, value == last) for value in values]
        if marks == 1 and self._next() and _KEEP.match(self.text, self.at):
            self._fail(
                "write !! to keep among exploding dice, so that a die and its bonus rolls "
                "count as one; tools disagree on what ! means here"
            )
        return self._several(faces, count, start)

    def _named(self, die: Die, count: int, start: int) -> Part:
        self.used.append(die)
        if self._next() == "!":
            self._fail(f"the faces of {quoted(die.name)} already say whether they explode")
        if die not in rules.DICE:
            return self._several(die._faces, count, start)
        self._add_dice(count, start)
        if self._take(_KEEP):
            self._fail("Oathsworn dice cannot be subtracted, grouped or kept", start)
        return rules.Hand(tuple(count * (die is colour) for colour in rules.DICE))

    def _add_dice(self, count: int, start: int) -> None:
        self.count += count
        if self.count > limits.MAX_DICE:
            self._fail(f"a roll may have at most {limits.MAX_DICE:,} dice", start)

    def _several(
        self, faces: list[tuple[dict[str, int], int, bool]], count: int, start: int
    ) -> Part:
        self._add_dice(count, start)
        self.ordinary = True
        keep = self._take(_KEEP)
        return self._kept(keep, [Dice(faces, 1)], count) if keep else Dice(faces, count)

    def _group(self, depth: int, closing: str) -> Part:
        self.at += 1
        members = [self._sum(depth + 1)]
        while closing == "}" and self._next() == ",":
            self.at += 1
            members.append(self._sum(depth + 1))
        if self._next() != closing:
            self._fail(f"expected +, −{', a comma' * (closing == '}')} or {closing}")
        self.at += 1
        if not (keep := self._take(_KEEP)):
            return Pool([(1, member) for member in members], {})
        if len(members) == 1:
            self._fail(
                "a group keeps among rolls set apart by commas, as in {d8,d6}kh1", keep.start()
            )
        return self._kept(keep, list(members), 1)

    def _kept(self, match: re.Match[str], members: list[Part], copies: int) -> Part:
        word, number, rolls = "".join(match[0].split()), self._number(), len(members) * copies
        number = 1 if number is None else number
        if number > rolls:
            verb = "keep" if word[0] == "k" else "drop"
            self._fail(f"cannot {verb} {number} of {rolls}", match.start())
        keep = Keep(
            members, copies, number if word[0] == "k" else rolls - number, word in ("k", "kh", "dl")
        )
        if len(keep.symbols) > 1:
            self._fail("dice with several symbols have no highest or lowest to keep", match.start())
        if self._take(_KEEP):
            self._fail("one keep or drop is allowed on the same dice", match.start())
        return keep
