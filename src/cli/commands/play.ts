import type { Command } from "commander";
import { openPage, withPageOptions, type PageFlags } from "../flags/open-page.ts";
import { openSimulation } from "../flags/open-run.ts";

async function play(flags: PageFlags): Promise<void> {
  // A missing asset or kernel is better told here than on the page.
  await openSimulation(flags);
  await openPage([], flags);
}

export function declarePlay(program: Command): void {
  withPageOptions(program.command("play").description("play in the browser; every game is recorded")).action(play);
}
