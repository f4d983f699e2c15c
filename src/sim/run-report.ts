import { measuresOf, readMeasure } from "./measures.ts";
import type { Session } from "./session.ts";

export interface RunReport {
  readonly simulation: string;
  readonly ticks: number;
  readonly done: boolean;
  readonly stateHash: string;
  readonly commandHash: string;
  readonly result: unknown;
  /** Only if the simulation declares some. */
  readonly measures?: Readonly<Record<string, number>>;
  /** Alive at the end. */
  readonly entities: number;
  readonly entitiesByKind: Readonly<Record<string, number>>;
  /** Ticking only. */
  readonly elapsedMs: number;
}

export function reportOf(session: Session, elapsedMs: number): RunReport {
  const { ticks, done, stateHash, commandHash, result = null } = session;
  const counts = Object.entries(session.world.kinds).map(([name, kind]) => [name, kind.count] as const);
  const entities = counts.reduce((sum, [, alive]) => sum + alive, 0);
  const simulation = session.simulation.definition.id;
  const measures = measuresOf(session.simulation.definition).map((each) => [each.name, readMeasure(session, each)]);
  return {
    simulation,
    ticks,
    done,
    stateHash,
    commandHash,
    result,
    ...(measures.length > 0 && { measures: Object.fromEntries(measures) }),
    entities,
    entitiesByKind: Object.fromEntries(counts),
    elapsedMs,
  };
}
