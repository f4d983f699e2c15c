#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { messageOf, RetickError } from "../errors.ts";
import { divertConsole } from "../node/divert-console.ts";
import { SystemError } from "../sim/errors.ts";
import { VERSION } from "../version.ts";
import { declareBench } from "./commands/bench.ts";
import { declareBuild } from "./commands/build.ts";
import { declareDemo } from "./commands/demo.ts";
import { declareCheck } from "./commands/check.ts";
import { declareDiff } from "./commands/diff.ts";
import { declareClip } from "./commands/clip.ts";
import { declareExport } from "./commands/export.ts";
import { declareHistory } from "./commands/history.ts";
import { declareInfo } from "./commands/info.ts";
import { declareInit } from "./commands/init.ts";
import { declareInspect } from "./commands/inspect.ts";
import { declareRepair } from "./commands/repair.ts";
import { declareParity } from "./commands/parity.ts";
import { declarePlay } from "./commands/play.ts";
import { declareRecord } from "./commands/record.ts";
import { declareRun } from "./commands/run.ts";
import { declareSweep } from "./commands/sweep.ts";
import { declareVerify } from "./commands/verify.ts";
import { declareWorker } from "./commands/worker.ts";
import { declareWorlds } from "./commands/worlds.ts";
import { declareView } from "./commands/view.ts";
import { EXIT, plain, printJson, warn } from "./reports/output.ts";

const program = new Command("retick")
  .description("Run, record, replay and verify deterministic simulations.")
  .version(VERSION)
  .showHelpAfterError("Add --help to see what it takes.")
  .configureOutput({ outputError: (text, write) => write(plain(text)) })
  .exitOverride();
for (const declare of [
  declareDemo,
  declareRun,
  declareRecord,
  declareVerify,
  declareSweep,
  declareWorker,
  declareWorlds,
  declareInfo,
  declareInspect,
  declareHistory,
  declareClip,
  declareRepair,
  declareExport,
  declareDiff,
  declareParity,
  declareCheck,
  declarePlay,
  declareView,
  declareBench,
  declareInit,
  declareBuild,
])
  declare(program);

// A reader such as `head` may stop listening. The command still runs to its end, since its status is its verdict.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => error.code === "EPIPE" || process.exit(EXIT.wrongCall));
}

// What a simulation logs must not end up inside the JSON document.
const wantsJson = process.argv.includes("--json");
if (wantsJson) divertConsole(process.stderr);

try {
  await program.parseAsync();
} catch (error) {
  const isCommander = error instanceof CommanderError;
  const code = isCommander ? "usage" : error instanceof RetickError ? error.code : "system";
  const isFine = isCommander && error.exitCode === 0;
  if (!isCommander) warn(`retick: ${messageOf(error)}`);
  if (error instanceof SystemError && error.place) warn(`It threw at ${error.place}.`);
  if (!isFine && wantsJson) printJson({ error: { code, message: plain(messageOf(error)) } });
  process.exitCode = isFine
    ? EXIT.ok
    : ["system", "nan", "action", "thread", "diverged"].includes(code)
      ? EXIT.failed
      : EXIT.wrongCall;
}
