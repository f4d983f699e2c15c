import type { Command } from "commander";
import { readInput } from "../../node/files/files.ts";
import { simulationFor } from "../../node/files/recordings.ts";
import { readRecording, type Recording } from "../../replay/format/recording.ts";
import { Replay } from "../../replay/play/replay.ts";
import { summarize, type Summary } from "../../replay/format/summary.ts";
import { verdictOfError } from "../../replay/verify/verify.ts";
import { simulationSource } from "../flags/open-run.ts";
import { withSimOptions, type SimFlags } from "../flags/options.ts";
import { count, EXIT, print, printJson, table, toJson } from "../reports/output.ts";

const ENDINGS = {
  finished: "it was finished",
  limit: "it reached its size limit",
  failure: "the simulation failed",
  repaired: "it was repaired from a file that was cut short or damaged",
};

function clockOf(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(1).padStart(4, "0")}`;
}

function describe(summary: Summary, unplayable: string | undefined): string[] {
  const { status, reason, spans, frames, markers, failure, endCause, embeddedAssets } = summary;
  const sizes = Object.entries(summary.sizes).map(([kind, bytes]) => `${kind} ${count(bytes)}`);
  const rows = [
    ["status", status === "ok" ? "ok (`retick verify` replays it)" : `${status}: ${reason}`],
    ["cannot play", unplayable],
    ["id", summary.id],
    ["description", summary.description && toJson(summary.description)],
    ["created", summary.createdAt],
    ["simulation", `${summary.simulation}, rules version ${summary.rulesVersion}`],
    ["seed", String(summary.seed)],
    ["players", String(summary.players)],
    ["settings", toJson(summary.settings)],
    ...Object.entries(summary.assets).map(([name, digest]) => [
      "asset",
      `${name} ${digest}${embeddedAssets.includes(name) ? " (embedded)" : ""}`,
    ]),
    [
      "ticks",
      `${spans.map(({ from, to }) => `${count(from)} to ${count(to)}`).join(", ")} (${clockOf(frames / summary.tickRate)})`,
    ],
    [
      "holds",
      `keyframes ${count(summary.keyframes)}, checkpoints ${count(summary.checkpoints)}, actions ${count(summary.actions)}`,
    ],
    ["bytes", `${count(summary.bytes)} (${sizes.join(", ")})`],
    [
      "made by",
      `retick ${summary.engineVersion}, format ${summary.formatVersion}, ${summary.backend} backend, ${summary.runtime}`,
    ],
    ["build", summary.build],
    ["ends because", endCause && (summary.done ? "the simulation ended" : ENDINGS[endCause])],
    ["failure", failure?.message],
    ["state hash", summary.stateHash],
    ["result", summary.result === null ? "" : toJson(summary.result)],
    ...markers.map(({ tick, name }) => ["marker", `tick ${count(tick)}: ${toJson(name)}`]),
  ];
  // A file's text must not pass for rows of its own.
  return table(rows.flatMap(([name, text]) => (text ? [[name as string, text.replaceAll("\n", " ")]] : [])));
}

async function whyUnplayable(recording: Recording, flags: SimFlags): Promise<string | undefined> {
  const simulation = await simulationFor(await simulationSource(flags), recording);
  try {
    return void new Replay(simulation, recording, { backend: flags.backend }).session.dispose();
  } catch (error) {
    return verdictOfError(error).reason;
  }
}

async function info(file: string, flags: SimFlags): Promise<void> {
  const bytes = await readInput(file, "The recording");
  let recording: Recording;
  try {
    recording = readRecording(bytes);
  } catch (error) {
    const { status, reason } = verdictOfError(error);
    process.exitCode = EXIT.failed;
    const nothing = { ticks: 0, formatVersion: null, rulesVersion: null };
    return flags.json ? printJson({ file, status, reason, ...nothing }) : print(`${status}  ${file}: ${reason}`);
  }
  const summary = summarize(recording);
  const unplayable = flags.sim === undefined ? undefined : await whyUnplayable(recording, flags);
  if (flags.json) printJson({ file, ...summary, unplayable });
  else print(...describe(summary, unplayable));
  process.exitCode = summary.status === "ok" ? EXIT.ok : EXIT.failed;
}

export function declareInfo(program: Command): void {
  withSimOptions(program.command("info").description("show what a recording says of itself; it needs no simulation"))
    .argument("<file>", "a recording")
    .action(info);
}
