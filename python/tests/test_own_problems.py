import itertools
import pickle
import runpy

import lasius
import numpy as np
import pytest

TARGET = np.array([3, 0, 4, 1, 5, 2])


def misplaced(orders):
    return np.abs(orders - TARGET).sum(axis=-1) - 5


def subsets(count):
    return (
        list(items)
        for size in range(count + 1)
        for items in itertools.combinations(range(count), size)
    )


def test_the_examples_reach_the_optimum_of_brute_force():
    knapsack, cover, shop = (
        runpy.run_path(f"examples/{name}.py") for name in ("knapsack", "set_cover", "flow_shop")
    )
    packed = (
        items for items in subsets(10) if sum(knapsack["WEIGHTS"][item] for item in items) <= 165
    )
    assert knapsack["result"].cost == min(map(knapsack["Knapsack"]().cost, packed))
    problem = cover["SetCover"]()
    assert cover["result"].cost == min(map(problem.cost, filter(problem.is_complete, subsets(8))))
    assert (
        shop["result"].cost
        == shop["makespans"](np.array(list(itertools.permutations(range(7))))).min()
    )


@pytest.mark.parametrize("method", ["as", "elitist", "rank", "mmas", "acs"])
def test_every_rule_learns_through_zero_to_negative_costs(method):
    # On six items, MAX-MIN's usual lower limit is a third of its upper one, and drowns all trails.
    settings = {"method": method, "seed": 1, **({"p_best": 0.8} if method == "mmas" else {})}
    one, batched = (
        lasius.solve(lasius.permutation(misplaced, 6, batch=batch), **settings)
        for batch in (False, True)
    )
    assert (one.solution, one.cost) == (batched.solution, batched.cost) == (list(TARGET), -5)
    # A random order costs 20 / 3 in the mean.
    assert np.mean([now.mean for now in one.history]) < 20 / 3 - 1


def test_each_shortcut_has_its_shape():
    worth = np.array([4, -2, 7, -1, 3])
    assert lasius.solve(lasius.subset(lambda items: worth[items].sum(), 5), seed=1).solution == [
        1,
        3,
    ]
    assert lasius.solve(
        lasius.subset(lambda chosen: chosen @ worth, 5, size=3, batch=True), seed=1
    ).solution == [1, 3, 4]
    assert lasius.solve(lasius.subset(len, 5), seed=1).solution == []
    assert lasius.solve(
        lasius.assignment(lambda chosen: np.abs(chosen - [2, 2, 0, 1]).sum(), 4, 3), seed=1
    ).solution == [2, 2, 0, 1]
    ring = lasius.cycle(
        lambda order: (np.diff(order, append=order[0]) % 7 != 1).sum(), 7, symmetric=False
    )
    assert lasius.solve(ring, seed=1).cost == 0


def test_desirability_guides_the_first_ants():
    problem = lasius.permutation(misplaced, 6, desirability=np.eye(6)[TARGET] + 1e-9)
    assert lasius.solve(problem, iterations=1).history[0].mean == -5


class Broken(lasius.Problem):
    moves = 3

    def cost(self, solution):
        return 0


@pytest.mark.parametrize("method", ["cost", "feasible", "desirability", "improve", "is_complete"])
def test_the_users_exception_arrives_intact(method):
    mine = ZeroDivisionError("mine")

    def fail(*_):
        raise mine

    problem = type("Failing", (Broken,), {method: fail})()
    for call in (lasius.solve, lambda problem: lasius.study(lasius.solve, problem)):
        with pytest.raises(ZeroDivisionError) as caught:
            call(problem)
        assert caught.value is mine


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"cost": lambda *_: float("nan")}, "is NaN"),
        ({"cost": lambda *_: float("inf")}, "finite cost"),
        ({"feasible": lambda *_: [7]}, "gave 7"),
        ({"feasible": lambda *_: [1]}, "does not end"),
        ({"improve": lambda *_: [-1]}, "no solution"),
        ({"desirability": lambda *_: -1}, "not negative"),
        ({"layout": "heap"}, "layout"),
    ],
)
def test_a_faulty_problem_is_named(members, message):
    with pytest.raises(ValueError, match=message):
        lasius.solve(type("Faulty", (Broken,), members)(), iterations=2, ants=2)


def test_studies_and_tuning_work_on_a_users_problem():
    problem = lasius.permutation(misplaced, 6, batch=True)
    study = lasius.study(
        lasius.solve,
        problem,
        vary={"pheromone": [True, False]},
        runs=8,
        iterations=25,
        ants=4,
        rho=0.3,
        seed=1,
    )
    assert (
        list(study.to_frame()["pheromone"]) == ["on", "off"]
        and study.rows[0]["mean"] < study.rows[1]["mean"]
    )
    tuned = lasius.tune(lasius.solve, problem, method="rank", evaluations=100, runs=80)
    assert lasius.solve(problem, settings=tuned.parameters).method == "rank"


def test_minimize_handles_arrays_batches_and_mixed_variables():
    def bowl(x):
        return ((x - [1, -2]) ** 2).sum(axis=-1)

    one, batched = (
        lasius.minimize(bowl, np.array([[-5, 5]] * 2), batch=batch, seed=1)
        for batch in (False, True)
    )
    assert one.cost == batched.cost < 1e-12 and one.x == pytest.approx([1, -2], abs=1e-6)
    assert list(pickle.loads(pickle.dumps(one)).x) == list(one.x)
    bounds = [(0, 1), lasius.Integer(-9, 9), lasius.Choice(["oak", "steel", "tin"])]
    mixed = lasius.minimize(lambda x: (x[0] - 0.3) ** 2 + abs(x[1] - 4) - len(x[2]), bounds, seed=1)
    assert mixed.x == [pytest.approx(0.3, abs=1e-5), 4, "steel"]
    with pytest.raises(ValueError, match="shape"):
        lasius.minimize(lambda x: x, [(0, 1)], batch=True)
