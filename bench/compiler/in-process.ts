// One measurement that times sessions in turns, printed as JSON: `KIND NAME CONDITIONS`. Each gets a process of its
// own, so that what the engine's JavaScript has seen of one simulation does not slow the next.

import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import * as current from "retick";
import type { Definition, Session, Simulation, StartOptions } from "retick";
import type { arena } from "retick/arena";
import { timeTogether } from "../../dist/bench/timing.js";
import { moduleOf } from "../../dist/compiler/cache.js";
import { compileSimulation } from "../../dist/compiler/compile-simulation.js";
import { importTracked } from "../../dist/compiler/load/import-simulation.js";
import { OBSERVATION_SIZE } from "../../dist/systems/bot/observe.js";
import { medianBy } from "../median.ts";
import { inCheckout, ROOT, workloadFile, type Conditions } from "./checkout.ts";
import { buildPort, hasCCompiler, PORTS, stateOf } from "./native.ts";
import { WORKLOAD_HASHES } from "./workloads.ts";

type Side = "ts" | "compiled" | "twoThreads" | "given" | "release" | "besideNative" | "native";
export type Times = Partial<Record<Side, number>>;

const [kind, name, given] = process.argv.slice(2);
const { brief, release, folder }: Conditions = JSON.parse(given);
const [WARM_TICKS, TIMED_TICKS] = brief ? [5, 5] : [20, 80];
/** Each has as many ticks as the warm-up. */
const ROUNDS_WITH_PORT = brief ? 1 : 9;
const SMALL: Readonly<Record<string, object>> = {
  sparks: { count: 5003 },
  crowd: { count: 5003 },
  galaxy: { count: 101 },
  wildfire: { side: 65 },
};
const ENTRIES = { retick: "index.js", "retick/math": "math/index.js", "retick/arena": "systems/index.js" };

const entryOf = (root: string, specifier: string): string =>
  pathToFileURL(join(root, "dist", ENTRIES[specifier as "retick"])).href;

/** Every system from its TypeScript, even one that has a kernel. */
async function loadCompiled(file: string): Promise<Simulation> {
  const imported = await importTracked(file);
  const module = moduleOf(compileSimulation(imported, { kernels: false }).sections);
  const supply = { take: () => module, isPrivate: true };
  return current.load(imported.definition, { supply } as object);
}

/** With that checkout's own engine, whatever the import hooks would give. */
async function loadIn(root: string, file: string): Promise<Simulation> {
  const outfile = join(folder, `${name}-${root === ROOT ? "now" : "released"}.mjs`);
  const engine: Plugin = {
    name: "release",
    setup: (bundler) =>
      bundler.onResolve({ filter: /^retick/ }, ({ path }) => ({ path: entryOf(root, path), external: true })),
  };
  const define = { "import.meta.url": JSON.stringify(pathToFileURL(file)) };
  await build({
    entryPoints: [file],
    outfile,
    define,
    plugins: [engine],
    bundle: true,
    format: "esm",
    target: "node20",
  });
  const { load }: typeof current = await import(entryOf(root, "retick"));
  return load((await import(pathToFileURL(outfile).href)).default as Definition);
}

function requireEqual(what: string, hashes: readonly string[]): void {
  if (new Set(hashes).size > 1) throw new Error(`The timed runs of ${what} ended apart: ${hashes.join(", ")}.`);
}

function tickInTurns(sessions: Readonly<Record<string, Session>>, ticks: number): Times {
  const all = Object.values(sessions);
  const timings = timeTogether(
    all.map((session) => ({ run: () => void session.tick() })),
    ticks,
  );
  requireEqual(
    name,
    all.map(({ stateHash, commandHash }) => `${stateHash} ${commandHash}`),
  );
  return Object.fromEntries(Object.keys(sessions).map((key, at) => [key, timings[at].medianMs]));
}

/** A session and its C port take turns over the same ticks. Gives the round with the median ratio. */
function againstPort(session: Session): Times {
  const timePort = buildPort(name, folder);
  tickInTurns({ session }, WARM_TICKS);
  const rounds = Array.from({ length: ROUNDS_WITH_PORT }, () => {
    const before = stateOf(name, session);
    const { compiled = NaN } = tickInTurns({ compiled: session }, WARM_TICKS);
    return { besideNative: compiled, native: timePort(before, WARM_TICKS, session) };
  });
  return medianBy(rounds, ({ besideNative, native }) => besideNative / native);
}

