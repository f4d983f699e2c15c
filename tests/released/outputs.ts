// Runs a built copy of the engine, and gathers a sample of each document and table that a script might read.

import { spawn, spawnSync } from "node:child_process";
import { copyFileSync, cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "csv-parse/sync";
import { parquetMetadata } from "hyparquet";
import { ferry } from "../fixtures/ferry.js";

/** Each variant of the ferry, by its meddling system. */
const VARIANTS = {
  "sound.js": "() => {}",
  "drifting.js":
    "({ tick, query, Boat, rng }) => { if (tick === 15) for (const id of query([Boat])) Boat.x[id] = rng.wind.float(); }",
  "throwing.js": "({ tick }) => { if (tick === 15) throw new Error('Sunk.'); }",
  "random.js": "({ Dock }) => { Dock.tide = Math.random(); }",
  "counting.js": "({ Dock }) => { Dock.tide = ++calls; }",
};

/** A name, the exit status, and the call. Later calls read the files of earlier ones. The names are promises too. */
const CALLS = [
  ["run, arena", 0, "run --ticks 10"],
  ["run", 0, "run --sim sound.js --ticks 15 --log --log-events --save save.json"],
  ["record", 0, "record --sim sound.js --set boats=60 --check-every 5 --keyframes 10 --description trip -o a.rtk"],
  ["record, drifting", 0, "record --sim drifting.js --set boats=60 --check-every 5 --keyframes 10 -o b.rtk"],
  ["record --count", 0, "record --sim sound.js --count 1 --jobs 1 -o runs"],
  ["record --count, failed", 1, "record --sim throwing.js --count 1 --jobs 1 -o sunk"],
  ["verify", 1, "verify --sim sound.js a.rtk b.rtk junk.rtk --trace-rng --jobs 1 --report report.jsonl"],
  ["verify --report", 1, "verify --sim sound.js a.rtk b.rtk --jobs 1 --report report.csv"],
  ["verify, failed", 1, "verify --sim throwing.js a.rtk"],
  ["info", 0, "info --sim sound.js a.rtk"],
  ["info, corrupt", 1, "info junk.rtk"],
  ["inspect", 0, "inspect --sim sound.js a.rtk --tick 12 --fields boat[0] --fields Dock"],
  ["history", 0, "history --sim sound.js a.rtk Dock.coins"],
  ["clip", 0, "clip --sim sound.js a.rtk --from 5 --to 15 -o clip.rtk"],
  ["repair", 0, "repair --sim sound.js a.rtk -o whole.rtk"],
  ["export ticks", 0, "export --sim sound.js a.rtk --fields boat[0] --fields Dock -o ticks.jsonl"],
  ["export actions", 0, "export --sim sound.js a.rtk --table actions -o actions.jsonl"],
  ["export events", 0, "export --sim sound.js a.rtk --table events -o events.jsonl"],
  ["export commands", 0, "export --sim sound.js a.rtk --table commands -o commands.csv"],
  ["export entities", 0, "export --sim sound.js a.rtk --table entities --fields Boat -o entities.parquet"],
  ["diff", 1, "diff --sim sound.js a.rtk b.rtk"],
  ["diff, two desyncs", 1, "diff --sim sound.js desync-0.json desync-1.json"],
  ["diff, desync", 1, "diff --sim sound.js desync-1.json"],
  ["diff --against", 1, "diff --sim sound.js --against drifting.js --set boats=60"],
  ["diff --capture", 1, "diff --sim sound.js --capture capture.jsonl"],
  ["diff FOLDER", 1, "diff runs --sim sound.js --against drifting.js --jobs 1"],
  ["sweep", 0, "sweep --sim sound.js --vary boats=2,3 --seeds 2 --ticks 10 --jobs 1 -o sweep.csv"],
  ["export --tidy", 0, "export --sim sound.js a.rtk --fields Dock --tidy -o tidy.jsonl"],
  ["parity", 0, "parity --ticks 10"],
  ["parity --math", 0, "parity --math"],
  ["check, random", 1, "check --sim random.js"],
  ["check, closure", 1, "check --sim counting.js"],
  ["bench", 0, "bench --sizes 50 --brief --recording --rollback"],
  ["bench --compare", 0, "bench --sizes 50 --brief --compare bench.out --threshold 1e9"],
  ["demo", 0, "demo --ticks 10 --backend wasm"],
  ["view --out", 0, "view --sim sound.js a.rtk -o site"],
  ["init", 0, "init project --engine 0.1.0"],
  ["build", 0, "build --sim boids/simulation.ts"],
];

const FILES = [
  ...["save.json", "desync-1.json", "report.jsonl", "report.csv", "sweep.csv", "tidy.jsonl"],
  ...["ticks.jsonl", "actions.jsonl", "events.jsonl", "commands.csv", "entities.parquet"],
];

/** Player 1's machine submits an action that no other hears of. */
async function desyncReports(engine) {
  const simulation = await engine.load(ferry(engine));
  const peers = [0, 1].map((player) => engine.startPeer(simulation, { players: 2, player }));
  const pay = (coins) => ({ type: "pay", payload: { coins } });
  const state = { create: () => 0, save: () => Uint8Array.of(0), load: () => 0 };
  const afterTick = ({ tick }) => tick === 10 && peers[1].confirmed.submit(pay(1));
  peers[1].confirmed.listen({ name: "fault", state, afterTick });
  for (const coins of [1, 9]) peers[0].submit(pay(coins));
  for (let step = 0; step < 30; step++) {
    for (const peer of peers) {
      peer.advance({ row: 1 });
      peers[1 - peer.player].receive(peer.messageFor(1 - peer.player));
    }
  }
  return peers.map(({ desync }) => desync.report());
}

/** What a command that goes on serving prints first. */
async function firstDocument(args, cwd) {
  const server = spawn(process.execPath, args, { cwd, stdio: ["ignore", "pipe", "ignore"] });
  const closed = new Promise((resolve) => server.on("close", resolve));
  let text = "";
  for await (const chunk of server.stdout) if ((text += chunk).trimEnd().endsWith("}")) break;
  server.kill();
  await closed;
  return JSON.parse(text);
}

/** A table is a list of rows. Parquet's has one, with each column's own type as a symbol. */
function readSample(file) {
  const bytes = readFileSync(file);
  if (file.endsWith(".json")) return JSON.parse(bytes);
  if (file.endsWith(".csv")) return parse(bytes, { columns: true, bom: true });
  if (file.endsWith(".jsonl")) return JSON.parse(`[${String(bytes).trim().replaceAll("\n", ",")}]`);
  const [, ...columns] = parquetMetadata(new Uint8Array(bytes).buffer).schema;
  return [Object.fromEntries(columns.map(({ name, type }) => [name, Symbol(type)]))];
}

/** Parsed samples by name. `root` is the package's folder. */
export async function sampleOutputs(root) {
  const cwd = mkdtempSync(join(tmpdir(), "retick-"));
  const write = (name, text) => writeFileSync(join(cwd, name), text);
  const main = join(root, "dist/cli/main.js");
  try {
    write("package.json", '{ "type": "module" }');
    write("junk.rtk", "junk");
    write("capture.jsonl", '{ "tick": 3, "fields": { "Dock.tide": 0.5 } }\n');
    copyFileSync(new URL("../fixtures/ferry.js", import.meta.url), join(cwd, "ferry.js"));
    cpSync(join(root, "examples/boids"), join(cwd, "boids"), { recursive: true });
    const head = 'import { defineSimulation, t } from "retick";\nimport { ferry } from "./ferry.js";\nlet calls = 0;\n';
    for (const [name, meddle] of Object.entries(VARIANTS))
      write(name, `${head}export default ferry({ defineSimulation, t }, ${meddle});\n`);
    const reports = await desyncReports(await import(pathToFileURL(join(root, "dist/index.js")).href));
    reports.forEach((report, player) => write(`desync-${player}.json`, report));

    const samples = {};
    for (const [name, expected, call] of CALLS) {
      const args = [main, ...call.split(" "), "--json"];
      const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, encoding: "utf8" });
      if (status !== expected) throw new Error(`retick ${call} exited with ${status}, not ${expected}.\n${stderr}`);
      write(`${name}.out`, stdout);
      samples[`$ ${name}`] = JSON.parse(stdout);
    }
    samples["$ play"] = await firstDocument([main, "play", "--no-open", "--json"], cwd);
    for (const name of FILES) samples[name] = readSample(join(cwd, name));
    return samples;
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
