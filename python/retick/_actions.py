"""From a simulation's input fields to a Gymnasium space, and from its samples to rows of numbers."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray


class InputField(TypedDict):
    name: str
    whole: bool
    low: float
    high: float


def _space_of(fields: Sequence[InputField], shape: tuple[int, ...], dtype: Any) -> spaces.Space[Any]:
    """For fields that are all whole, or all fractional."""
    low = np.resize([field["low"] for field in fields], shape)
    high = np.resize([field["high"] for field in fields], shape)
    if not fields[0]["whole"]:
        return spaces.Box(np.atleast_1d(low).astype(dtype), np.atleast_1d(high).astype(dtype), dtype=dtype)
    if shape == ():
        return spaces.Discrete(int(high - low) + 1, start=int(low))
    return spaces.MultiDiscrete(high - low + 1, start=low)


class Actions:
    def __init__(self, fields: Sequence[InputField], players: int, dtype: Any) -> None:
        self._names = [field["name"] for field in fields]
        self._is_mixed = len({field["whole"] for field in fields}) > 1
        by_player = (players,) if players > 1 else ()
        self.space: spaces.Space[Any]
        if not fields or players == 0:
            self.space = spaces.Discrete(1)
        elif self._is_mixed:
            self.space = spaces.Dict([(field["name"], _space_of([field], by_player, dtype)) for field in fields])
        else:
            self.space = _space_of(fields, by_player + ((len(fields),) if len(fields) > 1 else ()), dtype)

    def write(self, actions: Any, rows: NDArray[Any]) -> None:
        """`rows` has a row for each player of each world, and a column for each field."""
        if rows.size == 0:
            return
        if not self._is_mixed:
            rows[...] = _shaped(actions, rows.shape, "The actions")
        elif isinstance(actions, Mapping) and set(actions) == set(self._names):
            for column, name in enumerate(self._names):
                rows[:, column] = _shaped(actions[name], rows.shape[:1], f"The actions' {name!r}")
        else:
            raise ValueError(f"The actions must be a dict with the keys {', '.join(self._names)}.")


def _shaped(values: Any, shape: tuple[int, ...], what: str) -> NDArray[Any]:
    array = np.asarray(values)
    columns = shape[1] if len(shape) > 1 else 1
    # The last axis is checked too, or a transposed batch would pass.
    if array.size != shape[0] * columns or (columns > 1 and array.shape[-1] != columns):
        raise ValueError(f"{what} have the shape {array.shape}, which is not that of the action space.")
    return array.reshape(shape)
