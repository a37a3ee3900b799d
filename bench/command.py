"""Runs the `lasius` command."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

PROGRAM = os.environ.get("LASIUS", "lasius")


def lasius(*words: object, **flags: object) -> dict[str, Any]:
    named = [f"--{name.replace('_', '-')}={value}" for name, value in flags.items()]
    return dict(json.loads(subprocess.check_output([PROGRAM, *map(str, words), *named, "--json"])))


def gap(cost: float, best: float) -> float:
    return 100 * (cost / best - 1)


def scenarios(map_file: Path) -> list[tuple[str, str, float]]:
    """A MovingAI map's starts, goals and shortest lengths."""
    lines = Path(f"{map_file}.scen").read_text().splitlines()[1:]
    rows = [line.split() for line in lines if line.strip()]
    return [(f"{row[4]},{row[5]}", f"{row[6]},{row[7]}", float(row[8])) for row in rows]
