"""Pack the most value into a knapsack."""

import lasius

VALUES = [92, 57, 49, 68, 60, 43, 67, 84, 87, 72]
WEIGHTS = [23, 31, 29, 44, 53, 38, 63, 85, 89, 82]


class Knapsack(lasius.Problem):
    moves = len(VALUES)

    def feasible(self, partial: list[int]) -> list[int]:
        room = 165 - sum(WEIGHTS[item] for item in partial)
        return [item for item in range(self.moves) if item not in partial and WEIGHTS[item] <= room]

    def desirability(self, place: int, move: int) -> float:
        return VALUES[move] / WEIGHTS[move]

    def cost(self, solution: list[int]) -> float:
        return -sum(VALUES[item] for item in solution)


result = lasius.solve(Knapsack(), iterations=100, seed=1)
print(result)
