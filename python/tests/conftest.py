import json
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("LASIUS", str(ROOT / "target/debug/lasius"))


class Command:
    """Runs the program with words that are split at spaces."""

    def run(self, line, *words):
        return subprocess.run(
            [PROGRAM, *line.split(), *words], capture_output=True, text=True, timeout=120
        )

    def start(self, line):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([PROGRAM, *line.split()], text=True, **pipes)

    def json(self, line, *words):
        done = self.run(line, *words, "--json")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def error(self, line, status=2):
        done = self.run(line)
        assert (done.returncode, done.stdout) == (status, ""), done.stderr
        return done.stderr


@pytest.fixture
def command():
    return Command()


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a folder of its own, with the examples and the cases."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name in ("cases", "stored"):
        shutil.copytree(Path(__file__).parent / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def scatter():
    """Writes so many random points as points.csv, and returns them."""

    def write(count):
        draw = random.Random(count)
        points = [(draw.random(), draw.random()) for _ in range(count)]
        Path("points.csv").write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in points))
        return points

    return write
