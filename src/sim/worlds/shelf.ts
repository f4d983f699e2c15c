// The host's side of assembly/ecs/shelf.ts: one session, in which packed worlds take turns.

import { HEADER, SHELF, TABLE, wordsOf } from "../../ecs/memory/abi.ts";
import type { Layout } from "../../ecs/memory/layout.ts";
import type { WorldMemory } from "../../ecs/memory/world-memory.ts";
import { STREAM_WORDS } from "../../math/rng/index.ts";
import type { Session } from "../session.ts";
import type { Simulation } from "../simulation.ts";
import type { Seed, StartOptions } from "../start-options.ts";

/** Past this, copying a world in and out costs more than its own memory would. */
const LARGEST_ROOM = 65536;
const MOST_SHELF_BYTES = 2 ** 30;

/** The words of the record that tells compiled code what to write of each world. The last begins a list. */
export const OUTPUTS = { observations: 0, measures: 1, measureCount: 2, measureSteps: 3 };

export interface ShelfNeeds {
  readonly count: number;
  readonly frameBytes: number;
  /** The numbers in an observation that compiled code writes. */
  readonly observationSize: number;
  /** The compiled steps of the measures that it writes too. */
  readonly measureSteps: readonly number[];
}

export type Visit = (session: Session, world: number) => void;

const aligned = (bytes: number): number => Math.ceil(bytes / 64) * 64;

function singlesOf({ resources, streams, state }: Layout): { singles: number; singleBytes: number } {
  const spans = [
    ...Object.values(resources).flatMap((columns) => columns.map(({ address, rowBytes }) => [address, rowBytes])),
    ...Object.values(streams).map((address) => [address, STREAM_WORDS * 4]),
  ];
  const [[singles], [last, lastBytes]] = [spans[0] ?? [state.address], spans.at(-1) ?? [state.address, 0]];
  return { singles, singleBytes: last + lastBytes - singles };
}

export class Shelf {
  readonly session: Session;
  /** Every world's next input frame. */
  readonly frames: Uint8Array;
  /** By world: whether it had ended when it was packed. */
  readonly done: Uint8Array;
  /** What `run` wrote. */
  readonly observations: Float32Array;
  readonly measures: Float64Array;
  readonly #measureSteps: readonly number[];
  readonly #outputs: number;
  readonly #places: Uint32Array;
  readonly #memory: WorldMemory;
  readonly #record: number;

  private constructor(session: Session, { count, frameBytes, observationSize, measureSteps }: ShelfNeeds) {
    const { memory } = session.pipeline;
    const { buffer, layout, context } = memory;
    let top = (this.#record = memory.shelf);
    const take = (bytes: number): number => (top += aligned(bytes)) - aligned(bytes);
    take(Object.keys(SHELF).length * 4);
    this.session = session;
    this.#memory = memory;
    this.frames = new Uint8Array(buffer, take(count * frameBytes), count * frameBytes);
    this.done = new Uint8Array(buffer, take(count), count);
    this.observations = new Float32Array(buffer, take(count * observationSize * 4), count * observationSize);
    this.measures = new Float64Array(buffer, take(count * measureSteps.length * 8), count * measureSteps.length);
    this.#measureSteps = measureSteps;
    const outputs = [this.observations.byteOffset, this.measures.byteOffset, measureSteps.length, ...measureSteps];
    this.#outputs = take(outputs.length * 4);
    memory.words.set(outputs, this.#outputs / 4);
    this.#places = new Uint32Array(buffer, take(count * 4), count);
    const [frames, done, places] = [this.frames, this.done, this.#places].map(({ byteOffset }) => byteOffset);
    const words = wordsOf(SHELF, {
      ...{ context, inputs: layout.inputs, ...singlesOf(layout) },
      ...{ frames, frameBytes, places, done, largestRoom: LARGEST_ROOM, top, end: buffer.byteLength },
    });
    memory.words.set(words, this.#record / 4);
  }

  /** Undefined if the worlds cannot take turns: they have state outside memory, or an earlier release built the core. */
  static for(simulation: Simulation, start: StartOptions, needs: ShelfNeeds): Shelf | undefined {
    const { count, frameBytes, observationSize, measureSteps } = needs;
    const fixedBytes = 1024 + count * (frameBytes + 5 + observationSize * 4) + (count + 1) * measureSteps.length * 8;
    const canShelve = WebAssembly.Module.exports(simulation.module.module).some(({ name }) => name === "shelveWorld");
    const hasCustomState = Object.keys(simulation.definition.schema.state).length > 0;
    if (!canShelve || hasCustomState || (start.threads ?? 1) !== 1 || fixedBytes > MOST_SHELF_BYTES / 2) return;
    const shelfBytes = Math.min(fixedBytes + count * LARGEST_ROOM * 2, MOST_SHELF_BYTES);
    try {
      const session = simulation.start({ ...start, shelfBytes });
      return session.pipeline.memory.shelf === 0 ? undefined : new Shelf(session, needs);
    } catch {
      // Either the worlds can start in memories of their own, or the first of them gives the error.
      return undefined;
    }
  }

  has(world: number): boolean {
    return this.#places[world] !== 0;
  }

  /** Gives false if it throws. What the shelf holds is then as it was. */
  attempt(visit: Visit, world: number): boolean {
    try {
      visit(this.session, world);
      return true;
    } catch {
      this.session.forgetFailure();
      return false;
    }
  }

  /** Packs the session's state as a world. Gives false if there is no room. */
  put(world: number): boolean {
    return this.#memory.core.shelveWorld(this.#record, world) !== 0;
  }

  /** Makes a world the session's state. `withTables` brings its last events and commands too. */
  take(world: number, withTables: boolean): void {
    this.#memory.core.unshelveWorld(this.#record, world, Number(withTables));
    this.#memory.epoch++;
    this.#memory.touchAll();
  }

  /** Ticks and observes worlds in compiled code, from one on. Gives the first that it left as it was. */
  run(from: number): number {
    const compiled = this.session.pipeline.execution.compiled();
    if (!compiled) return from;
    const steps = this.#measureSteps;
    for (let at = 0; at < steps.length; at++) if (!compiled.isCompiled(steps[at])) return from;
    return compiled.runWorlds(this.#record, this.#outputs, from, this.done.length);
  }

  forget(world: number): void {
    this.#places[world] = 0;
  }

  /** Moves a world into a session with the same layout. */
  moveTo(own: Session, world: number, seed: Seed): void {
    this.take(world, true);
    own.restore({ ...this.session.snapshot(), seed });
    const [from, to] = [this.#memory, own.pipeline.memory];
    const copy = (address: number, bytes: number): void =>
      to.bytes.set(from.bytes.subarray(address, address + bytes), address);
    copy((from.header + HEADER.lastDt) * 4, 4);
    copy(from.layout.inputs, own.frame.length);
    for (const { address, columns } of from.layout.tables) {
      copy(address + TABLE.count * 4, 4);
      for (const column of columns) copy(column.address, from.words[address / 4 + TABLE.count] * column.rowBytes);
    }
    this.forget(world);
  }
}
