import type { LiveState } from "../ecs/live-state.ts";
import { stateOfWords, STREAM_WORDS, type StreamType } from "../math/rng/index.ts";
import { DRAWS } from "../math/rng/words.ts";

/** Where one stream stood after one step of a tick. */
export interface RngMark {
  readonly phase: string;
  readonly system: string;
  readonly stream: string;
  readonly state: number | bigint;
  /** The draws that this step made. */
  readonly draws: number;
}

/** Copies the streams' words after each step. Making marks of them waits until someone asks. */
export class RngTrace {
  readonly #streams: readonly { name: string; algorithm: StreamType; at: number }[];
  readonly #source: Int32Array;
  readonly #words: Uint32Array;
  readonly #systems: string[] = [];
  readonly #phases: string[] = [];
  #steps = 0;

  constructor({ schema, memory }: LiveState, systemCount: number) {
    const { streams } = memory.layout;
    this.#streams = Object.entries(schema.streams).map(([name, algorithm]) => ({
      name,
      algorithm,
      at: streams[name] / 4,
    }));
    this.#source = memory.words;
    this.#words = new Uint32Array((systemCount + 2) * this.#streams.length * STREAM_WORDS);
  }

  begin(): void {
    this.#steps = 0;
    this.note("", "");
  }

  note(system: string, phase: string): void {
    const [words, source, streams] = [this.#words, this.#source, this.#streams];
    let to = this.#steps * streams.length * STREAM_WORDS;
    for (let index = 0; index < streams.length; index++) {
      const { at } = streams[index];
      for (let word = 0; word < STREAM_WORDS; word++) words[to++] = source[at + word];
    }
    this.#systems[this.#steps] = system;
    this.#phases[this.#steps++] = phase;
  }

  marks(): RngMark[] {
    const stride = this.#streams.length * STREAM_WORDS;
    const marks: RngMark[] = [];
    for (let step = 1; step < this.#steps; step++) {
      this.#streams.forEach(({ name, algorithm }, index) => {
        const at = step * stride + index * STREAM_WORDS;
        const state = stateOfWords(this.#words.subarray(at, at + STREAM_WORDS), algorithm);
        const draws = (this.#words[at + DRAWS] - this.#words[at - stride + DRAWS]) >>> 0;
        marks.push({ phase: this.#phases[step], system: this.#systems[step], stream: name, state, draws });
      });
    }
    return marks;
  }
}
