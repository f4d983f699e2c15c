// Finds the source line at which a compiled system first left something other than its TypeScript body does.

import type { CodeSupply } from "../sim/compiled/compiled-steps.ts";
import type { Session } from "../sim/session.ts";
import { Simulation } from "../sim/simulation.ts";
import type { StartOptions } from "../sim/start-options.ts";
import type { Probe } from "../sim/pipeline.ts";
import { unlessNan } from "./steps.ts";

export interface Store {
  readonly address: number;
  readonly bytes: number;
  readonly line: string;
}

export type Tracer = (onStore: (store: Store) => void) => CodeSupply;

export interface DivergentTick {
  readonly simulation: Simulation;
  readonly start: StartOptions;
  readonly system: string;
  /** Brings a new session to the tick, and runs it. */
  run(session: Session, probe: Probe): void;
}

function memoryAfter(
  { start, system, run }: DivergentTick,
  simulation: Simulation,
  backend: "ts" | "wasm",
): Uint8Array {
  const session = simulation.start({ ...start, threads: 1, backend });
  const { bytes, layout } = session.pipeline.memory;
  let copy = new Uint8Array(0);
  unlessNan(() => run(session, (name) => name === system && (copy = bytes.slice(0, layout.bytes))));
  return copy;
}

/** The lines that stored to the first place that differs, in the order of the system's stores. Mostly there is one. */
export function linesOfFirstStore(tick: DivergentTick, trace: Tracer): string[] {
  const { simulation, start, system, run } = tick;
  const [expected, actual] = (["ts", "wasm"] as const).map((backend) => memoryAfter(tick, simulation, backend));
  let [lines, place] = [new Set<string>(), -1];
  const supply = trace(({ address, bytes, line }) => {
    for (let at = address; place < 0 && at < address + bytes; at++) if (expected[at] !== actual[at]) place = address;
    if (address === place) lines.add(line);
  });
  const { definition, module, assets } = simulation;
  const traced = new Simulation(definition, module, assets, [], supply).start({
    ...start,
    threads: 1,
    backend: "wasm",
  });
  let found: string[] = [];
  unlessNan(() =>
    run(traced, (name) => {
      if (name === system) found = [...lines];
      [lines, place] = [new Set(), -1];
    }),
  );
  return found;
}
