import type { Shape } from "../../ecs/schema/schema.ts";
import { resolveSettings, settingsToJson, type PartialSettings } from "../../ecs/schema/settings.ts";
import { RetickError, unknownName } from "../../errors.ts";
import type { Simulation } from "../../sim/simulation.ts";
import { checkSeedValue, type Seed } from "../../sim/start-options.ts";
import { jsonDifferences } from "./claims.ts";
import { toJson } from "../format/json.ts";
import type { Recording } from "../format/recording.ts";

/** What a caller requires of a recording that it does not trust. */
export interface Expectations<S extends Shape = Shape> {
  /** This seed, and every tick from it on: a keyframe proves no seed. */
  readonly seed?: Seed;
  /** These settings. Those left out must have their defaults. */
  readonly settings?: PartialSettings<S["settings"]>;
  readonly players?: number;
  /** This rules version, where the simulation keeps older ones too. */
  readonly rules?: number;
  /** A run that the simulation ended, whole from tick 0. */
  readonly finished?: boolean;
}

const NAMES = ["seed", "settings", "players", "rules", "finished"] satisfies (keyof Expectations)[];

/** Throws if they are malformed. Gives the function that says why a recording's header falls short. */
export function screenFor(
  simulation: Pick<Simulation, "definition">,
  expect: Expectations,
): (recording: Recording) => string | undefined {
  const stray = Object.keys(expect).find((name) => !(NAMES as string[]).includes(name));
  if (stray) throw new RetickError("usage", unknownName("expectation", stray, NAMES));
  const { seed, players, rules, finished } = expect;
  if (seed !== undefined) checkSeedValue(seed);
  const settings = expect.settings && resolveSettings(simulation.definition.schema.settings, expect.settings);
  const differs = (what: string, found: unknown, wanted: unknown): string =>
    `Its ${what} is ${toJson(found)}, where ${toJson(wanted)} is required.`;

  return ({ header, spans }) => {
    if (seed !== undefined && BigInt(seed) !== BigInt(header.seed)) return differs("seed", header.seed, seed);
    if (players !== undefined && players !== header.players) return differs("player count", header.players, players);
    if (rules !== undefined && rules !== header.rulesVersion)
      return differs("rules version", header.rulesVersion, rules);
    const [setting] = settings ? jsonDifferences("", header.settings, JSON.parse(settingsToJson(settings))) : [];
    if (setting) return differs(`setting "${setting.path.slice(1)}"`, setting.expected, setting.actual);
    const { from } = spans[spans.length - 1];
    const needsWhole = finished || seed !== undefined;
    return needsWhole && from > 0
      ? `It is not whole from tick 0: it goes on from a keyframe at tick ${from}.`
      : undefined;
  };
}
