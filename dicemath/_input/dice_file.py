"""Dice files: one row for each face, and one column for each symbol."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path

from dicemath._engine import limits
from dicemath._engine.die import VALUE, Die, Face, check_name
from dicemath._input import sheets
from dicemath._input.sheets import Rows
from dicemath._text.errors import DiceError, listed, quoted, tidy, whole

LABELS = {"face", "side", "note", "label", "comment", "remark", "description", "name", "id", "#"}
LABELS |= {label + "s" for label in LABELS} | {"no.", "face name", "face #", "side #"}
YES = {"yes", "y", "true", "t", "x", "1", "✓", "✔", "ja", "oui", "sí", "wahr", "vrai", "verdadero"}
NO = {"", "no", "n", "false", "f", "0", "-", "nein", "non", "falsch", "faux", "falso"}

_WHOLE = re.compile(r"([-+]?\d{1,18})(?:[.,](0*))?")
_NUMERIC = re.compile(r"[-+]?[\d.,]*\d[\d.,]*")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))

Notice = Callable[[str], None]


def read_dice(path: str | PathLike[str], sheet: str | None = None) -> list[Die]:
    """The dice in a CSV, TSV, xlsx or ods file. A skipped column gives a warning."""
    return load(path, sheet, lambda text: warnings.warn(text, stacklevel=5))


def load(path: str | PathLike[str], sheet: str | None, notice: Notice) -> list[Die]:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(sheets.MAX_BYTES + 1)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise DiceError(f"cannot read the dice file {str(path)!r}: {cause}") from None
    return parse(data, Path(path).name, sheet, notice)


def load_all(paths: Sequence[str], sheet: str | None, notice: Notice) -> list[Die]:
    dice = [die for path in dict.fromkeys(paths) for die in load(path, sheet, notice)]
    for name, count in Counter(die.name for die in dice).most_common(1):
        if count > 1:
            raise DiceError(f"more than one dice file has a die named {quoted(name)}")
    return dice


def parse(data: bytes, name: str, sheet: str | None, notice: Notice) -> list[Die]:
    """The dice in a file's bytes; its `name` names a die if no column does."""
    try:
        if len(data) > sheets.MAX_BYTES:
            raise DiceError(f"a dice file may be at most {sheets.MAX_BYTES // 10**6} MB")
        dice, skipped = _dice(_rows(data, sheet), Path(name).stem)
    except DiceError as error:
        raise DiceError(f"{quoted(name)}: {error}") from None
    if skipped:
        notice(f"{quoted(name)}: skipped as labels: {listed(map(quoted, skipped))}")
    return dice


