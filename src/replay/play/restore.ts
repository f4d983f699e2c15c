import { mendState, needsMending } from "../../ecs/state/outside-state.ts";
import type { KeyedRng, Rng } from "../../math/rng/index.ts";
import type { Session, Snapshot } from "../../sim/session.ts";

/** Restores a state that comes from a file, and throws if it is not what the file says, or not one to run on. */
export function restoreFromFile(session: Session, snapshot: Omit<Snapshot, "seed">, stateHash?: string): void {
  session.restore({ ...snapshot, seed: session.seed });
  const { schema } = session.simulation.definition;
  if (needsMending(schema, session.state.columns)) {
    const state = session.state.copy();
    mendState(state, schema);
    session.state.overwrite(state);
  }
  if (session.ticks !== snapshot.tick)
    throw new Error(`It is of tick ${snapshot.tick}, and its clock says ${session.ticks}.`);
  const actualHash = session.stateHash;
  if (actualHash !== (stateHash ?? actualHash)) throw new Error('Its state does not match its "stateHash".');
  // From a position that no seed leads to, a draw may never end.
  for (const [name, stream] of Object.entries(session.world.rng as Record<string, Rng | KeyedRng>)) {
    if (stream.algorithm === "keyed") continue;
    try {
      stream.preview((copy) => copy.restore(copy.save()));
    } catch (cause) {
      throw new Error(`Its stream "${name}" is at a position that no seed leads to.`, { cause });
    }
  }
}
