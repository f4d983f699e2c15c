import { RetickError, show, unknownName } from "../errors.ts";
import type { Definition } from "./definition.ts";
import { SystemError } from "./errors.ts";
import type { Session } from "./session.ts";

export interface Measure {
  readonly name: string;
  /** Its place among the compiled steps. */
  readonly step: number;
  read(world: Session["world"]): number;
}

/** Those that are named, or else all that the simulation declares. */
export function measuresOf({ systems, behaviour }: Definition, names?: readonly string[]): Measure[] {
  const { measures = {}, actions = {} } = behaviour;
  const declared = Object.keys(measures);
  if (names !== undefined && !Array.isArray(names))
    throw new RetickError("usage", `\`measures\` must be a list of names, not ${show(names)}.`);
  const firstStep = systems.length + 2 + Object.keys(actions).length;
  return (names ?? declared).map((name) => {
    if (!declared.includes(name)) throw new RetickError("usage", unknownName("measure", name, declared));
    return { name, step: firstStep + declared.indexOf(name), read: measures[name] };
  });
}

function interpret(session: Session, { name, read }: Measure): number {
  const before = session.stateHash;
  let value: unknown;
  try {
    value = read(session.world);
  } catch (cause) {
    throw new SystemError(session.ticks, `measure:${name}`, cause);
  }
  const refuse = (fault: string): never => {
    throw new RetickError("definition", `At tick ${session.ticks}, the measure "${name}" ${fault}`);
  };
  if (session.stateHash !== before) refuse("wrote to the world. A measure only reads: move the change to a system.");
  return typeof value === "number" ? value : refuse(`gave ${show(value)}, a ${typeof value}. It must give a number.`);
}

/** A measure is compiled only if it cannot write, so only an interpreted one is watched. */
export function readMeasure(session: Session, measure: Measure): number {
  return session.pipeline.execution.compiled()?.measure(measure.step) ?? interpret(session, measure);
}
