"""The book's pictures. A chart takes a table: its rows are x, and its columns the series."""

from collections.abc import Mapping, Sequence
from math import ceil, nan
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, FancyBboxPatch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from dicemath._engine.die import VALUE, Die, Face
from dicemath._exhibits import tables
from dicemath._exhibits.canvas import FILLS, HATCHES, INK, WIDTH, Picture
from dicemath._games.oathsworn import rolls as notation
from dicemath._text.errors import listed
from dicemath._text.numbers import decimal

__all__ = ["bars", "describe", "faces", "heatmap", "lines", "rolls", "shares"]

_SCALES = {"percent": 100, "points": 100, "number": 1, "log": 1}


def _floats(values: Any, style: str) -> list[float]:
    return [nan if value is None else float(value * _SCALES[style]) for value in values]


def _finish(axes: Axes, frame: pd.DataFrame, label: str, style: str, handles: list[Any]) -> None:
    axes.set(xlabel=str(frame.index.name), ylabel=label)
    axes.grid(axis="y")
    if style == "log":
        axes.set_yscale("log")
        axes.minorticks_off()
    suffix = "%" * (style == "percent")
    axes.yaxis.set_major_formatter(
        FuncFormatter(lambda y, _: f"{y:,.10g}{suffix}".replace("-", "−"))
    )
    _legend(axes, handles, [str(column) for column in frame.columns])


def _legend(axes: Axes, handles: list[Any], names: list[str]) -> None:
    if len(names) > 1:
        columns = max(1, min(len(names), 58 // (max(map(len, names)) + 6)))
        columns = ceil(len(names) / ceil(len(names) / columns))  # rows of even length
        axes.legend(handles, names, loc="lower center", bbox_to_anchor=(0.45, 1), ncols=columns)


def lines(frame: pd.DataFrame, label: str, style: str = "percent") -> Picture:
    """A line for each column. `style` is percent, points, number or log."""

    def paint(figure: Figure) -> None:
        paint_lines(figure.subplots(), frame, label, style)

    return Picture(paint, 3.7, frame)


def paint_lines(axes: Axes, frame: pd.DataFrame, label: str, style: str) -> None:
    handles = []
    for _, column in frame.items():
        values = [y or nan if style == "log" else y for y in _floats(column, style)]
        handles += axes.plot(list(frame.index), values, markevery=ceil(len(frame) / 30))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    if style == "percent":
        axes.set_ylim(bottom=0)
    _finish(axes, frame, label, style, handles)


def bars(frame: pd.DataFrame, label: str, style: str = "percent") -> Picture:
    """A group of bars for each row."""

    def paint(figure: Figure) -> None:
        paint_bars(figure.subplots(), frame, label, style)

    return Picture(paint, 3.4, frame)


def paint_bars(axes: Axes, frame: pd.DataFrame, label: str, style: str) -> None:
    width, handles = 0.8 / len(frame.columns), []
    for n, (_, column) in enumerate(frame.items()):
        places = [row - 0.4 + width * (n + 0.5) for row in range(len(frame))]
        look: Any = {"color": FILLS[n % 8], "hatch": HATCHES[n % 8], "edgecolor": INK}
        handles.append(axes.bar(places, _floats(column, style), width, linewidth=0.5, **look))
    names = [str(name).replace("-", "−", str(name).startswith("-")) for name in frame.index]
    step = ceil(sum(len(name) + 1.5 for name in names) / 52)
    ticks = range(len(names))[::-step]
    axes.set_xticks(ticks, [names[tick] for tick in ticks])
    _finish(axes, frame, label, style, handles)


def shares(frame: pd.DataFrame) -> Picture:
    """Each row as one bar, cut into its columns' chances."""

    def paint(figure: Figure) -> None:
        axes, left, handles = figure.subplots(), [0.0] * len(frame), []
        for n, (_, column) in enumerate(frame.items()):
            sizes = _floats(column, "percent")
            look: Any = {"color": FILLS[n % 8], "hatch": HATCHES[n % 8], "edgecolor": INK}
            handles.append(axes.barh(range(len(frame)), sizes, 0.72, left, linewidth=0.5, **look))
            names = [
                tables.text_of(p, "rough") if size > 9 else "" for p, size in zip(column, sizes)
            ]
            box = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            axes.bar_label(handles[-1], names, label_type="center", fontsize=9.5, bbox=box)
            left = [a + b for a, b in zip(left, sizes)]
        axes.set_yticks(range(len(frame)), [str(name) for name in frame.index])
        axes.set(xlim=(0, 100), ylim=(len(frame) - 0.5, -0.5), xticks=[], ylabel=frame.index.name)
        axes.spines["bottom"].set_visible(False)
        names = [str(column) for column in frame.columns]
        legend: Any = figure.legend  # Its annotations leave out bars, and places outside the axes.
        legend(handles, names, loc="outside upper center", ncols=2 if len(names) > 3 else 3)

    return Picture(paint, 0.9 + 0.36 * len(frame), frame)


def heatmap(frame: pd.DataFrame, label: str, style: str = "percent") -> Picture:
    """The table with its cells shaded, and its numbers written in them."""

    def paint(figure: Figure) -> None:
        axes, values = figure.subplots(), [_floats(row, style) for row in frame.to_numpy()]
        most = max((abs(v) for row in values for v in row if v == v), default=0) or 1
        axes.pcolormesh(values, cmap="RdBu", vmin=-1.25 * most, vmax=1.25 * most, ec="white", lw=1)
        size = min(10.5, 95 / len(frame.columns))
        for y, row in enumerate(frame.to_numpy()):
            for x, value in enumerate(row):
                if value is not None:
                    text = decimal(100 * abs(value), 0)
                    text = "<1" if value and text == "0" else text
                    sign = "−" if value < 0 else "+" * (style == "points" and value > 0)
                    colour = "white" if abs(values[y][x]) > 0.75 * most else INK
                    text = "≈0" if text == "<1" and sign else sign + text
                    axes.text(
                        x + 0.5, y + 0.5, text, ha="center", va="center", size=size, color=colour
                    )
        names = [str(column) for column in frame.columns]
        axes.set_xticks(
            [x + 0.5 for x in range(len(names))], names, size=size, rotation=90 * (len(names) > 9)
        )
        axes.set_yticks([y + 0.5 for y in range(len(frame))], [str(row) for row in frame.index])
        axes.set(ylabel=frame.index.name, xlabel=label, ylim=(len(frame), 0))
        axes.tick_params(length=0, labeltop=True, labelbottom=False)
        axes.spines[:].set_visible(False)

    return Picture(paint, 0.8 + 0.34 * len(frame), frame)


def _board(figure: Figure, across: float, down: float) -> Axes:
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.1, across + 0.1), ylim=(down + 0.1, -0.1))
    axes.set_axis_off()
    return axes


