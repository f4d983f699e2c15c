import { HASH_SCHEMES } from "../ecs/state/hash.ts";
import type { State } from "../ecs/state/snapshot.ts";
import { mapValues } from "../ecs/schema/schema.ts";
import { checkOptions, messageOf, RetickError } from "../errors.ts";
import type { Migration, SimulationShape } from "../sim/definition.ts";
import { requireSession, type Session } from "../sim/session.ts";
import { requireSimulation, type Simulation } from "../sim/simulation.ts";
import { fileKindOf } from "../replay/format/chunks.ts";
import { timedActions } from "../replay/format/segment.ts";
import { identityOf, rulesFor, startAs, type EngineOptions } from "../replay/format/identity.ts";
import { checkLimit, resolveLimits, type Limits } from "../replay/format/limits.ts";
import { frameBytesOf } from "../replay/record/record-options.ts";
import { asBytes, type ReadOptions } from "../replay/format/recording.ts";
import { restoreFromFile } from "../replay/play/restore.ts";
import { untyped } from "../sim/untyped.ts";
import { stepsBetween } from "../replay/format/upgrade.ts";
import { decodeSave, encodeSave } from "./binary.ts";
import type { SaveContents, Values } from "./contents.ts";
import { decodeDocument, encodeDocument } from "./document.ts";
import { emptyTicks, logOf, SessionLog } from "./log.ts";
import { migrate, noteWatched, startsAnew, withNewParts } from "./migrate.ts";
import { keyOf, stateOf, valuesOf } from "./values.ts";
import { resubmit, waitingValues } from "./waiting.ts";

export type LoadSaveOptions = EngineOptions & ReadOptions;
type AnySave = SaveContents<State | Values> & { readonly isEdited?: boolean; afterRestore?(): void };

function contentsOf(session: Session): SaveContents & { stateHash: string } {
  requireSession(session);
  const { tick, commandHash, state, submitted, listeners } = session.snapshot();
  const { stateHash } = session;
  const [log, submittedValues] = [logOf(session)?.data, waitingValues(session)];
  return {
    identity: identityOf(session),
    tick,
    stateHash,
    commandHash,
    state,
    submitted,
    submittedValues,
    listeners,
    log,
  };
}

/**
 * The whole session as bytes. Equal runs give equal bytes, on any backend.
 *
 * @example
 * ```ts
 * import { loadSave, save } from "retick";
 *
 * const bytes = save(session);
 * const copy = loadSave(simulation, bytes);
 * ```
 */
export function save<S extends SimulationShape>(session: Session<S>): Uint8Array {
  return encodeSave(contentsOf(untyped(session)));
}

/** The same as a JSON document. */
export function saveAsJson<S extends SimulationShape>(session: Session<S>): string {
  return encodeDocument(contentsOf(untyped(session)));
}

export function decodeAnySave(source: Uint8Array | ArrayBuffer | string, limits: Limits): AnySave {
  const given = typeof source === "string" ? source : asBytes(source, "A save");
  if (typeof given !== "string" && (given.length === 0 || fileKindOf(given))) return decodeSave(given, limits);
  checkLimit(limits, "chunkBytes", given.length);
  return decodeDocument(typeof given === "string" ? given : new TextDecoder().decode(given));
}

export function refuseIfEdited({ isEdited }: AnySave): void {
  if (!isEdited) return;
  const remedy = 'If you edited it on purpose, delete its "stateHash".';
  throw new RetickError(
    "corrupt",
    `The save has changed since it was written: it does not match its "checksum". ${remedy}`,
  );
}

function putInPlace(session: Session, contents: AnySave): void {
  const { tick, stateHash, commandHash, listeners, log } = contents;
  const { simulation, players } = session;
  const given = contents.state;
  // Matching by name says which column is missing or left over, and what to do.
  const isByName = "values" in given || given.columns.length !== session.state.columns.length;
  const state = isByName
    ? stateOf("values" in given ? given.values : valuesOf(given), session.state, stateHash === undefined)
    : given;
  const submitted = contents.submitted.map((action) => simulation.actionTypes.encode(action, players));
  restoreFromFile(session, { tick, commandHash, state, submitted, listeners }, stateHash);
  session.state.hashBy(simulation.definition.schema.hash);
  contents.afterRestore?.();
  if (!log) return;
  const { from, inputs } = log.segment;
  if (from + inputs.ticks !== tick || inputs.frameBytes !== frameBytesOf(session)) {
    throw new Error("Its log does not lead up to its tick.");
  }
  for (const { tick: _, ...action } of timedActions(log.segment)) simulation.actionTypes.encode(action, players);
  new SessionLog(session, log);
}

