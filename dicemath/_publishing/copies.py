"""A reader's own copies: of the notebooks, and of one exhibit made afresh."""

import re
from pathlib import Path

from dicemath._publishing import execute, exports, sources
from dicemath._publishing.pages import Pages
from dicemath._publishing.sources import Tell
from dicemath._text.errors import DiceError, find
from dicemath._text.files import make_folder, write_whole


def notebooks(folder: Path, tell: Tell) -> Path:
    """Write the notebooks and example dice files, keeping any that the reader has changed."""
    make_folder(folder)
    for name, content in sources.handouts().items():
        path = folder / name
        if path.is_file() and path.read_bytes() != content:
            tell(f"Kept your {name}, which differs from the book's.")
        else:
            write_whole(path, [content])
    return folder.resolve()


def remake(label: str, folder: Path, tell: Tell) -> list[Path]:
    """Run the chapter that has this exhibit, and write the exhibit's files."""
    anchors = (sources.root() / "book" / "anchors.txt").read_text("utf-8")
    homes = {
        name: page for page, name in re.findall(r"(?m)^([\w-]+)\.html#([\w-]+) exhibit$", anchors)
    }
    page = homes[label := find("label", label, homes)]
    if page not in sources.notebooks():
        raise DiceError(
            f"{label!r} is a recorded measurement; 'make bench' in a checkout takes it again"
        )
    make_folder(folder)
    pages = Pages(None)
    pages.page(execute.run({page: sources.notebooks()[page]}, tell)[page], page, "1")
    files = exports.downloads(pages.exhibits[label])
    for name, content in files.items():
        write_whole(folder / name, [content])
    return [folder / name for name in files]
