import type { Rng } from "../../math/rng/index.ts";
import type { RngMark } from "../../sim/rng-marks.ts";
import type { Session } from "../../sim/session.ts";

/** A run at one tick. The hashes decide whether two runs agree, and the rest helps to say why they do not. */
export interface Checkpoint {
  readonly tick: number;
  readonly stateHash: string;
  readonly commandHash: string;
  /** Each stream's position, and its draws since tick 0. */
  readonly streams: readonly { readonly name: string; readonly state: bigint; readonly draws: number }[];
  /** The steps of this tick that drew. */
  readonly marks: readonly Omit<RngMark, "state">[];
  /** The number of this tick's events by type, less the types of which there were none. */
  readonly events: Readonly<Record<string, number>>;
}

/** `isTraced` says that the session's RNG trace and events are of its present tick. */
export function checkpointOf(session: Session, isTraced: boolean): Checkpoint {
  const { ticks: tick, stateHash, commandHash, rngTrace, world } = session;
  const streams = Object.entries(world.rng as Record<string, Rng>);
  const tables = isTraced ? Object.entries(world.events as Record<string, { count: number }>) : [];
  return {
    tick,
    stateHash,
    commandHash,
    streams: streams.map(([name, { state, draws }]) => ({ name, state: BigInt(state), draws })),
    marks: isTraced ? rngTrace.marks().flatMap(({ state, ...mark }) => (mark.draws > 0 ? mark : [])) : [],
    events: Object.fromEntries(tables.flatMap(([name, { count }]) => (count > 0 ? [[name, count]] : []))),
  };
}
