import type { SimulationShape } from "./definition.ts";
import type { Session } from "./session.ts";
import type { Simulation } from "./simulation.ts";

/** Forgets a simulation's own types, for code that works by its declarations. */
export function untyped<S extends SimulationShape>(session: Session<S>): Session;
export function untyped<S extends SimulationShape>(simulation: Simulation<S>): Simulation;
export function untyped(value: object): object {
  return value;
}
