import { FixedStepClock, joinMatch, record, startMatch } from "retick";
import { createRng } from "retick/math";

const FRAME_MS = 1000 / 60;

/** Peers with clocks of their own, on links that delay, reorder, repeat and lose messages. All of it follows a seed. */
export class Net {
  /** By address: the peers that are running. */
  nodes = new Map();
  frame = 0;
  /** Whether the link from one address to another is down. */
  isCut = (_from, _to) => false;
  /** Sees each message that is sent. */
  tap = (_from, _to, _bytes) => {};
  #flying = new Map();

  /** `delay` and `jitter` are in frames. */
  constructor(simulation, shared, { seed = 1, delay = 3, jitter = 0, loss = 0, repeats = 0 } = {}) {
    Object.assign(this, { simulation, shared, link: { delay, jitter, loss, repeats } });
    this.luck = createRng({ algorithm: "pcg64", seed });
  }

  start(address, options) {
    return this.#add(startMatch, address, options);
  }

  join(address, options) {
    return this.#add(joinMatch, address, options);
  }

  /** `speed` is that of its clock, `play(match)` gives each input, and `isRecorded` records each confirmed session. */
  #add(open, address, { speed = 1, play = () => ({}), isRecorded = false, ...own } = {}) {
    const node = { speed, play, clock: new FixedStepClock(), seatChanges: [], syncs: 0 };
    node.match = open(this.simulation, {
      ...this.shared,
      [address < this.shared.players ? "player" : "spectator"]: address,
      token: 2 + this.luck.below(2 ** 30),
      onSeat: (change) => node.seatChanges.push(change),
      onSync(confirmed) {
        node.syncs++;
        if (isRecorded) node.recorder = record(confirmed);
      },
      ...own,
    });
    this.nodes.set(address, node);
    return node;
  }

  crash(address) {
    this.nodes.delete(address);
  }

  run(frames) {
    for (let frame = 0; frame < frames; frame++) this.step();
  }

  /** Gives the frames that it took. */
  until(isReached, most = 2000) {
    for (let frames = 0; frames <= most; frames++, this.step()) if (isReached()) return frames;
    const states = [...this.nodes].map(([at, { match }]) => `${at}: ${match.status} at ${match.confirmed.ticks}`);
    throw new Error(`Still not there after ${most} frames. ${states.join(", ")}`);
  }

  step() {
    for (const { from, to, bytes } of this.#flying.get(this.frame) ?? [])
      this.nodes.get(to)?.match.receive(bytes, from);
    this.#flying.delete(this.frame);
    for (const [from, { match, clock, speed, play }] of this.nodes) {
      for (let ticks = clock.advance(FRAME_MS * speed * match.pace); ticks > 0; ticks--) {
        match.advance(play(match));
        for (const { to, bytes } of match.outgoing()) this.#send(from, to, bytes);
      }
    }
    this.frame++;
  }

  #send(from, to, bytes) {
    const { luck, link } = this;
    this.tap(from, to, bytes);
    if (this.isCut(from, to) || luck.chance(link.loss)) return;
    for (let copies = luck.chance(link.repeats) ? 2 : 1; copies > 0; copies--) {
      const due = this.frame + Math.max(1, link.delay) + luck.below(link.jitter + 1);
      if (!this.#flying.get(due)?.push({ from, to, bytes })) this.#flying.set(due, [{ from, to, bytes }]);
    }
  }
}
