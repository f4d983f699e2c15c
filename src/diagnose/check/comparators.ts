// Engines sort by different algorithms, which give one result only for a comparator that is consistent.

import { replace } from "./hazards.ts";

type Compare = (a: unknown, b: unknown) => unknown;

const SORTS = [Array.prototype, Object.getPrototypeOf(Int8Array.prototype)].flatMap((owner) =>
  ["sort", "toSorted"].filter((member) => member in owner).map((member) => [owner, member] as const),
);

function faultOf(sorted: ArrayLike<unknown>, compare: Compare): string | undefined {
  const sign = (a: unknown, b: unknown): number => Math.sign(Number(compare(a, b))) || 0;
  for (let at = 1; at < sorted.length; at++) {
    // Its neighbour, and one from further back.
    for (const earlier of [sorted[at - 1], sorted[(at - 1) >> 1]]) {
      const later = sorted[at];
      if (later === undefined || earlier === later) continue;
      const [forwards, backwards] = [sign(earlier, later), sign(later, earlier)];
      if (forwards <= 0 && forwards + backwards === 0) continue;
      if (typeof compare(earlier, later) === "boolean") return "gives true or false, and not a number";
      return forwards + backwards === 0
        ? "puts the items in no one order"
        : "does not give the opposite answer when two items change places";
    }
  }
  return undefined;
}

/** Tells of each sort with a comparator while `work` runs. `probe` asks the comparator again, and gives its fault. */
export function withSortsWatched<Value>(tell: (probe: () => string | undefined) => void, work: () => Value): Value {
  const undo = SORTS.map(([owner, member]) => {
    const apply: ProxyHandler<Compare>["apply"] = (target, self, [compare]) => {
      const sorted = Reflect.apply(target, self, [compare]) as ArrayLike<unknown>;
      if (compare && sorted.length > 1) tell(() => faultOf(sorted, compare));
      return sorted;
    };
    return replace(owner, member, new Proxy(owner[member], { apply }));
  });
  try {
    return work();
  } finally {
    for (const restore of undo) restore();
  }
}
