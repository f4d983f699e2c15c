import type { Command } from "commander";
import { aboutFile } from "../../node/files/files.ts";
import { readRecordingFile, simulationFor } from "../../node/files/recordings.ts";
import { rulesFor } from "../../replay/format/identity.ts";
import { openPage, withPageOptions, type PageFlags } from "../flags/open-page.ts";
import { simulationSource } from "../flags/open-run.ts";
import { AGAINST_OPTION } from "./diff-builds.ts";

async function view(file: string | undefined, other: string | undefined, flags: PageFlags): Promise<void> {
  // A wrong asset or a missing kernel is better told here than on the page.
  const source = await simulationSource(flags);
  const against = flags.against === undefined ? source : await simulationSource({ ...flags, sim: flags.against });
  const files = [file, other].flatMap((given) => given ?? []);
  // Nobody is at the page to see that a published one cannot play.
  for (const [side, published] of flags.out === undefined ? [] : files.entries()) {
    const recording = await readRecordingFile(published);
    const build = side === 0 ? source : against;
    await aboutFile(published, async () => rulesFor(await simulationFor(build, recording), recording.header));
  }
  await openPage(files, flags);
}

export function declareView(program: Command): void {
  withPageOptions(program.command("view").description("watch and debug a recording in the browser, or compare two"))
    .argument("[file]", "a recording (default: drop one on the page)")
    .argument("[other]", "a second, to find where the two part ways")
    .option(...AGAINST_OPTION)
    .action(view);
}
