import { HASH_SCHEMES } from "../../ecs/state/hash.ts";
import { declaredCapacities } from "../../ecs/memory/capacities.ts";
import type { Backend } from "../../ecs/memory/world-memory.ts";
import { resolveSettings, settingsToJson, type Settings } from "../../ecs/schema/settings.ts";
import { RetickError, show } from "../../errors.ts";
import type { SimulationShape } from "../../sim/definition.ts";
import type { SessionCache } from "../../sim/session-cache.ts";
import type { Session } from "../../sim/session.ts";
import { requireSimulation, type Simulation } from "../../sim/simulation.ts";
import type { Seed, StartOptions } from "../../sim/start-options.ts";
import { VERSION } from "../../version.ts";
import { checkLimit, type Limits } from "./limits.ts";
import { untyped } from "../../sim/untyped.ts";

/** What a run is a function of, apart from its inputs and actions. */
export interface Identity {
  readonly simulation: string;
  readonly rulesVersion: number;
  readonly seed: Seed;
  readonly players: number;
  readonly settings: Settings;
  /** Each asset's SHA-256. */
  readonly assets: Readonly<Record<string, string>>;
  readonly hashScheme: string;
  /** For information only. */
  readonly engineVersion: string;
}

/** How to run what a file holds. No hash depends on these. */
export interface EngineOptions {
  readonly backend?: Backend;
  readonly threads?: number;
  /** @internal Starts the session, so that one file after another can use the same memory. */
  readonly sessions?: SessionCache;
}

export function parseSeed(digits: string): Seed {
  if (!/^\d{1,39}$/.test(digits)) throw new RetickError("corrupt", `The seed ${show(digits)} is no whole number.`);
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : BigInt(digits);
}

export function identityOf(session: Session): Identity {
  const { simulation, seed, players, settings, state } = session;
  return {
    simulation: simulation.definition.id,
    rulesVersion: simulation.definition.rules,
    seed: parseSeed(String(seed)),
    players,
    settings: JSON.parse(settingsToJson(settings)),
    assets: simulation.assetDigests,
    hashScheme: state.hashScheme,
    engineVersion: VERSION,
  };
}

export function incompatible(message: string): never {
  throw new RetickError("incompatible", message);
}

/** The simulation itself, or the older rules that it keeps, as the file asks. */
export function rulesFor<S extends SimulationShape>(simulation: Simulation<S>, identity: Identity): Simulation<S> {
  requireSimulation(simulation);
  const { id } = simulation.definition;
  if (identity.simulation !== id) {
    incompatible(
      `The file is of the simulation ${show(identity.simulation)}, not "${id}". Give its module with --sim.`,
    );
  }
  const kept = [simulation, ...simulation.older] as Simulation<S>[];
  const versions = kept.map(({ definition }) => definition.rules);
  return (
    kept[versions.indexOf(identity.rulesVersion)] ??
    incompatible(
      `The file needs rules version ${identity.rulesVersion} of "${id}", which has only ${versions.join(", ")}. ` +
        "Use the build that made it, keep those rules under `older`, or for a save add `migrations`.",
    )
  );
}

function checkAssets({ assetDigests }: Simulation, { assets }: Identity): void {
  for (const name of new Set([...Object.keys(assetDigests), ...Object.keys(assets)])) {
    if (assets[name] === assetDigests[name]) continue;
    const [wanted, given] = [assets, assetDigests].map((all) => (Object.hasOwn(all, name) ? all[name] : "none"));
    incompatible(`The file was made with another asset ${show(name)}: its SHA-256 was ${wanted}, and is ${given}.`);
  }
}

/** Starts the run that a file describes, at tick 0. */
export function startAs<S extends SimulationShape>(
  simulation: Simulation<S>,
  identity: Identity,
  limits: Limits,
  options: EngineOptions,
): Session<S> {
  const { backend, threads, sessions } = options;
  const { schema } = simulation.definition;
  const { seed, players, hashScheme } = identity;
  if (hashScheme !== HASH_SCHEMES.columns && hashScheme !== HASH_SCHEMES[schema.hash]) {
    const remedy = hashScheme === HASH_SCHEMES.paged ? 'Give the simulation `hash: "paged"`.' : "Update retick.";
    incompatible(
      `The file's hashes are by the scheme ${show(hashScheme)}, not "${HASH_SCHEMES[schema.hash]}". ${remedy}`,
    );
  }
  checkAssets(untyped(simulation), identity);
  try {
    const settings = resolveSettings(schema.settings, identity.settings);
    const entities = declaredCapacities(schema, { settings, players }).reduce<number>((sum, own = 0) => sum + own, 0);
    checkLimit(limits, "entities", entities);
    const start = { seed, players, settings, backend, threads } as StartOptions<S>;
    const session = sessions ? sessions.start(simulation, start) : simulation.start(start);
    session.state.hashBy(hashScheme === HASH_SCHEMES.paged ? "paged" : "columns");
    return session;
  } catch (cause) {
    if (!(cause instanceof RetickError && cause.code === "settings")) throw cause;
    throw new RetickError("incompatible", `The simulation cannot start as the file asks. ${cause.message}`, { cause });
  }
}
