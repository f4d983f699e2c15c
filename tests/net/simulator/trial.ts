import assert from "node:assert/strict";
import { verify } from "retick";
import { createRng } from "retick/math";
import { Net } from "./net.ts";

const LENGTH = 400;
const TIMEOUT = 60;
/** Faults begin in the first frames, and are all over by twice as many. */
const STORM_FRAMES = 300;
/** Lockstep on the slowest link takes some 20 frames a tick. */
const MOST_FRAMES = 15_000;
const FINAL = ["done", "left", "desynced"];

/** One match, with its players, links and faults all drawn from the seed. */
class Trial {
  faults = { partitions: 0, crashes: 0, restarts: 0, leaves: 0, lateJoins: 0, spectators: 0 };
  #events = [];
  #cuts = new Set();

  constructor(simulation, seed) {
    const luck = (this.luck = createRng({ algorithm: "pcg64", seed: seed + 1_000_000 }));
    const players = (this.players = 2 + luck.below(7));
    const seats = Array.from({ length: players }, (_, seat) => seat);
    const first = luck.below(players);
    const seated = seats.filter((seat) => seat === first || luck.chance(0.85));
    const settings = { length: LENGTH, ballast: this.pick([1, 1, 1, 1500]) };
    const link = { seed, delay: 1 + luck.below(6), jitter: luck.below(6), loss: this.pick([0, 0.02, 0.1, 0.3]) };
    const shared = { seed, players, settings, timeout: TIMEOUT, hashInterval: this.pick([1, 5, 30]) };
    this.net = new Net(simulation, shared, { ...link, repeats: this.pick([0, 0.1]) });
    this.net.isCut = (from, to) => [...this.#cuts].some((cut) => cut(from, to));
    for (const seat of seats) {
      if (seated.includes(seat)) this.net.start(seat, { seated, ...this.#options(seat) });
      else this.#at(luck.below(STORM_FRAMES), "lateJoins", () => this.#join(seat));
    }
    for (let left = luck.below(3); left > 0; left--) {
      this.#at(luck.below(STORM_FRAMES), "spectators", () => this.#join(players + left));
    }
    for (let left = 1 + luck.below(4); left > 0; left--) this.#planFault(luck.below(STORM_FRAMES), luck.below(players));
  }

  pick(choices) {
    return choices[this.luck.below(choices.length)];
  }

  #at(frame, kind, happen) {
    this.#events.push({ frame, kind, happen });
  }

  #options(address) {
    const { luck } = this;
    let input = {};
    const play = (match) => {
      if (luck.chance(0.2)) input = { x: luck.below(3) - 1, y: luck.below(200) - 100, fire: luck.chance(0.2) };
      if (address >= this.players || match.status !== "playing") return input;
      if (luck.chance(0.02)) match.submit({ type: "stir", payload: { first: luck.below(1000), last: luck.below(3) } });
      if (luck.chance(0.002)) match.inputDelay = luck.below(5);
      return input;
    };
    const speed = 0.97 + luck.below(7) / 100;
    return { play, speed, isRecorded: true, inputDelay: 1 + luck.below(4), window: luck.chance(0.05) ? 0 : 8 };
  }

  #join(address) {
    this.net.join(address, this.#options(address));
  }

  #planFault(frame, seat) {
    const { luck, net } = this;
    const end = frame + 1 + luck.below(STORM_FRAMES);
    const kind = this.pick(["partitions", "partitions", "crashes", "crashes", "leaves"]);
    if (kind === "leaves") return this.#at(frame, kind, () => net.nodes.get(seat)?.match.leave());
    if (kind === "crashes") {
      this.#at(frame, kind, () => net.crash(seat));
      if (luck.chance(0.6)) this.#at(end, "restarts", () => net.nodes.has(seat) || this.#join(seat));
      return;
    }
    const [sides, other] = [luck.below(2 ** 11), luck.below(this.players)];
    const cut = this.pick([
      (from, to) => ((sides >> from) & 1) !== ((sides >> to) & 1),
      (from, to) => from === seat || to === seat,
      (from, to) => (from === seat && to === other) || (from === other && to === seat),
      (from) => from === seat,
      (_, to) => to === seat,
    ]);
    this.#at(frame, kind, () => this.#cuts.add(cut));
    this.#at(end, undefined, () => this.#cuts.delete(cut));
  }

  /** Once the links are whole again, a server could tell the peers that are cut off who has really crashed. */
  #dropCrashed() {
    const { nodes } = this.net;
    for (const { match } of nodes.values()) {
      if (match.status !== "cutOff") continue;
      for (const seat of match.missing)
        if (!nodes.has(seat) || nodes.get(seat).match.status === "left") match.drop(seat);
    }
  }

  run() {
    const { net } = this;
    for (let cutOffFor = 0; ; net.step()) {
      for (const { kind, happen } of this.#events.filter(({ frame }) => frame === net.frame)) {
        if (kind) this.faults[kind]++;
        happen();
      }
      const waiting = [...net.nodes.values()].map(({ match }) => match).filter(({ status }) => !FINAL.includes(status));
      const isCalm = this.#events.every(({ frame }) => frame <= net.frame);
      if (isCalm && waiting.length === 0) return;
      const has = (wanted) => waiting.some(({ status }) => status === wanted);
      cutOffFor = isCalm && has("cutOff") && !has("playing") ? cutOffFor + 1 : 0;
      if (cutOffFor === 2 * TIMEOUT) this.#dropCrashed();
      if (cutOffFor > 4 * TIMEOUT) {
        // Only those who never got a seat back may be left waiting, and only if there is nobody to give them one.
        const hasPlayer = [...net.nodes.values()].some(({ match }) => match.status === "done" || match.missing.length);
        return assert(!hasPlayer, "Peers are cut off from a match that still has players.");
      }
      assert(net.frame < MOST_FRAMES, `The match hangs: ${waiting.map((at) => `${at.address} is ${at.status}`)}.`);
    }
  }
}

/** Throws if a peer hangs, desyncs, ends on another hash or has a recording that does not verify. */
export async function runTrial(simulation, seed) {
  const trial = new Trial(simulation, seed);
  trial.run();
  const nodes = [...trial.net.nodes.values()];
  assert(!nodes.some(({ match }) => match.status === "desynced"), "A peer desynced.");
  const finished = nodes.filter(({ match }) => match.status === "done");
  const hashes = new Set(finished.map(({ match: { confirmed } }) => confirmed.stateHash + confirmed.commandHash));
  assert(hashes.size <= 1, "Peers finished on different hashes.");
  for (const { match, recorder } of finished) {
    const { status, stateHash } = verify(simulation, await recorder.finish());
    assert.deepEqual({ status, stateHash }, { status: "ok", stateHash: match.confirmed.stateHash });
  }
  const { arrivals = 0, departures = 0 } = finished[0]?.match.confirmed.world.Tally ?? {};
  const resyncs = nodes.filter(({ syncs }) => syncs > 1).length;
  const outcome = { finishedPeers: finished.length, abandoned: Number(finished.length === 0) };
  return { ...trial.faults, arrivals, departures, resyncs, ...outcome };
}
