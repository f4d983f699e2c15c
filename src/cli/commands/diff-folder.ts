import { shellWord } from "../../node/batch/explain.ts";
import { triage } from "../../node/batch/triage.ts";
import { findRecordings } from "../../node/files/recordings.ts";
import { moduleOf, poolOptionsOf, type PoolFlags } from "../flags/batch.ts";
import { interruptibly } from "../interruption.ts";
import { EXIT, print, printJson } from "../reports/output.ts";
import { describeTriage } from "../reports/triage.ts";

/** Replays many recordings on two builds. Gives the exit status. */
export async function diffFolder(paths: string[], flags: PoolFlags, against: string): Promise<number> {
  const [recordings, options] = [await findRecordings(paths), await poolOptionsOf(flags)];
  const builds = `${flags.sim === undefined ? "" : `--sim ${shellWord(flags.sim)} `}--against ${shellWord(against)}`;
  await interruptibly(recordings.length, async (signal, progress) => {
    const onFile = (): void => void progress.done++;
    const found = await triage([moduleOf(flags), against], recordings, { ...options, signal, onFile });
    progress.stop();
    if (flags.json) printJson(found);
    else print(...describeTriage(found, builds));
    process.exitCode = found.status === "ok" ? EXIT.ok : EXIT.failed;
  });
  return Number(process.exitCode);
}
