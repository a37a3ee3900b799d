"""Races solvers on a suite of instances, and appends each run's trace to a JSON lines file.

Runs already in the file are skipped, so an interrupted race resumes.
"""

import argparse
import json
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from instances import find
from solvers import ARGUMENTS, Job

TUNING = "pr1002 mu1979 pr2392 fl3795 fnl4461 rl5915 xmc10150 d15112 pla85900"
HELD_OUT = "dsj1000 xit1083 u2152 pcb3038 rl5934 ja9847 d18512 pla33810"

# Seconds for each instance; None stands for a minute, scaled up past 20,000 cities.
SUITES: dict[str, dict[str, float | None]] = {
    "ants": {"pr1002": 1, "pr2392": 2, "fnl4461": 10, "rl5915": 10, "d15112": 30, "pla85900": 60},
    "shapes": {
        f"{shape}-{count}": 2
        for shape in ("uniform", "clustered", "drill")
        for count in (1500, 3000)
    },
    "tuning": dict.fromkeys(TUNING.split()),
    "held-out": dict.fromkeys(HELD_OUT.split()),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("data", type=Path, help="folder of instances with best_known.csv files")
    parser.add_argument("results", type=Path)
    parser.add_argument("solvers", nargs="+", help=f"NAME=PATH, of {', '.join(ARGUMENTS)}")
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--seconds", type=float, help="replaces the suite's budgets")
    parser.add_argument("--jobs", type=int, default=1, help="runs at a time")
    options = parser.parse_args()

    options.results.touch()
    runs = [json.loads(line) for line in options.results.read_text().splitlines()]
    traces = {(run["instance"], run["solver"], run["seed"]): run["trace"] for run in runs}

    def race(name: str, solver: str, seed: int) -> None:
        solver, _, path = solver.partition("=")
        too_slow_to_start = traces.get((name, solver, 1)) == []
        if (name, solver, seed) in traces or too_slow_to_start:
            return
        instance = find(name, options.data)
        scale = max(1, len(instance.points) / 20_000)
        seconds = options.seconds or SUITES[options.suite][name] or 60 * scale
        program = str(Path(path).resolve()) if path else sys.executable
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, f"{name}.tsp")
            instance.write(file)
            trace = Job(solver, program, file, seed, seconds, instance.best_known or 0).run()
        traces[name, solver, seed] = trace
        run = {"instance": name, "solver": solver, "seed": seed, "seconds": seconds}
        print(run, trace[-1:], flush=True)
        run |= {"best_known": instance.best_known, "trace": trace}
        with options.results.open("a") as results:
            results.write(json.dumps(run) + "\n")

    with ThreadPoolExecutor(options.jobs) as pool:
        pending = [
            pool.submit(race, name, solver, seed)
            for seed in range(1, options.seeds + 1)
            for name in SUITES[options.suite]
            for solver in options.solvers
        ]
        for future in pending:
            future.result()


if __name__ == "__main__":
    main()
