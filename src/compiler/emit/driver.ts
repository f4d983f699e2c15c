// What the engine calls: the steps of a tick in order, and whole ticks one after another.

import { HEADER } from "../../ecs/memory/abi.ts";
import { OUTPUTS } from "../../sim/worlds/shelf.ts";
import { Struct } from "../../ecs/schema/struct.ts";
import type { Definition } from "../../sim/definition.ts";
import { MODE } from "../../wasm/compiled-format.ts";
import { buildFunc, i32, type Builder } from "../ir/builder.ts";
import { Linked, linked, Region, type Access, type Func, type Node } from "../ir/node.ts";
import { imported } from "../library/world/places.ts";
import { MEASURE, OBSERVATION } from "../library/world/steps.ts";
import { KEPT_BYTES } from "../transform/undo.ts";

/** A step's quick form and then its exact one, as far as it has them. */
export type Forms = readonly Func[];

const at = (path: Linked["path"], type: Access["type"] = "u8", offset = 0): Access => ({
  region: new Region(path.join("."), "temporary", { base: new Linked(path) }),
  type,
  shift: 0,
  offset,
});

const anywhere = (type: Access["type"], offset = 0): Access => ({
  region: new Region("shelf", "temporary"),
  type,
  shift: 0,
  offset,
});

const CONTEXT = linked("i32", new Linked(["contexts", 0]));
const BEGIN_TICK = imported("beginTick", 1);
const TOUCH_KEPT = imported("touchKept", 4);

export const END_OF_TICK = buildFunc("end of tick", [], [], (out) => void out.call(imported("endTick", 1), CONTEXT));

function runStep(out: Builder, step: number, [quick, exact]: Forms): void {
  const mode = out.load("i32", at(["spare", "modes"]), i32(step));
  out.when(out.op("i32.eq", mode, i32(MODE.host)), () => out.node("return", "none", [i32(step)]));
  if (!quick) return;
  out.node("setGlobal", "none", [i32(step)], { value: "progress" });
  if (!exact) return void out.call(quick);
  out.when(out.op("i32.eq", mode, i32(MODE.quick)), () => out.call(quick));
  out.when(out.op("i32.eq", mode, i32(MODE.exact)), () => out.call(exact));
}

/** Tells the paged hash of the lines that a step has written. */
function touchKept(out: Builder): void {
  const address = (...path: Linked["path"]): Node => linked("i32", new Linked(path));
  const bytes = out.node("getGlobal", "i32", [], { value: KEPT_BYTES });
  out.when(bytes, () => {
    out.call(
      TOUCH_KEPT,
      address("upkeep", "pages", "address"),
      address("spare", "kept"),
      bytes,
      address("spare", "shadow"),
    );
    out.node("setGlobal", "none", [i32(0)], { value: KEPT_BYTES });
  });
}

/** A world is packed only after its whole turn, so the host can take over one that stopped half way. */
function buildRunWorlds(runSteps: Func, stepsInTick: number, observeStep: number): Func {
  const onShelf = (name: string): Func => ({ ...imported(name, 2), results: ["i32"] });
  return buildFunc("runWorlds", ["i32", "i32", "i32", "i32"], ["i32"], (out, [shelf, outputs, from, to]) => {
    const [observations, measures, measureCount] = [OUTPUTS.observations, OUTPUTS.measures, OUTPUTS.measureCount].map(
      (word) => out.load("i32", anywhere("i32", word * 4), outputs),
    );
    const bytes = out.op("i32.shl", linked("i32", new Linked(["observationSize"])), i32(2));
    out.count(from, to, 1, (world) => {
      const need = (condition: Node): void =>
        out.when(out.op("i32.eqz", condition), () => out.node("return", "none", [world]));
      const run = (first: Node, end: Node): void => need(out.op("i32.eq", out.call(runSteps, first, end)[0], end));
      const element = (array: Node, index: Node, shift: number): Node =>
        out.op("i32.add", array, out.op("i32.shl", index, i32(shift)));
      out.node("setGlobal", "none", [world], { value: "world" });
      need(out.call(onShelf("takeTurn"), shelf, world)[0]);
      out.call(BEGIN_TICK, CONTEXT);
      run(i32(0), i32(stepsInTick));
      out.count(i32(0), measureCount, 1, (measure) => {
        const step = out.load("i32", anywhere("i32", OUTPUTS.measureSteps * 4), element(outputs, measure, 2));
        run(step, out.op("i32.add", step, i32(1)));
        const index = out.op("i32.add", out.op("i32.mul", world, measureCount), measure);
        out.store(anywhere("f64"), element(measures, index, 3), out.load("f64", MEASURE, i32(0)));
      });
      run(i32(observeStep), i32(observeStep + 1));
      need(out.call(onShelf("shelveWorld"), shelf, world)[0]);
      const own = out.op("i32.add", observations, out.op("i32.mul", world, bytes));
      out.node("memory.copy", "none", [own, linked("i32", OBSERVATION), bytes]);
    });
    out.node("return", "none", [to]);
  });
}

/** `stepsInTick` leaves out the actions, the measures, and `observe`, which is last. */
export function buildDriver(steps: readonly Forms[], stepsInTick: number, { schema, behaviour }: Definition): Func[] {
  const [inputBytes, observes] = [new Struct(schema.input).bytes, behaviour.observe !== undefined];
  const runSteps = buildFunc("runSteps", ["i32", "i32"], ["i32"], (out, [from, to]) => {
    for (const [step, forms] of steps.entries()) {
      out.when(out.op("i32.le_s", from, i32(step)), () => {
        out.when(out.op("i32.le_s", to, i32(step)), () => out.node("return", "none", [to]));
        runStep(out, step, forms);
        if (schema.hash === "paged") touchKept(out);
      });
    }
    out.node("return", "none", [to]);
  });
  const runTicks = buildFunc("runTicks", ["i32"], ["i32"], (out, [count]) => {
    const leave = (step: Node): Node => out.node("return", "none", [step]);
    const frameBytes = out.op("i32.mul", linked("i32", new Linked(["players"])), i32(inputBytes));
    out.count(i32(0), count, 1, (tick) => {
      const start = out.op("i32.mul", tick, frameBytes);
      out.count(i32(0), frameBytes, 1, (byte) =>
        out.store(at(["inputs"]), byte, out.load("i32", at(["spare", "frames"]), out.op("i32.add", start, byte))),
      );
      out.call(BEGIN_TICK, CONTEXT);
      const [reached] = out.call(runSteps, i32(0), i32(stepsInTick));
      out.when(out.op("i32.lt_s", reached, i32(stepsInTick)), () => leave(reached));
      out.when(out.load("i32", at(["header"], "i32", HEADER.done * 4), i32(0)), () => leave(i32(-1)));
    });
    leave(i32(-1));
  });
  return [runSteps, runTicks, ...(observes ? [buildRunWorlds(runSteps, stepsInTick, steps.length - 1)] : [])];
}