async function workload(): Promise<Times> {
  const simulation = await loadCompiled(workloadFile(name));
  const start = { seed: 5, settings: brief ? SMALL[name] : {} } as StartOptions;
  const compiled = simulation.start(start);
  const sessions = {
    ts: simulation.start({ ...start, backend: "ts" }),
    compiled,
    twoThreads: simulation.start({ ...start, threads: 2 }),
    ...(release && { release: (await loadIn(release, workloadFile(name))).start({ ...start, threads: 2 }) }),
  };
  tickInTurns(sessions, WARM_TICKS);
  const times = tickInTurns(sessions, TIMED_TICKS);
  if (!brief) requireEqual(`${name} and release 0.1.0`, [compiled.stateHash, WORKLOAD_HASHES[name]]);
  return { ...times, ...(name in PORTS && hasCCompiler() && againstPort(simulation.start(start))) };
}

async function withoutKernels(): Promise<Times> {
  const size = brief ? 5000 : name === "horde" ? 100_000 : 50_000;
  const [file, settings] =
    name === "horde"
      ? ["dist/systems/index.js", { mode: "horde", creatures: size }]
      : ["examples/boids/simulation.ts", { boids: size }];
  const simulation = await loadCompiled(inCheckout(file));
  const start = { seed: 1, settings } as StartOptions;
  const [compiled, ts] = [simulation.start(start), simulation.start({ ...start, backend: "ts" })];
  while (compiled.ticks < (brief ? 5 : 300)) compiled.tick();
  ts.restore(compiled.snapshot());
  tickInTurns({ ts, compiled }, WARM_TICKS);
  return tickInTurns({ ts, compiled }, TIMED_TICKS);
}

/** The horde as each release ships it. `name` is `CREATURES,THREADS,BACKEND`. */
async function shipped(): Promise<Times> {
  const [creatures, threads, backend] = name.split(",");
  const settings = { mode: "horde", creatures: brief ? 5000 : Number(creatures) };
  const start = async (root: string): Promise<Session> =>
    (await loadIn(root, join(root, "dist", ENTRIES["retick/arena"]))).start({
      seed: 1,
      settings,
      threads: Number(threads),
      backend,
    } as StartOptions);
  const sessions = { compiled: await start(ROOT), release: await start(release as string) };
  tickInTurns(sessions, 3 * WARM_TICKS);
  return tickInTurns(sessions, TIMED_TICKS);
}

type Arena = Simulation<current.ShapeOf<typeof arena>>;

/** `isGiven` passes the arena's `observe` as an option, which is the release's only way, and is not compiled. */
async function startSet(root: string, count: number, isGiven: boolean): Promise<{ run(): void; hashes(): string }> {
  const { startWorlds }: typeof current = await import(entryOf(root, "retick"));
  const simulation: unknown = await loadIn(root, join(root, "dist", ENTRIES["retick/arena"]));
  const { observe } = await import(`${pathToFileURL(inCheckout("dist/systems/bot/observe.js"))}?${root}`);
  const afresh = (world: unknown, observation: Float32Array): void => observe(world, observation.fill(0));
  const options = isGiven ? { observationSize: OBSERVATION_SIZE, observe: afresh } : {};
  const worlds = startWorlds(simulation as Arena, { count, seed: 1, ...options });
  const inputs = new Float32Array(count * worlds.inputSize);
  const [aim, fire] = ["aim", "fire"].map((field) => worlds.inputFields.indexOf(field));
  const { observations } = worlds;
  return {
    run(): void {
      for (let at = 0, row = 0; row < inputs.length; at += OBSERVATION_SIZE, row += worlds.inputSize) {
        inputs[row + aim] = Math.atan2(observations[at + 1], observations[at]);
        inputs[row + fire] = 1;
      }
      worlds.step(inputs);
    },
    hashes: () => Array.from({ length: count }, (_, world) => worlds.session(world).stateHash).join(),
  };
}

async function worlds(): Promise<Times> {
  const [count, steps] = brief ? [20, 20] : [1000, 200];
  const sets = [
    await startSet(ROOT, count, false),
    await startSet(ROOT, count, true),
    await startSet(release as string, count, true),
  ];
  timeTogether(sets, steps / 2);
  const [compiled, given, released] = timeTogether(sets, steps).map(({ medianMs }) => medianMs);
  if (new Set(sets.map((set) => set.hashes())).size > 1) throw new Error("The small worlds ended apart.");
  return { compiled, given, release: released };
}

export interface Census {
  readonly systems: number;
  /** The systems that do not compile, and `done` or an action if it does not. */
  readonly left: readonly string[];
}

/** `name` is a list of files. */
async function census(): Promise<Census> {
  const found = { systems: 0, left: [] as string[] };
  for (const file of name.split(",")) {
    const imported = await importTracked(inCheckout(file));
    const { steps } = compileSimulation(imported, { kernels: false }).manifest;
    found.systems += Reflect.get(imported.definition, "systems").length;
    found.left.push(...steps.flatMap((step) => (step.fallback ? `${imported.definition.id}.${step.name}` : [])));
  }
  return found;
}

console.log(JSON.stringify(await { workload, withoutKernels, shipped, worlds, census }[kind as "workload"]()));
