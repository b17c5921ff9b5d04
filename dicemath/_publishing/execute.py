"""Run notebooks afresh through papermill, side by side."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from dicemath._publishing.sources import Tell
from dicemath._text.errors import BuildError, DiceError

KERNEL = "dicemath-build"
Notebook = dict[str, Any]


def _environment(folder: Path) -> dict[str, str]:
    """The kernel is this Python, whatever kernels and settings the reader has."""
    spec = folder / "kernels" / KERNEL
    spec.mkdir(parents=True)
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": command, "display_name": KERNEL, "language": "python"}
    (spec / "kernel.json").write_text(json.dumps(kernel))
    own = {"JUPYTER_PATH": str(folder), "IPYTHONDIR": str(folder / "ipython")}
    own |= {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}  # to fit under a cap on memory
    return {**os.environ, **own, "PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OMP_NUM_THREADS": "1"}


def run(
    paths: Mapping[str, Path], tell: Tell, parameters: Mapping[str, Any] | None = None
) -> dict[str, Notebook]:
    """The notebooks with their outputs. With `parameters`, a refusal is the reader's to mend."""
    waiting, done = list(paths), {}
    running: dict[str, subprocess.Popen[bytes]] = {}
    with TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary)
        environment = _environment(folder)
        (folder / "parameters.yml").write_text(yaml.safe_dump(dict(parameters or {})))
        try:
            while waiting or running:
                while waiting and len(running) < min(os.cpu_count() or 1, 8):
                    name = waiting.pop(0)
                    (folder / f"{name}.in.ipynb").write_bytes(paths[name].read_bytes())
                    command = [
                        sys.executable,
                        "-m",
                        "papermill",
                        f"{name}.in.ipynb",
                        f"{name}.ipynb",
                    ]
                    command += [
                        "-k",
                        KERNEL,
                        "--no-progress-bar",
                        "--no-request-save-on-cell-execute",
                    ]
                    command += ["-f", "parameters.yml"] * bool(parameters)
                    with (folder / f"{name}.log").open("wb") as log:
                        running[name] = subprocess.Popen(
                            command, cwd=folder, env=environment, stdout=log, stderr=log
                        )
                time.sleep(0.05)
                for name in [name for name, job in running.items() if job.poll() is not None]:
                    failed = running.pop(name).returncode != 0
                    done[name] = _result(folder, name, failed, parameters is not None)
                    tell(f"[{len(done)}/{len(paths)}] {paths[name].name}")
        finally:
            for job in running.values():
                job.terminate()
                job.wait()
    return {name: done[name] for name in paths}


def _result(folder: Path, name: str, failed: bool, readers: bool) -> Notebook:
    path = folder / f"{name}.ipynb"
    notebook: Notebook = json.loads(path.read_text("utf-8")) if path.exists() else {"cells": []}
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for number, cell in enumerate(cells, 1):
        for error in (output for output in cell["outputs"] if output["output_type"] == "error"):
            if readers and error["ename"] == "DiceError":
                raise DiceError(error["evalue"])
            raise BuildError(
                f"{name}.ipynb failed in code cell {number}: {error['ename']}: {error['evalue']}"
            )
    if failed:
        last = (folder / f"{name}.log").read_text("utf-8", "replace").strip().splitlines()[-1:]
        raise BuildError(f"{name}.ipynb could not be run: {''.join(last)}")
    return notebook
