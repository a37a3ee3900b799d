"""Arrays, frames, graphs and paths, in the plain forms that the native module takes."""

from __future__ import annotations

import os
from typing import Any


def is_path(data: object) -> bool:
    return isinstance(data, str | os.PathLike)


def is_frame(data: object) -> bool:
    return hasattr(data, "columns") and hasattr(data, "iloc")


def is_graph(data: object) -> bool:
    return hasattr(data, "nodes") and hasattr(data, "is_directed")


def numbers(data: Any, what: str) -> Any:
    """An array of doubles, whatever the layout that it came in."""
    import numpy as np

    try:
        if np.ma.is_masked(data) or np.iscomplexobj(data):
            raise ValueError("some are missing or complex")
        return np.asarray(data, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{what} must be rows of numbers, all of one length: {error}") from None


def array(data: Any, kind: str) -> tuple[str, bytes, int]:
    values = numbers(data, kind)
    if values.ndim != 2 or values.size == 0:
        raise ValueError(f"{kind} must be rows of numbers, but has the shape {values.shape}")
    return kind, values.tobytes(), values.shape[1]


def frame(data: Any) -> tuple[list[str], list[Any]]:
    """The header and the columns. An index of names becomes the first column."""

    def cells(column: Any) -> Any:
        if column.dtype.kind == "f":
            return column.to_numpy(dtype="float64", na_value=float("nan")).tobytes()
        return ["" if gap else str(cell) for cell, gap in zip(column, column.isna(), strict=True)]

    header = [str(name) for name in data.columns]
    columns = [cells(data.iloc[:, index]) for index in range(len(header))]
    if empty := data.isna().all(axis=1).to_numpy().nonzero()[0].tolist():
        raise ValueError(f"the table, row {empty[0]}: every value is missing")
    if data.index.dtype.kind not in "iu" or data.index.name is not None:
        return [str(data.index.name or ""), *header], [cells(data.index), *columns]
    numbered = header == [str(index) for index in range(len(header))]
    return [] if numbered else header, columns


def graph(data: Any, weight: str) -> tuple[list[str], list[tuple[int, int, float]]]:
    """Names, and edges between positions. As in networkx, a missing weight is 1."""
    position = {node: index for index, node in enumerate(data.nodes)}
    edges = data.edges(data=weight, default=1)
    if (
        len(edges)
        and weight != "weight"
        and not any(weight in data for *_, data in data.edges(data=True))
    ):
        raise ValueError(f"no edge has the attribute {weight!r}")
    return [str(node) for node in position], [
        (position[tail], position[head], float(cost)) for tail, head, cost in edges
    ]


def edge_list(rows: Any) -> tuple[list[str], list[Any]]:
    columns = [[str(cell) for cell in column] for column in zip(*rows, strict=True)]
    if len(columns) != 3:
        raise ValueError("each edge must be from, to and cost")
    return ["from", "to", "cost"], columns
