"""A problem as plain data, which can be sent to another machine and made a task there."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from . import _data
from ._keywords import encode, refuse_unknown
from ._native import Outcome, Task
from ._results import BridgeResult, PathResult, Result, RouteResult

R = TypeVar("R", bound=Result, covariant=True)


@dataclass(frozen=True)
class Job(Generic[R]):
    task: Callable[[], Task]
    present: Callable[[Outcome], R]
    metric: str = "cost"
    file: str | None = None
    """The file that `task` reads, if any."""
    in_python: bool = False
    """Whether solving calls Python, so that threads would only wait for the GIL."""


def _position(value: Any, what: str) -> int:
    position = operator.index(value)
    if position < 0:
        raise ValueError(f"{what}: there is no position {position}")
    return position


def _source(data: Any, kind: str, options: dict[str, Any]) -> Any:
    if _data.is_path(data):
        return os.fspath(data)
    if _data.is_frame(data):
        return _data.frame(data)
    if _data.is_graph(data):
        options.setdefault("directed", data.is_directed())
        return _data.graph(data, options.pop("cost_column", "weight"))
    return _data.edge_list(data) if kind == "edges" else _data.array(data, kind)


def _inputs(*candidates: Any) -> list[str]:
    return [os.path.abspath(path) for path in candidates if _data.is_path(path)]


def _route_task(data: Any, *arguments: Any) -> Task:
    return Task.route(data, *arguments)


def _path_task(data: Any, options: str) -> Task:
    return Task.path(data, options)


def _bridge_task(options: str) -> Task:
    return Task.load("bridge", "", options)


def route(stops: Any = None, **options: Any) -> Job[RouteResult]:
    given = {kind: options.pop(kind, None) for kind in ("matrix", "lat_lon", "edges")}
    sources = [
        (kind, data) for kind, data in [("points", stops), *given.items()] if data is not None
    ]
    if len(sources) != 1:
        raise TypeError("give exactly one of the stops, matrix=, lat_lon= and edges=")
    kind, data = sources[0]
    refuse_unknown(options, "route")
    if kind == "lat_lon":
        source = _data.array(data, kind)
    else:
        options |= {} if kind == "points" else {"input": kind}
        source = _source(data, kind, options)

    def position(name: str) -> int | None:
        if _data.is_graph(data) and options.get(name) in data:
            return list(data.nodes).index(options.pop(name))
        named = isinstance(options.get(name), str | None)
        return None if named else _position(options.pop(name), name)

    ends, initial = (position("start"), position("end")), options.get("initial")
    if initial is not None and not _data.is_path(initial):
        order = [_position(stop, "initial") for stop in options.pop("initial")]
    else:
        order = None
    task = partial(_route_task, source, encode(options), *ends, order)
    present = partial(RouteResult, inputs=_inputs(data, initial))
    return Job(task, present, file=source if isinstance(source, str) else None)


def path(network: Any = None, **options: Any) -> Job[PathResult]:
    edges, options["from"] = options.pop("edges", None), options.pop("from_", None)
    if (network is None) == (edges is None):
        raise TypeError("give exactly one of the network and edges=")
    refuse_unknown(options, "path")
    for name in ("from", "to"):
        end = options.get(name)
        if _data.is_graph(network) and end is not None:
            options[name] = str(end)
        elif isinstance(end, Iterable) and not isinstance(end, str):
            options[name] = ",".join(map(str, end))
    source = (
        _source(network, "grid", options) if edges is None else _source(edges, "edges", options)
    )
    if (
        edges is None
        and source[0] == "grid"
        and not {*_data.numbers(network, "grid").flat} <= {0, 1}
    ):
        raise ValueError("a grid holds 0 (free) and 1 (blocked); give an edge list as edges=")
    present = partial(PathResult, inputs=_inputs(network, edges))
    file = source if isinstance(source, str) else None
    return Job(partial(_path_task, source, encode(options)), present, file=file)


def bridge(lengths: Any = None, **options: Any) -> Job[BridgeResult]:
    refuse_unknown(options, "bridge")
    text = lengths if isinstance(lengths, str | None) else ",".join(map(str, lengths))
    return Job(
        partial(_bridge_task, encode({**options, "lengths": text})), BridgeResult, "short_share"
    )