def _face(axes: Axes, x: float, y: float, face: Face, unit: float) -> None:
    """One face in the unit square at (x, y), which is `unit` points wide."""
    shown = face.symbols if isinstance(face.symbols, Mapping) else {VALUE: face.symbols}
    fill = "#FCE8BE" if face.explodes else "#F3F6F9"
    box = FancyBboxPatch((x + 0.15, y + 0.15), 0.7, 0.7, "round,pad=0.09", fc=fill, ec=INK, lw=1.2)
    axes.add_patch(box)
    if set(shown) <= {VALUE}:
        rows = [str(n) for n in shown.values()]
        if face.explodes:
            axes.add_patch(Circle((x + 0.5, y + 0.5), 0.31, fill=False, ec=INK, lw=1.5))
    else:
        rows = [f"{name[:14]} ×{n}" for name, n in shown.items()] + ["explodes"] * face.explodes
    size = unit * min(0.38, 1.3 / max(map(len, ["1", *rows])), 0.6 / (len(rows) or 1))
    size = size if set(shown) <= {VALUE} else min(size, 11)
    axes.text(x + 0.5, y + 0.51, "\n".join(rows), ha="center", va="center", size=size, color=INK)
    if face.sides > 1:
        axes.text(x + 0.5, y + 1.04, f"{face.sides} sides", ha="center", va="center", size=10)


def faces(*dice: Die) -> Picture:
    """Every side of each die, or each kind of side once if there are many."""
    across = 6 if all(die.symbols == (VALUE,) for die in dice) else 4
    placed: list[tuple[float, float, Face | str]] = []
    down = 0.0
    for die in dice:
        few = die.sides <= 20
        sides = (
            [f._replace(sides=1) for f in die.faces for _ in range(f.sides)] if few else die.faces
        )
        if len(dice) > 1 or len(sides) > 24:
            placed.append(
                (0.06, down + 0.2, die.name + f" (24 of {len(sides)} faces)" * (len(sides) > 24))
            )
            down += 0.33
        pitch = 1 if few else 1.2
        placed += [(n % across, down + n // across * pitch, f) for n, f in enumerate(sides[:24])]
        down += ceil(len(sides[:24]) / across) * pitch

    def paint(figure: Figure) -> None:
        axes = _board(figure, across, down)
        for x, y, item in placed:
            if isinstance(item, str):
                axes.text(x, y, item, va="center", size=12)
            else:
                _face(axes, x, y, item, 72 * WIDTH / across)

    rows = (
        {"die": die.name, "count": sides, **dict.fromkeys(die.symbols, 0), **shown}
        | {"explodes": "yes" if explodes else "no"}
        for die in dice
        for shown, sides, explodes in die._faces
    )
    return Picture(paint, WIDTH * (down + 0.2) / (across + 0.2), tables.table(rows))


def describe(*dice: Die) -> str:
    """The faces in words, for the alt text of their picture."""

    def words(face: Face) -> str:
        shown = face.symbols if isinstance(face.symbols, Mapping) else {}
        marks = [str(n) if name == VALUE else f"{name} ×{n}" for name, n in shown.items()]
        return f"{face.sides} with {listed(marks or ['nothing'])}" + ", exploding" * face.explodes

    return " ".join(f"Sides of {d.name}: {'; '.join(map(words, d.faces[:24]))}." for d in dice)


def rolls(written: Sequence[str]) -> Picture:
    """Rolls in the paper's notation, with a bar before each round of bonus rolls."""
    rounds = [notation.stages(roll) for roll in written]
    across = max(sum(len(stage) + 0.3 for stage in stages) - 0.3 for stages in rounds)
    across, down = max(across, 6), 1.5 * len(rounds)

    def paint(figure: Figure) -> None:
        axes = _board(figure, across, down)
        for row, (roll, stages) in enumerate(zip(written, rounds)):
            x, y, total = 0.0, 1.5 * row + 0.45, notation.score(roll)
            result = f"sums to {total}" if total else "fails, and scores 0"
            axes.text(0.06, y - 0.18, f"{roll}  {result}", va="center", size=12.5)
            for stage in stages:
                if x:
                    axes.plot([x - 0.15] * 2, [y + 0.05, y + 0.95], color=INK, ls="-", marker="")
                for value, critical in stage:
                    _face(
                        axes,
                        x,
                        y,
                        Face({VALUE: value} if value else {}, 1, critical),
                        72 * WIDTH / across,
                    )
                    x += 1
                x += 0.3

    data = tables.table({"roll": roll, "sum": notation.score(roll)} for roll in written)
    return Picture(paint, WIDTH * (down + 0.2) / (across + 0.2), data)
