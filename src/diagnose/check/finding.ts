import type { FieldDifference } from "../../replay/verify/divergence.ts";

export type FindingKind =
  | "random"
  | "clock"
  | "math"
  | "locale"
  | "async"
  | "sort"
  | "stray-write"
  | "stale-query"
  | "nan"
  | "throw"
  | "outside-write"
  | "repeat"
  | "rollback"
  | "save"
  | "neighbour"
  | "cache"
  | "backend"
  | "unread"
  | "chance"
  | "unused-stream";

export interface Finding {
  readonly kind: FindingKind;
  /** A warning does not fail the check. */
  readonly severity: "error" | "warning";
  /** A system's name, or the part of the definition, such as `setup`, `actions` or `bot`. Null for a stream. */
  readonly system: string | null;
  /** Null for what was found in the code, and not in the run. */
  readonly tick: number | null;
  readonly message: string;
  readonly remedy: string;
  /** `expected` is the first run's value. */
  readonly fields: readonly FieldDifference[];
}

const REMEDIES: Readonly<Record<FindingKind, string>> = {
  random: "Declare a stream under `streams`, and draw from `rng.NAME`.",
  clock: "Use the world's `tick`, `time` or `dt`, or pass the time in as an input.",
  math: "Use the function of retick/math, or multiply out a whole power.",
  locale: "Compare text with < and >, and format numbers and dates where they are shown, outside the simulation.",
  async: "Finish the work before returning. Load what it needs beforehand, and pass that in as an asset or a setting.",
  sort: "Give a number that depends on the two items alone, such as a - b, and 0 for a tie. To shuffle, swap items at drawn places.",
  "stray-write": "Add the component to the query, or test `hasComponent` or `isAlive` first.",
  "stale-query": "A loop passes over despawned entities only. Test `hasComponent` at its top.",
  neighbour: "Keep what a run works out in the world: in a resource, a component or custom `state`.",
  cache:
    "That is safe only if its key holds all that its values depend on, settings and assets too. Otherwise keep it in the world.",
  unread: "Run the check on Node too.",
  nan: "Look for 0 / 0, the root of a negative number, or a read past an array's end.",
  throw: "Fix the system, or record the run to step through it.",
  "outside-write": "Only read the world there. To change it, submit an action.",
  repeat:
    "Keep what lasts between ticks in a resource, a component or custom `state`, and not in a variable outside the world.",
  rollback:
    "Keep what lasts between ticks in the world: not in a closure, `scratch`, a grid or an asset. Custom state must save all of its value.",
  save: "Keep what lasts between ticks in the world, and make each custom state's `load` undo its `save` exactly.",
  backend:
    "Make the kernel and the TypeScript body agree: round after every operation with retick/math, constants too, and mask stores with `live4`, so that dead slots stay zero.",
  chance: "Use `bernoulli(p)`, which is exact, on a pcg64 or keyed stream.",
  "unused-stream": "Draw from it or remove it. If only a rare path uses it, check a longer run.",
};

const WARNINGS: readonly FindingKind[] = ["unused-stream", "stale-query", "cache", "chance", "unread"];

export function finding(
  kind: FindingKind,
  system: string | null,
  message: string,
  details: Partial<Finding> = {},
): Finding {
  const severity = WARNINGS.includes(kind) ? "warning" : "error";
  return { kind, severity, system, tick: null, message, remedy: REMEDIES[kind], fields: [], ...details };
}
