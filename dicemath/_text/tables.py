"""Rows of text as a plain table, an HTML table or CSV. Cells stay text in each."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

_NUMBER = re.compile(r"-?\d+(\.\d+)?(e[-+]\d+)?(/\d+)?", re.ASCII)


def width(text: str) -> int:
    """The columns that `text` takes in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def plain_table(rows: Sequence[Sequence[str]], left: Sequence[int] = ()) -> Iterator[str]:
    """Lines with the columns aligned: those in `left` to the left, the others to the right."""
    widths = [max(map(width, column)) for column in zip(*rows)]
    for row in rows:
        pads = [" " * (size - width(cell)) for cell, size in zip(row, widths)]
        cells = (c + p if i in left else p + c for i, (c, p) in enumerate(zip(row, pads)))
        yield "  ".join(cells).rstrip()


def inert(text: str) -> str:
    """Text that HTML, Markdown and MathJax all leave as it is.

    A dollar or backslash gets an element of its own, since MathJax pairs no delimiters across
    elements.

    >>> inert("<b>*$")
    '&#60;b&#62;&#42;<span>&#36;</span>'
    """
    text = re.sub(r"[&<>\"'`*_\[\]{}|~#!@:\n\r]", lambda m: f"&#{ord(m[0])};", text)
    return re.sub(r"[$\\]", lambda m: f"<span>&#{ord(m[0])};</span>", text)


def html_table(header: Sequence[str], rows: Sequence[Sequence[str]], keys: int = 1) -> str:
    """A table whose first `keys` columns name the row. Columns of words may wrap."""
    wordy = [any(len(text) > 18 and " " in text for text in column) for column in zip(*rows)]

    def cell(column: int, text: str, scope: str) -> str:
        if wordy and wordy[column]:
            kind = "words"
        elif scope:
            kind = "brief" if scope == "col" and len(text) < 9 else ""
        else:
            kind = "zero" if text in ("0", "0%") else ""
        tag, more = ("th", f' scope="{scope}"') if scope else ("td", "")
        more += f' class="{kind}"' * bool(kind)
        return f"<{tag}{more}>{inert(text)}</{tag}>"

    head = "".join(cell(column, text, "col") for column, text in enumerate(header))
    lines = (
        "".join(cell(n, text, "row" * (n < keys)) for n, text in enumerate(row)) for row in rows
    )
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def csv_line(cells: Iterable[object]) -> str:
    """One line of CSV. An apostrophe guards text that a spreadsheet would run as a formula.

    >>> csv_line(["=1+1", -3, "a,b"])
    '\\'=1+1,-3,"a,b"\\n'
    """
    fields = []
    for cell in cells:
        text = "" if cell is None else str(cell)
        if text.lstrip().startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(text):
            text = "'" + text
        if any(mark in text for mark in ',;"\n\r\t'):
            text = '"' + text.replace('"', '""') + '"'
        fields.append(text)
    return ",".join(fields) + "\n"
