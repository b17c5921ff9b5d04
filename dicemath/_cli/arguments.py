"""The commands and their options."""

import argparse
from typing import NoReturn

from dicemath import __version__
from dicemath._text.errors import DiceError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise DiceError(f"{message}; see '{self.prog} --help'")


def _number(text: str) -> int:
    try:
        return int(text[:100])
    except ValueError:
        raise argparse.ArgumentTypeError(f"expected a whole number, not {text[:60]!r}") from None


def parser() -> argparse.ArgumentParser:
    top = _Parser(prog="dicemath", description="Exact answers about dice, and the book of them.")
    top.add_argument("--version", action="version", version=f"dicemath {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND", required=True)
    sub: argparse.ArgumentParser

    def command(name: str, purpose: str, formats: str = "", dice: bool = False) -> None:
        nonlocal sub
        # Abbreviations would break as soon as a later option began with the same letters.
        sub = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if formats:
            choices = ["text", *formats.split()]
            sub.add_argument("--format", choices=choices, default="text", help="default: text")
        if dice:
            repeated("--dice-file", "FILE", "your own dice, from CSV, TSV, xlsx or ods")
            sub.add_argument("--sheet", metavar="NAME", help="the sheet that holds them")
            repeated("--cancel", "A:B", "two symbols that cancel each other")

    def repeated(flag: str, shape: str, purpose: str) -> None:
        sub.add_argument(flag, metavar=shape, action="append", default=[], help=purpose)

    def number(flag: str, purpose: str, default: int | None = None, required: bool = False) -> None:
        sub.add_argument(
            flag, metavar="N", type=_number, default=default, required=required, help=purpose
        )

    def switch(flag: str, purpose: str) -> None:
        sub.add_argument(flag, action="store_true", help=purpose)

    command("odds", "the chance of conditions on a roll, or its distribution", "json csv", True)
    sub.add_argument("pools", metavar="POOL", nargs="+", help="such as 4d6kh3 or '4 spiral'")
    for flag in ("at-least", "at-most", "exactly"):
        words = flag.replace("-", " ")
        repeated(f"--{flag}", "[SYMBOL=]N", f"the chance of {words} N; all conditions must hold")
        repeated(f"--given-{flag}", "[SYMBOL=]N", f"count only the rolls with {words} N")
    repeated("--symbol", "S", "a symbol to list; repeat it to list several together")
    number("--up-to", "the last value that an endless table lists")
    switch("--exact", "add ways and total to CSV")
    sub.add_argument("--plot", metavar="FILE", help="draw the answer in a .png, .svg or .pdf file")

    command("oathsworn", "Oathsworn's chances under best play, with dice or cards", "json csv")
    sub.add_argument("pool", metavar="POOL", help="such as '3 white + 1 red' or 'best white'")
    aim = sub.add_mutually_exclusive_group()
    aim.add_argument("--target", metavar="T", type=_number, help="the total to reach")
    aim.add_argument("--defence", "--defense", metavar="D", type=_number, help="an enemy's defence")
    number("--bonus", "a flat bonus to the total", 0)
    number("--empower", "Empower tokens, spent as well as possible", 0)
    number("--redraws", "redraw tokens", 0)
    sub.add_argument("--policy", choices=["best", "blanks"], default="best", help="what to reroll")
    repeated("--rolled", "COLOUR=FACES", "faces on the table, initial ones first: white=0,2*,1")
    switch("--cards", "draw cards instead of rolling dice")
    repeated("--discards", "COLOUR=FACES", "cards in a discard pile")

    command("count", "the paper's S(n, k): the rolls of n dice that sum to k", "json")
    number("--dice", "n", required=True)
    number("--sum", "k; 0 gives the paper's fail row", required=True)

    command("outcomes", "a CSV of every outcome, for each pool size of one die", dice=True)
    sub.add_argument("die", metavar="DIE", help="such as spiral or d6")
    number("--min", "the smallest pool", required=True)
    number("--max", "the largest pool", required=True)
    sub.add_argument("--out", metavar="DIR", required=True, help="the folder to write to")
    switch("--exact", "add the columns ways and total")
    switch("--force", "replace files that have the same names")

    command("report", "a page to share about your own dice", dice=True)
    sub.add_argument("pool", metavar="POOL", help="a pool in which N varies, such as 'N ember'")
    sub.add_argument("--out", metavar="DIR", required=True, help="the folder to write to")
    sub.add_argument(
        "--success", metavar="SYMBOL", default="", help="the symbol that means success"
    )
    number("--max", "the largest N (default: 7)", 7)

    command("verify", "every value that the two documents print, beside ours", "json csv")
    switch("--all", "list the reproduced and fitted values too")

    command("build", "run the notebooks and build the site")
    sub.add_argument("--out", metavar="DIR", default="_build/html", help="default: _build/html")
    sub.add_argument("--site-url", metavar="URL", help="the site's address, for citations")
    sub.add_argument("--doi", help="this edition's DOI, for citations")

    command("notebooks", "your own copy of the notebooks")
    sub.add_argument("folder", metavar="DIR")

    command("remake", "run a chapter afresh, and write one of its tables or figures")
    sub.add_argument("label", metavar="LABEL", help="the label of a table or figure")
    sub.add_argument("--out", metavar="DIR", default=".", help="default: this folder")
    return top
