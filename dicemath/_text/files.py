"""Writing files so that nothing is lost: whole or not at all, and never over a reader's own."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from dicemath._text.errors import DiceError


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if folder.is_file() else error.strerror
        raise DiceError(f"cannot use {str(folder)!r} as a folder: {cause}") from None


def write_whole(
    path: Path,
    chunks: Iterable[bytes],
    ours: Callable[[Path], bool] = lambda _: False,
    advice: str = "move it, or write somewhere else",
) -> None:
    """Write a file, replacing one that is there only if it is `ours` or holds the same bytes."""
    from filecmp import cmp

    draft = path.with_name(f".dicemath-{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(chunks)
        if os.path.lexists(path) and not (ours(path) or cmp(path, draft, shallow=False)):
            raise DiceError(f"{str(path)!r} is already there, with other contents; {advice}")
        draft.replace(path)
    except OSError as error:
        raise DiceError(f"cannot write {str(path)!r}: {error.strerror}") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()
