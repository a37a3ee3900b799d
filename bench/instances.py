"""Benchmark instances: public TSPLIB-format files, and generated ones of three shapes."""

import csv
import math
import random
from dataclasses import dataclass
from pathlib import Path

Point = tuple[float, float]
SIDE = 1_000_000


@dataclass
class Instance:
    name: str
    points: list[Point]
    metric: str = "EUC_2D"
    best_known: float | None = None

    def write(self, path: Path) -> None:
        """Saves the cities shuffled, since some public files list them in an optimal order."""
        points = random.Random(0).sample(self.points, len(self.points))
        header = [
            f"NAME : {self.name}",
            "TYPE : TSP",
            f"DIMENSION : {len(points)}",
            f"EDGE_WEIGHT_TYPE : {self.metric}",
            "NODE_COORD_SECTION",
        ]
        rows = [f"{number} {x} {y}" for number, (x, y) in enumerate(points, 1)]
        path.write_text("\n".join([*header, *rows, "EOF", ""]))


def best_known(folder: Path) -> dict[str, float]:
    with (folder / "best_known.csv").open() as table:
        return {row["name"]: float(row["best_known"]) for row in csv.DictReader(table)}


def read(path: Path) -> Instance:
    header, body = path.read_text().split("NODE_COORD_SECTION")
    rows = [row for row in map(str.split, body.splitlines()) if len(row) == 3]
    metric = "CEIL_2D" if "CEIL_2D" in header else "EUC_2D"
    return Instance(path.stem, [(float(x), float(y)) for _, x, y in rows], metric)


def uniform(count: int, draw: random.Random) -> list[Point]:
    return [(draw.randrange(SIDE), draw.randrange(SIDE)) for _ in range(count)]


def clustered(count: int, draw: random.Random) -> list[Point]:
    """Tight clusters whose sizes and spreads differ a hundredfold."""
    clusters = [(x, y, 10 ** draw.uniform(2, 4)) for x, y in uniform(25, draw)]
    weights = [10 ** draw.uniform(0, 2) for _ in clusters]
    return [
        (round(draw.gauss(x, spread)), round(draw.gauss(y, spread)))
        for x, y, spread in draw.choices(clusters, weights, k=count)
    ]


def drill(count: int, draw: random.Random) -> list[Point]:
    """Rows of evenly spaced holes, some of which coincide."""
    points: list[Point] = []
    cells = 8 * math.isqrt(count)
    while len(points) < count:
        x, y = draw.randrange(cells), draw.randrange(cells)
        across, down = draw.choice([(1, 0), (0, 1)])
        holes = range(draw.randrange(4, 60))
        points += [(50 * (x + hole * across), 50 * (y + hole * down)) for hole in holes]
    return points[:count]


SHAPES = {"uniform": uniform, "clustered": clustered, "drill": drill}


def find(name: str, data: Path) -> Instance:
    """A file `NAME.tsp` below `data`, or a generated `SHAPE-CITIES`, such as `drill-2500`."""
    shape, _, count = name.partition("-")
    if shape in SHAPES:
        return Instance(name, SHAPES[shape](int(count), random.Random(name)))
    path = next(data.rglob(f"{name}.tsp"))
    instance = read(path)
    instance.best_known = best_known(path.parent)[name]
    return instance
