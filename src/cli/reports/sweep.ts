import type { Spread } from "../../node/sweep/summary.ts";
import type { Swept } from "../../node/sweep/sweep.ts";
import { textOf } from "../../node/tables/inferred-columns.ts";
import { count, table } from "./output.ts";

const SHOWN_COMBINATIONS = 200;

const rounded = (value: number, digits: number): string =>
  Math.abs(value) >= 10 ** digits && Math.abs(value) < 1e15 ? count(value) : String(Number(value.toPrecision(digits)));

function spreadText({ n, mean, sd }: Spread, runs: number): string {
  if (mean === null) return "none";
  return `${rounded(mean, 4)}${sd === null ? "" : ` ± ${rounded(sd, 2)}`}${n < runs ? ` (of ${count(n)})` : ""}`;
}

export function describeSweep(swept: Swept, written: readonly string[]): string[] {
  const { runs, failed, rows, combinations, failures } = swept;
  const [keys, names] = [combinations[0].settings, combinations[0].last].map(Object.keys);
  const heading = [...keys, "runs", ...(failed > 0 ? ["failed"] : []), ...names];
  const lines = combinations
    .slice(0, SHOWN_COMBINATIONS)
    .map((each) => [
      ...Object.values(each.settings).map(textOf),
      count(each.runs),
      ...(failed > 0 ? [count(each.failed)] : []),
      ...Object.values(each.last).map((spread) => spreadText(spread, each.runs - each.failed)),
    ]);
  const unlisted = combinations.length - lines.length;
  return [
    ...(names.length > 0 ? ["Mean ± standard deviation, at each run's last tick:"] : []),
    ...table([heading, ...lines], [...heading.keys()].slice(keys.length)),
    ...(unlisted > 0 ? [`and ${count(unlisted)} more combinations, which --json gives`] : []),
    "",
    ...failures.map(({ seed, settings, error }) => {
      const flags = Object.entries(settings).map(([key, value]) => ` --set ${key}=${textOf(value)}`);
      return `failed  --seed ${seed}${flags.join("")}: ${error}`;
    }),
    ...(failed > failures.length ? [`and ${count(failed - failures.length)} more, in the column "error"`] : []),
    `Wrote ${written.join(" and ")}: ${count(rows)} rows from ${count(runs)} runs${failed > 0 ? `, of which ${count(failed)} failed` : ""}.`,
  ];
}
