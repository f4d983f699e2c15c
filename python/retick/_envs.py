import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ._actions import Actions
from ._child import ARRAYS, HEAD, Child, RetickError, find_command

PROTOCOL = 1
SEEDS = 2**32

File = str | os.PathLike[str]
Observations = NDArray[np.float32]
Info = dict[str, Any]
Steps = tuple[Observations, NDArray[np.float64], NDArray[np.bool_], NDArray[np.bool_], Info]


class SavedEpisode(TypedDict):
    file: str
    seed: int
    ticks: int
    state_hash: str
    result: Any


def _exact(value: Any) -> Any:
    """JSON would round an integer past 2^53, and retick takes its digits."""
    if isinstance(value, Mapping):
        return {name: _exact(member) for name, member in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_exact(member) for member in value]
    return str(value) if isinstance(value, int | np.integer) and abs(int(value)) >= 2**53 else value


class VectorEnv(gymnasium.vector.VectorEnv[Observations, Any, NDArray[Any]]):
    """`num_envs` worlds of the simulation that a .ts or .js file exports, stepped together in one Node process.

    Args:
        reward: The measure that is the reward. With None it is always 0.
        reward_is_total: Whether that measure is a running total, whose change in a step is the reward.
        max_episode_steps: The steps after which an episode is truncated.
        measures: More measures, to be given in `info`.
        assets: Each asset's file.
        command: What runs retick, such as ["npx", "retick"]. It is looked for unless given.
    """

    def __init__(
        self,
        simulation: File,
        num_envs: int,
        *,
        reward: str | None = "reward",
        reward_is_total: bool = False,
        max_episode_steps: int | None = None,
        measures: Sequence[str] = (),
        settings: Mapping[str, Any] | None = None,
        players: int | None = None,
        assets: Mapping[str, File] | None = None,
        command: Sequence[str] | None = None,
    ) -> None:
        if isinstance(measures, str) or isinstance(command, str):
            raise TypeError("`measures` and `command` are lists of strings.")
        module = Path(simulation).resolve()
        flags = [f"--sim={module}", *(f"--asset={name}={os.fspath(file)}" for name, file in (assets or {}).items())]
        options = {
            "count": num_envs,
            "reward": reward,
            "rewardIsTotal": reward_is_total,
            "maxSteps": max_episode_steps,
            "measures": list(measures),
            "settings": _exact(settings),
            "players": players,
        }
        given = {name: value for name, value in options.items() if value is not None}
        self._child = Child([*(command or find_command(module)), "worlds", *flags])
        try:
            about = json.loads(self._child.ask({"do": "start", "protocol": PROTOCOL, **given}).tobytes())
        except BaseException:
            self._child.close()
            raise
        dtype = np.dtype(f"<f{about['inputBytes']}")
        shape = (num_envs * about["players"], len(about["fields"]))
        length = shape[0] * shape[1] * dtype.itemsize
        self._frame = bytearray(HEAD.pack(ARRAYS, length) + bytes(length))
        self._rows: NDArray[Any] = np.ndarray(shape, dtype, self._frame, HEAD.size)
        self._actions = Actions(about["fields"], about["players"], dtype.type)
        self._measure_count: int = len(about["measures"])
        self._shown = [(name, about["measures"].index(name)) for name in measures]
        self._observation_size: int = about["observationSize"]
        self._needs_reset = True

        largest = np.finfo(np.float32).max
        self.num_envs = num_envs
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.single_observation_space = spaces.Box(-largest, largest, (self._observation_size,), np.float32)
        self.single_action_space = self._actions.space
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def pid(self) -> int:
        """The Node process."""
        return self._child.process.pid

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        """World i gets the seed `seed + i`, or `seed[i]`. The option `reset_mask` chooses some of the worlds."""
        count = self.num_envs
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = range(int(seed), int(seed) + count)
        mask = np.asarray((options or {}).get("reset_mask", [True] * count), np.bool_)
        wanted = [None] * count if seed is None else list(seed)
        if len(wanted) != count or mask.shape != (count,):
            raise ValueError(f"A list of seeds, and a reset_mask, must have {count} entries.")
        if any(each is not None and not (isinstance(each, int | np.integer) and each >= 0) for each in wanted):
            raise ValueError("A seed must be a whole number, 0 or more.")
        drawn = self.np_random.integers(SEEDS, size=count)
        seeds = [str(drawn[i] if wanted[i] is None else wanted[i]) if mask[i] else None for i in range(count)]
        observations, _, _, _, info = self._unpack(self._child.ask({"do": "reset", "seeds": seeds}))
        self._needs_reset = self._needs_reset and not mask.all()
        return observations, info

    def step(self, actions: Any) -> Steps:
        """A world whose episode ended in the last step ignores its action, and starts the next episode."""
        if self._needs_reset:
            raise gymnasium.error.ResetNeeded("Call reset() before step(), and after a simulation has thrown.")
        self._actions.write(actions, self._rows)
        try:
            return self._unpack(self._child.exchange(self._frame))
        except RetickError as error:
            # Bad inputs are refused before any world moves. After a throw, some have moved and others have not.
            self._needs_reset = error.code not in ("input", "io")
            raise

    def save_episode(self, file: File, index: int, *, overwrite: bool = False) -> SavedEpisode:
        """Records world `index`'s episode: so far, or whole if the last step ended it."""
        request = {"do": "save", "world": index, "file": os.path.abspath(file), "overwrite": overwrite}
        saved = json.loads(self._child.ask(request).tobytes())
        return SavedEpisode(
            file=saved["file"],
            seed=int(saved["seed"]),
            ticks=saved["ticks"],
            state_hash=saved["stateHash"],
            result=saved["result"],
        )

    def close_extras(self, **kwargs: Any) -> None:
        if hasattr(self, "_child"):
            self._child.close()

    def __enter__(self) -> "VectorEnv":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _unpack(self, body: NDArray[np.uint8]) -> Steps:
        count = self.num_envs
        flags = len(body) - 2 * count
        info: Info = {}
        for name, column in self._shown:
            info[name] = np.ndarray((count, self._measure_count), np.float64, body, 8 * count)[:, column]
            info[f"_{name}"] = np.ones(count, np.bool_)
        return (
            np.ndarray((count, self._observation_size), np.float32, body, 8 * count * (1 + self._measure_count)),
            np.ndarray((count,), np.float64, body),
            np.ndarray((count,), np.bool_, body, flags),
            np.ndarray((count,), np.bool_, body, flags + count),
            info,
        )


