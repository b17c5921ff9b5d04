"""The picture of `dicemath odds --plot`."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from dicemath._answers.odds import Answer
from dicemath._answers.panels import chance_panel, side_by_side
from dicemath._exhibits import charts
from dicemath._exhibits.canvas import FILLS, INK, MAKER, Picture
from dicemath._text.errors import DiceError, listed
from dicemath._text.files import write_whole
from dicemath._text.numbers import percent

MOST_BARS = 60


def plot(name: str, ask: Callable[[], Sequence[Sequence[Answer]]]) -> None:
    """Draw a panel for each group of answers. Only an earlier plot of ours is ever replaced."""
    path = Path(name)
    if (kind := path.suffix.lower()[1:]) not in ("png", "svg", "pdf"):
        raise DiceError(f"--plot takes a file that ends in .png, .svg or .pdf, not {name!r}")
    groups = ask()

    def paint(figure: Figure) -> None:
        for axes, answers in zip(figure.subplots(len(groups), squeeze=False)[:, 0], groups):
            (_distribution if "outcomes" in answers[0] else _chances)(axes, answers)

    files = Picture(paint, 3.4 * len(groups), pd.DataFrame()).render(kind)
    write_whole(path, files, lambda old: MAKER.encode() in old.read_bytes())


def _chances(axes: Any, answers: Sequence[Answer]) -> None:
    chances = [answer["probability"] for answer in answers]
    drawn = axes.barh(
        range(len(chances)), [float(100 * p) for p in chances], color=FILLS[0], ec=INK
    )
    axes.bar_label(drawn, list(map(percent, chances)), padding=3)
    axes.set_yticks(range(len(chances)), [answer["pool"][:30] for answer in answers])
    axes.set(xlim=(0, 120), xticks=range(0, 101, 25), xlabel="chance (%)", ylim=(len(chances), -1))
    axes.set_title(chance_panel([*answers, *answers]).title, wrap=True)


def _distribution(axes: Any, answers: Sequence[Answer]) -> None:
    symbols, rows = side_by_side(answers)
    if len(rows) * len(answers) > MOST_BARS and len(symbols) == 1:
        # Lines have no place for the miss or the tail, so the axis says what they hold.
        apart = [key for key in rows if isinstance(key[0], str)]
        notes = [f"{key[0]}: {listed(percent(p or 0) for p in rows.pop(key))}" for key in apart]
        name, paint = "\n".join([symbols[0], *notes]), charts.paint_lines
    elif len(rows) > 2000:
        raise DiceError("that is too many outcomes to draw; plot one --symbol at a time")
    else:
        name, paint = ", ".join(symbols), charts.paint_bars
    frame = pd.DataFrame(
        [[p.numerator / p.denominator if p else 0 for p in row] for row in rows.values()],
        pd.Index(
            [k[0] if len(k) == 1 else ",".join(map(str, k)).strip(",") for k in rows], name=name
        ),
        [answer["pool"][:40] for answer in answers],
    )
    paint(axes, frame, "chance", "percent")
    given = f"given {listed(answers[0]['given'])}" * bool(answers[0]["given"])
    axes.set_title(
        f"{answers[0]['pool'][:50] * (len(answers) == 1)} {given}".strip(),
        pad=28 if len(answers) > 1 else 6,
    )
