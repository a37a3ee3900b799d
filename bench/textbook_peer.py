"""The textbook colonies beside ACOTSP, with 20 candidates and no local search.

Usage: textbook_peer.py DATA PATH_TO_ACOTSP [speed | quality]
"""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean

from command import lasius

PEER_FLAGS = {"as": "--as", "elitist": "--eas", "rank": "--ras", "mmas": "--mmas", "acs": "--acs"}


def peer(file: Path, method: str, ants: int, tours: int, seed: int) -> tuple[int, float]:
    """Its best length and its seconds."""
    flags = f"-l 0 -m {ants} -a 1 -b 2 -g 20 -r 1 -t 0 -s {tours} --seed {seed} --quiet"
    words = [
        str(Path(sys.argv[2]).resolve()),
        "-i",
        str(file.resolve()),
        PEER_FLAGS[method],
        *flags.split(),
    ]
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        output = subprocess.check_output(
            words + ["-e", "0.02"] * (method == "mmas"), cwd=folder, text=True
        )
    return min(
        map(int, re.findall(r"Best Solution in try 0 is (\d+)", output))
    ), time.perf_counter() - started


def speed(folder: Path) -> None:
    for name, stops, tours in [("kroA100", 100, 50_000), ("pr1002", 1002, 10_020)]:
        for method in PEER_FLAGS:
            file, ants = folder / f"{name}.tsp", 10 if method == "acs" else stops
            flags = {"ants": ants, "beta": 2, "candidates": 20, "evaluations": tours, "threads": 1}
            seconds = [
                lasius("route", file, method=method, **flags)["seconds"],
                peer(file, method, ants, tours, 1)[1],
            ]
            ours, theirs = (1e9 * each / tours / stops for each in seconds)
            print(
                f"| {name} | {method} | {ours:.1f} | {theirs:.0f} | {theirs / ours:.1f} |",
                flush=True,
            )


def quality(folder: Path) -> None:
    for name, stops in [("eil51", 51), ("kroA100", 100), ("d198", 198)]:
        file, flags = (
            folder / f"{name}.tsp",
            {"candidates": 20, "iterations": 2500, "runs": 20, "seed": 1},
        )
        ours = lasius("study", "route", file, method="mmas", **flags)["rows"][0]["mean"]
        theirs = mean(peer(file, "mmas", stops, 2500 * stops, seed)[0] for seed in range(1, 21))
        print(f"| {name} | {ours:.1f} | {theirs:.1f} |", flush=True)


if __name__ == "__main__":
    for measure in (speed, quality):
        if measure.__name__ in sys.argv[3:] or not sys.argv[3:]:
            measure(Path(sys.argv[1], "tsplib"))
