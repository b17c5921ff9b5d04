"""The calculator's runtime, fetched through npm and pip, and this edition's own wheel."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from dicemath._publishing import sources
from dicemath._publishing.install import checksum
from dicemath._text.errors import BuildError, DiceError
from dicemath._text.files import make_folder, write_whole


class Pinned(NamedTuple):
    name: str
    file: str
    sha256: str
    command: list[str]


PYODIDE = Pinned(
    "Pyodide, from npm",
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    ["npm", "pack", "pyodide@314.0.8", "--silent", "--fetch-retries=1"],
)
FLINT = Pinned(
    "python-flint for the browser, from pip",
    "python_flint-0.9.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "b31f5c00e0e36040ab58d00b3025156e20869b990d776e4bf90f870b1ee11ad3",
    [
        *(sys.executable, "-m", "pip", "download", "python-flint==0.9.0", "--quiet", "--no-deps"),
        *("--only-binary=:all:", "--retries=1", "--python-version=3.14"),
        "--platform=pyemscripten_2026_0_wasm32",
    ],
)
_NEEDED = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)


def _cache() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dicemath"
    return Path(os.environ.get("DICEMATH_CACHE") or usual)


def _fetch(pinned: Pinned) -> bytes:
    """The file, from the cache if it is there. A LookupError says why there is none."""
    kept = _cache() / pinned.file
    if kept.is_file() and checksum(content := kept.read_bytes()) == pinned.sha256:
        return content
    if not (program := shutil.which(pinned.command[0])):
        raise LookupError(f"{pinned.name}: {pinned.command[0]} is not installed")
    with TemporaryDirectory() as folder:
        try:
            command = [program, *pinned.command[1:]]
            subprocess.run(command, cwd=folder, capture_output=True, timeout=300, check=True)
            content = (Path(folder) / pinned.file).read_bytes()
        except (OSError, subprocess.SubprocessError):
            raise LookupError(f"{pinned.name}: it could not be fetched") from None
    if checksum(content) != pinned.sha256:
        raise LookupError(f"{pinned.name}: the download does not have the pinned checksum")
    try:
        make_folder(kept.parent)
        write_whole(kept, [content], lambda _: True)
    except DiceError:
        pass  # With no cache, the next build fetches it again.
    return content


def runtime() -> tuple[dict[str, bytes], str]:
    """The runtime's files by path on the site; or none, and what is missing."""
    try:
        pyodide, flint = _fetch(PYODIDE), _fetch(FLINT)
    except LookupError as missing:
        return {}, str(missing)
    files = {"runtime/python_flint.whl": flint}
    with tarfile.open(fileobj=io.BytesIO(pyodide)) as archive:
        for member in archive:
            name = member.name.removeprefix("package/")
            if name in _NEEDED and (file := archive.extractfile(member)):
                files[f"runtime/{name}"] = file.read()
    return files, ""


def wheel() -> tuple[str, bytes]:
    """The name and bytes of a wheel of the running package, installed or not."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for tree in (sources.PACKAGE, sources.root() / "book"):
            shutil.copytree(
                tree, folder / tree.name, ignore=sources.IGNORE, copy_function=shutil.copyfile
            )
        (folder / "notebooks").mkdir()
        for name, content in sources.handouts().items():
            (folder / "notebooks" / name).write_bytes(content)
        for name in sources.NAMES_FOR_WHEEL[2:]:
            shutil.copyfile(sources.root() / name, folder / name)
        environment = {k: v for k, v in os.environ.items() if k != "SOURCE_DATE_EPOCH"}
        command = [sys.executable, "-P", "-m", "hatchling", "build", "--target", "wheel"]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise BuildError(f"the wheel could not be built: {done.stderr.strip()[-300:]}")
        (path,) = (folder / "dist").iterdir()
        return path.name, path.read_bytes()
