"""Order jobs that each pass through the same machines, so that all finish soonest."""

import lasius
import numpy as np
from numpy.typing import NDArray

MINUTES = np.array([[5, 9, 8], [9, 3, 10], [9, 4, 5], [4, 8, 8], [3, 5, 6], [8, 7, 2], [6, 2, 7]])


def makespans(orders: NDArray[np.int64]) -> NDArray[np.float64]:
    """One row of jobs for each ant, all worked out at once."""
    free_at = np.zeros((MINUTES.shape[1], len(orders)))
    for jobs in orders.T:
        ready = np.zeros(len(orders))
        for machine, minutes in enumerate(MINUTES[jobs].T):
            ready = free_at[machine] = np.maximum(ready, free_at[machine]) + minutes
    return ready


result = lasius.solve(lasius.permutation(makespans, len(MINUTES), batch=True), seed=1)
print(result)
