// What the pipeline does for one system, for `done` and for one action. Each is compiled as a whole, and undone as one.

import { PAGER } from "../../../ecs/memory/abi.ts";
import type { Shape } from "../../../ecs/schema/schema.ts";
import type { ActionSpec, AnyBehaviour, CheckedSystem } from "../../../sim/definition.ts";
import { DRAWS } from "../../../math/rng/words.ts";
import { REJECTED } from "../../../wasm/compiled-format.ts";
import { KERNEL_PREFIX } from "../../../wasm/core.ts";
import { Linked, Region } from "../../ir/node.ts";
import { callImport, eachKnown, load, note, retreat, setGate, store } from "../intrinsics.ts";
import { elementsOf, View } from "../typed-arrays.ts";
import { imported, number, wordAt } from "./places.ts";
import { runsNote } from "./queries.ts";
import { payloadReader } from "./records.ts";
import type { WorldModel } from "./world.ts";

export type Step = () => void;

const HEADER = number(new Linked(["header"]));
const CONTEXT = number(new Linked(["contexts", 0]));
const SETTLE = imported("settle", 1);
const [SETTLE_ALL, FIND_CHANGES, REMEMBER] = ["settleAll", "findChanges", "remember"].map((name) => imported(name, 1));
const UPKEEP = number(new Linked(["upkeep", "address"]));
const IS_ALL_WRITTEN = wordAt("all written", ["upkeep", "pages", "address"], PAGER.isAllWritten, "i32", "temporary");
const REFUSE_PARALLEL = imported("refuseParallel", 0);
const RAN = wordAt("ran", ["spare", "ran"], 0, "u8", "temporary");
const PLAYER = wordAt("player", ["spare", "player"], 0, "i32", "constant", { lo: 0, hi: 63 });

function settle({ places }: WorldModel): void {
  if (load(places.header.unsettled, 0) === 0) return;
  if (places.hasUpkeep) callImport(SETTLE_ALL, UPKEEP);
  else callImport(SETTLE, HEADER);
}

function drawsOf({ streams }: WorldModel): number {
  let draws = 0;
  eachKnown(streams, (stream) => (draws = (draws + Number(BigInt.asIntN(32, stream.$long(DRAWS)))) | 0));
  return draws;
}

export function systemStep(model: WorldModel, system: CheckedSystem, index: number, usesKernel: boolean): Step {
  const { world, places } = model;
  const { when, over = "", parallel } = system;
  const [kind, grid] = [world.kinds[over], world.grids[over]];
  const kernel = usesKernel ? imported(KERNEL_PREFIX + system.kernel, 3) : undefined;
  const watches = model.queries.watches.filter((watch) => watch.system === system.name);
  const isPaged = places.schema.hash === "paged";
  const runBody = (): void => {
    const [begin, end] = kind ? [kind.begin, kind.end] : [0, grid?.count ?? 0];
    store(RAN, index, 1);
    setGate(parallel ? "parallel" : "open");
    model.spaces.beginStep();
    if (!kernel) {
      system.run(world as never, begin, end);
      return settle(model);
    }
    const draws = drawsOf(model);
    if (isPaged) store(IS_ALL_WRITTEN, 0, 1);
    callImport(kernel, CONTEXT, begin, end);
    if (parallel && (load(places.header.unsettled, 0) !== 0 || drawsOf(model) !== draws)) callImport(REFUSE_PARALLEL);
    settle(model);
  };
  const running = runsNote(system.name);
  return () => {
    setGate("closed");
    if (when) model.spaces.beginStep();
    if (when && !when(world as never)) return;
    if (watches.length === 0) return runBody();
    note(running);
    eachKnown(watches, ({ address }) => callImport(FIND_CHANGES, address));
    runBody();
    eachKnown(watches, ({ address }) => callImport(REMEMBER, address));
    settle(model);
  };
}

export function doneStep({ world, places, spaces }: WorldModel, behaviour: AnyBehaviour): Step {
  return () => {
    setGate("closed");
    spaces.beginStep();
    store(places.header.done, 0, behaviour.done?.(world as never) ? 1 : 0);
  };
}

export const OBSERVATION = new Linked(["spare", "observation"]);

export function observeStep({ world, places, spaces }: WorldModel, behaviour: AnyBehaviour): Step {
  const length = places.size(behaviour.observationSize ?? 0, ["observationSize"]);
  const region = new Region("observation", "temporary", { base: OBSERVATION, length });
  const observation = new View(elementsOf(region, "f32"), 0, length);
  return () => {
    setGate("closed");
    spaces.beginStep();
    observation.fill(0);
    behaviour.observe?.(world as never, observation as never);
  };
}

export const MEASURE = wordAt("measure", ["spare", "measure"], 0, "f64", "temporary");

export function measureStep({ world }: WorldModel, read: (world: never) => number): Step {
  return () => {
    setGate("closed");
    const value = read(world as never);
    if (typeof value === "number") store(MEASURE, 0, value);
    else retreat("the measure is no number");
  };
}

/** A rejection is left to the host, which has the words of its reason. */
export function actionStep(model: WorldModel, spec: ActionSpec<Shape>): Step {
  const readPayload = payloadReader(model.places, spec.payload ?? {});
  const world = model.world as never;
  return () => {
    const [payload, player] = [readPayload() as never, load(PLAYER, 0)];
    setGate("closed");
    if (spec.check) model.spaces.beginStep();
    if (spec.check?.(world, payload, player) !== undefined) retreat(REJECTED);
    setGate("open");
    model.spaces.beginStep();
    spec.apply(world, payload, player);
    settle(model);
  };
}

/** Never compiled: it shows only that the code reads nothing that an earlier call left in a module's buffer. */
export function proofStep({ world }: WorldModel, behaviour: AnyBehaviour, name: "setup" | "result"): Step {
  return () => {
    setGate("open");
    behaviour[name]?.(world as never);
  };
}
