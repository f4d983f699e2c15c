// From flags to a loaded simulation, and to what a run starts with.

import { RetickError, show } from "../../errors.ts";
import { readInput } from "../../node/files/files.ts";
import type { Opened } from "../../node/files/load-simulation.ts";
import type { SimulationSource } from "../../node/files/recordings.ts";
import { sourceOf } from "../../node/files/simulation-source.ts";
import type { Definition } from "../../sim/definition.ts";
import { botInputs } from "../../sim/bot.ts";
import type { Driver } from "../../sim/driver.ts";
import { load } from "../../sim/load.ts";
import type { Session } from "../../sim/session.ts";
import type { Simulation } from "../../sim/simulation.ts";
import type { StartOptions } from "../../sim/start-options.ts";
import type { TickResult } from "../../sim/tick-result.ts";
import type { RunFlags, SimFlags } from "./options.ts";
import { count, warn } from "../reports/output.ts";
import { settingsFromFlags } from "./settings.ts";

/** Where a run with no --ticks stops if the simulation does not end: an hour at 60 ticks a second. */
const DEFAULT_LAST_TICK = 216_000;

export interface Run {
  readonly simulation: Simulation;
  readonly start: StartOptions;
  readonly lastTick: number;
  readonly driver: Driver;
}

async function open(flags: SimFlags): Promise<Opened> {
  const { sim, backend, compile = true, waitsForCompiler } = flags;
  if (sim === undefined) {
    const definition = (await import("../../systems/index.ts")).arena as Definition;
    return { definition, running: { kernels: backend !== "ts", compiled: compile } };
  }
  // So that a throw is placed in the user's TypeScript.
  process.setSourceMapsEnabled(true);
  const compiling = compile && (waitsForCompiler ? "wait" : "background");
  return (await import("../../node/files/load-simulation.ts")).openFile(sim, { backend, compiling, isPrivate: true });
}

export async function openDefinition(flags: SimFlags): Promise<Definition> {
  return (await open({ ...flags, compile: false })).definition;
}

export async function readAssets({ asset = [] }: SimFlags): Promise<Record<string, Uint8Array>> {
  const assets: Record<string, Uint8Array> = {};
  for (const [name, file] of asset) assets[name] = await readInput(file, `The asset "${name}" at`);
  return assets;
}

export async function openSimulation(flags: SimFlags): Promise<Simulation> {
  const { definition, running } = await open(flags);
  return load(definition, { assets: await readAssets(flags), ...running });
}

/** For commands that read recordings: one may embed the assets that --asset leaves out. */
export async function simulationSource(flags: SimFlags): Promise<SimulationSource> {
  return sourceOf(await open(flags), await readAssets(flags));
}

export async function openRun(flags: RunFlags): Promise<Run> {
  const simulation = await openSimulation(flags);
  const { seed, players, threads, backend } = flags;
  const settings = (await settingsFromFlags(simulation.definition.schema.settings, flags)) as StartOptions["settings"];
  const start = { seed, players, threads, backend, settings };
  if (flags.inputs === undefined)
    return { simulation, start, lastTick: flags.ticks ?? DEFAULT_LAST_TICK, driver: botInputs };
  const script = await (await import("../../node/tables/input-script.ts")).readInputScript(simulation, flags.inputs);
  for (const name of script.ignored) warn(`${flags.inputs}: the column ${show(name)} is no input, and is ignored.`);
  const enough = Math.max(script.players, simulation.definition.players.min);
  if (players !== undefined && players < script.players) {
    throw new RetickError("input", `${flags.inputs} has ${script.players} players, and --players is ${players}.`);
  }
  const lastTick = flags.ticks ?? script.lastTick;
  return {
    simulation,
    start: { ...start, players: players ?? enough },
    lastTick,
    driver: tellingOfRejection(script.driver, flags.inputs),
  };
}

/** A table holds actions that were accepted once, so a rejected one means that this is another run. */
function tellingOfRejection(driver: Driver, file: string): Driver {
  const watched = new WeakSet<Session>();
  let hasTold = false;
  const afterTick = ({ tick, actions }: TickResult): void => {
    const outcomes = actions as readonly { type: string; reason?: string }[];
    const rejected = outcomes.find(({ reason }) => reason !== undefined);
    if (!rejected || hasTold) return;
    hasTold = true;
    warn(
      `${file}: at tick ${count(tick)}, the action ${show(rejected.type)} is rejected, and later ones may be too: ${rejected.reason}`,
    );
    warn("To repeat a recording, give its --seed and its settings too.");
  };
  return (session) => {
    const inputs = driver(session);
    if (session.submitted.length === 0 || watched.has(session)) return inputs;
    watched.add(session);
    session.listen({ name: "--inputs", afterTick });
    return inputs;
  };
}

export function warnIfCutShort(flags: RunFlags, { ticks, done }: Pick<Session, "ticks" | "done">): void {
  if (flags.ticks !== undefined || flags.inputs !== undefined || done) return;
  warn(`The simulation had not ended by tick ${count(ticks)}, so the run stopped there. Use --ticks to choose.`);
}
