// Many recordings on two builds, grouped by where they part.

import type { BuildsDiff } from "../../diagnose/diff-on-builds.ts";
import type { FieldValue } from "../../ecs/state/state-reader.ts";
import { messageOf } from "../../errors.ts";
import { toJson } from "../../replay/format/json.ts";
import type { Divergence, FieldDifference } from "../../replay/verify/divergence.ts";
import { aboutFile } from "../files/files.ts";
import { asCompleted } from "./as-completed.ts";
import { openModule } from "./open-module.ts";
import { pathOf, resolveSetup, type BatchOptions, type ModulePath } from "./options.ts";
import { Pool } from "./pool.ts";

export interface TriagedFile {
  readonly file: string;
  /** `failed` is a file that could not be compared. */
  readonly status: "ok" | "diverged" | "failed";
  /** Why it failed, or what the new build threw. */
  readonly reason?: string;
  /** The recording's last tick. */
  readonly ticks: number | null;
  /** The first tick that differs. */
  readonly tick: number | null;
  readonly channel: Divergence["channel"] | null;
  readonly system: string | null;
  /** Such as `animal[3]`. Null for a resource's field. */
  readonly entity: string | null;
  /** Such as `Animal.energy`: the first that the system left different. */
  readonly field: string | null;
  readonly oldValue: FieldValue;
  readonly newValue: FieldValue;
  readonly oldResult: unknown;
  readonly newResult: unknown;
}

export interface TriageGroup {
  readonly system: string | null;
  readonly field: string | null;
  readonly count: number;
  /** How many of them end with another result. */
  readonly changedResults: number;
  /** The file that takes the fewest ticks to show it, and that tick. */
  readonly example: string;
  readonly tick: number;
}

export interface Triage {
  readonly status: TriagedFile["status"];
  readonly counts: Readonly<Record<TriagedFile["status"], number>>;
  readonly files: readonly TriagedFile[];
  /** The largest first. */
  readonly groups: readonly TriageGroup[];
  /** The columns that only one build has. */
  readonly unshared: readonly string[];
  readonly notes: readonly string[];
}

const NOTHING_FOUND = {
  ...{ ticks: null, tick: null, channel: null, system: null, entity: null, field: null },
  ...{ oldValue: null, newValue: null, oldResult: null, newResult: null },
};

/** An array's index is left out, and a table's row, so that files which part at different ones fall together. */
function placeOf(path: string): Pick<TriagedFile, "entity" | "field"> {
  const [, entity = null, rest = path] = /^(?!result\[)(\w+\[\d+\])\.(.+)$/.exec(path) ?? [];
  return { entity, field: rest.replace(/\[\d+\]/g, "") };
}

/**
 * A stream's position and a count of spawns or events mostly follow from a change elsewhere. So do the fields of an
 * entity that only one side has, of which the stamp says all that there is to say.
 */
function mostTelling(fields: readonly FieldDifference[]): FieldDifference | undefined {
  const own = fields.filter(({ path }) => !/^(rng|spawned)\.|^(events|commands)\.\w+\.count$/.test(path));
  const replaced = new Set(own.flatMap(({ path }) => /^(\w+\[\d+\])\.stamp$/.exec(path)?.[1] ?? []));
  return own.find(({ path }) => !replaced.has(path.split(".")[0])) ?? own.at(0) ?? fields.at(0);
}

function triaged(file: string, diff: BuildsDiff & { ticks: number }): TriagedFile {
  const { status, ticks, divergence, oldResult, newResult, newError, cause } = diff;
  const common = { file, status, ...NOTHING_FOUND, ticks, oldResult, newResult };
  if (!divergence) return common;
  const { tick, channel, system = null, fields } = divergence;
  const first = mostTelling(fields);
  const found = first && { ...placeOf(first.path), oldValue: first.expected, newValue: first.actual };
  const reason = first ? newError : cause;
  return { ...common, tick, channel, system, ...found, ...(reason !== undefined && { reason }) };
}

/** The files are in their stable order, which breaks ties. */
function groupsOf(files: readonly TriagedFile[]): TriageGroup[] {
  const members = new Map<string, TriagedFile[]>();
  for (const file of files.filter(({ status }) => status === "diverged")) {
    const key = toJson([file.system, file.field]);
    if (!members.has(key)) members.set(key, []);
    members.get(key)?.push(file);
  }
  const groups = Array.from(members.values(), (own) => {
    const [{ system, field, file, tick }] = own.sort(
      (a, b) => Number(a.tick) - Number(b.tick) || Number(a.ticks) - Number(b.ticks),
    );
    const changedResults = own.filter(({ oldResult, newResult }) => toJson(oldResult) !== toJson(newResult)).length;
    return { system, field, count: own.length, changedResults, example: file, tick: Number(tick) };
  });
  return groups.sort((a, b) => b.count - a.count);
}

/** Replays each file on both builds, on all cores. No file makes it throw. */
export async function triage(
  [old, changed]: readonly [ModulePath, ModulePath],
  recordings: readonly string[],
  options: BatchOptions & { onFile(): void },
): Promise<Triage> {
  const setup = resolveSetup(old, options);
  const against = pathOf(changed, "the other build");
  await openModule(setup);
  await aboutFile(String(changed), () => openModule({ ...setup, module: against }));
  const pool = await Pool.open(setup, recordings.length);
  const [files, unshared, notes] = [new Array<TriagedFile>(recordings.length), new Set<string>(), new Set<string>()];
  const work = async (index: number, file = recordings[index]): Promise<void> => {
    try {
      const diff = await pool.run("diffPath", { file, against });
      for (const column of diff.unshared) unshared.add(column);
      for (const note of diff.notes ?? []) notes.add(note);
      files[index] = triaged(file, diff);
    } catch (error) {
      files[index] = { file, status: "failed", reason: messageOf(error), ...NOTHING_FOUND };
    }
  };
  try {
    const finished = asCompleted([...recordings.keys()], pool.width, (index) => work(index), options.signal);
    while (!(await finished.next()).done) options.onFile();
  } finally {
    await pool.close();
  }
  const counts = { ok: 0, diverged: 0, failed: 0 };
  for (const { status } of files) counts[status]++;
  const status = counts.diverged > 0 ? "diverged" : counts.failed > 0 ? "failed" : "ok";
  return { status, counts, files, groups: groupsOf(files), unshared: [...unshared].sort(), notes: [...notes].sort() };
}
