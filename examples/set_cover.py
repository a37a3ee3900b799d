"""Choose the cheapest stations that together cover every district."""

import lasius

COVERS = [{0, 1, 2}, {2, 3}, {3, 4, 5, 6}, {0, 6, 7}, {1, 4, 7}, {5, 8}, {7, 8}, {1, 2, 8}]
PRICES = [5, 3, 8, 4, 6, 2, 3, 4]


class SetCover(lasius.Problem):
    moves = len(COVERS)

    def is_complete(self, partial: list[int]) -> bool:
        return len({district for station in partial for district in COVERS[station]}) == 9

    def desirability(self, place: int, move: int) -> float:
        return len(COVERS[move]) / PRICES[move]

    def improve(self, solution: list[int]) -> list[int]:
        for station in sorted(solution, key=lambda station: -PRICES[station]):
            others = [other for other in solution if other != station]
            solution = others if self.is_complete(others) else solution
        return solution

    def cost(self, solution: list[int]) -> float:
        return sum(PRICES[station] for station in solution)


result = lasius.solve(SetCover(), iterations=50, seed=1)
print(result)