class Env(gymnasium.Env[Observations, Any]):
    """One world. It takes the keyword arguments of `VectorEnv`."""

    def __init__(self, simulation: File, **options: Any) -> None:
        self._worlds = VectorEnv(simulation, 1, **options)
        self._measures = list(options.get("measures", ()))
        self._is_over = False
        self.observation_space = self._worlds.single_observation_space
        self.action_space = self._worlds.single_action_space

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Observations, Info]:
        """`seed` is the simulation's own. Without one, it is drawn from `np_random`."""
        super().reset(seed=seed)
        observations, info = self._worlds.reset(seed=[int(self.np_random.integers(SEEDS)) if seed is None else seed])
        self._is_over = False
        return observations[0], self._own(info)

    def step(self, action: Any) -> tuple[Observations, float, bool, bool, Info]:
        if self._is_over:
            raise gymnasium.error.ResetNeeded("The episode is over. Call reset().")
        observations, rewards, terminated, truncated, info = self._worlds.step(action)
        self._is_over = bool(terminated[0] or truncated[0])
        return observations[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), self._own(info)

    def save_episode(self, file: File, *, overwrite: bool = False) -> SavedEpisode:
        """Records the episode since the last reset."""
        return self._worlds.save_episode(file, 0, overwrite=overwrite)

    def close(self) -> None:
        self._worlds.close()

    def __enter__(self) -> "Env":
        return self

    def _own(self, info: Info) -> Info:
        return {name: float(info[name][0]) for name in self._measures}
