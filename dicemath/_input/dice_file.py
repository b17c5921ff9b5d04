"""Dice files: one row for each face, and one column for each symbol."""

import re
import unicodedata
import warnings
from collections.abc import Callable, Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path

from dicemath._engine import limits
from dicemath._engine.die import Die, Face, check_name
from dicemath._input import sheets
from dicemath._input.header import (
    LABELS,
    LIKE_COUNT,
    clean,
    find_header,
    plain_digits,
    read_columns,
)
from dicemath._input.sheets import Rows
from dicemath._text.errors import DiceError, listed, quoted, whole

YES = {"yes", "y", "true", "t", "x", "1", "✓", "✔", "ja", "oui", "sí", "wahr", "vrai", "verdadero"}
NO = {"", "no", "n", "false", "f", "0", "-", "nein", "non", "falsch", "faux", "falso"}

_WHOLE = re.compile(r"([-+]?\d{1,18})(?:[.,](0*))?")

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
    return [die for path in dict.fromkeys(paths) for die in load(path, sheet, notice)]


def parse(data: bytes, name: str, sheet: str | None, notice: Notice) -> list[Die]:
    """The dice in a file's bytes; its `name` names a die if no column does."""
    try:
        if len(data) > sheets.MAX_BYTES:
            raise DiceError(f"a dice file may be at most {sheets.MAX_BYTES // 10**6} MB")
        dice, remarks = _dice(_rows(data, sheet), Path(name).stem)
    except DiceError as error:
        raise DiceError(f"{quoted(name)}: {error}") from None
    if remarks:
        read = listed(f"{quoted(die.name)} with {die.sides} sides" for die in dice[:10])
        notice(f"{quoted(name)}: {'; '.join(remarks)}. Read {read}.")
    return dice


def _rows(data: bytes, sheet: str | None) -> Rows:
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise DiceError("it is an old or password-protected workbook; save it as xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        found = {n: rows for n, rows in sheets.workbook_sheets(data, sheet).items() if rows}
        if len(found) > 1:  # Sheets of notes do not count.
            found = {n: rows for n, rows in found.items() if find_header(rows)[0][1]} or found
        if len(found) > 1:
            raise DiceError(f"choose one sheet with --sheet: {listed(map(quoted, found), 'or')}")
        return next(iter(found.values()), [])
    if sheet is not None:
        raise DiceError("it is a text file, which has no sheets to choose from")
    return max(sheets.text_readings(sheets.decode(data)), key=lambda rows: find_header(rows)[0])


def _dice(rows: Rows, default: str) -> tuple[list[Die], list[str]]:
    """The dice, and remarks on what might not have been read as meant."""
    if not any(cell.strip() for row in rows for cell in row):
        raise DiceError("it is empty")
    whole("the number of rows", sum(map(any, rows)) - 1, high=limits.MAX_FACES)
    start = find_header(rows)[1]
    header = [clean(cell) for cell in rows[start]]
    symbols, skipped = read_columns(header, start + 1)
    remarks = [f"skipped as labels: {listed(map(quoted, skipped))}"] * bool(skipped)
    for name in LIKE_COUNT.intersection(header) if "count" not in header else ():
        remarks.append(f"if {quoted(name)} says how many sides show a face, name it count")
    # With only symbols for columns, a blank face looks just like a stray row of empty cells.
    bare, empty = not {"die", "count", *skipped} & {*header}, []
    faces: dict[str, list[Face]] = {}
    spellings: dict[str, str] = {}
    for number, row in enumerate(rows[start + 1 :], start + 2):
        if not any(row) or not any(cells := [clean(cell) for cell in row]):
            empty += [number] * (bare and (len(row) > 1 or len(header) == 1))
            continue
        if empty:
            raise DiceError(f"row {empty[0]} is empty; write 0 if it is a blank face, or remove it")
        _check_row(number, header, row, cells)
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
        raise DiceError(f"there are no faces under the header in row {start + 1}")
    if empty:
        remarks.append(f"row {empty[0]} is empty and was skipped; write 0 for a blank face")
    return [Die(name, die) for name, die in faces.items()], remarks


def _check_row(number: int, header: list[str], row: list[str], cells: list[str]) -> None:
    """Refuse a row that would pass for a face, but is not one."""
    if cells == header:
        raise DiceError(f"row {number} repeats the header; keep only the first")
    for column, (title, raw, cell) in enumerate(zip(header, row, cells), 1):
        if cell.rstrip(":") in ("total", "totals", "sum") and title in {"die", *LABELS}:
            raise DiceError(
                f"row {number}, column {column}: a row of totals is not a face; remove it"
            )
        for line in raw.splitlines()[1:]:
            pieces = re.split(r"[,;|\t]", line)
            if len(pieces) >= len(header) and any(piece.strip().isdigit() for piece in pieces):
                raise DiceError(f"row {number}, column {column}: a stray quote takes in later rows")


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
    text = plain_digits(cell)
    if re.fullmatch(r"[-+]?\d(\.\d{1,15})?e[-+]?0?\d", text):  # as a spreadsheet may format it
        text = str(Fraction(text))
    if not (match := _WHOLE.fullmatch(text)):
        hint = "; if the column holds labels, name it notes" * (not any(map(str.isdigit, text)))
        raise DiceError(f"expected a whole number, not {quoted(cell)}{hint}")
    number = int(match[1])
    if number and match[2] == "000" and abs(number) < 1000:
        raise DiceError(f"{quoted(cell)} could be {number} or {1000 * number}; write one of those")
    return whole("a value", number, -limits.MAX_VALUE, limits.MAX_VALUE)