def _rows(data: bytes, sheet: str | None) -> Rows:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise DiceError("it is an old or password-protected workbook; save it as xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        found = {n: rows for n, rows in sheets.workbook_sheets(data, sheet).items() if rows}
        if len(found) > 1:  # Sheets of notes do not count.
            found = {n: rows for n, rows in found.items() if _header(rows)[0][1]} or found
        if len(found) > 1:
            raise DiceError(f"choose one sheet with --sheet: {listed(map(quoted, found), 'or')}")
        return next(iter(found.values()), [])
    if sheet is not None:
        raise DiceError("it is a text file, which has no sheets to choose from")
    return max(sheets.text_readings(sheets.decode(data)), key=lambda rows: _header(rows)[0])


def _clean(cell: str) -> str:
    return tidy(cell.translate(_INVISIBLE))


def _number(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").lstrip("'")


def _header(rows: Rows) -> tuple[tuple[int, int, int], int]:
    """How much the best candidate looks like a header, and its index.

    It has a column that we know, or else it is the widest row of names with numbers under it.
    """
    filled = ((i, [_clean(c) for c in row if c.strip()]) for i, row in enumerate(rows[:200]))
    top = [(index, cells) for index, cells in filled if cells]
    numeric = [any(_NUMERIC.fullmatch(_number(cell)) for cell in cells) for _, cells in top]
    best = (0, 0, 0), top[0][0] if top else 0
    for place, (index, cells) in enumerate(top):
        if not numeric[place] and any(numeric[place + 1 :]):
            known = len({"die", "count", "explodes", "face"} & set(cells))
            later = best[0][2] > 1 and any(numeric[:place])  # probably a row of the table
            best = best if later and not known else max(best, ((known, 1, len(cells)), index))
            if known:
                return best
    return best


def _dice(rows: Rows, default: str) -> tuple[list[Die], list[str]]:
    if not any(cell.strip() for row in rows for cell in row):
        raise DiceError("it is empty")
    whole("the number of rows", sum(map(any, rows)) - 1, high=limits.MAX_FACES)
    start = _header(rows)[1]
    header = [_clean(cell) for cell in rows[start]]
    body = [
        (number, cells)
        for number, row in enumerate(rows[start + 1 :], start + 2)
        if any(row) and any(cells := [_clean(cell) for cell in row])
    ]
    symbols, skipped = _columns(header, start + 1)
    if not body:
        raise DiceError(f"there are no faces under the header in row {start + 1}")
    faces: dict[str, list[Face]] = {}
    spellings: dict[str, str] = {}
    for number, cells in body:
        if cells == header:
            raise DiceError(f"row {number} repeats the header; keep only the first")
        name, face = _face(number, header, cells, symbols, default)
        alike = re.sub(r"[\s.,;:]", "", unicodedata.normalize("NFKC", name)).casefold()
        if (other := spellings.setdefault(alike, name)) != name:
            raise DiceError(
                f"row {number}, column {header.index('die') + 1} ('die'): {quoted(name)} is almost "
                f"{quoted(other)}; spell them alike if they are one die, or more differently if not"
            )
        if face.sides:
            faces.setdefault(name, []).append(face)
    if not faces:
        raise DiceError("every face has a count of 0")
    if not {"die", "count", *skipped} & {*header}:
        # Here a blank face is an empty row, which is also what a stray empty row looks like.
        numbers = [number for number, _ in body]
        for number in sorted({*range(start + 2, numbers[-1])} - {*numbers})[:1]:
            raise DiceError(f"row {number} is empty; write 0 if it is a blank face, or remove it")
    return [Die(name, die) for name, die in faces.items()], skipped


def _columns(header: list[str], row: int) -> tuple[dict[str, str], list[str]]:
    """The symbol that each column holds, and the columns that are skipped."""
    symbols, seen = {}, set()
    for column, name in enumerate(header, 1):
        try:
            if name and name in seen:
                raise DiceError(f"there are two columns named {quoted(name)}")
            if _NUMERIC.fullmatch(name):
                raise DiceError(f"expected a header that names the columns, not {quoted(name)}")
            if name in ("explode", "exploding", "explodes?", "counts"):
                raise DiceError(f"{quoted(name)} would be a symbol; name it explodes or count")
            if name and name not in {"die", "count", "explodes", *LABELS}:
                symbols[name] = check_name("symbol", name)
                whole("the number of symbols", len(symbols), high=limits.MAX_SYMBOLS)
            seen.add(name)
        except DiceError as error:
            hint = "; the column that names the die is 'die'" * (name == "dice")
            raise DiceError(f"row {row}, column {column}: {error}{hint}") from None
    if not symbols and "face" not in header:
        raise DiceError(f"row {row}: no column holds a symbol, such as hits or value")
    symbols = symbols or {"face": VALUE}
    return symbols, [name for name in header if name in LABELS and name not in symbols]


def _face(
    row: int, header: list[str], cells: list[str], symbols: dict[str, str], name: str
) -> tuple[str, Face]:
    """One row's die and face."""
    shown, sides, explodes = dict.fromkeys(symbols.values(), 0), 1, False
    cells = cells + [""] * (len(header) - len(cells))
    for column, cell in enumerate(cells):
        title = header[column] if column < len(header) else ""
        try:
            if title == "die":
                if not cell:
                    raise DiceError("it is empty; name the die in every row")
                name = check_name("die", cell)
            elif title == "count":
                sides = whole("a count", _whole(cell or "1"), 0)
            elif title == "explodes":
                answer = re.sub(r"[.,]0+$", "", cell)
                if not (explodes := answer in YES) and answer not in NO:
                    raise DiceError(f"expected yes or no, not {quoted(cell)}")
            elif title in symbols:
                shown[symbols[title]] = _whole(cell or "0")
            elif cell and not title:
                raise DiceError(f"{quoted(cell)} is in a column with no name in the header")
        except DiceError as error:
            place = f"row {row}, column {column + 1}" + f" ({quoted(title)})" * bool(title)
            raise DiceError(f"{place}: {error}") from None
    return name, Face(shown, sides, explodes)


def _whole(cell: str) -> int:
    text = _number(cell)
    if re.fullmatch(r"[-+]?\d(\.\d{1,15})?e[-+]?0?\d", text):  # as a spreadsheet may format it
        text = str(Fraction(text))
    if not (match := _WHOLE.fullmatch(text)):
        hint = "; if the column holds labels, name it notes" * (not any(map(str.isdigit, text)))
        raise DiceError(f"expected a whole number, not {quoted(cell)}{hint}")
    number = int(match[1])
    if number and match[2] == "000" and abs(number) < 1000:
        raise DiceError(f"{quoted(cell)} could be {number} or {1000 * number}; write one of those")
    return whole("a value", number, -limits.MAX_VALUE, limits.MAX_VALUE)
