"""Learns to land by the cross-entropy method, with NumPy alone: python learn.py [landing.rtk]"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import retick

LANDER = Path(__file__).with_name("lander.ts")
WORLDS, ELITE = 1024, 100

Floats = NDArray[np.float64]


def burns(policies: Floats, observations: NDArray[np.float32]) -> NDArray[np.bool_]:
    """A policy is a weight for each observed number, and a bias."""
    return np.asarray((policies[..., :-1] * observations).sum(axis=-1) + policies[..., -1] > 0)


def returns_of(envs: retick.VectorEnv, policies: Floats, seed: int) -> Floats:
    """Plays one episode in each world, each with its own policy."""
    observations, _ = envs.reset(seed=seed)
    returns, playing = np.zeros(envs.num_envs), np.ones(envs.num_envs, np.bool_)
    while playing.any():
        observations, rewards, terminated, truncated, _ = envs.step(burns(policies, observations))
        returns += rewards * playing
        playing &= ~(terminated | truncated)
    return returns


def learn(rounds: int) -> Iterator[tuple[float, Floats]]:
    """Gives each round's mean return, and the policy after it."""
    random = np.random.default_rng(0)
    mean, spread = np.zeros(3), np.ones(3)
    with retick.VectorEnv(LANDER, WORLDS, reward="score", reward_is_total=True, max_episode_steps=200) as envs:
        for number in range(rounds):
            policies = random.normal(mean, spread, (WORLDS, 3))
            returns = returns_of(envs, policies, number * WORLDS)
            best = policies[np.argsort(returns)[-ELITE:]]
            mean, spread = best.mean(axis=0), best.std(axis=0)
            yield float(returns.mean()), mean


def record(policy: Floats, file: str) -> None:
    with retick.Env(LANDER, reward="score", max_episode_steps=200) as env:
        observation, _ = env.reset(seed=1)
        terminated = truncated = False
        while not (terminated or truncated):
            observation, _, terminated, truncated, _ = env.step(burns(policy, observation))
        print(f"Saved {file}, with the result {env.save_episode(file)['result']}.")


def main() -> None:
    policies = []
    for number, (mean_return, policy) in enumerate(learn(10), 1):
        print(f"round {number:2}  mean return {mean_return:6.1f}  {'#' * round(mean_return / 2)}")
        policies.append(policy)
    if len(sys.argv) > 1:
        record(policies[-1], sys.argv[1])


if __name__ == "__main__":
    main()
