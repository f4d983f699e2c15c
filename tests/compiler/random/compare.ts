// Runs each system of a program interpreted and compiled, from the same snapshots.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { moduleOf } from "../../../dist/compiler/cache.js";
import { compileSimulation } from "../../../dist/compiler/compile-simulation.js";
import { importTracked } from "../../../dist/compiler/load/import-simulation.js";
import { settingAt } from "../../../dist/ecs/schema/settings.js";
import { load } from "../../../dist/index.js";
import { SMALL_SETTING } from "../../../dist/wasm/compiled-format.js";
import { FIRST_RANDOM_STEP, moduleSource } from "./systems.ts";
import { differenceOf, partsOf, snapshotsOf } from "./worlds.ts";

const ASSETS = { map: Uint8Array.of(3, 0, 255, 128, 7) };
const INPUTS = [{ move: -0.3, fire: true }, { keys: 200 }];
const TICKS = 2;

export class Tally {
  systems = 0;
  compiled = 0;
  inLanes = 0;
  onThreads = 0;
  /** Each is counted by what finished it. Some first retreated, from a form that may have had stores to undo. */
  calls = { quick: 0, exact: 0, interpreted: 0, retreated: 0, undone: 0, threw: 0 };
  /** How many systems were left to TypeScript, by the reason. */
  unsupported = {};
}

/** A session, and what it has been seen to do. */
class Runner {
  constructor(simulation, form, options) {
    this.form = form;
    this.session = simulation.start({ players: INPUTS.length, ...options });
    this.parts = partsOf(this.session);
    const { execution, systems } = this.session.pipeline;
    const steps = execution.compiled();
    if (form !== "interpreted" && !steps) throw new Error("The compiled code did not link.");
    if (!steps) return;
    const run = steps.run.bind(steps);
    steps.run = (from, to) => {
      // Only a step that retreated is run alone.
      if (from === this.step && to === from + 1) this.hasRetreated = true;
      return run(from, to);
    };
    for (const [step, system] of systems.entries()) {
      const interpret = system.run.bind(system);
      system.run = () => {
        if (step === this.step) this.wasInterpreted = true;
        interpret();
      };
    }
  }

  begin(snapshot, index) {
    // A restore leaves alone what is not state, such as a write to a slot that was never used.
    for (const { bytes } of this.parts.columns) bytes.fill(0);
    this.session.restore(snapshot);
    this.session.world.Chosen.system = index;
    this.step = index + FIRST_RANDOM_STEP;
  }

  /** Gives the error's message, which has its tick and system. */
  tick() {
    this.hasRetreated = this.wasInterpreted = false;
    try {
      return void this.session.tick(INPUTS);
    } catch (error) {
      return error.message;
    }
  }

  count(calls, error) {
    const { pipeline, settings } = this.session;
    const { smallSettings, undoes } = pipeline.execution.compiled().steps[this.step];
    const beganExact = smallSettings.some((path) => Math.abs(settingAt(settings, path)) > SMALL_SETTING);
    calls[this.wasInterpreted ? "interpreted" : this.hasRetreated || beganExact ? "exact" : "quick"]++;
    if (this.hasRetreated) calls.retreated++;
    if (this.hasRetreated && undoes[Number(beganExact)]) calls.undone++;
    if (error) calls.threw++;
  }
}

function differenceIn(index, reference, runners, snapshots, calls) {
  for (const [world, snapshot] of snapshots.entries()) {
    for (const runner of [reference, ...runners]) runner.begin(snapshot, index);
    for (let tick = 0, expected; tick < TICKS && !expected; tick++) {
      expected = reference.tick();
      for (const runner of runners) {
        const error = runner.tick();
        runner.count(calls, error);
        const difference =
          error === expected ? differenceOf(reference.parts, runner.parts) : `the error is ${error}, not ${expected}`;
        if (difference) return `In world ${world}, tick ${tick}, from the ${runner.form} form: ${difference}`;
        // So that the next tick does not give the form up.
        if (runner.hasRetreated) tick = TICKS;
      }
    }
  }
  return undefined;
}

async function imported(program) {
  const folder = mkdtempSync(join(tmpdir(), "retick-random-"));
  try {
    const file = join(folder, "simulation.mjs");
    writeFileSync(file, moduleSource(program));
    // The digest takes a bundler's time, and only recordings need it.
    return { ...(await importTracked(file)), sourceDigest: () => `seed ${program.seed}` };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** A module that fails as a whole is halved until the system to blame is alone. */
async function compareHalves(program, setting, tally, error) {
  const { systems } = program;
  if (systems.length === 1) return [{ system: systems[0], sort: "crash", detail: error.stack }];
  const half = (...range) => compare({ ...program, systems: systems.slice(...range) }, setting, tally);
  const findings = [...(await half(0, systems.length >> 1)), ...(await half(systems.length >> 1))];
  if (findings.length === 0) throw error;
  return findings;
}

/** Gives the findings: each a `system`, a `sort` (crash or difference) and a `detail`. */
export async function compare(program, setting, tally = new Tally()) {
  const source = await imported(program);
  let module;
  try {
    module = moduleOf(compileSimulation(source, setting.compile).sections);
  } catch (error) {
    return compareHalves(program, setting, tally, error);
  }
  const { steps } = module.manifest;
  // A session takes the exact form of a step if a setting that it hoped small is large.
  for (const step of steps) if (step.undoes.length > 1) step.smallSettings.push("exact");
  const simulation = await load(source.definition, { assets: ASSETS, supply: { take: () => module, isPrivate: true } });
  const reference = new Runner(simulation, "interpreted", { backend: "ts" });
  const quick = new Runner(simulation, "quick", setting.start);
  const exact = new Runner(simulation, "exact", { ...setting.start, settings: { exact: SMALL_SETTING + 1 } });
  const snapshots = snapshotsOf(reference.session, program);
  const findings = program.systems.flatMap((system, index) => {
    const { fallback, undoes, lanes, threads } = steps[index + FIRST_RANDOM_STEP];
    tally.systems++;
    if (fallback?.construct.startsWith("The compiler failed"))
      return { system, sort: "crash", detail: fallback.construct };
    if (fallback) tally.unsupported[fallback.construct] = (tally.unsupported[fallback.construct] ?? 0) + 1;
    if (fallback) return [];
    tally.compiled++;
    if (lanes > 1) tally.inLanes++;
    if (threads && quick.session.pipeline.memory.pool) tally.onThreads++;
    const detail = differenceIn(index, reference, undoes.length > 1 ? [quick, exact] : [quick], snapshots, tally.calls);
    return detail ? { system, sort: "difference", detail } : [];
  });
  for (const { session } of [reference, quick, exact]) session.dispose();
  return findings;
}
