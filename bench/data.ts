// Holds pages, relations and watches against their targets: [--brief] [--json]
// A missed target is reported. Only a wrong result fails the run.

import { hash } from "node:crypto";
import { parseArgs } from "node:util";
import { saveAsJson, startPeer, type Session, type Simulation, type StartOptions } from "retick";
import { timeTogether, type Subject } from "../dist/bench/timing.js";
import { print, printJson } from "../dist/cli/reports/output.js";
import { library as bitecs } from "./data/bitecs.ts";
import { library as koota } from "./data/koota.ts";
import { compiled, library as retick } from "./data/retick.ts";
import { WATCHED, type Library, type Work } from "./data/work.ts";
import { atLeast, atMost, ratio, tableOf, type Target } from "./target.ts";

const { values: flags } = parseArgs({ options: { brief: { type: "boolean" }, json: { type: "boolean" } } });
/** Frames that a message is under way, which is more than the input delay. */
const LATENCY = 6;
/** Frames in a sample, so that each has rollbacks in it. */
const FRAMES = 10;

function medians(subjects: readonly Subject[], samples: number): number[] {
  if (!flags.brief) timeTogether(subjects, samples / 2);
  return timeTogether(subjects, flags.brief ? 5 : samples).map(({ medianMs }) => medianMs);
}

function requireEqual(what: string, values: readonly unknown[]): void {
  if (new Set(values).size > 1) throw new Error(`The runs of ${what} ended apart: ${values.join(", ")}.`);
}

function twoPeers(simulation: Simulation, settings: object): Subject & { session: Session } {
  const peers = [0, 1].map((player) => startPeer(simulation, { players: 2, player, settings: settings as never }));
  const flying: ReturnType<(typeof peers)[0]["messageFor"]>[][] = [];
  let frame = 0;
  return {
    session: peers[0].session,
    run(): void {
      for (const end = frame + FRAMES; frame < end; frame++) {
        for (const peer of peers) peer.advance({ turn: (Math.floor(frame / 5 + peer.player / 2) % 3) - 1 });
        flying.push(peers.map((peer) => peer.messageFor(1 - peer.player)));
        if (flying.length > LATENCY) flying.shift()?.forEach((message, from) => peers[1 - from].receive(message));
      }
    },
  };
}

async function rollback(): Promise<Target[]> {
  const [plain, cluttered] = [await compiled("march.ts"), await compiled("cluttered.ts")];
  const pairs = [twoPeers(plain, {}), twoPeers(plain, { mapBytes: 2 ** 21 }), twoPeers(cluttered, {})];
  const [bare, mapped, unused] = medians(pairs, 400).map((ms) => ms / FRAMES / 2);
  requireEqual(
    "the peers",
    pairs.map(({ session }) => JSON.stringify([session.ticks, session.result])),
  );
  return [
    atMost("a peer's tick with an idle 2 MB map / without", 1.5, ratio(mapped, bare)),
    atMost("with 60 unused optional components / without", 1.2, ratio(unused, bare)),
  ];
}

const digestOfState = (session: Session): string =>
  hash("sha256", JSON.stringify(JSON.parse(saveAsJson(session)).state));

async function pages(): Promise<Target[]> {
  const start = { settings: flags.brief ? { count: 20_000 } : {} } as StartOptions;
  const sessions = [(await compiled("still.ts")).start(start), (await compiled("still-paged.ts")).start(start)];
  const operations: Record<string, (session: Session) => () => unknown> = {
    hash: (session) => () => session.stateHash,
    snapshot(session) {
      let last = session.snapshot();
      return () => (last = session.snapshot(last));
    },
    restore(session) {
      const kept = session.snapshot();
      return () => session.restore(kept);
    },
  };
  const rows = Object.entries(operations).map(([name, bind]) => {
    const [whole, paged] = medians(
      sessions.map((session) => ({ prepare: () => session.tick(), run: bind(session) })),
      100,
    );
    return atLeast(`unpaged / paged, ${name}`, 20, ratio(whole, paged));
  });
  requireEqual("the paged world and the unpaged one", sessions.map(digestOfState));
  return rows;
}

async function against(what: string, start: (library: Library) => Work | Promise<Work>): Promise<Target[]> {
  const all = [await start(retick), await start(bitecs), await start(koota)];
  const [own, ...others] = medians(
    all.map(({ step }) => ({ run: step })),
    100,
  );
  requireEqual(
    what,
    all.map(({ sum }) => sum()),
  );
  return ["bitECS", "koota"].map((name, at) => atLeast(`${name} / retick, ${what}`, 1, ratio(others[at], own)));
}

const targets = [
  ...(await rollback()),
  ...(await pages()),
  ...(await against("relations", (library) => library.relations())),
  ...(await against("1% changed", (library) => library.changes(WATCHED / 100))),
  ...(await against("half changed", (library) => library.changes(WATCHED / 2))),
];
if (flags.json) printJson({ brief: Boolean(flags.brief), targets });
else
  print(
    ...(flags.brief ? ["A brief run: it checks results, and its times mean nothing.", ""] : []),
    ...tableOf(targets),
  );
