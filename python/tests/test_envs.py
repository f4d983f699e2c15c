import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import learn
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env
from gymnasium.wrappers.vector import RecordEpisodeStatistics

import retick

ROOT = Path(__file__).resolve().parents[2]
PROBE = Path(__file__).with_name("probe.ts")
CATCHER = ROOT / "bench/experiments/catcher.ts"


def run_retick(*args, cwd=None):
    command = ["node", ROOT / "dist/cli/main.js", *args, "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True, cwd=cwd).stdout)


def actions(count, **given):
    neutral = {"push": 0, "fire": 0, "gear": 0, "level": 1, "trim": 0.1}
    return {name: np.full(count, value) for name, value in (neutral | given).items()}


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


@pytest.mark.parametrize(
    ("simulation", "options"),
    [
        (learn.LANDER, {"reward": "score"}),
        (CATCHER, {"reward": "score", "players": 2}),
        (PROBE, {"measures": ["age"]}),
    ],
)
def test_check_env(simulation, options):
    gymnasium.register("Checked-v0", "retick:Env", kwargs={"simulation": simulation, **options})
    try:
        with gymnasium.make("Checked-v0") as env:
            check_env(env.unwrapped)
    finally:
        del gymnasium.registry["Checked-v0"]


def test_spaces_come_from_the_schema_and_each_input_reaches_its_player():
    with retick.VectorEnv(PROBE, 3, players=2) as envs:
        space = envs.single_action_space
        assert list(space) == ["push", "fire", "gear", "level", "trim"]
        assert space["gear"] == spaces.MultiDiscrete([3, 3])
        assert space["level"] == spaces.MultiDiscrete([5, 5], start=[-2, -2])
        assert space["push"] == spaces.Box(-1, 1, (2,), np.float64)
        envs.reset(seed=0)
        envs.action_space.seed(1)
        action = envs.action_space.sample()
        observations = envs.step(action)[0]
        assert observations in envs.observation_space
        sent = np.stack([action[name][:, 1] for name in ("push", "fire", "gear", "level")], axis=1)
        np.testing.assert_allclose(observations[:, :4], sent, atol=1 / 254 + 1e-6)


def test_seeds():
    with retick.VectorEnv(PROBE, 3, settings={"length": 1}) as envs:

        def draws(**options):
            first = envs.reset(**options)[0][:, 4].tolist()
            envs.step(actions(3))
            return first + envs.step(actions(3))[0][:, 4].tolist()

        five = draws(seed=5)
        assert len(set(five)) == 6
        assert draws(seed=[7, 6, 5])[:3] == five[2::-1]
        assert draws(seed=5) == five
        unseeded = draws()
        assert unseeded != five
        assert (draws(seed=5), draws()) == (five, unseeded)
        envs.reset(seed=5)
        masked = envs.reset(seed=[7, 7, 7], options={"reset_mask": [False, True, False]})[0]
        assert masked[:, 4].tolist() == [five[0], five[2], five[2]]


@pytest.mark.parametrize(("limit", "ends", "last"), [(3, (False, True), 3), (5, (True, False), 5)])
def test_terminated_is_apart_from_truncated(limit, ends, last):
    with retick.VectorEnv(PROBE, 2, max_episode_steps=limit, reward_is_total=True, measures=["age"]) as worlds:
        envs = RecordEpisodeStatistics(worlds)
        envs.reset(seed=0)
        for _ in range(2):
            steps = [envs.step(actions(2, level=2)) for _ in range(last + 1)]
            flags = [(step[2][1], step[3][1]) for step in steps]
            assert flags == [(False, False)] * (last - 1) + [ends, (False, False)]
            assert [step[1][1] for step in steps] == [2] * last + [0]
            assert [step[4]["age"][1] for step in steps] == [*range(1, last + 1), 0]
            assert steps[last - 1][4]["episode"]["r"].tolist() == [2 * last] * 2


def test_a_later_episode_is_saved_as_a_recording_that_verifies(tmp_path):
    # So many steps of so many worlds that the log of inputs has let its first part go.
    with retick.VectorEnv(CATCHER, 4096, reward="score", settings={"length": 100}) as envs:
        envs.reset(seed=0)
        envs.action_space.seed(0)
        for _ in range(3 * 101 - 1):
            _, rewards, terminated, _, _ = envs.step(envs.action_space.sample())
        assert terminated.all()
        best = int(rewards.argmax())
        saved = envs.save_episode(tmp_path / "best.rtk", best)
        with pytest.raises(retick.RetickError, match="exists already"):
            envs.save_episode(tmp_path / "best.rtk", 0)
    [verdict] = run_retick("verify", saved["file"], "--sim", CATCHER, "--finished")["files"]
    assert (verdict["status"], verdict["ticks"], verdict["stateHash"]) == ("ok", 100, saved["state_hash"])
    state = run_retick("inspect", saved["file"], "--sim", CATCHER, "--tick", "100")
    assert state["fields"]["Paddle.caught"] == rewards[best] > 0


def test_large_settings_stay_exact_and_printing_does_no_harm(tmp_path):
    with retick.Env(PROBE, settings={"big": 2**63 + 1, "length": np.int64(1), "fate": "chatter"}) as env:
        env.reset(seed=2**70)
        assert env.step(actions(1))[2]
        saved = env.save_episode(tmp_path / "one.rtk")
        assert (saved["seed"], saved["result"]) == (2**70, {"sum": 1, "big": str(2**63 + 1)})
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(actions(1))


@pytest.mark.parametrize(
    ("simulation", "options", "message"),
    [
        (PROBE, {"settings": {"lenght": 1}}, 'Unknown setting "lenght"'),
        (PROBE, {"reward": "score"}, "Use one of: reward, age"),
        (ROOT / "tests/experiments/pond.ts", {}, "Declare `observe`"),
        (ROOT / "missing.ts", {}, "missing.ts"),
        (PROBE, {"command": ["no-such-program"]}, "no-such-program cannot be run"),
    ],
)
def test_a_wrong_start_says_why(simulation, options, message):
    with pytest.raises(retick.RetickError, match=message):
        retick.Env(simulation, **options)


def test_bad_actions_move_no_world_and_a_throw_needs_a_reset():
    with retick.VectorEnv(PROBE, 2, settings={"fate": "throw"}, measures=["age"]) as envs:
        envs.reset(seed=0)
        with pytest.raises(retick.RetickError, match=r'World 0, player 0: the input field "level"'):
            envs.step(actions(2, level=3))
        with pytest.raises(ValueError, match="shape"):
            envs.step(actions(3))
        assert envs.step(actions(2))[4]["age"].tolist() == [1, 1]
        with pytest.raises(retick.RetickError, match=r'World 0: At tick 2, the system "note" failed: It broke'):
            envs.step(actions(2))
        with pytest.raises(gymnasium.error.ResetNeeded):
            envs.step(actions(2))
        envs.reset(seed=0)
        assert envs.step(actions(2))[4]["age"].tolist() == [1, 1]


def test_a_dead_child_is_an_exception():
    with retick.VectorEnv(PROBE, 1) as envs:
        envs.reset()
        os.kill(envs.pid, signal.SIGKILL)
        for _ in range(2):
            with pytest.raises(retick.ChildDiedError, match="killed by signal 9"):
                envs.step(actions(1))


@pytest.mark.parametrize("fate", ["none", "spin"])
def test_a_dead_parent_leaves_no_child(tmp_path, fate):
    mark = tmp_path / "spinning"
    script = f"""
import retick, time
envs = retick.VectorEnv({str(PROBE)!r}, 1, settings={{"fate": {fate!r}, "mark": {str(mark)!r}}})
envs.reset()
print(envs.pid, flush=True)
envs.step(envs.action_space.sample())
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", script], cwd=ROOT / "python", stdout=subprocess.PIPE) as parent:
        try:
            child = int(parent.stdout.readline())
            wait_until(lambda: fate == "none" or mark.exists())
            assert is_running(child)
        finally:
            parent.kill()
    wait_until(lambda: not is_running(child))


def test_the_example_learns():
    returns = [mean_return for mean_return, _ in learn.learn(5)]
    assert returns[0] < 20
    assert returns[-1] > 70


@pytest.mark.parametrize("extension", ["jsonl", "csv", "parquet"])
def test_arrow_reads_tidy_tables(tmp_path, extension):
    import pyarrow.dataset

    pond = ["--sim", ROOT / "tests/experiments/pond.ts"]
    run_retick("record", *pond, "--ticks", "3", "-o", "a.rtk", cwd=tmp_path)
    run_retick("export", "a.rtk", *pond, "--fields", "Pond", "--tidy", "-o", f"a.{extension}", cwd=tmp_path)
    table = pyarrow.dataset.dataset(tmp_path / f"a.{extension}", format=extension.rstrip("l")).to_table()
    assert table.num_rows == 4 * 3
    assert int(table["Pond.ripples"][-1].as_py()) == 2**63
    assert pyarrow.types.is_floating(table["Pond.weed"].type)
