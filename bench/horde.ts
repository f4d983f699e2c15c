// The horde's measurements. Each function runs in a process of its own, and times its two sides in turns.

import { load, type Backend, type Session, type ShapeOf } from "retick";
import { arena } from "retick/arena";
import { timeTogether, type Subject } from "../dist/bench/timing.js";
import { startBitecsHorde } from "./horde-bitecs.ts";
import { median } from "./median.ts";

type Horde = Session<ShapeOf<typeof arena>>;

/** `size` scales the numbers of creatures, and `effort` the numbers of ticks. Both are 1 for real figures. */
export interface Scale {
  readonly size: number;
  readonly effort: number;
}

const SETTLE_TICKS = 300;

const simulation = await load(arena);
const times = (count: number, { effort }: Scale): number => Math.ceil((count * effort) / 5) * 5;
const ticking = (session: Horde): Subject => ({ run: () => void session.tick() });
const medians = (subjects: Subject[], ticks: number): number[] =>
  timeTogether(subjects, ticks).map(({ medianMs }) => medianMs);

function horde(creatures: number, ticks: number, options: { backend?: Backend; threads?: number } = {}): Horde {
  const session = simulation.start({ seed: 1, settings: { mode: "horde", creatures }, threads: options.threads });
  while (session.ticks < ticks) session.tick();
  session.backend = options.backend ?? "wasm";
  return session;
}

function requireEqualHashes(a: Horde, b: Horde): void {
  if (a.ticks === b.ticks && a.stateHash === b.stateHash && a.commandHash === b.commandHash) return;
  throw new Error(`A timed pair ended apart: ${a.stateHash} at tick ${a.ticks}, ${b.stateHash} at tick ${b.ticks}.`);
}

export function backends(scale: Scale): Record<string, number> {
  const creatures = 100_000 * scale.size;
  const [wasm, ts] = [horde(creatures, SETTLE_TICKS), horde(creatures, SETTLE_TICKS, { backend: "ts" })];
  const baseline = startBitecsHorde(creatures);
  for (let tick = 0; tick < SETTLE_TICKS; tick++) baseline.tick();
  const ours = { hits: 0, kills: 0 };
  const counting = (): void => {
    const { hit, death } = wasm.tick().events;
    ours.hits += hit.count;
    ours.kills += death.count;
  };
  const subjects = [{ run: counting }, ticking(ts), { run: () => baseline.tick() }];
  timeTogether(subjects, 20);
  ours.hits = ours.kills = baseline.hits = baseline.kills = 0;
  const ticks = 300;
  const [wasmMs, tsMs, baselineMs] = medians(subjects, ticks);
  requireEqualHashes(wasm, ts);
  const [hitRatio, killRatio] = [baseline.hits / ours.hits, baseline.kills / ours.kills];
  if (Math.abs(hitRatio - 1) > 0.1 || Math.abs(killRatio - 1) > 0.1) {
    throw new Error(`The baseline's workload differs: ${hitRatio} times our hits, ${killRatio} times our kills.`);
  }
  return { wasmMs, tsMs, baselineMs, hitRatio, killRatio, killedPerTick: ours.kills / ticks / creatures };
}

export function threads(scale: Scale): Record<string, number> {
  const [one, two] = [1, 2].map((count) => horde(1_000_000 * scale.size, times(120, scale), { threads: count }));
  const [oneMs, twoMs] = medians([ticking(one), ticking(two)], times(200, scale));
  requireEqualHashes(one, two);
  two.dispose();
  return { oneMs, twoMs };
}

/** In nanoseconds per creature. A sample of a small world is many ticks, so that each is timed for about as long. */
export function sizes(scale: Scale): Record<string, number> {
  const worlds = [300, 100_000 * scale.size, 1_000_000 * scale.size].map((creatures) =>
    horde(creatures, times(SETTLE_TICKS, scale)),
  );
  const batches = [500, 2, 1];
  const subjects = worlds.map((session, index) => ({
    run(): void {
      for (let tick = 0; tick < batches[index]; tick++) session.tick();
    },
  }));
  timeTogether(subjects, times(20, scale));
  const [small, medium, large] = medians(subjects, times(150, scale)).map(
    (ms, index) => (ms * 1e6) / batches[index] / worlds[index].settings.creatures,
  );
  return { small, medium, large };
}

export function age(scale: Scale): Record<string, number> {
  const subjects = [100, times(5000, scale)].map((tick): Subject => {
    const session = horde(100_000 * scale.size, tick - 1);
    const before = session.snapshot();
    return { prepare: () => session.restore(before), run: () => void session.tick() };
  });
  const [earlyMs, lateMs] = medians(subjects, times(200, scale));
  return { earlyMs, lateMs };
}

export function pile(scale: Scale): Record<string, number> {
  const subjects = [false, true].map((isPiled): Subject => {
    const session = horde(100_000 * scale.size, times(SETTLE_TICKS, scale));
    session.edit(({ Position, Creature, Shot, Field, query }) => {
      for (const id of isPiled ? [...query([Creature]), ...query([Shot])] : [])
        Position.x[id] = Position.y[id] = Field.size / 3;
    });
    const before = session.snapshot();
    return { prepare: () => session.restore(before), run: () => void session.tick() };
  });
  const [spreadMs, piledMs] = medians(subjects, times(200, scale));
  return { spreadMs, piledMs };
}

export function hashing(scale: Scale): Record<string, number> {
  const [plain, hashed] = [0, 1].map(() => horde(100_000 * scale.size, times(SETTLE_TICKS, scale)));
  const withHash = { run: () => void hashed.tick(undefined, { stateHash: true }) };
  const [plainMs, hashedMs] = medians([ticking(plain), withHash], times(1000, scale));
  requireEqualHashes(plain, hashed);
  return { plainMs, hashedMs };
}

/** Resident memory, and the bytes that one tick leaves for the collector. It needs --expose-gc. */
export function memory(scale: Scale): Record<string, number> {
  const creatures = 1_000_000 * scale.size;
  const session = horde(creatures, times(200, scale));
  const resident = (): number => (globalThis.gc?.(), process.memoryUsage.rss());
  const earlyBytes = resident();
  const allocated: number[] = [];
  for (let tick = times(600, scale); tick > 0; tick--) {
    const before = process.memoryUsage().heapUsed;
    session.tick();
    allocated.push(process.memoryUsage().heapUsed - before);
  }
  return {
    creatures,
    earlyBytes,
    lateBytes: resident(),
    allocatedPerTick: median(allocated),
  };
}
