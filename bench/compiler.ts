// Holds the compiler against its targets: [--release DIR] [--only GROUP,…] [--brief] [--json]
// A missed target is reported. Only a wrong result, such as unequal hashes, fails the run.

import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { print, printJson, warn } from "../dist/cli/reports/output.js";
import { GROUPS, workloadRows, WORKLOADS, type LeftOut } from "./compiler/rows.ts";
import { tableOf, type Target } from "./target.ts";

const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
const { values: flags } = parseArgs({ options: { release: text, only: text, brief: flag, json: flag } });
const choices = [...Object.keys(GROUPS), ...WORKLOADS];
const chosen = flags.only?.split(",") ?? Object.keys(GROUPS);
const release = flags.release && resolve(flags.release);

function refuse(message: string): never {
  warn(message);
  process.exit(2);
}

if (chosen.some((name) => !choices.includes(name))) refuse(`--only takes some of: ${choices.join(",")}`);
if (release && !existsSync(join(release, "dist/cli/main.js")))
  refuse(`${release} is no built checkout. Run \`npm ci\` there.`);

const conditions = { brief: Boolean(flags.brief), release, folder: mkdtempSync(join(tmpdir(), "retick-bench-")) };
const rows: (Target | LeftOut)[] = [];
try {
  for (const name of chosen) {
    warn(`Measuring ${name}…`);
    rows.push(...(name in GROUPS ? GROUPS[name](conditions) : workloadRows([name], conditions)));
  }
} finally {
  rmSync(conditions.folder, { recursive: true, force: true });
}
const targets = rows.filter((row) => "met" in row);
const leftOut = rows.filter((row) => "needs" in row);

if (flags.json) printJson({ brief: conditions.brief, targets, leftOut });
else {
  print(
    ...(flags.brief ? ["A brief run, on small worlds: it checks results, and its times mean nothing.", ""] : []),
    ...tableOf(targets),
    ...(leftOut.length > 0 ? [""] : []),
    ...leftOut.map(({ what, needs }) => `Left out: ${what}. It needs ${needs}.`),
  );
}
