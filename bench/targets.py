"""Measures the figures in docs/performance.md that need no peer.

Usage: targets.py DATA [NAME ...]
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

from check_data import instances
from command import PROGRAM, gap, lasius, scenarios
from instances import best_known, find


def optima(data: Path) -> None:
    """Seeds of 10 that reach the optimum within 2 s, up to 1,000 cities."""
    rows = []
    for file, best in instances(data):
        if len(lasius("route", file, iterations=1)["order"]) <= 1000:
            runs = [
                lasius("route", file, seed=seed, threads=1, time=2, target=best)
                for seed in range(1, 11)
            ]
            solved = sum(run["cost"] == best for run in runs)
            rows.append(
                (
                    mean(run["seconds"] for run in runs),
                    file.name,
                    solved,
                    mean(gap(run["cost"], best) for run in runs),
                )
            )
    print(
        f"{sum(row[2] == 10 for row in rows)} of {len(rows)} instances in all seeds; median "
        f"{median(row[0] for row in rows):.4f} s"
    )
    for seconds, name, solved, mean_gap in sorted(rows, reverse=True)[:6]:
        print(f"  {name}: {solved} seeds, {seconds:.2f} s, mean gap {mean_gap:.4f}%")


def no_flags(data: Path) -> None:
    """The textbook instances with nothing but a seed."""
    for name, best in best_known(data / "china").items():
        runs = [lasius("route", data / "china" / f"{name}.csv", seed=seed) for seed in range(20)]
        solved = sum(abs(run["cost"] - best) < 1e-3 for run in runs)
        print(
            f"{name}: {solved} of 20 optimal, at most "
            f"{1000 * max(run['seconds'] for run in runs):.0f} ms"
        )


def threads(data: Path) -> None:
    """Two threads against one, for the same iterations."""
    for name, iterations in [
        ("kroA200", 100),
        ("pr1002", 230),
        ("fnl4461", 190),
        ("pla85900", 420),
    ]:
        file = data / "tsplib" / f"{name}.tsp"
        one, two = (
            lasius("route", file, seed=1, iterations=iterations, threads=count) for count in (1, 2)
        )
        print(
            f"{name}: {one['seconds']:.2f} s, {one['seconds'] / two['seconds']:.2f} times as "
            f"fast, same route: {one['order'] == two['order']}"
        )


def scale(data: Path) -> None:
    """Length and peak memory after 30 microseconds a city, in the plane and on the globe."""
    draw = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        runs = [(data / "tsplib/pla85900.tsp", 60.0)]
        for count in (100_000, 1_000_000):
            plane, globe = Path(folder, f"uniform-{count}.tsp"), Path(folder, f"globe-{count}.csv")
            find(plane.stem, data).write(plane)
            places = (
                f"{draw.uniform(20, 45):.5f},{draw.uniform(160, 200):.5f}\n" for _ in range(count)
            )
            globe.write_text("lat,lon\n" + "".join(places))
            runs += [(plane, count * 30e-6), (globe, count * 30e-6)]
        for file, seconds in runs:
            words = [
                PROGRAM,
                "route",
                str(file),
                "--threads=1",
                "--seed=1",
                f"--time={seconds}",
                "--trace",
            ]
            # GNU time, since a child of this process would inherit its peak memory.
            done = subprocess.run(["time", "-f", "%M", *words], capture_output=True, text=True)
            first, *_, kilobytes = done.stderr.splitlines()
            summary = done.stdout.splitlines()[1:]
            print(f"{file.stem}: first {first}, {summary}, {int(kilobytes) / 1024:.0f} MB")


def paths(data: Path) -> None:
    """The mean gap over every fifth scenario, with and without pheromone."""
    for file in sorted(data.glob("maps/*.map")):
        cases = [case for case in scenarios(file)[::5] if case[2] > 0]
        for pheromone in ("on", "off"):
            runs = [
                lasius("path", file, f"--from={a}", to=b, seed=1, threads=1, pheromone=pheromone)
                for a, b, _ in cases
            ]
            mean_gap = mean(gap(run["cost"], run["exact_cost"]) for run in runs)
            print(
                f"{file.stem}, {len(runs)} scenarios, pheromone {pheromone}: {mean_gap:.3f}% in "
                f"{mean(run['seconds'] for run in runs):.3f} s"
            )


def tuning(data: Path) -> None:
    """Ant System tuned on three instances and tried on four others, at 10,000 tours a run."""
    best = best_known(data / "tsplib")
    train, held_out = ["kroA100", "eil76", "ch130"], ["kroB100", "st70", "lin105", "ch150"]
    with tempfile.TemporaryDirectory() as folder:
        for index, flag in enumerate(["--recipe=racing", "--method=as", "--recipe=three-step"]):
            settings = Path(folder, f"{index}.toml")
            files = [data / "tsplib" / f"{name}.tsp" for name in train]
            tuned = lasius("tune", "route", *files, flag, seed=1, output=settings)
            print(f"{flag}: {tuned['seconds']:.0f} s, {tuned['parameters']}")
            files = [data / "tsplib" / f"{name}.tsp" for name in held_out]
            for label, start in [("classroom", "--method=as"), ("tuned", f"--settings={settings}")]:
                rows = lasius("study", "route", *files, start, runs=20, seed=5000)["rows"]
                print(
                    f"  {label}: {mean(gap(row['mean'], best[row['file']]) for row in rows):.2f}%"
                )


MEASURES: list[Callable[[Path], None]] = [optima, no_flags, threads, scale, paths, tuning]

if __name__ == "__main__":
    for measure in MEASURES:
        if measure.__name__ in sys.argv[2:] or not sys.argv[2:]:
            print(f"== {measure.__doc__}", flush=True)
            measure(Path(sys.argv[1]))