function resume(session: Session, contents: () => AnySave): Session {
  try {
    const saved = contents();
    putInPlace(session, saved);
    // Last, since the checks before it say what is wrong.
    refuseIfEdited(saved);
    return session;
  } catch (cause) {
    session.dispose();
    if (cause instanceof RetickError && (cause.code === "corrupt" || cause.code === "incompatible")) throw cause;
    throw new RetickError("corrupt", `The save is damaged. ${messageOf(cause)}`, { cause });
  }
}

function loadMigrated(simulation: Simulation, old: AnySave, steps: Migration[], start: Start): Session {
  const { identity, state, log, tick } = old;
  const columns = "values" in state ? state.values : valuesOf(state);
  const keepUnchanged = noteWatched(columns);
  migrate(steps, identity.rulesVersion, identity.settings, columns);
  // New rules may have assets that the old lacked, and the other way round.
  const assets = mapValues(simulation.assetDigests, (digest, name) => identity.assets[name] ?? digest);
  const session = start(simulation, { ...identity, assets, hashScheme: HASH_SCHEMES.columns });
  const { submitted, submittedValues: values } = old;
  return resume(session, () => ({
    ...old,
    ...(values && { submitted: [], afterRestore: () => resubmit(session, submitted, values) }),
    stateHash: undefined,
    state: { values: keepUnchanged(withNewParts(columns, session)) },
    // Inputs given under the old rules would not replay under the new.
    log: log && { events: log.events, segment: { ...emptyTicks(session), from: tick } },
  }));
}

/** Whether the schema has a field that the save lacks and that needs no migration, or has dropped a watch. */
function changesByItself({ definition: { schema } }: Simulation, { state }: AnySave): boolean {
  const saved = new Set("values" in state ? Object.keys(state.values) : state.columns.map(keyOf));
  const anew = startsAnew(schema);
  return anew.some((key) => !saved.has(key)) || [...saved].some((key) => key.endsWith(".$had") && !anew.includes(key));
}

type Start = (simulation: Simulation, identity: AnySave["identity"]) => Session;

/**
 * Gives a new session from a save of either form. One of earlier rules is migrated, or else goes on under those rules
 * if the simulation keeps them. A field that it lacks gets its default. It throws a `RetickError` whose code is `corrupt`, `incompatible` or `limit`.
 *
 * @example
 * ```ts
 * import { loadSave } from "retick";
 *
 * const resumed = loadSave(simulation, bytes);
 * resumed.tick();
 * ```
 */
export function loadSave<S extends SimulationShape>(
  simulation: Simulation<S>,
  source: Uint8Array | ArrayBuffer | string,
  options?: LoadSaveOptions,
): Session<S>;
export function loadSave(
  simulation: Simulation,
  source: Uint8Array | ArrayBuffer | string,
  options: LoadSaveOptions = {},
): Session {
  requireSimulation(simulation);
  checkOptions(options, ["backend", "threads", "limits"]);
  const limits = resolveLimits(options.limits);
  const contents = decodeAnySave(source, limits);
  const { identity, tick } = contents;
  checkLimit(limits, "ticks", tick);
  const start: Start = (rules, asked) => startAs(rules, asked, limits, options);
  const { id, rules, behaviour } = simulation.definition;
  const steps = identity.simulation === id && stepsBetween(behaviour.migrations ?? {}, identity.rulesVersion, rules);
  if (steps && steps.length > 0) return loadMigrated(simulation, contents, steps, start);
  const isKept = [simulation, ...simulation.older].some(({ definition }) => definition.rules === identity.rulesVersion);
  if (!isKept && identity.simulation === id && identity.rulesVersion < rules && changesByItself(simulation, contents)) {
    const between = Object.entries(behaviour.migrations ?? {}).filter(
      ([version]) => Number(version) >= identity.rulesVersion,
    );
    return loadMigrated(
      simulation,
      contents,
      between.map(([, step]) => step),
      start,
    );
  }
  const own = rulesFor(simulation, identity);
  return changesByItself(own, contents)
    ? loadMigrated(own, contents, [], start)
    : resume(start(own, identity), () => contents);
}
