"""A reader's own dice as one page to share, from the book's two chapters that take any dice."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt

from dicemath import __version__
from dicemath._exhibits.study import MOST_DICE, Study
from dicemath._publishing import execute, exports, install, sources
from dicemath._publishing.citation import edition
from dicemath._publishing.pages import Pages
from dicemath._publishing.sources import Tell
from dicemath._text.errors import whole
from dicemath._text.tables import inert

CHAPTERS = {"your-dice": "How the dice behave", "abilities": "Designing abilities"}


def build(
    out: Path,
    pool: str,
    dice_files: Sequence[str],
    sheet: str | None,
    cancel: Sequence[str],
    success: str,
    most: int,
    tell: Tell,
) -> Path:
    paths = [str(Path(path).expanduser().resolve()) for path in dice_files]
    Study(
        pool, paths, sheet or "", [*cancel], success, whole("--max", most, 1, MOST_DICE)
    )  # to refuse early
    install.check_folder(out)
    parameters: dict[str, object] = {
        "pool": pool,
        "dice_file": paths,
        "sheet": sheet or "",
        "cancel": [*cancel],
    }
    parameters |= {"success": success, "max_dice": most, "max_tn": None}
    notebooks = execute.run(
        {name: sources.notebooks()[name] for name in CHAPTERS}, tell, parameters
    )
    pages = Pages(None)
    parts = [
        f"# Dice report: {inert(pool)}",
        "A roll succeeds if it shows at least a *target number* (TN) of one symbol, and its other "
        "symbols are side effects. N is the number of dice that varies. Changes are in "
        "percentage points: going from 50% to 60% is +10. Every chance is computed exactly "
        "and rounded only to be shown. "
        'All the tables are in <a href="report.xlsx" download>one workbook</a>.',
    ]
    for number, (name, notebook) in enumerate(notebooks.items(), 1):
        # A chapter's opening is for the book's readers, and its headings go one level down.
        text = pages.page({"cells": notebook["cells"][1:]}, name, str(number))
        text = text.replace(" This book&#39;s own result.", "")
        parts += [f"## {CHAPTERS[name]}", re.sub("(?m)^##", "###", text)]
    parts.append(f"---\n\nMade with dicemath {__version__}.")
    body = MarkdownIt().render(pages.linked("\n\n".join(parts), "the report", []))
    static = sources.root() / "book" / "_static"
    page = f"""<!doctype html>
<html lang="en" class="report"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dice report: {escape(pool)}</title><link rel="icon" href="data:,">
<style>{(static / "book.css").read_text("utf-8")}</style></head>
<body><main>{body}</main><script>{(static / "book.js").read_text("utf-8")}</script></body></html>
"""
    workbook = exports.workbook(pages.exhibits.values(), edition().year)
    return install.install(
        pages.files | {"report.xlsx": workbook, "index.html": page.encode()}, out
    )
