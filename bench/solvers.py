"""Starts each solver on one thread and records its best length against its processor time."""

import ctypes
import os
import re
import select
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

Trace = list[tuple[float, float]]

# LKH and linkern report their bests themselves. The other native peers need one added line
# that prints "best LENGTH" at each new best.
NEW_BEST = re.compile(rb'^(?:best |\* \d+: Cost = | *\d+ Steps +Best: |\{"best":)([\d.]+)', re.M)

LKH_QUICK = """RUNS = 1
MAX_TRIALS = 100000000
CANDIDATE_SET_TYPE = DELAUNAY
INITIAL_PERIOD = 100
INITIAL_TOUR_ALGORITHM = GREEDY
"""

ARGUMENTS = {
    "lasius": "route {file} --threads 1 --seed {seed} --time 1e6 --trace",
    "lasius-off": "route {file} --threads 1 --seed {seed} --time 1e6 --trace --pheromone off",
    "lkh": "lkh.par",
    "linkern": "-s {seed} -R 100000000 {file}",
    "ga-eax": "{file} 100 30 -1 1000000 {seed}",
    "faco": "-p {file} --threads 1 --seed {seed} -i 1000000",
    "faco-apt": "--alg faco_apt -p {file} --threads 1 --seed {seed} -i 1000000",
    "fast-tsp": "{bench}/fast_tsp_peer.py {file} {seconds}",
}


@dataclass
class Job:
    solver: str
    program: str
    file: Path
    seed: int
    seconds: float
    good_enough: float

    def run(self) -> Trace:
        (self.file.parent / "lkh.par").write_text(
            f"PROBLEM_FILE = {self.file}\nSEED = {self.seed}\n{LKH_QUICK}"
        )
        if self.solver != "fast-tsp":
            return self.watch(self.seconds)
        # fast-tsp reports only when it ends, so it is run afresh at a ladder of budgets.
        trace: Trace = []
        for divisor in (480, 240, 120, 60, 30, 6, 1):
            for point in self.watch(self.seconds / divisor):
                if not trace or point[1] < trace[-1][1]:
                    trace.append(point)
            if trace and trace[-1][1] <= self.good_enough:
                break
        return trace

    def watch(self, seconds: float) -> Trace:
        values = {**vars(self), "seconds": seconds, "bench": Path(__file__).resolve().parent}
        arguments = [word.format(**values) for word in ARGUMENTS[self.solver].split()]
        trace: Trace = []
        with subprocess.Popen(
            [self.program, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=self.file.parent,
            env={**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        ) as process:
            assert process.stdout
            clock = processor_clock(process.pid)
            unread = b""
            while time.clock_gettime(clock) < seconds:
                if not select.select([process.stdout], [], [], 0.02)[0]:
                    continue
                chunk = os.read(process.stdout.fileno(), 1 << 16)
                now = time.clock_gettime(clock)
                lines, _, unread = (unread + chunk).rpartition(b"\n")
                for length in map(float, NEW_BEST.findall(lines)):
                    if not trace or length < trace[-1][1]:
                        trace.append((round(now, 4), length))
                if not chunk or (trace and trace[-1][1] <= self.good_enough):
                    break
            process.kill()
        return trace


def processor_clock(pid: int) -> int:
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        sys.exit("this benchmark needs clock_getcpuclockid (Linux)")
    return clock.value
