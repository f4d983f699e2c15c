import type { Command } from "commander";
import { RetickError } from "../../errors.ts";
import { readInput } from "../../node/files/files.ts";
import { simulationFor } from "../../node/files/recordings.ts";
import { isSave } from "../../saves/recognise.ts";
import { checkHeader } from "../../replay/verify/claims.ts";
import { summarizeSave } from "../../saves/summary.ts";
import { fileKindOf } from "../../replay/format/chunks.ts";
import { rulesFor } from "../../replay/format/identity.ts";
import { readRecording, type Recording } from "../../replay/format/recording.ts";
import { Replay } from "../../replay/play/replay.ts";
import { summarize } from "../../replay/format/summary.ts";
import { verdictOfError } from "../../replay/verify/verify.ts";
import { simulationSource } from "../flags/open-run.ts";
import { withSimOptions, type SimFlags } from "../flags/options.ts";
import { describeRecording, describeSave } from "../reports/info.ts";
import { EXIT, print, printJson } from "../reports/output.ts";

async function whyUnplayable(recording: Recording, flags: SimFlags): Promise<string | undefined> {
  const simulation = await simulationFor(await simulationSource(flags), recording);
  try {
    checkHeader(rulesFor(simulation, recording.header).definition, recording);
    return void new Replay(simulation, recording, { backend: flags.backend }).session.dispose();
  } catch (error) {
    return verdictOfError(error).reason;
  }
}

function showSave(file: string, bytes: Uint8Array, { json }: SimFlags): void {
  const summary = summarizeSave(bytes);
  if (json) printJson({ file, kind: "save", status: "ok", verified: false, ...summary });
  else print(describeSave(summary));
}

async function info(file: string, flags: SimFlags): Promise<void> {
  const bytes = await readInput(file, "The recording");
  if (fileKindOf(bytes) === "sidecar") throw new RetickError("usage", `${file} is a sidecar. Name its recording.`);
  let recording: Recording;
  try {
    if (isSave(bytes)) return showSave(file, bytes, flags);
    recording = readRecording(bytes);
  } catch (error) {
    const { status, reason } = verdictOfError(error);
    process.exitCode = EXIT.failed;
    const nothing = { ticks: 0, formatVersion: null, rulesVersion: null };
    return flags.json ? printJson({ file, status, reason, ...nothing }) : print(`${status}  ${file}: ${reason}`);
  }
  const summary = summarize(recording);
  const unplayable = flags.sim === undefined ? undefined : await whyUnplayable(recording, flags);
  if (flags.json) printJson({ file, kind: "recording", verified: false, ...summary, unplayable });
  else print(describeRecording(summary, unplayable));
  process.exitCode = summary.status === "ok" ? EXIT.ok : EXIT.failed;
}

export function declareInfo(program: Command): void {
  withSimOptions(
    program.command("info").description("show what a recording or a save says of itself; it needs no simulation"),
  )
    .argument("<file>", "a recording or a save")
    .action(info);
}
