"""Holds VectorEnv against startWorlds in Node, in a checkout: python python/bench.py [--brief]"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

import retick

ROOT = Path(__file__).resolve().parents[1]
CASES = {"16 entities": "bench/experiments/catcher.ts", "no entities": "python/examples/lander.ts"}
WORLDS, TARGET = 1024, 0.7
STEPS, ROUNDS = (20, 1) if "--brief" in sys.argv else (2000, 7)


def python_round(envs: retick.VectorEnv) -> float:
    actions = (np.arange(WORLDS) % 2).astype(envs.action_space.dtype).reshape(envs.action_space.shape or ())
    envs.reset(seed=0)
    started = time.perf_counter()
    for _ in range(STEPS):
        envs.step(actions)
    return WORLDS * STEPS / (time.perf_counter() - started)


def compare(simulation: str) -> tuple[float, float]:
    """The median steps a second of Node and of Python, which take turns after a round to warm up."""
    command = ["node", "--import", "./bench/register.js", "bench/experiments/direct.ts", simulation]
    with (
        retick.VectorEnv(ROOT / simulation, WORLDS, reward="score", reward_is_total=True) as envs,
        subprocess.Popen(
            [*command, str(WORLDS), str(STEPS)], cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as node,
    ):
        assert node.stdin and node.stdout
        direct, bridged = [], []
        for _ in range(ROUNDS + 1):
            print(file=node.stdin, flush=True)
            direct.append(float(node.stdout.readline()))
            bridged.append(python_round(envs))
    return statistics.median(direct[1:]), statistics.median(bridged[1:])


for name, simulation in CASES.items():
    direct, bridged = compare(simulation)
    verdict = "met" if bridged / direct >= TARGET else "missed"
    print(f"{WORLDS} worlds, {name}: Node {direct:,.0f} steps/s, Python {bridged:,.0f}: ", end="")
    print(f"{bridged / direct:.0%} (target {TARGET:.0%}, {verdict})")
