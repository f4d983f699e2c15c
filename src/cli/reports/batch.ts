import type { Cause, Tally } from "../../node/batch/tally.ts";
import { count } from "./output.ts";
import { describeVerification } from "./verify.ts";

const SHOWN_CAUSES = 20;

/** The first of a group is shown in full. */
function describeCause({ status, cause, count: total, examples: [first, ...others] }: Cause): string[] {
  if (total === 1) return [...describeVerification(first), ""];
  const unlisted = total - others.length - 1;
  const lines = [
    ...describeVerification(first),
    ...others.map((other) => describeVerification(other)[0]),
    ...(unlisted > 0 ? [`and ${count(unlisted)} more`] : []),
  ];
  return [`${count(total)} ${status}: ${cause}`, ...lines.map((line) => `  ${line}`), ""];
}

function describeTrusting({ count: total, examples }: Tally["trusting"]): string[] {
  if (total === 0) return [];
  return [
    `Of those that are ok, ${count(total)} did not follow from the seed, but from a keyframe taken on trust:`,
    ...examples.map(({ file, provedFromTick }) => `  ${file}, from tick ${count(provedFromTick ?? 0)}`),
    ...(total > examples.length ? [`  and ${count(total - examples.length)} more`] : []),
    "--seed or --finished rejects such files.",
  ];
}

export function describeBatch({ causes, counts, done, trusting }: Tally, report: string | undefined): string[] {
  const unlisted = causes.length - SHOWN_CAUSES;
  const statuses = Object.entries(counts).flatMap(([status, total]) => (total > 0 ? `${count(total)} ${status}` : []));
  return [
    ...causes.slice(0, SHOWN_CAUSES).flatMap(describeCause),
    ...(unlisted > 0 ? [`and ${count(unlisted)} more causes`, ""] : []),
    `${count(done)} recordings: ${statuses.join(", ")}.`,
    ...describeTrusting(trusting),
    ...(report === undefined ? [] : [`Each one's verdict is in ${report}.`]),
  ];
}
