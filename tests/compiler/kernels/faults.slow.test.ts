import { load } from "retick";
import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import faulty from "../../fixtures/faulty/simulation.ts";
import { thrown } from "../../fixtures/small-worlds.ts";
import { project } from "./project.ts";

const user = project("faulty");
const LARGE = 10_000;
let simulation;

beforeAll(async () => {
  user.build();
  simulation = await load(faulty, { wasm: user.read("kernels.wasm") });
});

const command = (name, fault, ...more) =>
  user.run(name, "--sim", "simulation.ts", "--ticks", 9, "--set", `fault=${fault}`, ...more);

function beforeTheFault(fault, options = {}) {
  const session = simulation.start({ ...options, settings: { fault, balls: LARGE } });
  session.tick();
  session.tick();
  return session;
}

describe("parity", () => {
  test("passes a kernel that is right, whatever it leaves in scratch that nothing reads", () => {
    expect(command("parity", "leftover")).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("Kernels: roll, serve."),
    });
  });

  test("names the tick, system and field of a kernel that is one bit off", () => {
    const { status, stdout } = command("parity", "field");
    expect(status).toBe(1);
    expect(stdout).toMatch(/at tick 3, first in the system "rolling"/);
    expect(stdout).toMatch(/ball\[5\]\.Ball\.x +1\.5 \(3fc00000\) .*\(3fc00001\) +1\n/);
  });

  test.each([
    ["event", "rolling", "command", { path: "events.bounce[0].force", expected: 1, actual: 2 }],
    ["command", "rolling", "command", { path: "commands.thud[0].volume", expected: 1, actual: 2 }],
    ["nan", "rolling", "state", { path: "ball[5].Ball.x", expected: 1.5, actual: "NaN" }],
    ["nanCommand", "rolling", "command", { path: "commands.thud[0].volume", actual: "NaN" }],
    ["scratch", "rolling", "state", { path: "scratch.tilts[0]", expected: 1, actual: 2 }],
    ["draw", "serve", "state", { path: "rng.luck[0]" }],
  ])("finds a wrong %s", (fault, system, channel, field) => {
    const { status, json } = command("parity", fault, "--json");
    expect([status, json.status]).toEqual([1, "diverged"]);
    expect(json.divergence).toMatchObject({ tick: 3, lastGoodTick: 2, system, channel });
    expect(json.divergence.fields[0]).toMatchObject(field);
  });
});

test("a trap names its system, with no stack trace", () => {
  const { status, stderr } = command("run", "trap");
  expect([status, stderr]).toEqual([1, `retick: At tick 3, the system "rolling"'s kernel trapped: divide by zero\n`]);
});

test("a failed assert names its system, its message and its line", () => {
  expect(command("run", "assert").stderr).toMatch(/"rolling" failed: .*the ball is square at \S*index\.ts:\d+/);
});

test.each([
  ["flood", /"rolling" failed: More than 4 "bounce" events in one tick/],
  ["full", /"serve" failed: The kind "ball" is full/],
  ["change", /"rolling" failed: Entity 9999 cannot gain or lose Lost/],
  ["race", /"rolling" failed: A parallel system cannot spawn, despawn or draw/],
])("the fault %s is the same error in both languages and on threads", (fault, message) => {
  const messages = [{ backend: "ts" }, { backend: "wasm" }, { threads: 2 }].map((options) => {
    const session = beforeTheFault(fault, options);
    const error = thrown(() => session.tick());
    session.dispose();
    return error.message;
  });
  expect([...new Set(messages)]).toEqual([expect.stringMatching(message)]);
});

test.each(["trap", "flood"])("after a %s on threads, a restored session goes on", (fault) => {
  const session = beforeTheFault(fault, { threads: 2 });
  const hash = session.stateHash;
  // Often enough that the worker, once it has started, takes the failing share.
  for (let round = 0; round < 300; round++) {
    expect(() => session.tick()).toThrow(/"rolling".*(divide by zero|More than 4)/);
    session.reset();
    session.tick();
    expect([session.tick().events.bounce.count, session.stateHash]).toEqual([1, hash]);
  }
  session.dispose();
});

describe("a worker that dies is an error, not a hang", () => {
  afterEach(() => vi.restoreAllMocks());

  test("between ticks", async () => {
    const session = beforeTheFault("none", { threads: 2 });
    await session.pipeline.memory.pool.workers[0].terminate();
    expect(thrown(() => session.tick()).cause).toMatchObject({
      code: "thread",
      message: expect.stringMatching(/it exited/),
    });
  });

  test("in the middle of its share", () => {
    const session = beforeTheFault("hang", { threads: 2 });
    // The pool reads the clock twice before it waits. Its next reading is an hour later.
    vi.spyOn(performance, "now").mockReturnValueOnce(0).mockReturnValueOnce(0).mockReturnValue(3_600_000);
    expect(() => session.tick()).toThrow(/"rolling" failed: A worker thread died: it gave no answer/);
  });
});
