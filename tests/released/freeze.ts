// Stores what this version promises, in a new folder. It never replaces a release.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "retick";
import { arena } from "retick/arena";
import { loadSaveFile } from "retick/node";
import { fields } from "./fields.ts";
import { command, ROOT, surface } from "./surface.ts";

const RECORDINGS = {
  "survival.rtk": ["--players", 2, "--ticks", 14_400, "--keyframes", 7200],
  "rush.rtk": ["--set", "mode=rush", "--compact"],
  "quest.rtk": ["--set", "mode=quest", "--set", "quest=5", "--keyframes", 3000],
  "horde.rtk": ["--set", "mode=horde", "--set", "creatures=501", "--ticks", 600],
};
const SAVES = ["save.rtks", "save.json"];
const [SAVED_AT, RESUMED_TO] = [900, 1500];

const folder = join(ROOT, "tests/fixtures/released", command("--version").trim());
mkdirSync(join(folder, ".."), { recursive: true });
mkdirSync(folder);

function run(name, ...args) {
  const { ticks, stateHash, commandHash, result } = JSON.parse(command(name, "--seed", 2026, ...args, "--json"));
  return { ticks, stateHash, commandHash, result };
}

const each = (names, make) => Object.fromEntries(names.map((name) => [name, make(name, join(folder, name))]));
const golden = {
  recordings: each(Object.keys(RECORDINGS), (name, file) => run("record", ...RECORDINGS[name], "-o", file)),
  saves: each(SAVES, (_, file) => run("run", "--ticks", SAVED_AT, "--log", "--save", file)),
};
const CARAVAN = ["--sim", join(ROOT, "tests/released/caravan.ts"), "--ticks", 400];
golden.caravan = {
  recording: run("record", ...CARAVAN, "--keyframes", 100, "-o", join(folder, "caravan.rtk")),
  saves: each(["caravan.rtks", "caravan.json"], (_, file) => run("run", ...CARAVAN, "--save", file)),
};
// A later bot may play differently, so a loaded save goes on with neutral inputs.
const session = await loadSaveFile(await load(arena), join(folder, SAVES[0]));
while (session.ticks < RESUMED_TO) session.tick();
golden.resumed = { ticks: session.ticks, stateHash: session.stateHash, commandHash: session.commandHash };

writeFileSync(join(folder, "golden.json"), `${JSON.stringify(golden, null, 2)}\n`);
writeFileSync(join(folder, "surface.txt"), `${surface().join("\n")}\n`);
writeFileSync(join(folder, "fields.txt"), `${(await fields(ROOT)).join("\n")}\n`);
console.log(`Froze ${folder}.`);
