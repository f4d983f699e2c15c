import type { Shape } from "../ecs/schema/schema.ts";
import type { Struct } from "../ecs/schema/struct.ts";
import { RetickError, show } from "../errors.ts";
import { checkPlayer } from "./actions.ts";
import type { Input } from "./definition.ts";

/** By player, in any order: a list, a map, or an object keyed by index. Bytes are a frame as a recording holds it. */
export type Inputs<S extends Shape> =
  | readonly (Input<S> | null | undefined)[]
  | ReadonlyMap<number, Input<S>>
  | Readonly<Record<number, Input<S>>>
  | Uint8Array;

/** Frames that are known to be sound, one after another, and those that are yet to be taken. */
export class FrameRun {
  readonly bytes: Uint8Array;
  next = 0;
  end = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }
}

/** Every player's quantised input, one after another. */
export class InputFrame {
  readonly bytes: Uint8Array;
  readonly #view: DataView;
  readonly #struct: Struct;
  readonly #players: number;

  constructor(struct: Struct, players: number, buffer: ArrayBufferLike, address: number) {
    this.bytes = new Uint8Array(buffer, address, struct.bytes * players);
    this.#view = new DataView(buffer, address, this.bytes.length);
    this.#struct = struct;
    this.#players = players;
  }

  /** Players and fields that are left out are neutral. */
  fill(inputs: Inputs<Shape> | FrameRun | undefined): void {
    if (inputs instanceof FrameRun) return this.#take(inputs);
    if (inputs instanceof Uint8Array) return this.#copy(inputs);
    const { bytes } = this;
    const { neutral } = this.#struct;
    for (let at = 0; at < bytes.length; at++) bytes[at] = neutral[at % neutral.length];
    if (inputs === undefined) return;
    if (Array.isArray(inputs)) {
      for (let player = 0; player < inputs.length; player++) this.#write(player, inputs[player]);
    } else if (inputs instanceof Map) {
      for (const [player, input] of inputs) this.#write(player, input);
    } else if (typeof inputs !== "object" || inputs === null) {
      throw new RetickError("input", `Inputs must be a list with one object for each player, not ${show(inputs)}.`);
    } else {
      for (const [key, input] of Object.entries(inputs)) {
        if (/^\d+$/.test(key)) this.#write(Number(key), input);
        else throw new RetickError("input", `Inputs go by player. Write [{ ${key}: … }] for player 0.`);
      }
    }
  }

  #write(player: number, input: unknown): void {
    if (input === undefined || input === null) return;
    checkPlayer(player, this.#players);
    if (typeof input !== "object") {
      throw new RetickError("input", `Player ${player}'s input must be an object, not ${show(input)}.`);
    }
    this.#struct.write(this.#view, player * this.#struct.bytes, input, "input");
  }

  #take(run: FrameRun): void {
    const { bytes } = this;
    const from = run.next++ * bytes.length;
    for (let at = 0; at < bytes.length; at++) bytes[at] = run.bytes[from + at];
  }

  #copy(frame: Uint8Array): void {
    const { bytes } = this;
    if (frame.length !== bytes.length) {
      throw new RetickError("input", `An input frame of this session has ${bytes.length} bytes, not ${frame.length}.`);
    }
    for (let at = 0; at < bytes.length; at++) bytes[at] = frame[at];
    for (let player = 0; player < this.#players; player++) {
      this.#struct.checkAt(this.#view, player * this.#struct.bytes, "input");
    }
  }
}
