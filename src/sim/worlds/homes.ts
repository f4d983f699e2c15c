// Where each world of a set lives: packed on the shelf, or in a session of its own. A world moves out when its session
// is asked for, when it outgrows the shelf, and when its code throws there, which its own session then does again.

import { RetickError } from "../../errors.ts";
import type { Session } from "../session.ts";
import type { Simulation } from "../simulation.ts";
import { checkSeedValue, type Seed, type StartOptions } from "../start-options.ts";
import { Shelf, type ShelfNeeds, type Visit } from "./shelf.ts";

/** V8 reserves 10 GiB of address space for each memory, so an x86-64 process has room for about 13,000 in all. */
const MOST_OWN = 10_000;
const WHY_OWN = "Each of these worlds needs a memory of its own, which reserves about 10 GB of address space.";

export class Homes {
  shelf: Shelf | undefined;
  isDisposed = false;
  /** Every world's next input frame. */
  readonly frames: Uint8Array;
  readonly #simulation: Simulation;
  readonly #start: StartOptions;
  readonly #seeds: Seed[];
  readonly #own = new Map<number, Session>();
  readonly #look: Visit;

  /** `look` is shown each world after it starts or ticks. */
  constructor(simulation: Simulation, start: StartOptions & { seed: Seed }, needs: ShelfNeeds, look: Visit) {
    const { seed } = start;
    this.#simulation = simulation;
    this.#start = start;
    this.#look = look;
    this.#seeds = Array.from({ length: needs.count }, (_, world) =>
      typeof seed === "bigint" ? seed + BigInt(world) : seed + world,
    );
    this.shelf = Shelf.for(simulation, start, needs);
    this.frames = this.shelf?.frames ?? new Uint8Array(needs.count * needs.frameBytes);
  }

  startAll(): void {
    const count = this.#seeds.length;
    try {
      for (let world = 0; world < count; world++) {
        this.reset(world);
        // The rest are like the first, so there is no need to make 10,000 before saying so.
        if (world === 0 && this.#own.size > 0) this.#requireRoom(count);
      }
    } catch (error) {
      this.dispose();
      throw error;
    }
  }

  isDone(world: number): boolean {
    return this.shelf?.has(world) ? this.shelf.done[world] !== 0 : this.own(world).done;
  }

  own(world: number): Session {
    let session = this.#own.get(world);
    if (session) return session;
    session = this.#startOwn(world);
    if (this.shelf?.has(world)) this.shelf.moveTo(session, world, this.#seeds[world]);
    return session;
  }

  read<Value>(world: number, look: (session: Session) => Value): Value {
    if (!this.shelf?.has(world)) return look(this.own(world));
    this.shelf.take(world, true);
    return look(this.shelf.session);
  }

  /** Ticks a world unless it has ended, and shows it. `skipsEnded` spares an ended one on the shelf even that. */
  visit(world: number, tick: Visit, skipsEnded: boolean): void {
    const { shelf } = this;
    if (shelf?.has(world)) {
      const hasEnded = shelf.done[world] !== 0;
      if (hasEnded && skipsEnded) return;
      shelf.take(world, hasEnded);
      if (hasEnded || (shelf.attempt(tick, world) && shelf.put(world))) return this.#show(shelf, world);
    }
    const session = this.own(world);
    if (!session.done) tick(session, world);
    this.#look(session, world);
  }

  reset(world: number, seed?: Seed): void {
    const { shelf } = this;
    const own = this.#own.get(world);
    if (own) {
      own.reset(seed);
      return this.#look(own, world);
    }
    const chosen = seed ?? this.#seeds[world];
    checkSeedValue(chosen);
    if (shelf?.attempt((session) => session.reset(chosen), world) && shelf.put(world)) {
      this.#seeds[world] = chosen;
      this.frames.set(shelf.session.frame, world * shelf.session.frame.length);
      return this.#show(shelf, world);
    }
    const session = this.#startOwn(world, chosen);
    shelf?.forget(world);
    this.#look(session, world);
  }

  dispose(): void {
    for (const session of [this.shelf?.session, ...this.#own.values()]) session?.dispose();
    this.#own.clear();
    this.shelf = undefined;
    this.isDisposed = true;
  }

  #show(shelf: Shelf, world: number): void {
    if (!shelf.attempt(this.#look, world)) this.#look(this.own(world), world);
  }

  #requireRoom(count: number): void {
    if (count <= MOST_OWN) return;
    const message = `A set has at most ${MOST_OWN} worlds that are large, have custom state or whose session is used.`;
    throw new RetickError("limit", `${message} ${WHY_OWN} Spread them over processes.`);
  }

  #startOwn(world: number, seed = this.#seeds[world]): Session {
    this.#requireRoom(this.#own.size + 1);
    try {
      const session = this.#simulation.start({ ...this.#start, seed, isOneOfMany: true });
      this.#own.set(world, session);
      return session;
    } catch (cause) {
      if (this.#own.size === 0 || !(cause instanceof RetickError && cause.code === "limit")) throw cause;
      const message = `There is room for only ${this.#own.size} of the ${this.#seeds.length} worlds. ${WHY_OWN}`;
      throw new RetickError("limit", `${message} Keep fewer at once, or spread them over processes.`, { cause });
    }
  }
}
