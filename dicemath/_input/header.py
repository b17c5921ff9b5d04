"""The header of a dice file: which row it is, and what each column holds."""

import re
import unicodedata

from dicemath._engine import limits
from dicemath._engine.die import VALUE, check_name
from dicemath._input.sheets import Rows
from dicemath._text.errors import DiceError, quoted, tidy, whole

LABELS = {"face", "side", "note", "label", "comment", "remark", "description", "name", "id", "#"}
LABELS |= {label + "s" for label in LABELS} | {"no.", "face name", "face #", "side #"}
LIKE_COUNT = {"sides", "faces", "qty", "quantity", "copies", "weight", "frequency", "number"}

_NUMERIC = re.compile(r"[-+]?[\d.,]*\d[\d.,]*")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))


def clean(cell: str) -> str:
    return tidy(cell.translate(_INVISIBLE))


def plain_digits(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-").lstrip("'")


def find_header(rows: Rows) -> tuple[tuple[int, int, int], int]:
    """How much the best candidate looks like a header, and its index.

    A header is a row of names with numbers under it. The best has the most columns that we know,
    or else is the widest.
    """
    filled = ((i, [clean(c) for c in row if c.strip()]) for i, row in enumerate(rows[:200]))
    top = [(index, cells) for index, cells in filled if cells]
    numeric = [any(_NUMERIC.fullmatch(plain_digits(cell)) for cell in cells) for _, cells in top]
    best = (0, 0, 0), top[0][0] if top else 0
    for place, (index, cells) in enumerate(top):
        if numeric[place] or not any(numeric[place + 1 :]):
            continue
        known = len({"die", "count", "explodes", "face"} & set(cells)) * (len(cells) > 1)
        score = known, 1, len(cells)
        # Once numbers have come under a header, a row of words is probably a row of its table.
        begun = best[0][2] > 1 and any(numeric[n] for n in range(place) if top[n][0] > best[1])
        if known > best[0][0] or (not begun and (score > best[0] or best[0][2] == 1)):
            best = score, index
    return best


def read_columns(header: list[str], row: int) -> tuple[dict[str, str], list[str]]:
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
