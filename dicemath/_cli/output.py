"""Results to standard output, and everything else to standard error."""

import sys
from collections.abc import Iterable, Sequence

from dicemath._answers.panels import Panel, headline
from dicemath._text.numbers import exact, short
from dicemath._text.tables import csv_line, plain_table

BAR = 24  # characters


def tell(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_json(answer: object) -> None:
    import json

    json.dump(answer, sys.stdout, default=exact)
    print()


def print_csv(rows: Iterable[Iterable[object]]) -> None:
    sys.stdout.writelines(map(csv_line, rows))


def print_panels(panels: Sequence[Panel]) -> None:
    block = "█" if (sys.stdout.encoding or "").lower().startswith("utf") else "#"
    for number, (title, chance, rows, bars, notes) in enumerate(panels):
        print("\n" * bool(number) + title)
        if chance is not None:
            fraction = short(chance, 160) or "a long fraction: see --format json"
            print(f"{headline(chance)}, exactly {fraction}")
        if bars:
            sizes = [bar.numerator / bar.denominator for bar in bars]
            most = max(sizes) or 1
            drawn = ["", *(block * round(BAR * size / most) for size in sizes)]
            rows = [[*row, bar] for row, bar in zip(rows, drawn)]
        if rows:
            print()
            left = [len(rows[0]) - 1] if bars else []
            sys.stdout.writelines(line + "\n" for line in plain_table(rows, left))
        if notes:
            print("\n" * bool(rows) + "\n".join(notes))
