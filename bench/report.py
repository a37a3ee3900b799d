"""Turns the traces of race.py into tables and a figure.

Usage: report.py RESULTS.jsonl [...] [--plot FIGURE]
"""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, mean

from solvers import Trace

# Each solver's traces, as pairs of seconds and the gap in per cent.
Race = dict[str, list[Trace]]


def load(files: list[Path]) -> tuple[dict[str, Race], dict[str, float]]:
    runs = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    races: dict[str, Race] = defaultdict(lambda: defaultdict(list))
    budgets: dict[str, float] = {}
    for run in runs:
        name = run["instance"]
        found = (
            other["trace"][-1][1] for other in runs if other["instance"] == name and other["trace"]
        )
        best = run["best_known"] or min(found)
        races[name][run["solver"]].append(
            [(at, 100 * (length / best - 1)) for at, length in run["trace"]]
        )
        if run["solver"] == "lasius":
            budgets[name] = run["seconds"]
    return races, budgets


def gap_at(traces: list[Trace], seconds: float) -> float:
    """The mean over seeds; infinite while any has no tour."""
    return mean(
        min((gap for at, gap in trace if at <= seconds), default=math.inf) for trace in traces
    )


def time_to(traces: list[Trace], gap: float) -> float:
    """When the mean over seeds first reaches a gap."""
    times = sorted(at for trace in traces for at, _ in trace)
    return next((at for at in times if gap_at(traces, at) <= gap + 1e-12), math.inf)


def against_peers(races: dict[str, Race], budgets: dict[str, float]) -> None:
    print(
        "| Instance | Seconds | Best peer | Its gap, % | First had at, s | lasius had it at, s | "
        "Times as fast | lasius gap, % |"
    )
    print("|---" * 8 + "|")
    ratios = []
    for name, budget in budgets.items():
        race = races[name]
        peers = {
            solver: traces for solver, traces in race.items() if not solver.startswith("lasius")
        }
        for seconds in [budget / 30, budget / 6, budget] if len(peers) > 2 else [budget]:
            gaps = {solver: gap_at(traces, seconds) for solver, traces in peers.items()}
            ranked = [(gap, time_to(peers[solver], gap), solver) for solver, gap in gaps.items()]
            gap, theirs, peer = min(ranked, default=(math.inf, math.inf, "none"))
            ours = time_to(race["lasius"], gap)
            ratios.append(theirs / ours)
            own = gap_at(race["lasius"], seconds)
            print(
                f"| {name} | {seconds:.3g} | {peer} | {gap:.4f} | {theirs:.2f} | {ours:.2f} | "
                f"{ratios[-1]:.1f} | {own:.4f} |"
            )
    summary = geometric_mean(ratios) if min(ratios) > 0 else 0
    print(f"\nGeometric mean {summary:.1f}, least {min(ratios):.1f}\n")


def against_no_pheromone(races: dict[str, Race]) -> None:
    print("| Instance | On, 2 s | Off, 2 s | On, 10 s | Off, 10 s |\n" + "|---" * 5 + "|")
    rows = {
        name: [
            gap_at(race[solver], seconds)
            for seconds in (2, 10)
            for solver in ("lasius", "lasius-off")
        ]
        for name, race in races.items()
    }
    rows["Mean"] = [mean(column) for column in zip(*rows.values(), strict=True)]
    for name, gaps in rows.items():
        print(f"| {name} |", " | ".join(f"{gap:.4f}" for gap in gaps), "|")


def draw(races: dict[str, Race], budgets: dict[str, float], path: Path) -> None:
    import matplotlib.pyplot as plt

    solvers = sorted(
        {solver for race in races.values() for solver in race},
        key=lambda name: (name != "lasius", name),
    )
    columns = math.ceil(len(budgets) / 2)
    figure, grid = plt.subplots(2, columns, figsize=(3.4 * columns, 6.4), layout="constrained")
    for axes, (name, budget) in zip(grid.flat, budgets.items(), strict=False):
        times = [0.01 * (100 * budget) ** (step / 150) for step in range(151)]
        for index, solver in enumerate(solvers):
            shown = [at for at in times if solver != "lasius-off" or at <= 10]
            gaps = [gap_at(races[name].get(solver, [[]]), at) for at in shown]
            axes.plot(shown, gaps, f"C{index}", label=solver, linewidth=2.4 if index == 0 else 1.1)
        axes.set(title=name, xscale="log", xlabel="processor seconds", ylabel="mean gap, %")
        axes.set_yscale("symlog", linthresh=0.001, linscale=0.4)
        axes.set_ylim(-0.0002, 10)
    figure.legend(
        *grid.flat[0].get_legend_handles_labels(), loc="outside lower center", ncols=len(solvers)
    )
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+")
    parser.add_argument("--plot", type=Path)
    options = parser.parse_args()
    races, budgets = load(options.results)
    against_peers(races, budgets)
    if all("lasius-off" in race for race in races.values()):
        against_no_pheromone(races)
    if options.plot:
        draw(races, budgets, options.plot)


if __name__ == "__main__":
    main()
