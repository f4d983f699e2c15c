// Tells a column that a person has added, such as "Remarks", from one that is misspelt.

import type { Gauge } from "../../diagnose/capture/gauges.ts";
import type { Session } from "../../sim/session.ts";

const PATH_LIKE = /^\w+(\[\s*\d+\s*\]|\.\w)/;
const WORDS = ["fields", "events", "inputs", "actions", "rngState", "stateHash", "commandHash"];

const bare = (name: string): string => name.toLowerCase().replace(/[\s_]/g, "");

/** Equal, but for a letter too many or too few, or two that have changed places. */
function isSlipFor(given: string, known: string): boolean {
  let at = 0;
  while (at < given.length && given[at] === known[at]) at++;
  const [rest, other] = [given.slice(at), known.slice(at)];
  return rest.slice(1) === other || rest === other.slice(1) || rest[1] + rest[0] + rest.slice(2) === other;
}

/** Gives the columns that name nothing. One that seems meant for a path throws the error that lists the paths. */
export function strangersAmong(
  columns: readonly string[],
  { state }: Session,
  gauge: (name: string) => Gauge,
): string[] {
  const known = [...WORDS, ...state.columns.map(({ kind, name }) => kind ?? name.split(".")[0])].map(bare);
  return columns.filter((name) => {
    try {
      return !gauge(name);
    } catch (error) {
      if (PATH_LIKE.test(name) || known.some((word) => isSlipFor(bare(name), word))) throw error;
      return true;
    }
  });
}
