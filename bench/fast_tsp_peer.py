"""Runs fast-tsp on FILE until SECONDS of processor time have passed, and prints the length."""

import sys
import time
from pathlib import Path

import fast_tsp
import numpy as np
from instances import read


def main() -> None:
    instance = read(Path(sys.argv[1]))
    x, y = np.array(instance.points).T
    matrix = np.empty((len(x), len(x)), dtype=np.uint16)
    for city in range(len(x)):
        row = np.sqrt((x - x[city]) ** 2 + (y - y[city]) ** 2)
        row = np.ceil(row) if instance.metric == "CEIL_2D" else np.floor(row + 0.5)
        if row.max() > np.iinfo(np.uint16).max:
            sys.exit("distances do not fit 16 bits")
        matrix[city] = row
    seconds_left = 0.97 * float(sys.argv[2]) - time.process_time()
    tour = np.array(fast_tsp.find_tour(matrix, max(seconds_left, 0.001)))
    print("best", matrix[tour, np.roll(tour, 1)].sum(dtype=np.int64), flush=True)


if __name__ == "__main__":
    main()
