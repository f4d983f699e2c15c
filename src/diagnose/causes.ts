// Sentences on why two runs were bound to differ.

import { jsonDifferences } from "../replay/verify/claims.ts";
import type { Header } from "../replay/format/header.ts";
import type { Identity } from "../replay/format/identity.ts";
import { throughJson, toJson } from "../replay/format/json.ts";
import type { Simulation } from "../sim/simulation.ts";

const NAMED_SETTINGS = 8;

const differ = (what: string, first: unknown, second: unknown): string[] =>
  String(first) === String(second) ? [] : [`The ${what} differ: ${first} and ${second}.`];

export function identityCauses(a: Identity, b: Identity): string[] {
  if (a.simulation !== b.simulation) return differ("simulations", a.simulation, b.simulation);
  const settings = [...jsonDifferences("", throughJson(a.settings), throughJson(b.settings))].map(
    ({ path, expected, actual }) => `${path.slice(1)} is ${toJson(expected)} and ${toJson(actual)}`,
  );
  const more = settings.length > NAMED_SETTINGS ? `, and ${settings.length - NAMED_SETTINGS} more` : "";
  const assets = Object.keys({ ...a.assets, ...b.assets }).filter((name) => a.assets[name] !== b.assets[name]);
  return [
    ...differ("rules versions", a.rulesVersion, b.rulesVersion),
    ...differ("seeds", a.seed, b.seed),
    ...differ("numbers of players", a.players, b.players),
    ...(settings.length > 0 ? [`The settings differ: ${settings.slice(0, NAMED_SETTINGS).join("; ")}${more}.`] : []),
    ...(assets.length > 0 ? [`The assets differ: ${assets.join(", ")}.`] : []),
  ];
}

export type Origin = Pick<Header, "build" | "backend" | "runtime">;

export function originCauses(a: Origin, b: Origin): string[] {
  return [
    ...differ("builds", a.build, b.build),
    ...differ("backends", a.backend, b.backend),
    ...differ("JavaScript engines", a.runtime, b.runtime),
  ];
}

/** What two builds' own code says of the first system whose output differs. */
export function buildCause(a: Simulation, b: Simulation, system: string | undefined): string {
  const [first, second] = [a, b].map(({ definition }) => definition.systems.find(({ name }) => name === system));
  if (!first && !second) return "The builds differ.";
  if (!first || !second) return `The builds differ: only the ${first ? "first" : "second"} has the system "${system}".`;
  if (String(first.run) !== String(second.run)) return `The builds differ in the code of the system "${system}".`;
  return `The builds have the same text for the system "${system}", so look at what it calls, and at what runs before it.`;
}

/** `from` is where the replay of the last stretch began. */
export function trustNotes(from: number): string[] {
  return from > 0 ? [`The ticks from ${from} on rest on a keyframe, which nothing has checked.`] : [];
}
