import { shellWord } from "../../node/batch/explain.ts";
import type { Triage, TriagedFile, TriageGroup } from "../../node/batch/triage.ts";
import { count, fieldText, toJson } from "./output.ts";

const SHOWN_GROUPS = 20;
const SHOWN_FAILURES = 5;

function describeGroup(group: TriageGroup, files: readonly TriagedFile[]): string[] {
  const { system, field, changedResults, example, tick } = group;
  const { entity, oldValue, newValue, oldResult, newResult, reason } = files.find(
    ({ file }) => file === example,
  ) as TriagedFile;
  const where = [...(system === null ? [] : [`in \`${system}\``]), ...(field === null ? [] : [`at \`${field}\``])];
  const outcome = (oldResult ?? newResult) === null ? "" : ` The result changes in ${count(changedResults)}.`;
  const values = `: ${entity === null ? "" : `${entity}.`}${field} was ${fieldText(oldValue)}, and is ${fieldText(newValue)}`;
  return [
    `${count(group.count)} of ${count(files.length)} part ${where.join(", ") || "on what they are given"}.${outcome}`,
    `  Soonest in ${example}, at tick ${count(tick)}${field === null ? "" : values}.`,
    ...(reason === undefined ? [] : [`  ${reason}`]),
    ...(toJson(oldResult) === toJson(newResult) || newResult === null
      ? []
      : [`  Its result was ${toJson(oldResult)}, and is ${toJson(newResult)}.`]),
  ];
}

/** `builds` are the flags that name them. */
export function describeTriage({ counts, files, groups, notes }: Triage, builds: string): string[] {
  const failures = files.filter(({ status }) => status === "failed");
  const totals = [
    `${count(counts.ok)} agree on every tick`,
    `${count(counts.diverged)} part`,
    ...(failures.length > 0 ? [`${count(failures.length)} could not be compared`] : []),
  ];
  return [
    ...groups.slice(0, SHOWN_GROUPS).flatMap((group) => describeGroup(group, files)),
    ...(groups.length > SHOWN_GROUPS
      ? [`and ${count(groups.length - SHOWN_GROUPS)} more groups, which --json gives`]
      : []),
    ...failures.slice(0, SHOWN_FAILURES).map(({ file, reason }) => `failed  ${file}: ${reason}`),
    ...(failures.length > SHOWN_FAILURES ? [`and ${count(failures.length - SHOWN_FAILURES)} more failed`] : []),
    ...notes.map((note) => `Note: ${note}`),
    `${count(files.length)} recordings: ${totals.join(", ")}.`,
    ...(groups.length > 0 ? [`For every field of one: retick diff ${shellWord(groups[0].example)} ${builds}`] : []),
  ];
}
