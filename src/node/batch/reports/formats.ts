import { extname } from "node:path";
import { RetickError } from "../../../errors.ts";
import type { FileVerification } from "../../files/recordings.ts";
import { isObject, toJson } from "../../../replay/format/json.ts";
import { hashCell } from "../../tables/table-writers.ts";
import { tidyFormat } from "./tidy.ts";

/** `verdicts` may be called more than once, so that no format has to hold them all. */
export type ReportFormat = (verdicts: () => Iterable<FileVerification>) => AsyncGenerator<string>;

export const jsonLine = (verdict: FileVerification): string => `${toJson(verdict)}\n`;

export const jsonLines: ReportFormat = async function* (verdicts) {
  for (const verdict of verdicts()) yield jsonLine(verdict);
};

const MAX_RESULT_COLUMNS = 100;

/** The members of the results, or nothing if the results do not make columns. */
function resultMembers(verdicts: Iterable<FileVerification>): string[] {
  const names = new Set<string>();
  for (const { result } of verdicts) {
    if (result === null) continue;
    if (!isObject(result)) return [];
    for (const name of Object.keys(result)) names.add(name);
    if (names.size > MAX_RESULT_COLUMNS) return [];
  }
  return [...names];
}

const csv: ReportFormat = async function* (verdicts) {
  const { stringify } = await import("csv-stringify/sync");
  const options = { escape_formulas: true, cast: { boolean: String, object: (cell: object) => toJson(cell) } };
  const members = resultMembers(verdicts());
  const results = members.length > 0 ? members.map((name) => `result.${name}`) : ["result"];
  const own = ["file", "status", "reason", "ticks", "provedFromTick", "stateHash", "divergedAtTick", "channel"];
  let hasDiverged = false;
  for (const { status } of verdicts()) hasDiverged ||= status === "diverged";
  yield stringify(
    [[...own, ...results, ...(hasDiverged ? ["recordedResult", "replayedResult", "explain"] : [])]],
    options,
  );
  for (const verdict of verdicts()) {
    const { file, status, reason, ticks, provedFromTick, stateHash, divergence, result } = verdict;
    const hash = stateHash && hashCell("csv", stateHash);
    const lead = hasDiverged ? [verdict.results?.recorded, verdict.results?.replayed, verdict.explain] : [];
    const cells = members.length > 0 ? members.map((name) => (isObject(result) ? result[name] : null)) : [result];
    const row = [file, status, reason, ticks, provedFromTick, hash, divergence?.tick, divergence?.channel];
    yield stringify([[...row, ...cells, ...lead]], options);
  }
};

/** XML has no way to write most control characters, or half a surrogate pair. */
export const xml = (text: string): string =>
  text
    .replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD")
    .replace(/[<>&"\t\n\r]/g, (c) => `&#${c.charCodeAt(0)};`);

const junit: ReportFormat = async function* (verdicts) {
  const totals = { tests: 0, failures: 0, errors: 0 };
  for (const { status } of verdicts()) {
    totals.tests++;
    if (status !== "ok") totals[status === "failed" ? "errors" : "failures"]++;
  }
  const counts = `name="retick verify" tests="${totals.tests}" failures="${totals.failures}" errors="${totals.errors}"`;
  yield `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites ${counts}>\n  <testsuite ${counts}>\n`;
  for (const verdict of verdicts()) {
    const { file, status, reason = "" } = verdict;
    yield `    <testcase classname="recordings" name="${xml(file)}">\n`;
    const element = status === "failed" ? "error" : "failure";
    if (status !== "ok") yield `      <${element} type="${status}" message="${xml(reason)}"/>\n`;
    yield `      <system-out>${xml(toJson(verdict)).replaceAll("&#34;", '"')}</system-out>\n    </testcase>\n`;
  }
  yield "  </testsuite>\n</testsuites>\n";
};

const FORMATS: Readonly<Record<string, ReportFormat>> = {
  ".jsonl": jsonLines,
  ".ndjson": jsonLines,
  ".csv": csv,
  ".xml": junit,
};

export function formatOf(file: string, tidy = false): ReportFormat {
  const format = FORMATS[extname(file).toLowerCase()];
  if (tidy && format === junit) throw new RetickError("usage", "--tidy makes a table: name a .csv or .jsonl report.");
  if (format) return tidy ? tidyFormat(format === csv ? "csv" : "jsonl") : format;
  throw new RetickError("usage", `The report ${file} has no known format. End its name in .jsonl, .csv or .xml.`);
}
