"""Runs an experiment on the GPU."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from experiments import ROOT, ROWS, Command, Experiment, Need
from results import Row, parse_rows, write_rows


def is_met(need: Need) -> bool:
    if shutil.which(need.words[0]) is None:
        return False
    probe = subprocess.run(need.words, capture_output=True, text=True, check=False)
    return need.sign in probe.stdout


def run(command: Command) -> tuple[list[Row], bool]:
    """Its rows, and whether it succeeded."""
    with tempfile.NamedTemporaryFile("r", suffix=".csv", encoding="utf-8") as file:
        done = subprocess.run(
            [file.name if word == ROWS else word for word in command.words],
            cwd=ROOT,
            env=os.environ | command.environment,
            stdout=subprocess.PIPE,
            text=True,
            check=False,
        )
        written = Path(file.name).read_text(encoding="utf-8")
    if done.returncode != 0:
        print(done.stdout, file=sys.stderr)
    label = {"run": command.label} if command.label else {}
    rows = parse_rows(written if ROWS in command.words else done.stdout)
    return [label | row for row in rows], done.returncode == 0


def measure(experiment: Experiment, path: Path) -> bool:
    """Returns whether all went well. If not, earlier results stay, and these go beside them."""
    if experiment.need and not is_met(experiment.need):
        print(f"{path.stem}: skipped, since it needs {experiment.need.name}", file=sys.stderr)
        return True
    start = time.monotonic()
    runs = [run(command) for command in experiment.commands]
    rows = [row for some, _ in runs for row in some]
    succeeded = bool(rows) and all(success for _, success in runs)
    if rows:
        write_rows(path if succeeded else path.with_suffix(".faulty.csv"), rows)
    print(f"{path.stem}: {len(rows)} rows in {time.monotonic() - start:.0f} s", file=sys.stderr)
    return succeeded
